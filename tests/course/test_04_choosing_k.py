"""The references of 04-choosing-k against scikit-learn, and the figures that its lesson quotes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_blobs, make_moons
from sklearn.preprocessing import scale

from autograder.checks.loading import load_module
from autograder.checks.tasks import Tasks

ROOT = Path(__file__).parents[2]
reference = load_module(ROOT / "solutions" / "04-choosing-k", "reference")
TASKS = Tasks(ROOT / "solutions" / "04-choosing-k")


def kmeans_labels(X, k):
    return KMeans(n_clusters=k, n_init=10, random_state=42).fit_predict(X)


@pytest.mark.parametrize("seed", range(5))
def test_measures_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(30, seed + 1))
    labels = np.append(rng.choice([-1, 0, 3, 7], 29), 12)
    kept = labels != -1
    assert reference.silhouette_samples(X, labels) == pytest.approx(metrics.silhouette_samples(X, labels))
    assert reference.silhouette_score(X, labels) == pytest.approx(metrics.silhouette_score(X[kept], labels[kept]))
    assert reference.davies_bouldin(X, labels) == pytest.approx(metrics.davies_bouldin_score(X, labels))
    labelings = {k: rng.permutation(np.arange(30) % k) for k in (5, 2, 3)}
    assert reference.best_k(X, labelings) == max(labelings, key=lambda k: metrics.silhouette_score(X, labelings[k]))


def test_elbow_spans_the_largest_triangle_with_the_end_points():
    rng = np.random.default_rng(0)
    for _ in range(50):
        curve = np.column_stack([np.cumsum(rng.integers(1, 5, 7)), np.sort(rng.uniform(0, 100, 7))[::-1]])
        areas = [abs(np.linalg.det([point - curve[0], curve[-1] - curve[0]])) for point in curve]
        assert reference.elbow(*curve.T) == curve[np.argmax(areas), 0]


def test_worked_examples():
    assert reference.inertia_curve(np.c_[[0, 2, 10, 12]], [1, 2, 3, 4]) == pytest.approx([104, 4, 2, 0])
    assert reference.elbow([1, 2, 4, 7], [100, 60, 20, 10]) == 4
    X = np.c_[[0, 2, 5, 7, 20]]
    assert reference.silhouette_samples(X, np.array([0, 0, 1, 1, 2])) == pytest.approx([2 / 3, 0.5, 0.5, 2 / 3, 0])
    for labels, score in (([0, 0, 1, 1, 2], 0.467), ([0, 0, 1, 1, -1], 0.583), ([0, 0, 0, 0, 1], 0.6)):
        assert round(reference.silhouette_score(X, np.array(labels)), 3) == score
    assert round(reference.davies_bouldin(np.c_[[0, 2, 5, 7, 18, 22]], np.repeat([0, 1, 2], 2)), 3) == 0.338


def test_three_blobs():
    X = scale(make_blobs(n_samples=300, centers=3, cluster_std=0.8, random_state=42)[0])
    assert round(reference.inertia_curve(X, [3])[0], 2) == 11.88
    assert round(reference.silhouette_score(X, kmeans_labels(X, 3)), 3) == 0.878


def test_four_blobs():
    X, _ = make_blobs(n_samples=300, centers=4, random_state=42)
    labelings = {k: kmeans_labels(X, k) for k in range(2, 8)}
    assert reference.best_k(X, labelings) == 4
    assert min(labelings, key=lambda k: reference.davies_bouldin(X, labelings[k])) == 4
    assert np.sum(np.bincount(labelings[6]) < 60) == 4
    assert round(reference.silhouette_score(X, labelings[4]), 3) == 0.792
    assert round(reference.davies_bouldin(X, labelings[4]), 3) == 0.291
    ks = np.arange(1, 21)
    inertias = reference.inertia_curve(X, ks)
    assert [reference.elbow(ks[:last], inertias[:last]) for last in (10, 20)] == [3, 4]


def test_measures_prefer_the_wrong_split_of_the_moons():
    X, truth = make_moons(n_samples=300, noise=0.08, random_state=42)
    X = scale(X)
    wrong, right = kmeans_labels(X, 2), DBSCAN(eps=0.3, min_samples=5).fit_predict(X)
    assert metrics.adjusted_rand_score(truth, wrong) < 0.6
    assert metrics.adjusted_rand_score(truth, right) == 1
    assert [round(reference.silhouette_score(X, labels), 3) for labels in (wrong, right)] == [0.494, 0.380]
    assert reference.davies_bouldin(X, wrong) < reference.davies_bouldin(X, right)
    inner_tip = np.argmin(np.where(truth == 1, X[:, 0], np.inf))
    assert reference.silhouette_samples(X, right)[inner_tip] < 0


def test_measures_disagree_on_the_penguins():
    X = scale(pd.read_csv(ROOT / "datasets" / "penguins.csv").drop(columns="species"))
    ks = np.arange(1, 11)
    assert reference.elbow(ks, reference.inertia_curve(X, ks)) == 3
    labelings = {k: kmeans_labels(X, k) for k in range(2, 7)}
    assert reference.best_k(X, labelings) == 2
    assert min(labelings, key=lambda k: reference.davies_bouldin(X, labelings[k])) == 2
    assert [round(reference.silhouette_score(X, labelings[k]), 3) for k in (2, 3)] == [0.532, 0.447]


def lead_over_a_shuffled_copy(X, seed=0):
    shuffled = np.random.default_rng(seed).permuted(X, axis=0)
    own, copy = (metrics.silhouette_score(table, kmeans_labels(table, 2)) for table in (X, shuffled))
    return own - copy


@pytest.mark.parametrize("seed", range(3))
def test_only_the_penguins_beat_their_shuffled_copy(seed):
    square = np.random.default_rng(seed).uniform(size=(200, 2))
    assert round(max(metrics.silhouette_score(square, kmeans_labels(square, k)) for k in range(2, 6)), 1) == 0.4
    assert abs(lead_over_a_shuffled_copy(square, seed)) < 0.04
    penguins = scale(pd.read_csv(ROOT / "datasets" / "penguins.csv").drop(columns="species"))
    assert lead_over_a_shuffled_copy(penguins, seed) > 0.25


def test_the_explorers_pairs_mislead_the_silhouette():
    figures = load_module(ROOT / "source" / "04-choosing-k", "figures")
    for name, best in (("four groups", 4), ("two pairs", 2)):
        X = figures.example(name)
        assert reference.best_k(X, {k: kmeans_labels(X, k) for k in range(2, 8)}) == best


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Ada", "Bo", "Cem"])
def test_the_lessons_methods_solve_the_personal_tasks(name):
    def peak(X):
        return max(range(2, 11), key=lambda k: metrics.silhouette_score(X, kmeans_labels(X, k)))

    [tables] = data = TASKS.data("count_groups", name)
    counts = [peak(scale(table)) for table in tables]
    assert TASKS.rule_on("count_groups", counts, data).share == 1
    assert TASKS.rule_on("count_groups", [1, *counts[1:]], data).share == 0.5
    assert TASKS.rule_on("count_groups", [peak(table) for table in tables], data).share == 0

    [experiments] = data = TASKS.data("real_groups", name)
    real = np.flatnonzero([lead_over_a_shuffled_copy(table) > 0.1 for table in experiments])
    assert TASKS.rule_on("real_groups", real, data).share == 1
    scores = [metrics.silhouette_score(table, kmeans_labels(table, 2)) for table in experiments]
    assert TASKS.rule_on("real_groups", np.argsort(scores)[-len(real) :], data).share < 1
