"""Hidden checks for 01-distances."""

import numpy as np
from generators import points, whole_points
from rules import same_distances

from autograder.selfcheck.compare import as_integers, assert_close, assert_close_to_any, assert_equal

# Room for a guard of 1e-8 in each feature.
GUARD = 5e-8
# Two points 5e-4 apart. A guard of 1e-8 under the root adds 1e-5 to that.
CLOSE = np.array([[0.1, 0.2], [0.1003, 0.1996]])
# Their distance is the root of 2. Rounding it to six decimals changes it by 4e-7.
DIAGONAL = np.array([[1.0, 2.0], [2.0, 3.0]])
SEVEN_DECIMALS = {"rtol": 0, "atol": 1e-7}


def pair(rng, d):
    """Two vectors that differ in every feature, by gaps of alternating sign."""
    a = points(rng, 1, d)[0]
    gaps = rng.uniform(1.1, 6, d) * (-1) ** np.arange(d)
    return a, np.round(a + gaps, 2)


def whole_pair(rng, d):
    """The same with integers; both vectors are non-zero."""
    a = rng.integers(1, 10, d) * (-1) ** np.arange(d)
    return a, a + rng.integers(2, 8, d) * (-1) ** np.arange(d)


def special_pairs(rng):
    """The same entries in another order, then the origin in integers against a point with decimals."""
    x, y = rng.integers(1, 9, 2)
    origin, point = np.zeros(3, dtype=int), np.round(rng.integers(-5, 5, 3) + rng.uniform(0.2, 0.8, 3), 2)
    return (np.array([0, x, 0, x, y]), np.array([x, 0, x, 0, y])), (origin, point), (point, origin)


def on_a_line(rng):
    """One feature, with opposite signs, both ways round."""
    a, b = np.round(rng.uniform(1, 9, (2, 1)), 2)
    return (a, -b), (-b, a)


def varied(rng, n, d):
    """Off-centre columns that are never constant or symmetric, each with its own spread."""
    steps = np.cumsum(rng.uniform(1, 1.5, (n, d)) * np.arange(1, n + 1)[:, None], axis=0)
    return np.round(rng.permuted(steps, axis=0) * np.arange(1, d + 1) * 3 - rng.uniform(4, 9, d), 2)


def assert_z_scores(got, expected, rtol=3e-6):
    n = len(expected)
    assert_close_to_any(got, expected, expected * np.sqrt((n - 1) / n), rtol=rtol, atol=1e-7)


def around(rng, query, n):
    """Rows at clearly different distances from the query; the nearest comes last."""
    directions = rng.normal(size=(n, len(query)))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    radii = 1 + 0.3 * np.append(rng.permutation(n - 1) + 1, 0)
    return np.round(query + directions * radii[:, None], 2)


def assert_nearest(got, expected, X, query):
    """Like assert_equal, but rows at the same distance may stand in for each other."""
    indices = as_integers(got, (len(expected),))
    assert len(set(indices.tolist())) == len(indices), "The same index appears more than once."
    distances = np.linalg.norm(X - query, axis=1)
    if not (np.isin(indices, np.arange(len(X))).all() and np.allclose(distances[indices], distances[expected])):
        assert_equal(got, expected)


def test_euclidean_in_the_plane(student, reference, rng):
    """The straight-line distance between two points in the plane

    Follow the formula from the inside out: differences, squares, sum, root.
    """
    for _ in range(2):
        a, b = pair(rng, 2)
        same_distances(student.euclidean(a, b), reference.euclidean(a, b))


def test_euclidean_in_any_dimension(student, reference, rng):
    """Points may have any number of features

    The points in this check have one, three or twelve features. Every feature counts.
    """
    for a, b in (*on_a_line(rng), pair(rng, 3), pair(rng, 12)):
        same_distances(student.euclidean(a, b), reference.euclidean(a, b))


def test_euclidean_with_integers(student, reference, rng):
    """Integer arrays and equal points work too

    A distance between whole-numbered points need not be whole. From a point to itself it is 0.
    """
    a, b = whole_pair(rng, 3)
    for p, q in ((a, b), *special_pairs(rng), (a, a)):
        same_distances(student.euclidean(p, q), reference.euclidean(p, q))


