"""The PCA references against scikit-learn, and the figures that the lesson quotes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.cluster import KMeans
from sklearn.covariance import empirical_covariance
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler, scale

from autograder.checks.loading import load_module

ROOT = Path(__file__).parents[2]
reference = load_module(ROOT / "solutions" / "07-pca", "reference")
task_data = load_module(ROOT / "solutions" / "07-pca", "task_data")


@pytest.fixture(params=[(5, 2), (40, 6), (4, 4), (5, 9)], ids=str)
def X(request):
    n, d = request.param
    rng = np.random.default_rng(n)
    return rng.normal(size=(n, d)) @ rng.normal(size=(d, d)) + rng.uniform(-50, 50, d)


@pytest.fixture(scope="module")
def digits():
    return load_digits().data


def test_center_and_covariance_match_scikit_learn(X):
    assert_allclose(reference.center(X), scale(X, with_std=False), atol=1e-10)
    assert_allclose(reference.covariance(X), empirical_covariance(X))


def test_components_match_scikit_learn_which_divides_by_n_minus_1(X):
    n, k = len(X), min(len(X) - 1, X.shape[1])
    model = PCA(k).fit(X)
    components, variances = reference.principal_components(X, k)
    assert_allclose(np.abs(components @ model.components_.T), np.eye(k), atol=1e-8)
    assert_allclose(variances * n / (n - 1), model.explained_variance_)


def test_new_points_go_there_and_back_as_in_scikit_learn(X):
    model, new = PCA(2).fit(X), X[:3] * 2 + 1
    scores = reference.project(new, model.mean_, model.components_)
    assert_allclose(scores, model.transform(new))
    assert_allclose(reference.reconstruct(scores, model.mean_, model.components_), model.inverse_transform(scores))


def test_ratios_and_counts_match_scikit_learn(digits):
    ratios = reference.explained_variance_ratio(digits)
    assert_allclose(ratios, PCA().fit(digits).explained_variance_ratio_, atol=1e-12)
    for threshold in (0.1, 0.5, 0.9, 0.99):
        assert reference.components_for(ratios, threshold) == PCA(threshold).fit(digits).n_components_


def test_rounding_does_not_push_the_count_past_the_last_component():
    assert reference.components_for(np.full(10, 0.1), 1.0) == 10


def test_the_example_worked_by_hand():
    X = np.array([[18, 26], [2, 14], [7, 24], [13, 16]])
    components, variances = reference.principal_components(X, 2)
    assert_allclose(reference.covariance(X), [[36.5, 18], [18, 26]])
    assert_allclose(variances, [50, 12.5])
    scores = reference.project(np.array([[15, 30]]), X.mean(axis=0), components)
    assert_allclose(np.abs(scores), [[10, 5]])
    assert_allclose(reference.reconstruct(scores[:, :1], X.mean(axis=0), components[:1]), [[18, 26]])


def test_digits_need_29_components_raw_and_40_scaled(digits):
    scaled = StandardScaler().fit_transform(digits)
    assert reference.components_for(reference.explained_variance_ratio(digits), 0.95) == 29
    assert reference.components_for(reference.explained_variance_ratio(scaled), 0.95) == 40
    assert np.sum(np.diag(reference.covariance(digits)) == 0) == 3
    assert round(scaled.max()) == 42
    assert reference.explained_variance_ratio(digits)[:2].sum() == pytest.approx(0.285, abs=5e-4)


@pytest.mark.parametrize("seed", range(3))
def test_about_15_components_denoise_the_digits_best(digits, seed):
    noisy = digits + np.random.default_rng(seed).normal(scale=4, size=digits.shape)
    mean, (components, _) = noisy.mean(axis=0), reference.principal_components(noisy, 64)

    def error(k):
        scores = reference.project(noisy[:100], mean, components[:k])
        return np.mean((reference.reconstruct(scores, mean, components[:k]) - digits[:100]) ** 2)

    assert min((2, 5, 10, 15, 20, 30, 45, 64), key=error) == 15


def test_body_mass_is_the_first_component_of_raw_penguins():
    penguins = np.loadtxt(ROOT / "datasets" / "penguins.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3, 4))
    assert reference.explained_variance_ratio(penguins)[0] == pytest.approx(0.9999, abs=5e-5)
    assert abs(reference.principal_components(penguins, 1)[0][0, 3]) > 0.999


def test_five_scores_help_k_means_on_the_paragraphs():
    speeches = pd.read_csv(ROOT / "datasets" / "speeches.csv")
    words = TfidfVectorizer().fit_transform(speeches["text"])
    scores = PCA(5, svd_solver="full").fit_transform(words.toarray())

    def match(table, seed):
        return adjusted_rand_score(speeches["topic"], KMeans(4, n_init=10, random_state=seed).fit_predict(table))

    assert (len(scores), round(words.shape[1], -3)) == (140, 2000)
    assert {round(match(scores, seed), 2) for seed in range(4)} == {0.94}
    assert np.median([match(words, seed) for seed in range(4)]) < 0.8


def test_odd_rows_stand_clear_of_all_others():
    for seed in range(50):
        Z = scale(task_data.odd_rows(np.random.RandomState(seed)))
        components, _ = reference.principal_components(
            Z, reference.components_for(reference.explained_variance_ratio(Z), 0.95)
        )
        errors = np.sort(np.linalg.norm(Z - Z @ components.T @ components, axis=1))
        odd = np.sum(errors > errors[-1] / 2)
        assert 3 <= odd <= 6 and errors[-odd] > 3 * errors[-odd - 1]
