"""The references of 09 against SciPy and scikit-learn, and the figures that its lesson quotes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats
from scipy.sparse import csgraph
from sklearn import cluster, datasets, metrics, mixture

from autograder.checks.loading import load_module
from autograder.checks.tasks import Tasks

ROOT = Path(__file__).parents[2]
NAME = "09-mixtures-spectral"
reference = load_module(ROOT / "solutions" / NAME, "reference")


def kmeans_labels(X, k):
    return cluster.KMeans(k, n_init=10, random_state=0).fit_predict(X)


def em(X, labels, rounds=100):
    shares = np.eye(labels.max() + 1)[labels]
    for _ in range(rounds):
        shares = reference.e_step(X, *reference.m_step(X, shares))
    return shares


def spectral_labels(X, gamma):
    U = reference.spectral_embedding(reference.normalized_laplacian(reference.rbf_affinity(X, gamma)), 2)
    return kmeans_labels(U / np.linalg.norm(U, axis=1, keepdims=True), 2)


@pytest.mark.parametrize("d", [1, 2, 5])
def test_density_matches_scipy(d):
    X = np.random.default_rng(d).normal(size=(12, d))
    mean, cov = X[0], X.T @ X / 5
    np.testing.assert_allclose(reference.gaussian_density(X, mean, cov), stats.multivariate_normal(mean, cov).pdf(X))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("d", "k"), [(1, 2), (2, 3), (4, 1)])
def test_one_round_matches_scikit_learn(d, k):
    rng = np.random.default_rng(d)
    X = rng.normal(size=(40, d))
    weights, means, covs = rng.dirichlet(np.full(k, 5)), X[:k], np.array([np.eye(d) + j + 0.3 for j in range(k)])
    model = mixture.GaussianMixture(
        k, max_iter=1, reg_covar=0, weights_init=weights, means_init=means, precisions_init=np.linalg.inv(covs)
    ).fit(X)
    fitted = reference.m_step(X, reference.e_step(X, weights, means, covs))
    for got, expected in zip(fitted, (model.weights_, model.means_, model.covariances_), strict=True):
        np.testing.assert_allclose(got, expected)
    np.testing.assert_allclose(reference.e_step(X, *fitted), model.predict_proba(X))


def test_graph_steps_match_the_libraries():
    X = np.random.default_rng(0).normal(size=(15, 3))
    W = reference.rbf_affinity(X, 0.7)
    np.testing.assert_allclose(W, metrics.pairwise.rbf_kernel(X, gamma=0.7) - np.eye(15))
    L = reference.normalized_laplacian(W)
    np.testing.assert_allclose(L, csgraph.laplacian(W, normed=True))
    U, V = reference.spectral_embedding(L, 3), linalg.svd(L)[0][:, -3:]
    np.testing.assert_allclose(U @ U.T, V @ V.T, atol=1e-10)


def test_penguin_figures():
    penguins = pd.read_csv(ROOT / "datasets" / "penguins.csv")
    X = stats.zscore(penguins.drop(columns="species").to_numpy())
    start = kmeans_labels(X, 3)
    shares = em(X, start)
    misplaced = [len(X) - pd.crosstab(penguins["species"], found).max().sum() for found in (start, shares.argmax(1))]
    assert misplaced == [29, 5]
    assert (shares.max(axis=1) < 0.9).sum() == 8


def test_stripes_need_a_mixture_and_a_fair_start():
    X, truth = load_module(ROOT / "source" / NAME, "figures").stretched_clusters()
    start = kmeans_labels(X, 3)
    assert metrics.adjusted_rand_score(truth, start) < 0.4
    assert metrics.adjusted_rand_score(truth, em(X, start).argmax(axis=1)) == 1
    assert metrics.adjusted_rand_score(truth, em(X, np.digitize(X[:, 0], [2, 4])).argmax(axis=1)) < 0.6


def test_moons_need_a_good_graph():
    X, truth = datasets.make_moons(200, noise=0.06, random_state=0)
    assert metrics.adjusted_rand_score(truth, spectral_labels(X, 30)) == 1
    assert metrics.adjusted_rand_score(truth, spectral_labels(X, 1)) < 0.3
    assert metrics.adjusted_rand_score(truth, em(X, kmeans_labels(X, 2)).argmax(axis=1)) < 0.6
    assert sorted(np.bincount(spectral_labels(np.vstack([X, [[2.6, 1.2], [2.65, 1.25]]]), 30))) == [2, 200]


def test_eigenvectors_drawn_on_the_small_graph():
    figures = load_module(ROOT / "source" / NAME, "figures")
    W = np.zeros((6, 6))
    for (i, j), weight in figures.LINKS.items():
        W[i, j] = W[j, i] = weight
    L = reference.normalized_laplacian(W)
    U = reference.spectral_embedding(L, 2)
    np.testing.assert_allclose((U * np.sign(U[0])).T.round(2), [figures.FIRST_EIGENVECTOR, figures.SECOND_EIGENVECTOR])
    np.testing.assert_allclose(np.diag(U.T @ L @ U).round(2), [0, 0.06])


def test_the_moons_graph_is_almost_in_two_pieces():
    X, _ = datasets.make_moons(200, noise=0.06, random_state=0)
    first, second, third = np.linalg.eigvalsh(reference.normalized_laplacian(reference.rbf_affinity(X, 30)))[:3]
    assert (first, second) == pytest.approx((0, 0.0007), abs=5e-5)
    assert third > 10 * second


def test_the_penguins_bic_is_lowest_at_three():
    X = stats.zscore(pd.read_csv(ROOT / "datasets" / "penguins.csv").drop(columns="species").to_numpy())
    assert min(range(1, 6), key=lambda k: mixture.GaussianMixture(k, n_init=3, random_state=0).fit(X).bic(X)) == 3


@pytest.mark.parametrize("name", ["Ada", "Ben", "Cem"])
def test_the_faulty_parts_need_the_covariances(name):
    tasks = Tasks(ROOT / "solutions" / NAME)
    [X] = tasks.data("faulty_parts", name)
    model = mixture.GaussianMixture(len(X) // 60, random_state=0).fit(X)
    from_centre = np.linalg.norm(X - model.means_[model.predict(X)], axis=1)

    def shares(oddest_first):
        return sorted(tasks.rule_on("faulty_parts", oddest_first[:count], (X,)).share for count in range(1, 7))

    assert shares(np.argsort(model.score_samples(X))) == [0] * 5 + [1]
    assert shares(np.argsort(-from_centre)) == [0] * 6


def test_the_chain_allows_any_numbering_any_strays_and_three_slips():
    tasks = Tasks(ROOT / "solutions" / NAME)
    [X] = tasks.data("untangle", "Ada")
    step = np.median(np.sort(metrics.pairwise_distances(X), axis=1)[:, 1])
    rings = cluster.DBSCAN(2.5 * step, min_samples=3).fit_predict(X)

    def with_slips(count):
        labels = rings.copy()
        labels[np.flatnonzero(rings == 0)[:count]] = 1
        return labels

    right = [7 - rings, rings.clip(0), with_slips(3)]
    wrong = [with_slips(4), kmeans_labels(X, len(X) // 36), np.arange(len(X)), 0 * rings, rings[1:]]
    assert [tasks.rule_on("untangle", labels, (X,)).share for labels in right + wrong] == [1] * 3 + [0] * 5
