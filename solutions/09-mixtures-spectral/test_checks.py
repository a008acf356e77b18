"""Hidden checks for Gaussian mixtures and spectral clustering."""

import numpy as np
from generators import points, whole_points
from rules import same_densities, same_embedding, same_links, same_mixture, same_shares

from autograder.selfcheck.compare import as_array, assert_close, assert_close_to_any


def tilted_cov(rng, d):
    """No entry is 0, and the diagonal dominates, so no eigenvalue is under 0.6."""
    upper = np.triu(rng.uniform(0.3, 0.7, (d, d)) * rng.choice([-1, 1], (d, d)), 1)
    tilt = upper + upper.T
    return np.round(tilt + np.diag(np.abs(tilt).sum(axis=1) + rng.uniform(0.65, 0.95, d) + 0.5 * np.arange(d)), 2)


def whole_cov(rng, d):
    """An int64 covariance matrix whose inverse is not whole."""
    upper = np.triu(rng.choice([-1, 1], (d, d)), 1)
    return upper + upper.T + np.diag(rng.integers(d + 1, d + 4, d))


def near(rng, centres, reach=1.5):
    """Points close enough to their centres that a guard in a divisor does no harm."""
    return np.round(centres + rng.uniform(-reach, reach, centres.shape), 2)


def bell(rng, n, d):
    mean = points(rng, 1, d)[0]
    return near(rng, np.tile(mean, (n, 1))), mean, tilted_cov(rng, d)


def unequal_weights(rng, k):
    parts = rng.permutation(k) + rng.uniform(1, 1.4, k)
    weights = np.round(parts / parts.sum(), 2)
    weights[-1] = round(1 - weights[:-1].sum(), 2)
    return weights


def overlapping_mixture(rng, n, d, k):
    means = near(rng, np.tile(points(rng, 1, d), (k, 1)))
    covs = np.round([tilted_cov(rng, d) * (1 + 0.5 * j) for j in rng.permutation(k)], 2)
    return near(rng, means[np.arange(n) % k], 1), unequal_weights(rng, k), means, covs


def soft_shares(rng, n, k):
    """Rows of hundredths that add up to 1, with unequal column sums."""
    return (1 + rng.multinomial(100 - k, rng.dirichlet(1 + rng.permutation(k), n))) / 100


def hard_shares(rng, sizes):
    return np.eye(len(sizes), dtype=np.int64)[rng.permutation(np.repeat(np.arange(len(sizes)), sizes))]


def full_graph(rng, n):
    upper = np.triu(rng.integers(10, 100, (n, n)), 1)
    upper[0] *= 2  # degrees must differ, or several wrong formulas give the right matrix
    return (upper + upper.T) / 200


def shuffled(rng, W):
    order = rng.permutation(len(W))
    return W[np.ix_(order, order)]


