"""The references of 01-distances against SciPy and scikit-learn, and the claims of its lesson."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree, distance
from sklearn.preprocessing import StandardScaler, minmax_scale

from autograder.checks.loading import load_module
from autograder.checks.tasks import Tasks

ROOT = Path(__file__).parents[2]
reference = load_module(ROOT / "solutions" / "01-distances", "reference")
TASKS = Tasks(ROOT / "solutions" / "01-distances")
NAMES = [f"pupil {number}" for number in range(100)]


@pytest.fixture(params=[(1, float), (2, int), (7, float)], ids=str)
def X(request):
    d, dtype = request.param
    return np.random.default_rng(d).normal(30, 1000, (20, d)).astype(dtype)


def test_measures_match_scipy(X):
    for a, b in zip(X[:10], X[10:], strict=True):
        assert_allclose(reference.euclidean(a, b), distance.euclidean(a, b))
        assert_allclose(reference.manhattan(a, b), distance.cityblock(a, b))
        assert_allclose(reference.cosine_similarity(a, b), 1 - distance.cosine(a, b))


def test_pairwise_distances_match_scipy(X):
    assert_allclose(reference.pairwise_distances(X[:7], X), distance.cdist(X[:7], X))


def test_standardize_matches_scikit_learn(X):
    table = np.column_stack([X, np.full(len(X), 7)])
    assert_allclose(reference.standardize(table), StandardScaler().fit_transform(table))


def test_nearest_neighbors_match_scipy(X):
    assert_array_equal(reference.nearest_neighbors(X, X[3], 6), KDTree(X).query(X[3], 6)[1])


def test_cosine_similarity_is_not_a_distance():
    a, b, c = np.array([[1, 0], [1, 1], [0, 1]])
    cos = reference.cosine_similarity
    assert (cos(a, a), cos(a, -a)) == (1, -1)
    assert (1 - cos(a, b)) + (1 - cos(b, c)) == pytest.approx(0.586, abs=5e-4)
    assert 1 - cos(a, c) == 1


def test_scaling_helps_the_penguins_unless_most_columns_are_noise():
    penguins = pd.read_csv(ROOT / "datasets" / "penguins.csv")
    species = penguins.pop("species").to_numpy()
    raw = penguins.to_numpy()
    wide = np.hstack([raw, np.random.default_rng(0).normal(scale=0.001, size=(len(raw), 40))])

    def matches(table):
        return np.sum(species[[reference.nearest_neighbors(table, row, 2)[1] for row in table]] == species)

    assert matches(raw) == matches(wide) == 298
    assert matches(reference.standardize(raw)) == 336
    assert matches(reference.standardize(wide)) < 280


def test_the_unit_of_mass_decides_where_the_neighbours_lie():
    X = pd.read_csv(ROOT / "datasets" / "penguins.csv")[["bill_length_mm", "body_mass_g"]].to_numpy()
    assert (round(X[:, 0].std(), 1), round(X[:, 1].std())) == (5.5, 801)

    def width_to_height(unit):
        rows = reference.nearest_neighbors(X / [1, unit], X[275] / [1, unit], 11)
        width, height = np.ptp(reference.standardize(X)[rows], axis=0)
        return width / height

    assert width_to_height(1) > 10
    assert 0.5 < width_to_height(150) < 2
    assert width_to_height(10_000) < 0.1


def test_same_topic_has_a_wide_gap_that_euclidean_distance_misses():
    for name in NAMES:
        texts, liked = data = TASKS.data("same_topic", name)
        similarities = 1 - distance.cdist([liked], texts, "cosine")[0]
        assert not ((similarities > 0.75) & (similarities < 0.93)).any()
        rows = np.flatnonzero(similarities > 0.75)
        assert TASKS.rule_on("same_topic", rows, data).share == 1
        assert TASKS.rule_on("same_topic", rows[1:], data).share == 0.5
        assert TASKS.rule_on("same_topic", range(len(texts)), data).share == 0
        assert TASKS.rule_on("same_topic", reference.nearest_neighbors(texts, liked, len(rows)), data).share < 1


def test_look_alikes_needs_both_steps_and_takes_any_fair_measure():
    def share(table, metric="euclidean"):
        rows = distance.cdist(table[[star]], table, metric)[0].argsort()[1:4]
        return TASKS.rule_on("look_alikes", rows, (birds, star)).share

    unscaled = []
    for name in NAMES:
        birds, star = TASKS.data("look_alikes", name)
        true = birds[:, np.median(np.corrcoef(birds.T), axis=0) > 0.5]
        assert true.shape == (120, 5)
        for table in (reference.standardize(true), minmax_scale(true)):
            assert share(table) == share(table, "cityblock") == 1
        assert share(reference.standardize(birds)) == 0
        unscaled.append(share(true))
    assert np.mean(unscaled) < 0.5