def test_euclidean_at_any_scale(student, reference, rng):
    """Small and large values keep their precision

    Do not round, and do not treat points that are close as equal.
    """
    a, b = pair(rng, 3)
    for p, q in ((a / 100, b / 100), (a + 20_000, b + 20_000), (a * 1000, b * 1000)):
        same_distances(student.euclidean(p, q), reference.euclidean(p, q))
    assert_close(student.euclidean(*CLOSE), reference.euclidean(*CLOSE), atol=2e-5)
    assert_close(student.euclidean(*DIAGONAL), reference.euclidean(*DIAGONAL), **SEVEN_DECIMALS)


def test_manhattan_in_the_plane(student, reference, rng):
    """The distance along the axes between two points in the plane

    A step to the left is as long as a step to the right. The gaps in this check have different signs.
    """
    for _ in range(2):
        a, b = pair(rng, 2)
        assert_close(student.manhattan(a, b), reference.manhattan(a, b))


def test_manhattan_in_any_dimension(student, reference, rng):
    """Points may have any number of features

    The points in this check have one, three or twelve features. Every feature counts.
    """
    for a, b in (*on_a_line(rng), pair(rng, 3), pair(rng, 12)):
        assert_close(student.manhattan(a, b), reference.manhattan(a, b))


def test_manhattan_with_integers(student, reference, rng):
    """Integer arrays, opposite signs and equal points work too

    From -3 to 3 is a gap of 6, and from a point to itself the distance is 0.
    """
    a, b = whole_pair(rng, 3)
    for p, q in ((a, -b), *special_pairs(rng), (a, a)):
        assert_close(student.manhattan(p, q), reference.manhattan(p, q), atol=GUARD)


def test_manhattan_at_any_scale(student, reference, rng):
    """Small and large values keep their precision

    Do not round, and do not treat points that are close as equal.
    """
    a, b = pair(rng, 3)
    for p, q in ((a / 1997, b / 1997), (a + 2000, b + 2000), (a * 1000, b * 1000), CLOSE / 13):
        assert_close(student.manhattan(p, q), reference.manhattan(p, q), atol=GUARD)


def test_cosine_of_positive_vectors(student, reference, rng):
    """The cosine of the angle between two vectors

    Work out the dot product and the two lengths separately, and compare them with the example by hand.
    """
    for d in (2, 3, 1, 12):
        a, b = np.round(rng.uniform(1, 9, (2, d)), 2)
        assert_close(student.cosine_similarity(a, b), reference.cosine_similarity(a, b))


def test_cosine_of_wide_angles(student, reference, rng):
    """Vectors that point apart have a negative similarity

    The result runs from -1 to 1. The dot product can be negative.
    """
    a, b = whole_pair(rng, 3)
    decimals = np.round(rng.uniform(0.2, 0.8, 3) - b, 2)
    for p, q in ((-abs(a[:2]), abs(b[:2])), (a, decimals), (decimals, a), (a, -2 * a), (a[:1], -b[:1])):
        assert_close(student.cosine_similarity(p, q), reference.cosine_similarity(p, q))


def test_cosine_of_counts(student, reference, rng):
    """Integer counts with zeros work too

    Entries may be 0. At a right angle the result is 0, and for equal vectors it is 1.
    """
    a, b = rng.integers(1, 9, (2, 4))
    for p, q in ((a * [1, 0, 1, 1], b * [0, 1, 1, 1]), (a * [1, 0, 1, 0], b * [0, 1, 0, 1]), (a, a)):
        assert_close(student.cosine_similarity(p, q), reference.cosine_similarity(p, q))
    a = np.array([1, -1, 0]) * a[0]
    b = np.array([b[0], -b[0] - b[2], b[2]])
    assert_close(student.cosine_similarity(a, b), reference.cosine_similarity(a, b))


def test_cosine_ignores_length(student, reference, rng):
    """Very short and very long vectors work too

    Only the directions matter. The vectors in this check have very different lengths.
    """
    a, b = np.round(rng.uniform(2, 9, (2, 3)), 2)
    # Nearly parallel, and so short that a guard of 1e-6 shows. One of 1e-8 does not, even under the root.
    short = rng.permutation([[0.1, 0.1], [0.12, 0.13], [0.16, 0.16]]).T
    for p, q in (short, (a * 1000, b / 100), (np.rint(a * 10_000).astype(int), b * 100)):
        assert_close(student.cosine_similarity(p, q), reference.cosine_similarity(p, q), rtol=7e-6)
    p, q = np.array([[10.0, 0.0], [10.0, 20.0]])
    assert_close(student.cosine_similarity(p, q), reference.cosine_similarity(p, q), **SEVEN_DECIMALS)


