"""Public examples and banned routines."""

import numpy as np
from rules import same_pair, same_tree

from autograder.checks import Exercise
from autograder.selfcheck.compare import assert_same_partition

LEFT, RIGHT = np.array([[0, 0], [0, 3]]), np.array([[4, 0], [4, 3]])
THREE, TWO = np.array([[0.0, 1.0], [1.0, 3.0], [2.0, 1.5]]), np.array([[4.5, 2.0], [7.0, -1.0]])
LINE = np.array([[0], [1], [4], [9], [11]])
PLANE = np.array([[0, 0], [7, 1], [1, 1], [3, -2], [9, 5]])
LINE_TREE = np.array([[0.0, 1, 1, 2], [3, 4, 2, 2], [2, 5, 3, 3], [6, 7, 5, 5]])
LINKAGES = ["linkage", "single", "complete", "average", "weighted", "centroid", "median", "ward"]

EXERCISES = {
    "linkage_distance": Exercise(
        examples=[
            (LEFT, RIGHT, "single"),
            (LEFT, RIGHT, "complete"),
            (LEFT, RIGHT, "average"),
            (THREE, TWO, "average"),
            (THREE, THREE[1:], "single"),
        ],
    ),
    "ward_distance": Exercise(
        examples=[(LEFT, RIGHT), (THREE, TWO), (THREE, TWO[:1]), (np.array([[1, 2, 3]]), np.array([[3, 5, 9]]))]
    ),
    "closest_pair": Exercise(
        examples=[
            (np.abs(LINE - LINE.T),),
            (np.array([[0, 5.5, 4, 7], [5.5, 0, 3, 2.5], [4, 3, 0, 5], [7, 2.5, 5, 0]]),),
            (np.array([[0.0, 3, 0], [3, 0, 3], [0, 3, 0]]),),
        ],
        same=same_pair,
    ),
    "agglomerate": Exercise(
        examples=[(LINE, "single"), (LINE, "complete"), (PLANE, "average"), (PLANE, "ward")],
        same=same_tree,
        ready_made=[
            *(f"scipy.cluster.hierarchy.{name}" for name in LINKAGES),
            "sklearn.cluster.AgglomerativeClustering",
            "sklearn.cluster.FeatureAgglomeration",
            "sklearn.cluster.ward_tree",
            "sklearn.cluster.linkage_tree",
        ],
    ),
    "cut_tree": Exercise(
        examples=[
            (LINE_TREE, 1),
            (LINE_TREE, 2),
            (LINE_TREE, 3),
            (LINE_TREE, 5),
            (np.array([[3.0, 0, 1, 2], [1, 4, 1, 2], [5, 2, 2, 3], [6, 7, 4, 5]]), 4),
        ],
        same=assert_same_partition,
        ready_made=[
            "scipy.cluster.hierarchy.cut_tree",
            "scipy.cluster.hierarchy.fcluster",
            "scipy.cluster.hierarchy.fclusterdata",
            "sklearn.cluster.AgglomerativeClustering",
            "sklearn.cluster._agglomerative._hc_cut",
        ],
    ),
}
