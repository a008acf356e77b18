"""Hidden checks for 07-pca."""

import numpy as np
from generators import points, whole_points
from rules import same_directions

from autograder.selfcheck.compare import as_array, as_parts, assert_close, assert_close_to_any, assert_equal


def whole_rows(rng, n, d):
    """Integer rows in which no column has a whole mean."""
    X = whole_points(rng, n, d)
    X[0] += X.sum(axis=0) % n == 0
    return X


def axes(rng, k, d):
    """Perpendicular unit rows with short decimals. The matrix is never symmetric."""
    rows = np.eye(d)
    for i in reversed(range(d - 1)):
        cos, sin = [(0.8, 0.6), (-0.6, 0.8), (0.6, -0.8), (-0.8, -0.6)][rng.integers(4)]
        rows[i : i + 2] = np.array([[cos, sin], [-sin, cos]]) @ rows[i : i + 2]
    return rows[:k].round(12)


def cloud(rng, n, d, turned=True):
    """Off-centre rows whose variances fall by a factor of about four, so each component is well defined."""
    rank = min(n - 1, d)
    noise = rng.normal(size=(n, rank))
    scores = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(n)
    spreads = 9 * 0.5 ** np.arange(rank) * rng.uniform(0.9, 1.1, rank)
    directions = axes(rng, rank, d) if turned else np.eye(rank, d)
    return np.round(scores * spreads @ directions + rng.uniform(3, 9, d) * rng.choice([-1, 1], d), 2)


def whole_cloud(rng, n, d):
    X = np.round(4 * cloud(rng, n, d)).astype(np.int64)
    X[0] += X.sum(axis=0) % n == 0
    return X


def cross(rng, arms):
    """Two points on each axis. The covariance is exactly diagonal, so equal arms give exactly equal variances."""
    ends = np.diag(arms) * float(rng.integers(1, 4))
    return rng.permutation(np.vstack([ends, -ends])) + rng.integers(1, 9, len(arms))


def with_constant_column(rng, X):
    return np.insert(X, 0, rng.integers(2, 9), axis=1)


def with_zeros_and_repeats(rng, d):
    """A row of zeros, a repeated row, and a first column whose mean is 0 already."""
    X = np.vstack([np.zeros(d), points(rng, 3, d)])[[0, 1, 2, 3, 1]]
    X[:, 0] = [0, 2, -5, 1, 2]
    return X


def swapped_axes(rng):
    """Integer components: the original axes in another order, one of them reversed."""
    return np.roll(np.diag(rng.permutation([1, -1, 1])), 1, axis=1)


def check_center(student, reference, *tables):
    for X in tables:
        assert_close(student.center(X), reference.center(X))


def test_center_plain(student, reference, rng):
    """Each column loses its own mean

    How many means does a table with d columns have? The spread of each column must stay as it is.
    """
    check_center(student, reference, points(rng, 3), points(rng, 7, 3), points(rng, 120, 12))


def test_center_integers(student, reference, rng):
    """Integer arrays give fractional results

    The mean of whole numbers is rarely whole. The data in this check is an integer array.
    """
    check_center(student, reference, whole_rows(rng, 3, 2), whole_rows(rng, 4, 1), whole_rows(rng, 6, 3))


def test_center_shapes(student, reference, rng):
    """Square tables, wide tables, one column and one row

    The result has the shape of X, and the means always run down the columns.
    """
    check_center(student, reference, *(points(rng, n, d) for n, d in [(3, 3), (4, 1), (1, 3), (3, 5)]))


def test_center_scales(student, reference, rng):
    """Constant columns, zeros, repeated rows, tiny values and huge values

    Centring only shifts each column. It does not divide or round.
    """
    constant = with_constant_column(rng, points(rng, 3))
    check_center(student, reference, constant, points(rng, 3) / 1000, points(rng, 7) + 100_000)
    check_center(student, reference, with_zeros_and_repeats(rng, 3))


def check_covariance(student, reference, *tables):
    for X in tables:
        got, expected = student.covariance(X), reference.covariance(X)
        assert_close_to_any(got, expected, expected * len(X) / (len(X) - 1), atol=2e-8)


def test_covariance_plain(student, reference, rng):
    """The covariance of every pair of columns, with its sign

    X is not centred yet. Each entry is the mean product of two centred columns.
    """
    X = cloud(rng, 5, 2)
    check_covariance(student, reference, X, X * [1, -1], cloud(rng, 9, 4), points(rng, 110, 11))


def test_covariance_integers(student, reference, rng):
    """Integer arrays give fractional covariances

    The inputs in this check include integer arrays.
    """
    check_covariance(student, reference, whole_rows(rng, 4, 2), whole_rows(rng, 7, 3))


