"""Public examples and banned routines."""

import numpy as np
from rules import same_distances

from autograder.checks import Exercise
from autograder.selfcheck.compare import assert_equal

ANY_METRIC = [
    "scipy.spatial.distance.cdist",
    "scipy.spatial.distance.pdist",
    "sklearn.metrics.pairwise_distances",
    "sklearn.metrics.DistanceMetric",
]
MINKOWSKI = [
    "scipy.spatial.distance.minkowski",
    "scipy.spatial.minkowski_distance",
    "scipy.spatial.distance_matrix",
    "sklearn.metrics.pairwise.paired_distances",
]
EUCLIDEAN_MATRIX = [
    "sklearn.metrics.pairwise.euclidean_distances",
    "sklearn.metrics.pairwise.nan_euclidean_distances",
]
PAIRS = [
    (np.array([1.0, 2.0]), np.array([5.0, 5.0])),
    (np.array([3, -1, 2]), np.array([1, 4, -2])),
    (np.array([0.5, 1.25, -2.0, 4.0]), np.array([1.5, 0.5, 1.0, 4.0])),
]

EXERCISES: dict[str, Exercise] = {}

EXERCISES["euclidean"] = Exercise(
    examples=PAIRS,
    same=same_distances,
    ready_made=[
        "math.dist",
        "scipy.spatial.distance.euclidean",
        "sklearn.metrics.pairwise.paired_euclidean_distances",
        *ANY_METRIC,
        *MINKOWSKI,
        *EUCLIDEAN_MATRIX,
    ],
)

EXERCISES["manhattan"] = Exercise(
    examples=PAIRS,
    ready_made=[
        "scipy.spatial.distance.cityblock",
        "scipy.spatial.minkowski_distance_p",
        "sklearn.metrics.pairwise.manhattan_distances",
        "sklearn.metrics.pairwise.paired_manhattan_distances",
        *ANY_METRIC,
        *MINKOWSKI,
    ],
)

EXERCISES["cosine_similarity"] = Exercise(
    examples=[(np.array([3.0, 4.0]), np.array([12.0, 5.0])), *PAIRS[1:]],
    ready_made=[
        "scipy.spatial.distance.cosine",
        "scipy.spatial.distance.correlation",
        "sklearn.metrics.pairwise.cosine_similarity",
        "sklearn.metrics.pairwise.cosine_distances",
        "sklearn.metrics.pairwise.paired_cosine_distances",
        "sklearn.metrics.pairwise.paired_distances",
        "sklearn.metrics.pairwise.pairwise_kernels",
        *ANY_METRIC,
    ],
)

EXERCISES["pairwise_distances"] = Exercise(
    examples=[
        (np.array([[0.0, 0.0], [4.0, 0.0]]), np.array([[0.0, 3.0], [4.0, 3.0], [6.0, 0.0]])),
        (np.array([[1, 2, 0], [-1, 0, 3]]), np.array([[2, 1, 1], [1, 2, 0]])),
        (np.array([[0.5, -1.5]]), np.array([[1.0, 2.0], [-3.0, 0.25]])),
    ],
    same=same_distances,
    ready_made=[
        "scipy.spatial.distance_matrix",
        "sklearn.metrics.pairwise_distances_chunked",
        *ANY_METRIC,
        *EUCLIDEAN_MATRIX,
    ],
    picture="matrix",
)

EXERCISES["standardize"] = Exercise(
    examples=[
        (np.array([[2.0, 100.0], [4.0, 400.0], [9.0, 250.0]]),),
        (np.array([[1, 7, -3], [2, 7, 5], [6, 7, 0], [3, 7, 8]]),),
        (np.array([[0.1], [0.4], [0.2]]),),
    ],
    ready_made=[
        "sklearn.preprocessing.StandardScaler",
        "sklearn.preprocessing.scale",
        "scipy.stats.zscore",
        "scipy.stats.zmap",
    ],
)

EXERCISES["nearest_neighbors"] = Exercise(
    examples=[
        (np.array([[6.0, 5.0], [2.0, 4.0], [6.0, 2.0], [1.0, 2.0], [4.0, 1.0]]), np.array([2.0, 2.0]), 3),
        (np.array([[1, 6], [4, 4], [1, 1], [-6, 2]]), np.array([1, 1]), 3),
        (np.array([[0.0, 1.0, 5.0], [2.0, -1.0, 0.5], [0.5, 0.0, -4.0]]), np.array([0.0, 0.5, 0.0]), 1),
    ],
    same=assert_equal,
    ready_made=[
        "scipy.spatial.KDTree",
        "scipy.spatial.cKDTree",
        "sklearn.neighbors.NearestNeighbors",
        "sklearn.neighbors.KDTree",
        "sklearn.neighbors.BallTree",
        "sklearn.neighbors.kneighbors_graph",
        "sklearn.neighbors.KNeighborsClassifier",
        "sklearn.neighbors.KNeighborsRegressor",
        "sklearn.neighbors.KNeighborsTransformer",
    ],
)
