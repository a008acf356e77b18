"""The references of 05-dbscan against SciPy and scikit-learn, and the claims of its lesson."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree
from sklearn.cluster import DBSCAN, HDBSCAN, KMeans
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import scale

from autograder.checks.loading import load_module

ROOT = Path(__file__).parents[2]
reference = load_module(ROOT / "solutions" / "05-dbscan", "reference")
task_data = load_module(ROOT / "solutions" / "05-dbscan", "task_data")


def counts(labels):
    return labels.max() + 1, np.sum(labels == -1)


@pytest.mark.parametrize(("d", "eps", "min_samples"), [(1, 0.5, 5), (2, 2, 4), (2, 1, 1), (3, 5, 6), (2, 1, 99)])
def test_references_match_the_libraries(d, eps, min_samples):
    # Whole numbers give copies, ties and distances of exactly eps.
    X = np.random.default_rng(d).integers(-9, 10, (70, d))
    tree, model = KDTree(X), DBSCAN(eps=eps, min_samples=min_samples).fit(X)
    core = np.isin(np.arange(len(X)), model.core_sample_indices_)
    types = np.select([core, model.labels_ == -1], ["core", "noise"], "border")
    for i, row in enumerate(X):
        assert_array_equal(reference.region_query(X, i, eps), sorted(tree.query_ball_point(row, eps)))
    assert_array_equal(reference.core_points(X, eps, min_samples), core)
    assert_array_equal(reference.point_types(X, eps, min_samples), types)
    assert_array_equal(reference.dbscan(X, eps, min_samples), model.labels_)
    assert_allclose(reference.k_distances(X, 4), np.sort(tree.query(X, 5)[0][:, -1]))


def test_moons():
    X, truth = make_moons(n_samples=300, noise=0.08, random_state=42)
    X = scale(X)
    labels = reference.dbscan(X, 0.3, 5)
    assert counts(labels) == (2, 0)
    assert adjusted_rand_score(truth, labels) == 1
    assert counts(reference.dbscan(X, 0.5, 5)) == (1, 0)
    assert counts(reference.dbscan(X, 0.15, 5))[0] > 5
    assert counts(reference.dbscan(X, 0.2, 5)) == (7, 10)
    assert round(silhouette_score(X, labels), 3) == 0.380
    assert round(silhouette_score(X, KMeans(2, n_init=10, random_state=42).fit_predict(X)), 3) == 0.494


def test_chords_give_the_clusters_of_great_circle_distances():
    angles = np.radians(pd.read_csv(ROOT / "datasets" / "world_cities.csv")[["lat", "lon"]].to_numpy())
    lat, lon = angles.T
    sphere = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    arc = 600 / 6371
    labels = reference.dbscan(sphere, 2 * np.sin(arc / 2), 5)
    assert_array_equal(labels, DBSCAN(eps=arc, min_samples=5, metric="haversine").fit_predict(angles))
    assert counts(labels) == (19, 77)


def test_no_eps_finds_groups_of_uneven_density():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal([x, 0], s, (n, 2)) for x, s, n in ((0, 0.15, 70), (1.1, 0.15, 70), (5.5, 1.2, 60))])
    assert np.all(reference.dbscan(X, 0.15, 5)[140:] == -1)
    assert adjusted_rand_score(np.repeat([0, 1, 2], [70, 70, 60]), HDBSCAN(copy=True).fit_predict(X)) > 0.95
    for eps in np.arange(0.15, 0.81, 0.025):
        left, right, loose = np.split(reference.dbscan(X, eps, 5), [70, 140])
        assert np.median(left) == np.median(right) or np.mean(loose == -1) > 0.5


@pytest.mark.parametrize("seed", range(10))
def test_a_wide_range_of_eps_finds_whole_arcs(seed):
    X = task_data.choose_eps(np.random.RandomState(seed))
    step = np.median(reference.k_distances(X, 4))
    for eps in (1.5 * step, 2.5 * step):
        labels = DBSCAN(eps=eps, min_samples=5).fit_predict(X)
        assert set(np.bincount(labels[labels != -1])) == {36}


@pytest.mark.parametrize("seed", range(10))
def test_the_faulty_readings_stand_out_for_any_usual_setting(seed):
    Z = scale(task_data.faulty_rows(np.random.RandomState(seed)))
    for eps, min_samples in ((0.5, 5), (0.5, 8), (1, 8)):
        assert counts(DBSCAN(eps=eps, min_samples=min_samples).fit_predict(Z)) == (3, len(Z) - 120)
