"""Public examples, comparisons and banned routines."""

import numpy as np
from rules import same_components

from autograder.checks import Exercise
from autograder.selfcheck.compare import assert_equal

PCA_CLASSES = [
    f"sklearn.decomposition.{name}" for name in ("PCA", "IncrementalPCA", "KernelPCA", "SparsePCA", "TruncatedSVD")
]
COVARIANCE_ESTIMATORS = [
    f"sklearn.covariance.{name}"
    for name in (
        "empirical_covariance",
        "EmpiricalCovariance",
        "ShrunkCovariance",
        "ledoit_wolf",
        "LedoitWolf",
        "oas",
        "OAS",
    )
]

BY_HAND = np.array([[18.0, 26.0], [2.0, 14.0], [7.0, 24.0], [13.0, 16.0]])
MEAN = np.array([10.0, 20.0])
AXES = np.array([[0.8, 0.6], [-0.6, 0.8]])
WHOLE = np.array([[1, 0, 9], [2, -3, 1], [4, 5, -6], [0, 2, 3], [-1, 7, 4]])
AXES_3D = np.array([[0.36, 0.48, 0.8], [0.8, -0.6, 0.0]])
CONSTANT_FIRST = np.array([[5.0, 1.0, 0.0], [5.0, 2.0, 8.0], [5.0, 4.0, 3.0], [5.0, 0.0, -2.0]])
TWO_EQUAL = np.array([[2.0, 0.0], [-2.0, 0.0], [0.0, 2.0], [0.0, -2.0]])

EXERCISES = {
    "center": Exercise(
        examples=[(BY_HAND,), (np.array([[1, -4, 0], [2, 3, 7], [8, 5, 1]]),)],
        ready_made=["sklearn.preprocessing.scale", "sklearn.preprocessing.StandardScaler", "scipy.signal.detrend"],
        picture="points",
    ),
    "covariance": Exercise(
        examples=[(BY_HAND,), (WHOLE,), (WHOLE[:2],), (CONSTANT_FIRST,)],
        ready_made=["pandas.DataFrame.cov", *COVARIANCE_ESTIMATORS, "sklearn.decomposition.PCA"],
        picture="matrix",
    ),
    "principal_components": Exercise(
        examples=[(BY_HAND, 2), (BY_HAND, 1), (WHOLE, 2), (CONSTANT_FIRST, 3), (TWO_EQUAL, 2)],
        same=same_components,
        ready_made=PCA_CLASSES,
    ),
    "project": Exercise(
        examples=[
            (BY_HAND, MEAN, AXES),
            (np.array([[15.0, 30.0]]), MEAN, AXES),
            (BY_HAND, MEAN, AXES[:1]),
            (WHOLE[:3], np.array([1, -1, 2]), AXES_3D),
        ],
        ready_made=PCA_CLASSES,
    ),
    "reconstruct": Exercise(
        examples=[
            (np.array([[10.0]]), MEAN, AXES[:1]),
            (np.array([[10.0, 5.0], [-5.0, 0.0], [0.0, 10.0]]), MEAN, AXES),
            (np.array([[1, 2], [-3, 1]]), np.array([1, -1, 2]), AXES_3D),
        ],
        ready_made=PCA_CLASSES,
    ),
    "explained_variance_ratio": Exercise(
        examples=[(BY_HAND,), (WHOLE,), (CONSTANT_FIRST,), (TWO_EQUAL,)],
        ready_made=PCA_CLASSES,
        picture="curve",
    ),
    "components_for": Exercise(
        examples=[
            (np.array([0.5, 0.25, 0.125, 0.075, 0.05]), 0.9),
            (np.array([0.5, 0.25, 0.125, 0.075, 0.05]), 0.75),
            (np.array([0.8, 0.2]), 0.6),
            (np.array([0.6, 0.299999, 0.100001]), 0.9),
            (np.array([0.5, 0.25, 0.25, 0.0]), 1.0),
            (np.array([0.7, 0.2, 0.1]), 1.0),
        ],
        same=assert_equal,
    ),
}
