"""The capstone's references against independent computations, and the figures that its text quotes."""

from pathlib import Path

import matplotlib.image
import numpy as np
import pandas as pd
import pytest
from scipy.cluster.vq import vq
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, pairwise_distances_argmin_min, silhouette_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from autograder.authoring.tasks import model_solvers
from autograder.checks.loading import load_module
from autograder.checks.tasks import Tasks

ROOT = Path(__file__).parents[2]
reference = load_module(ROOT / "solutions" / "10-capstone", "reference")
TASKS = Tasks(ROOT / "solutions" / "10-capstone")


@pytest.fixture(scope="module")
def shop():
    return pd.read_csv(ROOT / "datasets" / "customers.csv")


@pytest.fixture(scope="module")
def simulation():
    """The customers drawn afresh, and the group that each was drawn from."""
    rng = np.random.RandomState(42)
    parts = []
    for n, spending, visits in ((150, (20, 10), (2, 1)), (150, (80, 20), (8, 2)), (100, (200, 40), (5, 1))):
        telling = [rng.normal(*spending, n).clip(5), rng.normal(*visits, n).clip(1)]
        noise = [rng.uniform(2, 5, n).round(1), rng.exponential(15, n).clip(1, 90).astype(int)]
        parts.append(np.column_stack(telling + noise))
    order = np.random.RandomState(42).permutation(400)
    return np.vstack(parts)[order], np.repeat([0, 1, 2], [150, 150, 100])[order]


def silhouettes(table):
    return {k: silhouette_score(scale(table), reference.segment_customers(table, k)) for k in range(2, 9)}


def test_the_customers_are_the_simulated_ones(shop, simulation):
    np.testing.assert_allclose(shop, simulation[0])


def test_noise_features_make_the_silhouette_pick_eight(shop):
    scores = silhouettes(shop)
    assert max(scores, key=scores.get) == 8
    assert (scores[3], scores[8]) == pytest.approx((0.323, 0.354), abs=5e-4)


def test_without_the_noise_features_three_wins(shop):
    scores = silhouettes(shop.iloc[:, :2])
    assert max(scores, key=scores.get) == 3
    assert scores[3] == pytest.approx(0.666, abs=5e-4)


def test_the_elbow_appears_only_without_the_noise_features(shop):
    def sharpest_bend(table):
        drops = -np.diff([KMeans(k, n_init=10, random_state=42).fit(scale(table)).inertia_ for k in range(2, 9)])
        return (drops[:-1] / drops[1:]).max()

    assert sharpest_bend(shop) < 2 and sharpest_bend(shop.iloc[:, :2]) > 5


def test_segments_recover_the_simulated_groups(shop, simulation):
    assert adjusted_rand_score(reference.segment_customers(shop.iloc[:, :2], 3), simulation[1]) > 0.9


def test_profiles_are_means_by_position(shop, simulation):
    values, groups = simulation
    labels = np.array([7, -1, 2])[groups]
    profiles = reference.segment_profiles(shop.set_axis(shop.index[::-1]), labels)
    assert list(profiles.index) == [-1, 2, 7] and list(profiles.columns) == list(shop.columns)
    np.testing.assert_allclose(profiles, [values[labels == label].mean(axis=0) for label in profiles.index])


def test_anomaly_scores_match_scikit_learn():
    X, centroids = np.split(np.random.default_rng(0).normal(size=(55, 4)), [50])
    np.testing.assert_allclose(reference.anomaly_scores(X, centroids), pairwise_distances_argmin_min(X, centroids)[1])


def test_quantized_photo_matches_scipy():
    photo = (matplotlib.image.imread(ROOT / "datasets" / "coffee.png") * 255).round().astype(np.uint8)
    pixels = photo.reshape(-1, 3)
    palette = pixels[::1500]
    result = reference.quantize_colors(photo, palette)
    assert result.dtype == np.uint8 and result.shape == photo.shape
    errors = np.linalg.norm(result.reshape(-1, 3) - pixels.astype(float), axis=1)
    np.testing.assert_allclose(errors, vq(pixels.astype(float), palette.astype(float))[1])