def test_covariance_shapes(student, reference, rng):
    """Square tables, wide tables and one column

    The features are always the columns, so the result is (d, d) however many rows there are.
    """
    check_covariance(student, reference, *(points(rng, n, d) for n, d in [(3, 3), (2, 3), (4, 1), (3, 6)]))


def test_covariance_scales(student, reference, rng):
    """Constant columns, repeated rows, tiny values and a distant mean

    Every row counts, and a constant column has covariance 0 with every column. Nothing is scaled or rounded.
    """
    repeated = with_constant_column(rng, cloud(rng, 4, 2))[[0, 1, 2, 3, 0]]
    check_covariance(student, reference, repeated, cloud(rng, 7, 2) / 3000, cloud(rng, 7, 3) + 1000)
    check_covariance(student, reference, with_zeros_and_repeats(rng, 3))


def check_variances(got, variances, n):
    assert as_array(got).ndim, "The variances are a single number; shape (k,) is expected, even when k is 1."
    assert_close_to_any(got, variances, variances * n / (n - 1), atol=2e-8)


def check_any_eigenvectors(student, reference, X, k):
    """For a cut between equal variances, where even the space that the rows span is open."""
    got_components, got_variances = as_parts(student.principal_components(X, k), 2)
    rows, variances = as_array(got_components, (k, X.shape[1])), reference.principal_components(X, k)[1]
    check_variances(got_variances, variances, len(X))
    assert np.allclose(rows @ rows.T, np.eye(k), atol=1e-6), "The rows must have length 1 and be at right angles."
    assert np.allclose(rows @ reference.covariance(X), variances[:, None] * rows, atol=1e-5), (
        "Each row must be an eigenvector of its own variance."
    )


def check_components(student, reference, X, k):
    got_components, got_variances = as_parts(student.principal_components(X, k), 2)
    components, variances = reference.principal_components(X, k)
    as_array(got_components, components.shape)
    check_variances(got_variances, variances, len(X))
    same_directions(got_components, components, variances)


def test_components_plain(student, reference, rng):
    """All components as unit rows, with their variances

    X is not centred yet. Where does NumPy put each eigenvector: in a row or in a column?
    """
    for n, d in [(4, 2), (6, 3), (12, 5)]:
        check_components(student, reference, cloud(rng, n, d), d)


def test_components_first_k(student, reference, rng):
    """Only the k largest are kept, largest first

    Sort before you cut, and keep each direction with its own variance. With k = 1 the shapes are (1, d) and (1,).
    """
    check_components(student, reference, cloud(rng, 4, 2), 1)
    check_components(student, reference, cloud(rng, 6, 3, turned=False)[:, [2, 0, 1]], 2)
    check_components(student, reference, cloud(rng, 10, 5), 3)
    # Mirrored rows: the first component is (1, -1), scaled, so its entries add up to 0 and are equally large.
    half = np.array([[4, -3], [-1, 3]]) * rng.integers(1, 5)
    check_components(student, reference, np.vstack([half, half[:, ::-1]]) + points(rng, 1), 1)
    # Two variances that are only a tenth apart.
    check_components(student, reference, cross(rng, [1, 1.9, 2]) @ axes(rng, 3, 3), 2)
    check_components(student, reference, np.tile(cloud(rng, 6, 4), (20, 3))[:110] * np.arange(1, 13), 3)


def test_components_number_types(student, reference, rng):
    """Integer arrays, repeated rows, tiny values and a distant mean

    Only the spread around the mean matters. Nothing is scaled or rounded, also for integer data.
    """
    check_components(student, reference, whole_cloud(rng, 5, 3)[[0, 1, 2, 3, 4, 0]], 2)
    check_components(student, reference, cloud(rng, 7, 2) / 100, 2)
    check_components(student, reference, cloud(rng, 7, 3) + 9000, 2)


def test_components_wide(student, reference, rng):
    """Square and wide tables

    A component has one entry for each column, however few rows there are.
    """
    for n, d, k in [(2, 2, 1), (3, 3, 2), (3, 5, 1), (4, 6, 3)]:
        check_components(student, reference, cloud(rng, n, d), k)


def test_components_zero_and_equal(student, reference, rng):
    """Variances that are 0 or equal

    A variance of 0 still has a direction, and two equal variances have two different directions.
    """
    check_components(student, reference, with_constant_column(rng, cloud(rng, 5, 2)), 3)
    check_components(student, reference, cross(rng, [1, 3, 3]), 2)
    check_any_eigenvectors(student, reference, cross(rng, [1, 3, 1]), 2)
    check_any_eigenvectors(student, reference, cross(rng, [0, 0, 3, 0]), 3)


