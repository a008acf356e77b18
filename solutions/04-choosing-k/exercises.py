"""Public examples and banned routines for 04-choosing-k."""

import numpy as np
from rules import same_score

from autograder.checks import Exercise
from autograder.selfcheck.compare import assert_equal

LINE = np.array([[0.0], [2.0], [5.0], [7.0], [20.0]])
PLANE = np.array([[0, 0], [0, 0], [1, 4], [6, 3], [8, 7], [3, -2], [12, -5]])
SIX = np.array([[0.0], [1.0], [2.0], [10.0], [11.0], [12.0]])

EXERCISES: dict[str, Exercise] = {}

EXERCISES["inertia_curve"] = Exercise(
    examples=[
        (np.array([[0.0], [2.0], [10.0], [12.0]]), np.array([1, 2, 3])),
        (np.array([[0, 0], [1, 2], [5, 9], [30, 41]]), np.array([3, 1])),
    ],
    watch=["sklearn.cluster.KMeans._init_centroids", "sklearn.cluster.KMeans.fit"],
    picture="curve",
)

EXERCISES["elbow"] = Exercise(
    examples=[
        (np.array([1, 2, 4, 7]), np.array([100.0, 60.0, 20.0, 10.0])),
        (np.array([2, 3, 4, 9, 25]), np.array([90, 50, 38, 15, 8])),
        (np.array([3, 4, 5, 6, 7]), np.array([8.0, 7.8, 4.5, 2.0, 1.0])),
        (np.array([1, 2, 3, 4, 5]), np.array([50.0, 60.0, 22.0, 15.0, 10.0])),
    ],
    same=assert_equal,
)

EXERCISES["silhouette_samples"] = Exercise(
    examples=[
        (LINE, np.array([0, 0, 1, 1, 2])),
        (np.array([[0.0, 0.0], [0.0, 3.0], [4.0, 0.0], [4.0, 3.0]]), np.array([0, 1, 0, 1])),
        (PLANE, np.array([5, 5, 5, -1, -1, 2, 2])),
    ],
    same=same_score,
    ready_made=["sklearn.metrics.silhouette_samples", "sklearn.metrics.silhouette_score"],
)

EXERCISES["silhouette_score"] = Exercise(
    examples=[
        (LINE, np.array([0, 0, 1, 1, 2])),
        (LINE, np.array([0, 0, 1, 1, -1])),
        (PLANE, np.array([0, 0, 0, 3, 3, -1, 3])),
    ],
    same=same_score,
    ready_made=["sklearn.metrics.silhouette_score"],
)

EXERCISES["davies_bouldin"] = Exercise(
    examples=[
        (np.array([[0.0], [2.0], [5.0], [7.0], [18.0], [22.0]]), np.array([0, 0, 1, 1, 2, 2])),
        (PLANE, np.array([5, 5, 5, -1, -1, 2, 2])),
        (np.array([[0.0], [4.0], [5.0], [6.0], [20.0]]), np.array([0, 1, 1, 2, 2])),
    ],
    same=same_score,
    ready_made=["sklearn.metrics.davies_bouldin_score"],
)

EXERCISES["best_k"] = Exercise(
    examples=[
        (LINE, {2: np.array([0, 0, 0, 0, 1]), 3: np.array([0, 0, 1, 1, 2])}),
        (
            np.array([[-9], [0], [1], [8], [9], [20], [21], [30]]),
            {3: np.array([-1, 0, 0, 1, 1, 2, 2, -1]), 2: np.array([0, 0, 0, 0, 0, 1, 1, 1])},
        ),
        (SIX, {3: np.array([0, 1, 2, 2, 1, 0]), 6: np.array([0, 1, 2, 0, 3, 4])}),
    ],
    same=assert_equal,
)
