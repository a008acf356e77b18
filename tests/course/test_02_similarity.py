"""The references of 02-similarity against SciPy and scikit-learn, and the figures that its text quotes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial import distance
from sklearn.metrics.pairwise import haversine_distances

from autograder.checks.loading import load_module

ROOT = Path(__file__).parents[2]
reference = load_module(ROOT / "solutions" / "02-similarity", "reference")


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


def test_haversine_matches_scikit_learn(rng):
    places = rng.uniform([-90, -180], [90, 180], (8, 2))
    got = [[reference.haversine(p, q) for q in places] for p in places]
    np.testing.assert_allclose(got, 6371 * haversine_distances(np.radians(places)))


def test_haversine_of_opposite_places_is_half_the_circle():
    for lat in np.linspace(-90, 90, 1801):
        assert reference.haversine(np.array([lat, 10]), np.array([-lat, -170]), 1) == pytest.approx(np.pi)


def test_correlations_and_ranks_match_scipy(rng):
    a, b = rng.integers(-5, 5, (2, 30))
    np.testing.assert_array_equal(reference.ranks(a), stats.rankdata(a))
    assert reference.pearson_distance(a, b) == pytest.approx(distance.correlation(a, b))
    assert reference.spearman_distance(a, b) == pytest.approx(1 - stats.spearmanr(a, b).statistic)


def test_mahalanobis_matches_scipy(rng):
    X = rng.normal(size=(20, 4))
    cov = np.cov(X.T)
    assert reference.mahalanobis(X[0], X[1], cov) == pytest.approx(distance.mahalanobis(X[0], X[1], np.linalg.inv(cov)))


def test_semivariogram_matches_binned_statistic(rng):
    coords, values, edges = rng.uniform(size=(30, 2)), rng.normal(size=30), np.array([0.1, 0.3, 0.8, 2, 3])
    halves = distance.pdist(values[:, None], "sqeuclidean") / 2
    expected = stats.binned_statistic(distance.pdist(coords), halves, bins=edges).statistic
    np.testing.assert_allclose(reference.semivariogram(coords, values, edges), expected)


def test_worked_examples():
    assert round(reference.haversine(np.array([60, 0]), np.array([60, 180]))) == 6672
    assert reference.mahalanobis(np.array([3, -3]), np.zeros(2), np.array([[5, 4], [4, 5]])) == pytest.approx(18**0.5)
    gamma = reference.semivariogram(np.array([[0], [1], [2], [4]]), np.array([1, 3, 4, 8]), np.array([0, 1, 2, 4]))
    np.testing.assert_allclose(gamma, [np.nan, 1.25, 50 / 6])


def test_phoenix_is_farthest_from_seattle_in_level_and_nearest_in_shape():
    table = pd.read_csv(ROOT / "datasets" / "airport_weather.csv").pivot(index="date", columns="city", values="mean_c")
    seattle = table.pop("Seattle").to_numpy()
    assert max(table, key=lambda city: np.linalg.norm(seattle - table[city])) == "Phoenix"
    assert min(table, key=lambda city: reference.pearson_distance(seattle, table[city].to_numpy())) == "Phoenix"