def check_project(student, reference, X, mean, components):
    assert_close(student.project(X, mean, components), reference.project(X, mean, components))


def test_project_plain(student, reference, rng):
    """One score for each point and component

    Measure each point from the mean, then take its dot product with each row of components.
    """
    for n, d, k in [(4, 3, 2), (7, 5, 3)]:
        X = points(rng, n, d)
        check_project(student, reference, X, X.mean(axis=0), axes(rng, k, d))


def test_project_new_points(student, reference, rng):
    """New points are measured from the given mean

    The argument mean comes from the old data. It is not the mean of X.
    """
    for n, d, k in [(4, 3, 2), (6, 4, 3)]:
        check_project(student, reference, points(rng, n, d) + 1000, points(rng, 1, d)[0] + 980, axes(rng, k, d))
    X = with_zeros_and_repeats(rng, 3)
    for mean in (np.zeros(3), X[1]):
        check_project(student, reference, X, mean, axes(rng, 2, 3))
    check_project(student, reference, X / 7000, np.zeros(3), axes(rng, 2, 3))


def test_project_shapes(student, reference, rng):
    """One point, one component, or all components

    The result is always (n, k). The components are the rows, even when their matrix is square.
    """
    for n, d, k in [(3, 1, 1), (3, 2, 1), (1, 3, 2), (3, 3, 3), (2, 5, 4), (12, 12, 11), (110, 2, 1)]:
        check_project(student, reference, points(rng, n, d), points(rng, 1, d)[0], axes(rng, k, d))


def test_project_integers(student, reference, rng):
    """Integer arrays give fractional scores

    The inputs in this check include integer arrays.
    """
    check_project(student, reference, whole_rows(rng, 4, 3), whole_points(rng, 1, 3)[0], axes(rng, 2, 3))
    check_project(student, reference, whole_rows(rng, 5, 3), points(rng, 1, 3)[0], axes(rng, 2, 3))
    check_project(student, reference, points(rng, 4, 3), points(rng, 1, 3)[0], swapped_axes(rng))


def check_reconstruct(student, reference, scores, mean, components):
    assert_close(student.reconstruct(scores, mean, components), reference.reconstruct(scores, mean, components))


def test_reconstruct_plain(student, reference, rng):
    """Points are rebuilt from fewer scores than features

    Start at the mean, then walk along every component as far as its score says.
    """
    for n, d, k in [(4, 3, 2), (7, 5, 3)]:
        check_reconstruct(student, reference, points(rng, n, k), points(rng, 1, d)[0], axes(rng, k, d))
    scores = with_zeros_and_repeats(rng, 2) / 7000
    scores[2, 0] = 0
    for mean in (np.zeros(3), points(rng, 1, 3)[0]):
        check_reconstruct(student, reference, scores, mean, axes(rng, 2, 3))


def test_reconstruct_all_components(student, reference, rng):
    """All d scores lead back to the point itself

    The components are the rows, even when their matrix is square. The way back is not the way there.
    """
    for n, d in [(3, 2), (3, 3), (2, 5), (2, 12)]:
        check_reconstruct(student, reference, points(rng, n, d), points(rng, 1, d)[0] + 100, axes(rng, d, d))


def test_reconstruct_single(student, reference, rng):
    """One point or one component

    The result is always (n, d). Use the scores as they are, whatever their mean.
    """
    for n, d, k in [(3, 1, 1), (3, 2, 1), (1, 3, 2), (1, 4, 1), (110, 2, 1)]:
        check_reconstruct(student, reference, points(rng, n, k), points(rng, 1, d)[0], axes(rng, k, d))


def test_reconstruct_integers(student, reference, rng):
    """Integer scores and means give fractional points

    The inputs in this check include integer arrays.
    """
    check_reconstruct(student, reference, whole_rows(rng, 4, 2), whole_points(rng, 1, 3)[0], axes(rng, 2, 3))
    check_reconstruct(student, reference, points(rng, 5, 2), whole_points(rng, 1, 3)[0], axes(rng, 2, 3))
    check_reconstruct(student, reference, points(rng, 4, 3), points(rng, 1, 3)[0], swapped_axes(rng))
    check_reconstruct(student, reference, whole_rows(rng, 4, 3), points(rng, 1, 3)[0], swapped_axes(rng))


def check_ratios(student, reference, *tables):
    for X in tables:
        assert_close(student.explained_variance_ratio(X), reference.explained_variance_ratio(X), atol=2e-8)