def test_pairwise_between_two_sets(student, reference, rng):
    """One row for each point of A, one column for each point of B

    The entry in row i and column j is the Euclidean distance from A[i] to B[j].
    """
    for n, m, d, shift in ((2, 3, 2, 0), (5, 3, 2, 0), (4, 6, 7, 3000)):
        A, B = points(rng, n, d) + shift, points(rng, m, d) + shift
        same_distances(student.pairwise_distances(A, B), reference.pairwise_distances(A, B))


def test_pairwise_in_any_shape(student, reference, rng):
    """Single rows, single features and square results keep their shape

    The result is always (n, m). Even if n equals m, it need not be symmetric or have zeros on its diagonal.
    """
    for n, m, d in ((1, 3, 2), (3, 1, 4), (3, 3, 3), (4, 2, 1)):
        A, B = points(rng, n, d), points(rng, m, d)
        same_distances(student.pairwise_distances(A, B), reference.pairwise_distances(A, B))
    A, B = points(rng, 1, 3) * 1000, points(rng, 1, 3) * 1000
    got = student.pairwise_distances(A, B)
    same_distances(got, reference.pairwise_distances(A, B))
    assert np.ndim(got) == 2, "The result is a single number; shape (1, 1) is expected."


def test_pairwise_with_integers(student, reference, rng):
    """Integer points have distances with decimals

    An integer array cuts off the decimals of whatever you store in it. The result needs floats.
    """
    A, B = whole_points(rng, 3), whole_points(rng, 4)
    A[1] = B[2] = 0
    B[0] = A[0] + 1
    for P, Q in ((A, B), (A, points(rng, 2)), (points(rng, 2), B)):
        same_distances(student.pairwise_distances(P, Q), reference.pairwise_distances(P, Q))


def test_pairwise_with_shared_points(student, reference, rng):
    """Equal points are at distance 0, and close points are not

    Some points in this check are equal, and some are very close. The result must not be rounded, and never NaN.
    """
    A, wide = points(rng, 3), points(rng, 25, 9)
    for P, Q in (
        (A[[0, 1, 0, 2, 1]], A[[2, 0, 0, 1]]),
        (varied(rng, 3, 2) / 300,) * 2,
        (wide[:16] + 100,) * 2,
        (wide, wide[::-1]),
    ):
        same_distances(student.pairwise_distances(P, Q), reference.pairwise_distances(P, Q))
    P, Q = CLOSE[:1], CLOSE[1:]
    assert_close(student.pairwise_distances(P, Q), reference.pairwise_distances(P, Q), atol=2e-5)
    P, Q = DIAGONAL[:1], DIAGONAL[1:]
    assert_close(student.pairwise_distances(P, Q), reference.pairwise_distances(P, Q), **SEVEN_DECIMALS)


def test_standardize_by_column(student, reference, rng):
    """Each column gets mean 0 and standard deviation 1

    Every column has its own mean and its own standard deviation. Subtract first, then divide.
    """
    with_outlier = varied(rng, 30, 2)
    with_outlier[rng.integers(30), 0] = 50_000
    for X in (varied(rng, 3, 2), varied(rng, 5, 3), with_outlier):
        assert_z_scores(student.standardize(X), reference.standardize(X))


def test_standardize_in_any_shape(student, reference, rng):
    """Narrow, square and wide tables keep their shape

    Rows are points and columns are features, however many there are of each.
    """
    for n, d in ((4, 1), (3, 3), (2, 4), (3, 6)):
        X = varied(rng, n, d)
        assert_z_scores(student.standardize(X), reference.standardize(X))


def test_standardize_with_integers(student, reference, rng):
    """Integer tables give z-scores with decimals

    A copy of an integer array cuts off the decimals of whatever you store in it. The result needs floats.
    """
    X = np.rint(varied(rng, 4, 2)).astype(np.int64)
    # Neither repeated values nor a mean of zero make a column constant.
    repeats = np.array([[1, -3], [1, 0], [0, 1], [0, 2], [1, 0]]) * rng.integers(2, 9, 2)
    # Nor does a standard deviation of 1, or a first value that equals the mean.
    unit = np.column_stack([X, rng.permutation([0, 0, 2, 2])])
    for table in (X, repeats, unit, np.array([[1], [0], [2]]) + rng.integers(1, 9)):
        assert_z_scores(student.standardize(table), reference.standardize(table))


