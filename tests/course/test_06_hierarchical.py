"""The references of 06-hierarchical against SciPy and scikit-learn, and the figures that its text quotes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs

from autograder.checks.loading import load_module
from autograder.selfcheck.compare import assert_same_partition

ROOT = Path(__file__).parents[2]
reference = load_module(ROOT / "solutions" / "06-hierarchical", "reference")


@pytest.fixture(params=range(3))
def X(request):
    return np.random.default_rng(request.param).normal(size=(20, request.param + 1))


def test_linkage_distances_match_cdist(X):
    D = cdist(X[:7], X[7:])
    for method, expected in {"single": D.min(), "complete": D.max(), "average": D.mean()}.items():
        assert reference.linkage_distance(X[:7], X[7:], method) == pytest.approx(expected)


def test_half_the_squared_ward_distance_is_the_rise_in_inertia(X):
    both, a, b = (len(P) * P.var(axis=0).sum() for P in (X, X[:7], X[7:]))
    assert reference.ward_distance(X[:7], X[7:]) ** 2 / 2 == pytest.approx(both - a - b)


def test_closest_pair_is_the_first_merge_of_scipy(X):
    assert sorted(reference.closest_pair(cdist(X, X))) == hierarchy.linkage(X)[0, :2].tolist()


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
def test_tree_and_cuts_match_scipy(X, method):
    Z = reference.agglomerate(X, method)
    np.testing.assert_allclose(Z, hierarchy.linkage(X, method))
    for k in range(1, len(X) + 1):
        assert_same_partition(reference.cut_tree(Z, k), hierarchy.cut_tree(Z, k).ravel())


def test_ward_cut_at_ten_gives_sizes_17_16_17():
    X, _ = make_blobs(n_samples=50, centers=3, random_state=42)
    Z = reference.agglomerate(X, "ward")
    assert (Z[:, 2] < 10).sum() == 47
    library = AgglomerativeClustering(n_clusters=3, linkage="ward").fit_predict(X)
    assert_same_partition(reference.cut_tree(Z, 3), library)
    assert np.bincount(library).tolist() == [17, 16, 17]


def test_strong_el_nino_years_get_their_own_branch():
    sea = pd.read_csv(ROOT / "datasets" / "elnino.csv", index_col="year").loc[1971:]
    labels = pd.Series(reference.cut_tree(reference.agglomerate(sea.to_numpy(), "ward"), 3), index=sea.index)
    assert labels.index[labels == labels[1997]].tolist() == [1983, 1997, 1998]