def test_ratio_plain(student, reference, rng):
    """Each component's share of the total variance

    Use the variances along the principal components, not those of the columns. The shares add up to 1.
    """
    check_ratios(student, reference, cloud(rng, 4, 2), cloud(rng, 6, 3), cloud(rng, 14, 6), points(rng, 110, 12))


def test_ratio_order(student, reference, rng):
    """The largest share comes first, and equal shares all count

    The order of the columns must not matter. In this check, the widest column is not the first.
    """
    check_ratios(student, reference, cloud(rng, 5, 3, turned=False)[:, [2, 0, 1]], cross(rng, [2, 3, 2]))


def test_ratio_small_shares(student, reference, rng):
    """Shares that are 0 or tiny are kept

    There are always d shares. The columns are not scaled, and small shares are not rounded.
    """
    X = cloud(rng, 5, 2)
    check_ratios(student, reference, with_constant_column(rng, X), X[:, [0, 1, 0]], cloud(rng, 6, 3) * [1, 20, 1])
    check_ratios(student, reference, cloud(rng, 5, 2, turned=False) * [1, 0.001] / 10, cross(rng, [0, 2, 0]))


def test_ratio_number_types(student, reference, rng):
    """Integer arrays, repeated rows, tiny values and a distant mean

    X is not centred yet, and may be an integer array.
    """
    check_ratios(student, reference, whole_cloud(rng, 4, 3)[[0, 1, 2, 3, 0]], cloud(rng, 7, 3) + 9000)
    X = cloud(rng, 6, 3) / 300
    # The wider tolerance leaves room for a guard of 1e-8 beside so small a total.
    assert_close(student.explained_variance_ratio(X), reference.explained_variance_ratio(X), rtol=1e-4, atol=4e-5)


def shares(rng, d):
    """Falling multiples of 1/256, which add up exactly in any order."""
    counts = np.sort(rng.choice(np.arange(2, 256 // d), d, replace=False))[::-1]
    counts[0] += 256 - counts.sum()
    return counts / 256


def short_of(ratios, count):
    """A threshold that the first `count` shares pass, and one fewer do not."""
    return round(float(ratios[:count].sum() - 0.7 * ratios[count - 1]), 4)


def check_count(student, reference, ratios, threshold):
    assert_equal(student.components_for(ratios, threshold), reference.components_for(ratios, threshold))


def test_count_plain(student, reference, rng):
    """The running total has to reach the threshold

    Add the shares up one by one. Return how many you used, not the index of the last one.
    """
    for d, count in [(4, 2), (6, 4), (12, int(rng.integers(6, 12)))]:
        ratios = shares(rng, d)
        check_count(student, reference, ratios, short_of(ratios, count))
    check_count(student, reference, np.arange(150, 0, -1) / 11325, round(rng.uniform(0.9, 0.99), 3) + 1e-7)


def test_count_exact(student, reference, rng):
    """Reaching the threshold exactly is enough

    "At least" includes "equal". Shares of 0 add nothing, even when the threshold is 1.
    """
    for d, count in [(3, 1), (5, 3)]:
        ratios = shares(rng, d)
        check_count(student, reference, ratios, float(ratios[:count].sum()))
    check_count(student, reference, np.append(shares(rng, int(rng.integers(4, 7))), [0, 0]), 1.0)


def test_count_near_miss(student, reference, rng):
    """Nearly reaching the threshold is not enough

    Compare the running total with the threshold as they are, without rounding.
    """
    for d, count, gap in [(4, 2, 3e-6), (5, 2, -3e-6), (7, 5, 3e-6), (6, 3, 2e-12)]:
        ratios = shares(rng, d)
        check_count(student, reference, ratios, float(ratios[:count].sum()) + gap)
    check_count(student, reference, np.array([0.75, 0.25 - 2**-30, 2**-30]), 1.0)


def test_count_extremes(student, reference, rng):
    """One component, all components, or equal shares

    The answer lies between 1 and the number of shares. What if rounding leaves the last total just below 1?
    """
    ratios = shares(rng, int(rng.integers(3, 7)))
    check_count(student, reference, np.array([1.0]), 0.95)
    check_count(student, reference, np.array([1, 0, 0]), 1)
    check_count(student, reference, ratios, short_of(ratios, 1))
    check_count(student, reference, ratios, 0.001)
    check_count(student, reference, ratios, 1.0)
    check_count(student, reference, np.full(8, 0.125), round(rng.uniform(0.88, 0.99), 2))
    # The running total ends on 0.9999999999999999. However that shortfall counts, only 10 makes sense.
    check_count(student, reference, np.full(10, 0.1), 1.0)
