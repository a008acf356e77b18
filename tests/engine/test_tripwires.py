"""A banned routine is banned under every name, and the routines beside it stay allowed."""

import numpy as np
import pytest

from autograder.selfcheck.tripwires import Tripwires

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

X = np.array([[0.0, 0.0], [1.0, 0.5], [4.0, 4.0], [5.0, 3.0]])
IMPORTS = "import math, statistics, numpy as np, pandas as pd, scipy, sklearn.cluster, sklearn.metrics\n"


def twins_run_by(code, banned):
    tripwires = Tripwires()
    try:
        tripwires.install([banned])
        exec(compile(IMPORTS + code, "<cell 1>", "exec"), {"X": X})
    finally:
        tripwires.remove()
    return tripwires.twins


@pytest.mark.parametrize(
    ("banned", "code"),
    [
        ("scipy.spatial.distance.euclidean", "list(map(math.dist, X, X))"),
        ("scipy.spatial.distance.euclidean", "from math import dist as d\n(lambda: d(X[0], X[1]))()"),
        ("scipy.stats.pearsonr", "statistics.correlation(*X.T.tolist())"),
        ("scipy.cluster.vq.vq", "scipy.cluster.vq.py_vq(X, X)"),
        ("scipy.spatial.distance.cdist", "scipy.spatial._distance_pybind.cdist_euclidean(X, X)"),
        ("scipy.stats.rankdata", "scipy.stats._stats_py._rankdata(X[0], 'average')"),
        ("sklearn.metrics.pairwise.euclidean_distances", "sklearn.metrics.pairwise._euclidean_distances(X, X)"),
        ("sklearn.cluster.KMeans", "sklearn.cluster._kmeans._kmeans_single_lloyd(X, np.ones(4), X[:2].copy())"),
        ("pandas.Series.rank", "pd.core.algorithms.rank(X[0])"),
    ],
)
def test_a_twin_is_caught(banned, code):
    assert list(twins_run_by(code, banned)) == [banned]


@pytest.mark.parametrize(
    ("banned", "code"),
    [
        ("scipy.cluster.vq.vq", "math.dist(X[0], X[1]), scipy.cluster.vq.whiten(X)"),
        ("scipy.spatial.distance.euclidean", "np.linalg.norm(X), math.hypot(3, 4)"),
        ("scipy.spatial.distance.pdist", "scipy.spatial.distance.cdist(X, X)"),
        ("sklearn.metrics.pairwise_distances_argmin", "sklearn.metrics.pairwise.euclidean_distances(X)"),
        ("sklearn.metrics.silhouette_score", "sklearn.metrics.silhouette_samples(X, [0, 0, 1, 1])"),
        ("scipy.sparse.csgraph.laplacian", "scipy.sparse.csgraph.connected_components(np.eye(3))"),
        ("scipy.stats.spearmanr", "scipy.stats.rankdata(X), scipy.stats.pearsonr(*X.T)"),
    ],
)
def test_a_building_block_is_not(banned, code):
    assert twins_run_by(code, banned) == {}