def grouped_graph(rng, sizes, between):
    """Strong links inside groups and weak ones between, so a wide gap follows one eigenvalue for each group."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    upper = np.triu(rng.uniform(0.4, 1, (len(groups), len(groups))), 1)
    W = np.round((upper + upper.T) * np.where(groups[:, None] == groups, 1, between), 3)
    # Separate pieces stay in order: shuffled, they can make np.linalg.eig return one vector twice, which no QR repairs.
    return shuffled(rng, W) if between else W


def chain(rng, n):
    """An int64 path. Its eigenvalues are all well apart, so every k has just one answer."""
    upper = np.diag(rng.integers(2, 6, n - 1), 1)
    return shuffled(rng, upper + upper.T)


def test_density_in_two_dimensions(student, reference, rng):
    """The density of a bell that is not tilted

    Work out the top and the bottom of the fraction separately. At the mean itself, the top is 1.
    """
    for n in (3, 5):
        X, mean, _ = bell(rng, n, 2)
        X[-1] = mean
        cov = np.diag(np.round(rng.uniform([1.2, 2.5], [2, 4]), 1))
        same_densities(student.gaussian_density(X, mean, cov), reference.gaussian_density(X, mean, cov))


def test_density_of_a_tilted_bell(student, reference, rng):
    """Entries off the diagonal tilt the bell

    Do both the inverse and the determinant use the whole covariance matrix?
    """
    for n, sign in ((2, 1), (4, -1), (6, 1)):
        X, mean, cov = bell(rng, n, 2)
        cov[0, 1] = cov[1, 0] = sign * abs(cov[0, 1])
        same_densities(student.gaussian_density(X, mean, cov), reference.gaussian_density(X, mean, cov))
    # Only the first and the last feature are linked, and strongly. The mean is 0, and one row comes twice.
    cov = np.array([[1, 0, 0.98], [0, 1, 0], [0.98, 0, 1]])
    X = near(rng, np.outer([1, -1, 0], np.ones(3)), 0.2)[[0, 1, 2, 0]]
    same_densities(student.gaussian_density(X, np.zeros(3), cov), reference.gaussian_density(X, np.zeros(3), cov))


def test_density_in_other_shapes(student, reference, rng):
    """Any number of rows and features works

    Where does d appear in the formula, and which axis of X gives it? One row still gives shape (1,).
    """
    for n, d in ((1, 1), (4, 1), (1, 3), (3, 3), (2, 5), (110, 2)):
        args = bell(rng, n, d)
        same_densities(student.gaussian_density(*args), reference.gaussian_density(*args))


def test_density_of_integers(student, reference, rng):
    """Integer arrays give fractional densities

    An array made in the likeness of an integer array cannot hold fractions.
    """
    for n, d, shift in ((3, 2, 0), (4, 3, 0), (4, 2, 0.5)):
        centre = rng.integers(-9, 10, d)
        args = centre + whole_points(rng, n, d, span=2), centre + shift, whole_cov(rng, d)
        same_densities(student.gaussian_density(*args), reference.gaussian_density(*args))
    args = near(rng, np.tile(centre, (3, 1))), centre, whole_cov(rng, 2)
    same_densities(student.gaussian_density(*args), reference.gaussian_density(*args))


def test_density_of_narrow_and_wide_bells(student, reference, rng):
    """Densities may be above 1, or tiny

    A narrow bell is tall and a wide one is low. Very small and very large densities both count.
    """
    mean = points(rng, 1, 1)[0]
    narrow = mean + np.array([[0], [0.03], [-0.08]]), mean, np.round(rng.uniform(0.001, 0.002, (1, 1)), 4)
    X, mean, cov = bell(rng, 4, 2)
    wide = np.round(100 * X + 4000), np.round(100 * mean + 4000), np.round(10_000 * cov)
    tail = mean + np.outer([1, -3, 5], np.round(np.sqrt(cov[0, 0]) * cov[0] / cov[0, 0], 2)), mean, cov
    for args in (narrow, tail, wide):
        same_densities(student.gaussian_density(*args), reference.gaussian_density(*args))


def test_e_step_with_two_components(student, reference, rng):
    """Two components share each point

    Each claim is a weight times a density. What must the shares of one point add up to?
    """
    for n in (3, 5):
        args = overlapping_mixture(rng, n, 2, 2)
        same_shares(student.e_step(*args), reference.e_step(*args))
    # Equal weights and one shared mean, on which a point lies; then two bells that differ only in weight.
    X, weights, means, covs = overlapping_mixture(rng, 3, 2, 2)
    for args in (
        (X[[0, 1, 2, 0]], np.full(2, 0.5), X[[0, 0]], covs),
        (X, weights, means[[0, 0]], covs[[0, 0]]),
    ):
        same_shares(student.e_step(*args), reference.e_step(*args))


def test_e_step_in_other_shapes(student, reference, rng):
    """Any number of points, features and components works

    The result has a row for each point and a column for each component, also when there is only one of either.
    """
    for n, d, k in ((1, 2, 3), (3, 2, 1), (4, 1, 3), (3, 3, 3), (2, 3, 4), (35, 1, 6)):
        args = overlapping_mixture(rng, n, d, k)
        same_shares(student.e_step(*args), reference.e_step(*args))


def test_e_step_on_integers(student, reference, rng):
    """Integer arrays give fractional responsibilities

    Claims are fractions, even if the inputs hold integers.
    """
    for n, k in ((3, 2), (5, 3)):
        covs = np.array([whole_cov(rng, 2) for _ in range(k)])
        args = whole_points(rng, n, span=2), unequal_weights(rng, k), whole_points(rng, k, span=1), covs
        same_shares(student.e_step(*args), reference.e_step(*args))


def test_e_step_keeps_small_shares(student, reference, rng):
    """A rare or distant component still gets its small share

    Every component has some claim on every point. Even the very small shares are compared.
    """
    X, _, means, covs = overlapping_mixture(rng, 3, 2, 2)
    rare = X, np.array([0.999, 0.001]), means, covs
    line = np.array([[0.0], [5.0]]) + rng.integers(-50, 50)
    distant = near(rng, line[[0, 1, 1, 0]], 0.5), unequal_weights(rng, 2), line, np.array([[[1.0]], [[1.5]]])
    distant[0][1] = line[1] + 0.6
    narrow = (
        np.array([[0], [0.04], [0.1]]),
        unequal_weights(rng, 2),
        np.array([[0], [0.1]]),
        np.array([[[1e-3]], [[2e-3]]]),
    )
    for args in (rare, distant, narrow):
        same_shares(student.e_step(*args), reference.e_step(*args))


def test_m_step_with_shared_points(student, reference, rng):
    """Each point counts as much as its responsibility

    Both the mean and the covariance are weighted averages. What do the weights of such an average add up to?
    """
    for n in (4, 7):
        X, shares = points(rng, n), soft_shares(rng, n, 2)
        same_mixture(student.m_step(X, shares), reference.m_step(X, shares))
    # The first component takes exactly half of each point, and the first column of X is constant.
    X, shares = np.insert(points(rng, 4), 0, 2, axis=1), np.insert(soft_shares(rng, 4, 2) / 2, 0, 0.5, axis=1)
    same_mixture(student.m_step(X, shares), reference.m_step(X, shares))


def test_m_step_in_other_shapes(student, reference, rng):
    """Any number of points, features and components works

    Read n, d and k from the shapes. The results have shapes (k,), (k, d) and (k, d, d), also when k or d is 1.
    """
    for n, d, k in ((4, 2, 1), (5, 1, 3), (3, 3, 3), (3, 5, 4), (110, 2, 2)):
        X, shares = points(rng, n, d), soft_shares(rng, n, k)
        same_mixture(student.m_step(X, shares), reference.m_step(X, shares))


def test_m_step_on_integers(student, reference, rng):
    """Integer arrays give fractional results

    Weights, means and covariances are fractions, even if the inputs hold integers.
    """
    for shares in (soft_shares(rng, 4, 2), hard_shares(rng, [3, 4])):
        X = whole_points(rng, len(shares))
        same_mixture(student.m_step(X, shares), reference.m_step(X, shares))


def test_m_step_with_small_components(student, reference, rng):
    """A component may own one point or less, or be very tight

    Divide by the summed responsibilities, however small. A ridge may be 1e-6 at most, on the diagonal only.
    """
    faint = rng.integers(1, 4, 4) / 1000
    outlier = np.vstack([near(rng, np.zeros((3, 2))), [100, -80]])
    for X, shares in (
        (points(rng, 4), hard_shares(rng, [1, 3]).astype(float)),
        (points(rng, 4), np.column_stack([1 - faint, faint])),
        (outlier, np.vstack([soft_shares(rng, 3, 2), [5e-7, 1 - 5e-7]])),
        (np.round(points(rng, 4) / 100, 4)[[0, 1, 2, 3, 0]], soft_shares(rng, 5, 2)),
    ):
        same_mixture(student.m_step(X, shares), reference.m_step(X, shares))


def test_affinity_of_nearby_points(student, reference, rng):
    """Affinity fades with the squared distance, and the diagonal is 0

    Work out one pair by hand: its squared distance, then the exponent, then the affinity.
    """
    for n, gamma in ((3, 0.3), (4, 1.0), (6, 2.5)):
        X = near(rng, np.zeros((n, 2)), 1)
        assert_close(student.rbf_affinity(X, gamma), reference.rbf_affinity(X, gamma))


def test_affinity_in_other_shapes(student, reference, rng):
    """Any number of rows and features works, with integers too

    The result has a row and a column for each row of X. Its entries are fractions.
    """
    for n, d, span, gamma in (
        (1, 2, 2, 0.5),
        (3, 1, 2, 1),
        (3, 3, 2, 0.2),
        (2, 5, 1, 0.4),
        (7, 2, 4, 0.05),
        (35, 2, 4, 0.05),
    ):
        X = whole_points(rng, n, d, span)
        assert_close(student.rbf_affinity(X, gamma), reference.rbf_affinity(X, gamma))


def test_affinity_of_duplicates(student, reference, rng):
    """Different rows at the same place have affinity 1

    Only the diagonal is set to 0. A distance of 0 can occur elsewhere too.
    """
    for rows in ([0, 1, 0], [2, 0, 1, 1, 2, 1]):
        # Halves are exact in binary, so the dot-product form of the distance gives exactly 0 too.
        X, gamma = whole_points(rng, 3, span=3)[rows] / 2, round(rng.uniform(0.2, 0.9), 2)
        assert_close(student.rbf_affinity(X, gamma), reference.rbf_affinity(X, gamma))


def test_affinity_keeps_weak_links(student, reference, rng):
    """Weak links are kept, at any scale

    Use X and gamma as they are. Even the very weak links are compared.
    """
    line = near(rng, np.array([[0, 0], [1, 1], [3, 0], [4.2, 0]]), 0.15)
    # With gamma = 12, the weakest link is about 1e-90.
    for X, gamma in ((line, 1.0), (line, 12), (np.round(line / 50, 4), 2000), (np.round(100 * line + 5000), 0.0001)):
        same_links(student.rbf_affinity(X, gamma), reference.rbf_affinity(X, gamma))


def test_laplacian_of_a_full_graph(student, reference, rng):
    """Each link is divided by the root of both its degrees

    The diagonal is 1, the other entries are negative, and the result is symmetric. Which of these fails?
    """
    for n in (3, 4, 7, 35):
        W = full_graph(rng, n)
        assert_close(student.normalized_laplacian(W), reference.normalized_laplacian(W))


def test_laplacian_of_integers(student, reference, rng):
    """An integer matrix gives a fractional Laplacian

    The result holds fractions, even if W holds integers.
    """
    for W in (chain(rng, 2), 100 * chain(rng, 4), np.sign(chain(rng, 5))):
        assert_close(student.normalized_laplacian(W), reference.normalized_laplacian(W))


def test_laplacian_of_pieces_and_weak_links(student, reference, rng):
    """Separate pieces and weak links need no special treatment

    A missing link gives 0. A degree may be far below 1, and is used as it is.
    """
    for W in (grouped_graph(rng, [2, 3], 0), np.round(full_graph(rng, 4) / 50, 4), grouped_graph(rng, [3, 3], 0.005)):
        assert_close(student.normalized_laplacian(W), reference.normalized_laplacian(W), rtol=1e-4)
    # Node 0 hangs on by one weak link, and nodes 1 and 2 share a far weaker one.
    W = np.pad(full_graph(rng, 4), (1, 0))
    W[0, 4] = W[4, 0] = 0.001
    W[1, 2] = W[2, 1] = 5e-7
    degrees = W.sum(axis=1)
    # A tiny guard beside the product of two degrees is allowed, and can show on this diagonal.
    options = ((np.diag(degrees) - W) / np.sqrt(np.outer(degrees, degrees) + guard) for guard in (0, 1e-8, 1e-9))
    assert_close_to_any(student.normalized_laplacian(W), *options, rtol=1e-4, atol=2e-8)


def test_embedding_of_linked_groups(student, reference, rng):
    """The columns are the eigenvectors of the smallest eigenvalues

    Each column is an eigenvector of one of the k smallest eigenvalues. The eigenvalue 0 counts too.
    """
    for sizes in ([2, 3], [4, 3], [3, 2, 4]):
        L, k = reference.normalized_laplacian(grouped_graph(rng, sizes, 0.05)), len(sizes)
        same_embedding(student.spectral_embedding(L, k), reference.spectral_embedding(L, k))


def test_embedding_for_any_k(student, reference, rng):
    """k may be anything from 1 to n

    The result has exactly k columns, and is two-dimensional even when k is 1.
    """
    for n, k in ((3, 1), (3, 3), (5, 2), (7, 5), (25, 12)):
        L = reference.normalized_laplacian(chain(rng, n))
        same_embedding(student.spectral_embedding(L, k), reference.spectral_embedding(L, k))
    # The second eigenvalue is under 1e-6, but it is not 0.
    W = grouped_graph(rng, [2, 3], 0)
    W[0, 4] = W[4, 0] = 4e-7
    L = reference.normalized_laplacian(W)
    same_embedding(student.spectral_embedding(L, 1), reference.spectral_embedding(L, 1))


def test_embedding_with_repeated_eigenvalues(student, reference, rng):
    """Repeated eigenvalues still give orthonormal columns

    A graph in several pieces has the eigenvalue 0 several times. Return exactly k columns, even if the next
    eigenvalue is the same. Does your routine promise right angles?
    """
    pairs = shuffled(rng, np.kron(np.eye(2, dtype=np.int64), [[1, -1], [-1, 1]]))
    # Its second eigenvalue repeats. It is fixed because np.linalg.eig finds right angles by luck on some random graphs.
    ring = np.roll(np.eye(5), 1, axis=0)
    for L, k in (
        (pairs, 2),
        (np.eye(5) - (ring + ring.T) / 2, 3),
        (reference.normalized_laplacian(grouped_graph(rng, [3, 4], 0)), 2),
        (reference.normalized_laplacian(grouped_graph(rng, [3, 2, 4], 0)), 3),
    ):
        same_embedding(student.spectral_embedding(L, k), reference.spectral_embedding(L, k))
    # k cuts through a repeated eigenvalue, so even the space that the columns span is open.
    for L, k in ((pairs, 3), (reference.normalized_laplacian(grouped_graph(rng, [3, 2, 3], 0)), 2)):
        U = as_array(student.spectral_embedding(L, k), (len(L), k))
        assert np.allclose(U.T @ U, np.eye(k), rtol=0, atol=1e-6), "The columns must be orthonormal."
        inside = U.T @ L @ U
        assert np.allclose(L @ U, U @ inside, rtol=0, atol=1e-6), "The columns must span a space of eigenvectors."
        assert np.allclose(np.linalg.eigvalsh(inside), np.linalg.eigvalsh(L)[:k], rtol=0, atol=1e-6), (
            "The columns must belong to the k smallest eigenvalues."
        )