def test_paragraphs_without_stop_words_group_by_topic():
    speeches = pd.read_csv(ROOT / "datasets" / "speeches.csv")
    words = TfidfVectorizer(stop_words="english").build_analyzer()
    labels = reference.group_documents([" ".join(words(text)) for text in speeches["text"]], 4)
    assert adjusted_rand_score(labels, speeches["topic"]) > 0.9


def test_the_worked_tfidf_example():
    vectors = TfidfVectorizer().fit_transform(["the cat", "the cat the cat", "the tax"]).toarray()
    np.testing.assert_allclose(vectors, [[0.79, 0, 0.61], [0.79, 0, 0.61], [0, 0.86, 0.51]], atol=0.005)


def test_raw_pixels_beat_scaled_ones_with_or_without_pca():
    X, y = load_digits(return_X_y=True)
    assert reference.pca_knn_accuracy(X, y, 30) == pytest.approx(0.9399, abs=5e-5)
    # Keeping all 64 components only rotates the data, so it is the model without PCA.
    assert reference.pca_knn_accuracy(X, y, 64) == pytest.approx(0.9444, abs=5e-5)
    assert cross_val_score(KNeighborsClassifier(), X, y, cv=5).mean() == pytest.approx(0.9627, abs=5e-5)


def test_noise_lowers_the_silhouette_long_before_it_spoils_the_segments(shop, simulation):
    def scores(columns):
        X = np.hstack([shop.iloc[:, :2], np.random.default_rng(0).normal(size=(columns, 400)).T])
        labels = reference.segment_customers(pd.DataFrame(X), 3)
        return silhouette_score(scale(X), labels), adjusted_rand_score(labels, simulation[1])

    silhouette, agreement = scores(5)
    assert silhouette < 0.2 and agreement > 0.85
    assert scores(100)[1] < 0.2


@pytest.mark.parametrize("name", ["Ada", "Ben", "Cem"])
def test_the_profiles_show_the_useful_columns(name):
    [table] = TASKS.data("useful_columns", name)
    profiles = reference.segment_profiles((table - table.mean()) / table.std(), reference.segment_customers(table, 3))
    useful = list(profiles.columns[profiles.max() - profiles.min() > 1])
    answers = [useful, useful[1:], list(range(12)), [*useful, 12]]
    assert [TASKS.rule_on("useful_columns", answer, (table,)).share for answer in answers] == [1, 0, 0, 0]


@pytest.mark.parametrize("name", ["Ada", "Ben"])
def test_a_depot_plan_earns_what_the_notebooks_table_says(name):
    master = ROOT / "source" / "10-capstone" / "10-capstone.ipynb"
    on_globe, plan_cost = model_solvers([master], ["on_globe", "plan_cost"]).values()
    towns, price = data = TASKS.data("depot_plan", name)
    points = on_globe(towns)

    def cheapest(plans):
        return min(plans, key=lambda labels: plan_cost(towns, labels, price))

    ward = cheapest(AgglomerativeClustering(k).fit_predict(points) for k in range(4, 26))
    plans = [KMeans(k, n_init=3, random_state=0).fit_predict(points) for k in range(2, 22, 2)]
    shares = [TASKS.rule_on("depot_plan", labels, data).share for labels in plans]
    ratios = np.array([plan_cost(towns, labels, price) for labels in plans]) / plan_cost(towns, ward, price)
    np.testing.assert_allclose(shares, np.interp(ratios, [1.05, 1.3], [1, 0]))
    assert max(shares) == 1 and any(0 < share < 1 for share in shares)
    for lazy in (np.zeros(150), np.arange(150), ward[1:]):
        assert TASKS.rule_on("depot_plan", lazy, data).share == 0
