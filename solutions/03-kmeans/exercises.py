"""Public examples, comparisons and banned routines of 03-kmeans."""

import numpy as np
from rules import same_clustering, same_ordered_draws, same_unordered_draws

from autograder.checks import Exercise
from autograder.selfcheck.compare import assert_equal

K_MEANS = [
    "sklearn.cluster.KMeans",
    "sklearn.cluster.MiniBatchKMeans",
    "sklearn.cluster.BisectingKMeans",
    "sklearn.cluster.k_means",
    "scipy.cluster.vq.kmeans",
    "scipy.cluster.vq.kmeans2",
]
SEEDING = [*K_MEANS, "sklearn.cluster.kmeans_plusplus"]

THREE = np.array([[0, 0], [6, 1], [2, 5]])
FIVE = np.array([[1.0, 1.0], [2.0, 0.5], [6.0, 4.0], [7.0, 6.5], [11.0, 4.5]])
LINE = np.array([[0], [2], [4], [10], [14]])
# Started from its first two rows, k-means needs 4 updates here.
SLOW = np.array([[1.0, 0.0], [8.0, -1.0], [-9.0, 6.0], [-6.0, 8.0], [4.0, 3.0], [-2.0, -3.0]])
# The two best groupings of these rows swap places under any other measure than inertia.
CLOSE_CALL = np.array([[2.0, 5.0], [7.0, -7.0], [-6.0, -2.0], [-6.0, 0.0], [-1.0, -2.0], [2.0, -3.0]])

EXERCISES: dict[str, Exercise] = {}

EXERCISES["init_centroids"] = Exercise(
    examples=[
        (np.array([[1.0, 2.0], [4.0, 0.5], [7.0, 6.0]]), 2, np.random.default_rng(1)),
        (np.array([[3], [5], [8]]), 1, np.random.default_rng(2)),
    ],
    same=same_unordered_draws,
    ready_made=SEEDING,
    repeat=200,
)

EXERCISES["assign_clusters"] = Exercise(
    examples=[
        (THREE, np.array([[3, 3], [5, 0]])),
        (FIVE, np.array([[8.0, 5.0], [-4.0, 9.0], [1.5, 1.0]])),
        (np.array([[0.1, 0.2, 0.9], [0.2, 0.1, 0.1], [0.0, 0.3, 0.7]]), np.array([[0.2, 0.2, 0.0], [0.3, 0.3, 0.8]])),
    ],
    same=assert_equal,
    ready_made=[
        *K_MEANS,
        "scipy.cluster.vq.vq",
        "scipy.spatial.KDTree",
        "scipy.spatial.cKDTree",
        "sklearn.metrics.pairwise_distances_argmin",
        "sklearn.metrics.pairwise_distances_argmin_min",
        "sklearn.neighbors.KDTree",
        "sklearn.neighbors.BallTree",
        "sklearn.neighbors.NearestNeighbors",
        "sklearn.neighbors.KNeighborsClassifier",
        "sklearn.neighbors.NearestCentroid",
    ],
    picture="labels",
)

EXERCISES["update_centroids"] = Exercise(
    examples=[
        (FIVE, np.array([0, 0, 1, 1, 1]), np.array([[0.0, 0.0], [5.0, 5.0]])),
        (THREE, np.array([0, 1, 0]), np.array([[3, 3], [5, 0]])),
        (FIVE, np.array([2, 0, 0, 0, 2]), np.array([[8.0, 5.0], [-4.0, 9.0], [1.5, 1.0]])),
    ],
    ready_made=[*K_MEANS, "sklearn.neighbors.NearestCentroid"],
    picture="points",
)

EXERCISES["inertia"] = Exercise(
    examples=[
        (np.array([[0, 2], [3, 2], [10, 4]]), np.array([0, 0, 1]), np.array([[1, 2], [6, 1]])),
        (FIVE, np.array([2, 0, 0, 0, 2]), np.array([[8.0, 5.0], [-4.0, 9.0], [1.5, 1.0]])),
    ],
    ready_made=K_MEANS,
)

EXERCISES["kmeans"] = Exercise(
    examples=[
        (LINE, np.array([[0], [2]])),
        (SLOW.astype(np.int64), np.array([[2, 1], [9, -2]])),
        (SLOW, SLOW[:2], 2),
        (FIVE, np.array([[5.0, 3.0], [-20.0, 9.0]])),
        (LINE / 1000, np.array([[0.0], [0.002]])),
    ],
    same=same_clustering,
    ready_made=K_MEANS,
)

EXERCISES["kmeans_plus_plus"] = Exercise(
    examples=[
        (np.array([[0], [1], [3], [10]]), 3, np.random.default_rng(1)),
        (np.array([[0.0]] * 8 + [[1.0]] * 8 + [[9.0]]), 2, np.random.default_rng(2)),
        (np.array([[0.0, 0.0]] * 10 + [[1.0, 1.0]] * 10 + [[3.0, -2.0]]), 2, np.random.default_rng(3)),
    ],
    same=same_ordered_draws,
    ready_made=SEEDING,
    repeat=400,
)

EXERCISES["best_of_restarts"] = Exercise(
    examples=[
        (CLOSE_CALL, [CLOSE_CALL[[0, 4]], CLOSE_CALL[[2, 3]], CLOSE_CALL[[1, 5]]]),
        (CLOSE_CALL, [CLOSE_CALL[[2, 3]], CLOSE_CALL[[0, 4]], CLOSE_CALL[[1, 5]]]),
        (LINE, [np.array([[0], [2]])]),
    ],
    same=same_clustering,
    ready_made=K_MEANS,
)
