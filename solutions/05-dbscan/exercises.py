"""Public examples and banned routines."""

import numpy as np
from rules import same_clusters

from autograder.checks import Exercise
from autograder.selfcheck.compare import assert_equal, assert_same_set

SEARCHES = [
    "scipy.spatial.KDTree",
    "scipy.spatial.cKDTree",
    "sklearn.neighbors.NearestNeighbors",
    "sklearn.neighbors.KDTree",
    "sklearn.neighbors.BallTree",
]
DENSITY_CLUSTERING = [
    "sklearn.cluster.DBSCAN",
    "sklearn.cluster.dbscan",
    "sklearn.cluster.OPTICS",
    "sklearn.cluster.cluster_optics_dbscan",
    "sklearn.cluster.HDBSCAN",
]

SEVEN = np.array([[1, 1], [2, 1], [1, 2], [2, 2], [4, 2], [5, 3], [7, 0]])
# The first row is a border point, and one cluster is a chain.
TWO_GROUPS = np.array([[0.0, 0], [1, 1], [2, 2], [3, 3], [4, 4], [5, 5], [9, 0], [9, 1], [10, 0], [0, 6]])
TWINS = np.array([[0.5, 1.0, 0.0], [0.5, 1.0, 0.0], [1.5, 0.0, 0.5], [0.5, 1.0, 4.0]])
SETTINGS = [(SEVEN, 2.0, 4), (TWO_GROUPS, 1.5, 3), (TWINS, 1.8, 3)]

EXERCISES: dict[str, Exercise] = {}

EXERCISES["region_query"] = Exercise(
    examples=[(SEVEN, 4, 2.0), (SEVEN, 1, 1.2), (TWINS, 1, 1.8)],
    same=assert_same_set,
    ready_made=[
        *SEARCHES,
        "sklearn.neighbors.radius_neighbors_graph",
        "sklearn.neighbors.RadiusNeighborsClassifier",
        "sklearn.neighbors.RadiusNeighborsRegressor",
        "sklearn.neighbors.RadiusNeighborsTransformer",
    ],
)

EXERCISES["core_points"] = Exercise(
    examples=[*SETTINGS, (SEVEN, 2.0, 5), (TWINS, 1.8, 5)], same=assert_equal, ready_made=DENSITY_CLUSTERING
)

EXERCISES["point_types"] = Exercise(
    examples=[*SETTINGS, (np.array([[1], [0], [2], [5]]), 1.5, 3)], same=assert_equal, ready_made=DENSITY_CLUSTERING
)

EXERCISES["dbscan"] = Exercise(examples=SETTINGS, same=same_clusters, ready_made=DENSITY_CLUSTERING, picture="labels")

EXERCISES["k_distances"] = Exercise(
    examples=[(SEVEN, 3), (np.array([[9.0], [0.0], [1.5], [4.0]]), 2), (TWINS, 1)],
    ready_made=[
        *SEARCHES,
        "sklearn.neighbors.kneighbors_graph",
        "sklearn.neighbors.KNeighborsClassifier",
        "sklearn.neighbors.KNeighborsRegressor",
        "sklearn.neighbors.KNeighborsTransformer",
        "sklearn.cluster.OPTICS",
        "sklearn.cluster.compute_optics_graph",
    ],
    picture="curve",
)
