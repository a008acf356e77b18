"""The references of 06-hierarchical against SciPy and scikit-learn, and the figures that its text quotes."""

import runpy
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
task_data = load_module(ROOT / "solutions" / "06-hierarchical", "task_data")
METHODS = ["single", "complete", "average", "ward"]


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


@pytest.mark.parametrize("method", METHODS)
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
    for method in METHODS[:3]:
        assert np.bincount(reference.cut_tree(hierarchy.linkage(sea, method), 3)).max() == 37


@pytest.mark.parametrize("method", METHODS)
def test_only_single_linkage_finds_the_ring_and_only_it_fails_on_the_bridge(method):
    figures = runpy.run_path(ROOT / "source" / "06-hierarchical" / "figures.py")
    ring = reference.cut_tree(hierarchy.linkage(figures["ring_and_core"](), method), 2)
    bridge = reference.cut_tree(hierarchy.linkage(figures["bridged_blobs"](), method), 2)
    assert (len(set(ring[:26])) == 1) == (method == "single")
    assert set(bridge[:14]).isdisjoint(bridge[14:28]) == (method != "single")


@pytest.mark.parametrize(("apart", "finders"), [(1500, METHODS[1:]), (400, ["ward"])])
def test_which_linkages_find_two_villages_beside_a_farm(apart, finders):
    left, right = np.random.default_rng(0).normal([[[0, 0]], [[apart, 0]]], 25, (2, 40, 2))
    X = np.vstack([left, right, [[x, 0] for x in range(30, apart, 30)], [[0, 550]]])
    cuts = {method: reference.cut_tree(hierarchy.linkage(X, method), 2) for method in METHODS}
    assert [method for method, labels in cuts.items() if labels[0] != labels[40]] == finders


def test_the_largest_gap_finds_the_kinds_of_plant_clearly():
    for seed in range(50):
        plants = task_data.rarest_kind(np.random.RandomState(seed))
        tree = hierarchy.linkage(plants, "ward")
        gaps = np.diff(tree[:, 2])
        assert gaps.max() > 1.2 * np.sort(gaps)[-2]
        kinds = reference.cut_tree(tree, len(gaps) - gaps.argmax() + 1)
        sizes = np.bincount(kinds)
        assert len(set(sizes)) == len(sizes) >= 3 and 4 <= sizes.min() <= sizes.max() <= 10
