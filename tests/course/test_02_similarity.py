"""The references of 02-similarity against SciPy and scikit-learn, and the figures that its text quotes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial import distance
from sklearn.metrics.pairwise import haversine_distances

from autograder.checks.loading import load_module
from autograder.checks.tasks import Tasks

ROOT = Path(__file__).parents[2]
reference = load_module(ROOT / "solutions" / "02-similarity", "reference")
TASKS = Tasks(ROOT / "solutions" / "02-similarity")
NAMES = [f"pupil {number}" for number in range(50)]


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


def test_degrees_choose_the_wrong_airport():
    places = pd.read_csv(ROOT / "datasets" / "airports.csv", index_col="city")[["latitude", "longitude"]]
    start, others = places.loc["Nuiqsut"].to_numpy(), places.drop("Nuiqsut")
    km = np.array([reference.haversine(start, place) for place in others.to_numpy()])
    by_degrees = np.linalg.norm(others - start, axis=1).argmin()
    assert (len(places), others.index[km.argmin()]) == (514, "Deadhorse")
    assert (round(km.min()), round(km[by_degrees])) == (96, 233)


def test_one_fault_on_any_day_upsets_only_pearson():
    table = pd.read_csv(ROOT / "datasets" / "airport_weather.csv").pivot(index="date", columns="city", values="mean_c")
    for day in range(0, 365, 20):
        chicago, broken = table["Chicago"].to_numpy(), np.where(np.arange(365) == day, 999, table["Philadelphia"])
        assert reference.pearson_distance(chicago, broken) > 0.7
        assert reference.spearman_distance(chicago, broken) < 0.12


def test_the_oddest_day_in_phoenix_is_no_extreme():
    phoenix = pd.read_csv(ROOT / "datasets" / "airport_weather.csv").query("city == 'Phoenix'")
    days = phoenix[["min_c", "max_c"]].to_numpy()
    oddest = phoenix.iloc[np.argmax([reference.mahalanobis(day, days.mean(axis=0), np.cov(days.T)) for day in days])]
    assert (oddest.date, oddest.min_c, oddest.max_c) == ("2015-01-30", 12.8, 15.6)
    assert (days[np.linalg.norm(days - days.mean(axis=0), axis=1).argsort()[-5:], 1] < 15).all()


@pytest.mark.parametrize("width", [100, 125, 200])
def test_the_east_has_a_sill_and_the_west_has_none(width):
    figures = load_module(ROOT / "source" / "02-similarity", "figures")
    airports, edges = pd.read_csv(ROOT / "datasets" / "airports.csv"), np.arange(0, 2001, width)
    regions = [figures.region(airports, *longitudes) for longitudes in ((-90, -65), (-125, -100))]
    east, west = (reference.semivariogram(places, values, edges) / values.var() for places, values in regions)
    middles = edges[1:] - width / 2
    assert east[0] < 0.5
    assert 350 <= middles[np.argmax(east > 0.95)] <= 500
    assert east[middles > 500] == pytest.approx(1, abs=0.35)
    assert west.max() > 1.4
    assert west[-1] < 0.75


def test_match_sensors_needs_ranks_and_both_signs():
    by_pearson, by_least_distance = [], []
    for name in NAMES:
        old, new = data = TASKS.data("match_sensors", name)
        rho, r = stats.spearmanr(old, new).statistic[:6, 6:], np.corrcoef(old.T, new.T)[:6, 6:]
        *_, second, best = np.sort(np.abs(rho)).T
        assert (best - second > 0.15).all()
        partners = np.abs(rho).argmax(axis=1)
        assert TASKS.rule_on("match_sensors", partners, data).share == 1
        assert TASKS.rule_on("match_sensors", partners[[1, 0, 2, 3, 4, 5]], data).share == 0.5
        by_pearson.append(TASKS.rule_on("match_sensors", np.abs(r).argmax(axis=1), data).share)
        by_least_distance.append(TASKS.rule_on("match_sensors", rho.argmax(axis=1), data).share)
    assert np.mean(by_pearson) < 0.1 > np.mean(by_least_distance)


def test_false_labels_are_those_with_a_wrong_energy_and_have_normal_z_scores():
    for name in NAMES:
        [foods] = data = TASKS.data("false_labels", name)
        rows = np.flatnonzero(np.abs(foods @ [9, 4, 4, -1]) > 15)
        assert np.abs(stats.zscore(foods)[rows]).max() < 2
        assert TASKS.rule_on("false_labels", rows, data).share == 1
        assert TASKS.rule_on("false_labels", rows[1:], data).share == 0.5
        assert TASKS.rule_on("false_labels", range(len(foods)), data).share == 0
