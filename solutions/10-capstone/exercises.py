"""Public examples of the capstone."""

import numpy as np
import pandas as pd
from rules import same_image, same_profiles

from autograder.checks import Exercise
from autograder.selfcheck.compare import assert_same_partition

# The first runs once for each start.
RESTARTS = ["sklearn.cluster.KMeans._init_centroids", "sklearn.cluster.KMeans.fit"]
OTHER_KMEANS = ["sklearn.cluster.MiniBatchKMeans", "sklearn.cluster.BisectingKMeans"]

EXERCISES: dict[str, Exercise] = {}

EXERCISES["segment_customers"] = Exercise(
    examples=[
        (
            pd.DataFrame(
                {
                    "spending": [100, 200, 300, 400, 500, 550, 600],
                    "visits": [1, 1, 9, 1, 9, 9, 9],
                    "stars": [1, 1, 5, 1, 5, 5, 5],
                }
            ),
            2,
        ),
        (pd.DataFrame({"age": [20, 20, 20, 60, 60], "visits": [1, 1, 1, 8, 8], "returns": [0, 5, 5, 0, 0]}), 3),
        (pd.DataFrame({"spending": [4, 8, 9, 17, 23, 31, 32, 35, 6, 33]}), 2),
    ],
    same=assert_same_partition,
    ready_made=OTHER_KMEANS,
    watch=RESTARTS,
)

EXERCISES["segment_profiles"] = Exercise(
    examples=[
        (pd.DataFrame({"spending": [10, 200, 30, 20, 180], "visits": [1, 4, 3, 5, 6]}), np.array([0, 1, 0, 0, 1])),
        (
            pd.DataFrame({"age": [17, 18, 20, 70, 41], "stars": [4.5, 3.0, 5.0, 1.0, 2.5]}, index=[3, 0, 4, 1, 2]),
            np.array([5, 5, 5, -1, 2]),
        ),
        (pd.DataFrame({"segment": [1, 2, 6], "label": [7, 8, 3], "cluster": [0, 5, 4]}), np.array([0, 0, 1])),
    ],
    same=same_profiles,
)

EXERCISES["anomaly_scores"] = Exercise(
    examples=[
        (np.array([[3.0, 4.0], [9.0, 0.0], [10.0, -2.5]]), np.array([[0.0, 0.0], [10.0, 0.0]])),
        (np.array([[1, 1, 0], [-4, 2, 5]]), np.array([[0, 0, 0], [-3, 3, 3], [8, 8, 8]])),
        (np.array([[1.0, 2.0], [4.0, 6.0]]), np.array([[1.0, 3.0]])),
    ],
    ready_made=[
        "sklearn.metrics.pairwise_distances_argmin_min",
        "scipy.cluster.vq.vq",
        "scipy.spatial.KDTree",
        "scipy.spatial.cKDTree",
        "sklearn.neighbors.NearestNeighbors",
        "sklearn.neighbors.KDTree",
        "sklearn.neighbors.BallTree",
        "sklearn.neighbors.KNeighborsClassifier",
        "sklearn.neighbors.KNeighborsRegressor",
        "sklearn.neighbors.KNeighborsTransformer",
    ],
)

EXERCISES["quantize_colors"] = Exercise(
    examples=[
        (np.array([[[200, 40, 30], [10, 20, 5]]], np.uint8), np.array([[0, 0, 0], [255, 0, 0]], np.uint8)),
        (
            np.array([[[100, 100, 100]], [[250, 240, 245]]], np.uint8),
            np.array([[140, 100, 100], [120, 120, 120], [255, 255, 255], [0, 0, 0]], np.uint8),
        ),
    ],
    same=same_image,
    picture="image",
)

EXERCISES["group_documents"] = Exercise(
    examples=[
        (["the cat", "the cat the cat the cat the cat", "the tax", "goal", "goal goal"], 3),
        (["we eat cake here", "WE EAT CAKE HERE", "we eat cake there", "WE EAT CAKE THERE", "we eat cake here"], 2),
        ([" ".join(["news"] * n) for n in range(1, 7)] + ["news news news goal cup", "news goal goal cup cup"], 2),
        (["go", "go go", "go go go go go team", "go go team", "go go go go red team team team team", "go", "go"], 2),
    ],
    same=assert_same_partition,
    ready_made=OTHER_KMEANS,
    watch=RESTARTS,
)

EXERCISES["pca_knn_accuracy"] = Exercise(
    examples=[
        (
            np.column_stack(
                [
                    [23, 12, -1, 11, -8, 12, -5, -1, -8, -6, -2, -4, -7, -1, -9, 3],
                    [256, 375, 409, -606, 482, 341, 851, 71, 199, -273, -2, 350, 247, 553, 812, -598],
                    [16, 13, 35, 1, 4, -36, 3, 37, -55, -22, 0, 19, -9, -33, 9, 11],
                ]
            ),
            np.repeat([0, 1], 8),
            1,
        ),
        (
            np.column_stack(
                [
                    [16, 13, 20, 19, 12, 16, 12, 27, 7, -21, -9, -5, -28, -7, -24, 3, -11],
                    [-96, 19, -154, 251, -30, 233, 177, -78, -29, 172, -68, 122, -16, -264, -375, -48, -76],
                    [-38, 33, -15, 16, -32, -6, -5, 16, 29, -65, -35, -17, -2, -22, 11, -32, -21],
                ]
            ),
            np.repeat([0, 1], [9, 8]),
            2,
        ),
    ],
)
