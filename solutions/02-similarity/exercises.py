"""Public examples and banned routines."""

import numpy as np
from rules import same_distance, same_kilometres

from autograder.checks import Exercise

BY_METRIC_NAME = ["scipy.spatial.distance.cdist", "scipy.spatial.distance.pdist", "sklearn.metrics.pairwise_distances"]

EXERCISES = {
    "haversine": Exercise(
        examples=[
            (np.array([60, 0]), np.array([60, 180])),
            (np.array([47.6, -122.3]), np.array([60.2, 24.9])),
            (np.array([-18, 178]), np.array([21, -158]), 1737.4),
            (np.array([12, 30]), np.array([12, 30])),
        ],
        same=same_kilometres,
        ready_made=[
            "sklearn.metrics.pairwise.haversine_distances",
            "sklearn.metrics.pairwise_distances",
            "sklearn.metrics.DistanceMetric",
            "sklearn.neighbors.BallTree",
            "sklearn.neighbors.NearestNeighbors",
        ],
    ),
    "pearson_distance": Exercise(
        examples=[
            (np.array([1, 2, 3]), np.array([10, 30, 20])),
            (np.array([1.0, 2.5, 4.0, 9.0]), np.array([7.0, 3.0, 5.5, -2.0])),
            (np.array([0, 1, 3]), np.array([5, 7, 11])),
        ],
        same=same_distance,
        ready_made=[
            "statistics.correlation",
            "scipy.stats.pearsonr",
            "scipy.stats.linregress",
            "scipy.stats.mstats.pearsonr",
            "scipy.stats.mstats.linregress",
            "scipy.spatial.distance.correlation",
            "pandas.Series.corr",
            "pandas.DataFrame.corr",
            "pandas.DataFrame.corrwith",
            "sklearn.feature_selection.r_regression",
            *BY_METRIC_NAME,
        ],
    ),
    "ranks": Exercise(
        examples=[
            (np.array([0.5, -2.0, 7.0, 0.1]),),
            (np.array([30, 10, 50, 30, 20]),),
            (np.array([4.0, 9.0, 4.0, 1.0, 4.0]),),
        ],
        ready_made=[
            "scipy.stats.rankdata",
            "scipy.stats.mstats.rankdata",
            "pandas.Series.rank",
            "pandas.DataFrame.rank",
            "pandas.core.groupby.groupby.GroupBy.rank",
        ],
    ),
    "spearman_distance": Exercise(
        examples=[
            (np.array([1, 2, 1000]), np.array([5, 9, 7])),
            (np.array([2.5, 9.0, 1.0, 4.0, 3.0]), np.array([6.0, -1.0, 8.0, 7.0, 0.5])),
            (np.array([3, 1, 3, 7, 3, 5]), np.array([9, 2, 4, 9, 1, 6])),
        ],
        same=same_distance,
        ready_made=[
            "scipy.stats.spearmanr",
            "scipy.stats.spearmanrho",
            "scipy.stats.mstats.spearmanr",
            "pandas._libs.algos.nancorr_spearman",
        ],
    ),
    "mahalanobis": Exercise(
        examples=[
            (np.array([4, 5]), np.array([1, 2]), np.array([[5, 4], [4, 5]])),
            (np.array([4, -1]), np.array([1, 2]), np.array([[5, 4], [4, 5]])),
            (
                np.array([1.0, 0.5, -2.0]),
                np.array([0.0, 2.0, 1.0]),
                np.array([[4.0, 1, -1], [1, 2, 0.5], [-1, 0.5, 3]]),
            ),
        ],
        same=same_distance,
        ready_made=[
            "scipy.spatial.distance.mahalanobis",
            "sklearn.covariance.EmpiricalCovariance.mahalanobis",
            "sklearn.metrics.DistanceMetric",
            *BY_METRIC_NAME,
        ],
    ),
    "semivariogram": Exercise(
        examples=[
            (np.array([[0], [1], [2], [4]]), np.array([1, 3, 4, 8]), np.array([0, 1, 2, 4])),
            (
                np.array([[0.0, 0.0], [3.0, 4.0], [0.0, 0.0], [1.0, 1.0]]),
                np.array([2.0, 7.5, 3.0, -1.0]),
                np.array([0.0, 1.5, 4.0, 6.0]),
            ),
        ],
        picture="curve",
    ),
}
