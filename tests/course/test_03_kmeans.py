"""The references of 03-kmeans against SciPy and scikit-learn, and what its hidden checks rely on."""

import runpy
from collections import Counter
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist
from sklearn import cluster, datasets, metrics, neighbors, preprocessing

from autograder.checks.loading import load_module

FOLDER = Path(__file__).parents[2] / "solutions" / "03-kmeans"
reference = load_module(FOLDER, "reference")
checks = load_module(FOLDER, "test_checks")
rules = load_module(FOLDER, "rules")


@pytest.fixture(params=[(40, 1, 2), (60, 2, 3), (80, 5, 4)], ids=str)
def data(request):
    n, d, k = request.param
    X = np.random.default_rng(n).normal(size=(n, d))
    return X, X[:k]


@pytest.fixture(scope="module")
def lesson_blobs():
    X, _ = datasets.make_blobs(n_samples=300, centers=3, cluster_std=0.8, random_state=42)
    X = preprocessing.StandardScaler().fit_transform(X)
    rng = np.random.default_rng(0)
    return X, *reference.best_of_restarts(X, [reference.kmeans_plus_plus(X, 3, rng) for _ in range(10)])


def fit(X, start, max_iter=100):
    return cluster.KMeans(len(start), init=start, n_init=1, max_iter=max_iter, tol=0).fit(X)


def test_assign_clusters_matches_scipy(data):
    np.testing.assert_array_equal(reference.assign_clusters(*data), vq(*data)[0])


def test_update_centroids_matches_nearest_centroid(data):
    X, start = data
    labels = np.arange(len(X)) % len(start)
    with_empty = reference.update_centroids(X, labels, np.vstack([start, X[-1]]))
    np.testing.assert_allclose(with_empty[:-1], neighbors.NearestCentroid().fit(X, labels).centroids_)
    np.testing.assert_array_equal(with_empty[-1], X[-1])


@pytest.mark.parametrize("max_iter", [1, 2, 100])
def test_kmeans_and_inertia_match_scikit_learn(data, max_iter):
    X, start = data
    labels, centroids = reference.kmeans(X, start, max_iter)
    model = fit(X, start, max_iter)
    np.testing.assert_array_equal(labels, model.labels_)
    np.testing.assert_allclose(centroids, model.cluster_centers_)
    assert reference.inertia(X, labels, centroids) == pytest.approx(model.inertia_)


def test_best_of_restarts_matches_scikit_learn(data):
    X, start = data
    starts = np.split(X[: 5 * len(start)], 5)
    least = min(fit(X, start).inertia_ for start in starts)
    assert reference.inertia(X, *reference.best_of_restarts(X, starts)) == pytest.approx(least)


def assert_fits(counts, chances):
    assert counts.keys() <= chances.keys()
    total = counts.total()
    assert stats.chisquare([counts[key] for key in chances], [p * total for p in chances.values()]).pvalue > 1e-4


def test_init_centroids_is_uniform_over_sets():
    X, rng = np.arange(5)[:, None], np.random.default_rng(0)
    counts = Counter(tuple(sorted(reference.init_centroids(X, 2, rng).ravel())) for _ in range(2000))
    assert_fits(counts, dict.fromkeys(combinations(range(5), 2), 0.1))


def test_kmeans_plus_plus_has_the_exact_distribution():
    X, rng = np.array([[0, 0], [1, 2], [2, -1], [3, 3]]), np.random.default_rng(0)
    squared = cdist(X, X, "sqeuclidean")
    chances = {}
    for a, b, c in permutations(range(4), 3):
        nearest = np.minimum(squared[a], squared[b])
        chances[a, b, c] = squared[a, b] / squared[a].sum() * nearest[c] / nearest.sum() / 4
    assert_fits(Counter(tuple(reference.kmeans_plus_plus(X, 3, rng)[:, 0]) for _ in range(3000)), chances)


def test_figures_of_the_blobs_listing(lesson_blobs):
    X, labels, centroids = lesson_blobs
    assert round(reference.inertia(X, labels, centroids), 2) == 11.88
    assert round(metrics.silhouette_score(X, labels), 3) == 0.878


def test_inertia_is_a_sum_of_squares_not_an_average_distance(lesson_blobs):
    X, labels, centroids = lesson_blobs
    inertia = reference.inertia(X, labels, centroids)
    assert np.linalg.norm(X - centroids[labels], axis=1).mean() < inertia / 50
    assert reference.inertia(np.vstack([X, X]), np.tile(labels, 2), centroids) == pytest.approx(2 * inertia)
    assert reference.inertia(3 * X, labels, 3 * centroids) == pytest.approx(9 * inertia)


def test_the_run_worked_by_hand():
    X = np.array([[0], [2], [4], [10], [14]])
    labels, centroids, inertias = None, X[:2], []
    for _ in range(4):
        labels = reference.assign_clusters(X, centroids)
        centroids = reference.update_centroids(X, labels, centroids)
        inertias.append(round(reference.inertia(X, labels, centroids), 2))
    assert inertias == [91, 52.67, 16, 16]


LAYOUTS = [checks.SMALL, checks.SPACE, checks.SWAP, checks.LATE, checks.LONELY, *map(checks.chain, (6, 24, 104))]
LAYOUTS += [checks.DESERTED]
CONTESTS = [checks.RECTANGLE, checks.SPLIT, checks.CONTEST, checks.CONTEST_IN_SPACE]
LAYOUTS += [(X, start) for X, *starts in CONTESTS for start in starts]


@pytest.mark.parametrize(("X", "start"), LAYOUTS)
def test_no_round_of_a_hidden_run_has_a_tie_or_a_tiny_move(X, start):
    X, centroids = np.array(X), np.array(start)
    while True:
        nearest, second = np.sort(cdist(X, centroids), axis=1)[:, :2].T
        assert (second - nearest).min() > 0.01
        old, centroids = centroids, reference.kmeans(X, centroids, 1)[1]
        if np.array_equal(old, centroids):
            break
        assert np.abs(centroids - old).max() > 0.1


def test_the_long_chain_outlasts_the_default_limit():
    X, start = checks.chain(104)
    assert [(reference.kmeans(X, start, limit)[0] == 0).sum() for limit in (99, 100, 101, 102)] == [100, 101, 102, 103]


def test_the_hard_cases_defeat_k_means_although_they_are_standardised():
    for name, X, truth in runpy.run_path(FOLDER.parents[1] / "source/03-kmeans/figures.py")["hard_cases"]():
        np.testing.assert_allclose(X.std(axis=0), 1)
        for seed in range(3):
            found = cluster.KMeans(2, n_init=10, random_state=seed).fit_predict(X)
            assert metrics.adjusted_rand_score(truth, found) < 0.8, name


def test_same_clustering_allows_renumbering_only():
    labels, centroids = np.array([0, 0, 1]), np.array([[1.0], [5.0]])
    rules.same_clustering((1 - labels, centroids[::-1]), (labels, centroids))
    for wrong in [(1 - labels, centroids), (labels - 2, centroids), (labels, centroids + 0.01), (centroids, labels)]:
        with pytest.raises(AssertionError):
            rules.same_clustering(wrong, (labels, centroids))
