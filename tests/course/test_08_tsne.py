"""The t-SNE references against SciPy and scikit-learn, and the lesson's claims."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from scipy.spatial.distance import pdist, squareform
from sklearn import datasets, decomposition, manifold, neighbors
from sklearn.manifold import _t_sne

from autograder.checks.loading import load_module
from autograder.checks.tasks import Tasks

FOLDER = Path(__file__).parents[2] / "solutions" / "08-tsne"
reference = load_module(FOLDER, "reference")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def digits():
    X, y = datasets.load_digits(return_X_y=True)
    return X[:400], y[:400]


def joint_matrix(X, target):
    conditional = np.zeros((len(X), len(X)))
    for i, row in enumerate(squareform(pdist(X, "sqeuclidean"))):
        others = np.arange(len(X)) != i
        shifted = row[others] - row[others].min()
        conditional[i, others] = reference.neighbor_probabilities(shifted, reference.find_sigma(shifted, target))
    return reference.joint_probabilities(conditional)


def neighbour_score(points, labels):
    nearest = neighbors.NearestNeighbors(n_neighbors=1).fit(points).kneighbors(return_distance=False)
    return np.mean(labels[nearest[:, 0]] == labels)


def miss(sigma, sq_distances, target):
    return np.exp(stats.entropy(special.softmax(-sq_distances / (2 * sigma**2)))) - target


@pytest.mark.parametrize("d", [1, 2, 50])
def test_contrast_matches_pdist(rng, d):
    X = rng.normal(size=(12, d))
    assert_allclose(reference.distance_contrast(X), pdist(X).max() / pdist(X).min() - 1)


def test_contrast_fades_with_more_features(rng):
    X = rng.uniform(size=(40, 1000))
    contrasts = [reference.distance_contrast(X[:, :d]) for d in (2, 10, 100, 1000)]
    assert contrasts == sorted(contrasts, reverse=True)
    assert contrasts[-1] < 0.2


def test_probabilities_match_the_normal_density(rng):
    distances = rng.uniform(0, 5, 9)
    density = stats.norm.pdf(distances, scale=1.7)
    assert_allclose(reference.neighbor_probabilities(distances**2, 1.7), density / density.sum())


def test_perplexity_matches_scipy(rng):
    p = np.append(rng.dirichlet(np.ones(7)), 0)
    assert_allclose(reference.perplexity(p), np.exp(stats.entropy(p)))


@pytest.mark.parametrize("scale", [1e-5, 1, 1e5])
def test_sigma_matches_a_root_finder(rng, scale):
    sq_distances = np.append(0, rng.uniform(1, 9, 10)) * scale
    expected = optimize.brentq(miss, 1e-3, 1e3, args=(sq_distances, 5))
    assert_allclose(reference.find_sigma(sq_distances, 5), expected, rtol=1e-6)


def test_self_check_accepts_every_valid_sigma():
    exercise = load_module(FOLDER, "exercises").EXERCISES["find_sigma"]
    for sq_distances, target in exercise.examples:
        for error in (-0.01, 0.01):
            sigma = optimize.brentq(miss, 1e-3, 1e3, args=(sq_distances, target + error))
            exercise.same(sigma, reference.find_sigma(sq_distances, target))


def test_joint_matrix_matches_sklearn(digits):
    X = digits[0][:40]
    expected = _t_sne._joint_probabilities(squareform(pdist(X, "sqeuclidean")), 10, 0)
    assert_allclose(joint_matrix(X, 10), squareform(expected), atol=1e-6)


def test_affinities_match_the_t_density(rng):
    Y = rng.normal(size=(8, 2))
    density = squareform(stats.t.pdf(pdist(Y), df=1))
    assert_allclose(reference.student_t_affinities(Y), density / density.sum())


@pytest.mark.parametrize("d", [1, 2, 3])
def test_divergence_and_gradient_match_sklearn(rng, d):
    P, Y = squareform(np.append(rng.dirichlet(np.ones(25)), [0, 0, 0])) / 2, rng.normal(size=(8, d))
    cost, gradient = _t_sne._kl_divergence(Y.ravel(), squareform(P), 1, 8, d)
    assert_allclose(reference.kl_divergence(P, reference.student_t_affinities(Y)), cost)
    assert_allclose(reference.tsne_gradient(P, Y), gradient.reshape(8, d))


def test_worked_example():
    P = reference.joint_probabilities(np.array([[0, 0.9, 0.1], [0.6, 0, 0.4], [0.2, 0.8, 0]]))
    Y = np.array([[0], [1], [3]])
    costs = [reference.kl_divergence(P, reference.student_t_affinities(line)) for line in (Y, Y[[0, 2, 1]])]
    assert_allclose(costs, [0.054, 0.698], atol=5e-4)
    assert_allclose(reference.tsne_gradient(P, Y).ravel(), [0.14, -0.245, 0.105])


def test_the_references_add_up_to_tsne(rng, digits):
    X, y = digits
    chosen = np.concatenate([np.flatnonzero(y == digit)[:15] for digit in range(4)])
    P, Y, move = joint_matrix(X[chosen], 10), rng.normal(scale=0.1, size=(60, 2)), 0
    for _ in range(100):
        move = 0.8 * move - 20 * reference.tsne_gradient(P, Y)
        Y = Y + move
    assert reference.kl_divergence(P, reference.student_t_affinities(Y)) < 0.3
    assert neighbour_score(Y, y[chosen]) > 0.95


def test_n_iter_is_now_max_iter():
    assert manifold.TSNE(max_iter=1000).max_iter == 1000
    if "n_iter" in manifold.TSNE().get_params():
        pytest.skip("scikit-learn removed n_iter in 1.7")
    with pytest.raises(TypeError, match="n_iter"):
        manifold.TSNE(n_iter=1000)


def test_tsne_has_no_transform():
    assert not hasattr(manifold.TSNE(), "transform")


@pytest.mark.parametrize(("perplexity", "least", "most"), [(15, 0.5, 2), (60, 5, 9)])
def test_the_gaps_on_a_map_depend_on_the_perplexity(rng, perplexity, least, most):
    groups = np.repeat([0, 1, 2], 30)
    X = np.array([[0, 0], [20, 0], [200, 0]])[groups] + np.array([0.3, 3, 3])[groups, None] * rng.normal(size=(90, 2))
    Y = manifold.TSNE(perplexity=perplexity, method="exact", max_iter=500, random_state=42).fit_transform(X)
    widths = [Y[groups == group].std(axis=0).mean() for group in range(3)]
    a_to_b, a_to_c, _ = pdist([Y[groups == group].mean(axis=0) for group in range(3)])
    assert widths[1] < 2 * widths[0]
    assert least < a_to_c / a_to_b < most


@pytest.mark.parametrize(("name", "target"), [("Ada", 3), ("Ben", 5), ("Cem", 8)])
def test_the_sigmas_show_the_hidden_extremes(name, target):
    tasks = Tasks(FOLDER)
    [X] = tasks.data("hidden_extremes", name)
    squared = squareform(pdist(X, "sqeuclidean"))
    others = [np.delete(row, i) for i, row in enumerate(squared)]
    sigmas = [reference.find_sigma(row - row.min(), target) for row in others]
    tight, wide, remote = np.argmin(sigmas), np.argmax(sigmas), squared.mean(axis=1).argmax()
    answers = [[tight, wide, remote], [tight, wide, wide], [wide, tight, remote], [-1, wide, remote]]
    assert [tasks.rule_on("hidden_extremes", answer, (X,)).share for answer in answers] == [1, 0.5, 0, 0]


@pytest.mark.parametrize("name", ["Ada", "Ben"])
def test_the_divergence_of_each_row_shows_the_misplaced_points(name):
    tasks = Tasks(FOLDER)
    X, Y = tasks.data("misplaced_points", name)
    costs = special.rel_entr(joint_matrix(X, 5), reference.student_t_affinities(Y)).sum(axis=1)
    worst_first = np.argsort(-costs)
    shares = [tasks.rule_on("misplaced_points", worst_first[:count], (X, Y)).share for count in range(1, 8)]
    assert sorted(shares) == [0] * 6 + [1]


@pytest.mark.slow
def test_tsne_keeps_more_neighbours_than_pca(digits):
    X, y = digits
    assert neighbour_score(decomposition.PCA(2).fit_transform(X), y) < 0.7
    assert neighbour_score(manifold.TSNE(random_state=42).fit_transform(X), y) > 0.95


@pytest.mark.slow
def test_pca_before_tsne_removes_noise(rng):
    X, y = (part[:800] for part in datasets.load_digits(return_X_y=True))
    noisy = np.kron(X.reshape(-1, 8, 8), np.ones((4, 4))).reshape(800, 1024) + rng.normal(scale=15, size=(800, 1024))
    reduced = decomposition.PCA(50, random_state=42).fit_transform(noisy)
    tsne = manifold.TSNE(max_iter=500, random_state=42)
    assert neighbour_score(reduced, y) > neighbour_score(noisy, y) + 0.1
    assert neighbour_score(tsne.fit_transform(reduced), y) > neighbour_score(tsne.fit_transform(noisy), y)