def test_standardize_constant_column(student, reference, rng):
    """A constant column becomes zeros

    Its standard deviation is 0, so you cannot divide by it. The other columns still need their z-scores.
    """
    for n, d, columns, values in ((3, 2, [1], [rng.integers(2, 9)]), (4, 4, [0, 2], [0, -rng.integers(2, 9)])):
        X = varied(rng, n, d)
        X[:, columns] = values
        assert_z_scores(student.standardize(X), reference.standardize(X))
    for table in (np.rint(X).astype(np.int64), np.full((2, 2), 5.0)):
        assert_z_scores(student.standardize(table), reference.standardize(table))


def test_standardize_at_any_scale(student, reference, rng):
    """A column that varies only a little is still scaled

    Only a standard deviation of 0 is special. Small spreads, and large values that lie close together, are not.
    """
    X = varied(rng, 4, 2)
    small = rng.permutation([0.01, 0.02, 0.04, 0.06])
    # Each tolerance leaves room for a guard of 1e-8, even under the root.
    for table, rtol in (
        (np.column_stack([X[:, 0] * 1000, small]), 2.5e-5),
        (X + np.array([200_000, -500]), 3e-4),
        (np.column_stack([small / 25, X[:, 1]]), 0.02),
    ):
        assert_z_scores(student.standardize(table), reference.standardize(table), rtol=rtol)


def test_neighbors_nearest_first(student, reference, rng):
    """The indices of the k nearest rows, nearest first

    Return positions in X, not points or distances, in order of their distance from the query.
    """
    for n, d, k in ((5, 2, 3), (8, 3, 4), (20, 6, 12)):
        query = points(rng, 1, d)[0]
        X = around(rng, query, n)
        assert_equal(student.nearest_neighbors(X, query, k), reference.nearest_neighbors(X, query, k))


def test_neighbors_by_euclidean_distance(student, reference, rng):
    """Nearness is the exact Euclidean distance, for integers too

    Use the straight-line distance on X as it is. Scaling or lost decimals would change the order here.
    """
    # Their Euclidean order differs from the Manhattan, largest-gap, scaled and truncated orders.
    offsets = np.array([[4, 4], [-5, 2], [0, 5], [3, -3], [-4, 0], [40, 1]])
    query = whole_points(rng, 1)[0]
    X = query + offsets * rng.choice([-1, 1], 2)
    line = query[:1] + np.array([[-1], [0], [1], [2], [3]])
    for rows, q, k in (
        (X, query, 5),
        (X / 5000, query / 5000, 5),
        (X * 1e9, query * 1e9, 6),
        (query[:1] + np.array([[0.9], [0.2], [-0.5]]), query[:1], 3),
        (line, query[:1] + 0.6, 3),
        (line, query[:1] + 1.4, 3),
    ):
        assert_equal(student.nearest_neighbors(rows, q, k), reference.nearest_neighbors(rows, q, k))


def test_neighbors_for_any_k(student, reference, rng):
    """k can be anything from 1 to the number of rows

    The result always holds exactly k indices, all of them in order of distance.
    """
    # np.argpartition happens to sort arrays of up to 256 entries on some processors.
    for n, d, k in ((3, 3, 1), (1, 2, 1), (3, 5, 3), (6, 1, 6), (300, 2, 290)):
        query = points(rng, 1, d)[0]
        X = around(rng, query, n)
        got = student.nearest_neighbors(X, query, k)
        assert_equal(got, reference.nearest_neighbors(X, query, k))
        assert np.ndim(got) == 1, "The result is a single number; an array or list with one index is expected."


def test_neighbors_include_the_query(student, reference, rng):
    """A row equal to the query is its nearest neighbour

    A distance of 0 counts like any other. Do not skip that row.
    """
    for n, d, k in ((4, 2, 2), (6, 3, 4), (7, 2, 1)):
        query = points(rng, 1, d)[0]
        X = around(rng, query, n)
        X[rng.integers(n - 1)] = query
        assert_equal(student.nearest_neighbors(X, query, k), reference.nearest_neighbors(X, query, k))


def test_neighbors_with_ties(student, reference, rng):
    """Rows at the same distance each count once

    Different rows can have the same distance, so a distance does not identify a row. Return k different indices.
    """
    for offsets, k in (([[1, 2], [2, -1], [5, 5], [0, 3]], 3), ([[1, 1], [1, 1], [3, 4], [5, 0], [0, 5], [7, 7]], 4)):
        query = whole_points(rng, 1)[0]
        X = rng.permutation(query + np.array(offsets))
        assert_nearest(student.nearest_neighbors(X, query, k), reference.nearest_neighbors(X, query, k), X, query)
