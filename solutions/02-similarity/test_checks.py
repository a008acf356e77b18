"""Hidden checks for the measures of similarity."""

import numpy as np
from generators import points, whole_points
from rules import same_distance

from autograder.selfcheck.compare import assert_close

# Each check that uses this has a result which rounding to six decimals changes by over 3e-7.
SEVEN_DECIMALS = {"rtol": 0, "atol": 1e-7}


def assert_on_sphere(got, expected, radius=6371.0):
    assert_close(got, expected, rtol=0, atol=1e-6 * radius)


def place(rng, latitudes, longitudes):
    return np.round([rng.uniform(*latitudes), rng.uniform(*longitudes)], 2)


def different_values(rng, n):
    """Unevenly spaced floats of both signs that are never in sorted order."""
    ordered = np.cumsum(rng.integers(5, 400, n) * rng.choice([1, 4], n))
    values = rng.permutation(ordered - ordered[n // 2] + 3) / 100
    return np.roll(values, 1) if (np.diff(values) > 0).all() else values


def tied_values(rng, counts):
    """Shuffled whole numbers; the smallest occurs counts[0] times, the next counts[1] times, and so on."""
    return rng.permutation(np.repeat(np.cumsum(rng.integers(1, 6, len(counts))) - 7, counts))


def related_series(rng, n, slope):
    """Off-centre series whose correlation is about 0.8 in size, with the sign of the slope."""
    a = different_values(rng, n)
    noise = rng.normal(size=n)
    u = a - a.mean()
    noise -= noise.mean() + u * (u @ noise) / (u @ u)
    return a, np.round(slope * (a + 0.75 * noise * a.std() / noise.std()) + rng.uniform(20, 40), 2)


def covariance(rng, d):
    """A well-conditioned integer covariance matrix without zeros."""
    direction = rng.integers(1, 4, d) * np.resize([1, -1, 1], d)
    return np.outer(direction, direction) + np.diag(rng.integers(1, 6, d))


def safe_edges(coords, shares):
    """Edges at about these shares of the largest distance, and clear of every distance."""
    distances = np.linalg.norm(coords[:, None] - coords, axis=2).reshape(-1, 1)
    edges = np.round(distances.max() * np.array(shares), 2) + 0.005 + 0.01 * np.arange(len(shares))
    while np.abs(distances - edges).min() < 5e-4:
        edges += 0.001
    return np.round(edges, 3)


def test_haversine_on_the_earth(student, reference, rng):
    """Distances between places on the Earth

    Each place is [latitude, longitude] in degrees. NumPy's sine and cosine take radians.
    """
    for p, q in (
        (place(rng, (40, 50), (0, 10)), place(rng, (55, 65), (20, 40))),
        (place(rng, (20, 60), (-120, -70)), place(rng, (-50, -10), (-60, -20))),
        (place(rng, (-45, -30), (130, 150)), place(rng, (45, 60), (-5, 15))),
    ):
        assert_on_sphere(student.haversine(p, q), reference.haversine(p, q))


def test_haversine_with_another_radius(student, reference, rng):
    """The radius can be changed

    The spheres in this check are not the Earth. On a small sphere the decimals matter.
    """
    for radius in (1737.4, 1.0, 0.01):
        p, q = place(rng, (10, 60), (-80, -10)), place(rng, (-60, -20), (10, 80))
        assert_on_sphere(student.haversine(p, q, radius), reference.haversine(p, q, radius), radius)


def test_haversine_across_the_date_line_and_poles(student, reference, rng):
    """Whole degrees: the date line, the poles and opposite places

    The shortest way may cross longitude 180 or a pole. An integer array cannot hold angles in radians.
    """
    lat, lon = rng.integers(20, 70), rng.integers(160, 179)
    for p, q in (
        ([lat, lon], [lat, -175]),
        ([90, 0], [-lat - 0.5, lon + 0.25]),
        ([-lat - 0.5, -lon - 0.25], [0, 0]),
        ([0, 0], [-90, lon]),
        ([-lat, -lon], [5, 175]),
        ([lat, lon], [1 - lat, lon - 180]),
        ([0, -90], [0, 90]),
    ):
        p, q = np.array(p), np.array(q)
        assert_on_sphere(student.haversine(p, q), reference.haversine(p, q))


def test_haversine_of_close_places(student, reference, rng):
    """Close places, and a place with itself

    Short distances need their decimals. The distance from a place to itself is 0, and never NaN.
    """
    p = place(rng, (30, 60), (100, 170))
    # At latitude 12, sin² + cos² rounds to just above 1.
    same = np.array([12.0, p[1]])
    for step in ([0.3, 0], [0, 0.005], [0.0002, 0.0002]):
        q = np.round(p + step, 4)
        assert_on_sphere(student.haversine(p, q), reference.haversine(p, q))
    assert_on_sphere(student.haversine(same, same), reference.haversine(same, same))


def test_pearson_of_series_that_rise_together(student, reference, rng):
    """Series that rise together

    Centre each series on its own mean, divide by both lengths, and turn r into a distance.
    """
    two = np.array([1.5, 4.0]), np.array([-2.0, 3.0])
    for a, b in (related_series(rng, 4, slope=2.5), two, related_series(rng, 15, slope=2.5)):
        same_distance(student.pearson_distance(a, b), reference.pearson_distance(a, b))


def test_pearson_of_opposite_series(student, reference, rng):
    """Opposite series are more than 1 apart

    The sign of r matters: the distance runs from 0 all the way to 2.
    """
    for a, b in (
        related_series(rng, 4, slope=-0.7),
        (np.array([1.5, 4.0]), np.array([-2.0, -7.0])),
        related_series(rng, 9, slope=-3),
    ):
        same_distance(student.pearson_distance(a, b), reference.pearson_distance(a, b))


def test_pearson_of_integers(student, reference, rng):
    """Integer arrays with repeated values

    The mean of whole numbers is often not whole. An integer array cannot hold the centred values.
    """
    for counts in ((1, 2, 1), (1, 1, 4, 2, 3)):
        a = tied_values(rng, counts)
        b = a**2 + tied_values(rng, counts) * 41
        same_distance(student.pearson_distance(a, b), reference.pearson_distance(a, b))
    # Zeros, a repeated pair, equal ends and a mean of 0; beside decimals, and beside an unrelated series.
    whole, decimals = np.array([1, 1, 0, -3, 0, 1]) * rng.integers(1, 5), np.array([2.5, 2.5, 0, -1.25, 4.75, 0.5])
    for a, b in ((whole, decimals), (decimals, whole), (whole, np.array([2, 1, 5, 2, 5, 3]))):
        same_distance(student.pearson_distance(a, b), reference.pearson_distance(a, b))


def test_pearson_ignores_level_and_scale(student, reference, rng):
    """Level and scale make no difference

    Adding a number to one series, or multiplying it by a positive one, must leave the distance as it is.
    """
    a, b = related_series(rng, 6, slope=1.5)
    # So small that a guard of 1e-6 shows. One of 1e-8 does not, even under the root.
    small = rng.permutation([[0.1, 0.2], [0.4, 0.45], [0.8, 0.8]]).T
    for x, y in ((a, np.round(3 * a + 10, 2)), (a + 5000, np.round(b * 100)), small):
        same_distance(student.pearson_distance(x, y), reference.pearson_distance(x, y))
    x, y = np.round(a / a.std() / 1500, 6), np.round(b * 100)
    assert_close(student.pearson_distance(x, y), reference.pearson_distance(x, y), atol=0.02)
    # Single precision cannot hold these decimals.
    x, y = np.array([10_000.1, 10_000.4, 10_001.3, 10_002.2]), np.array([7.0, 1.0, 9.0, 4.0])
    same_distance(student.pearson_distance(x, y), reference.pearson_distance(x, y))
    x, y = np.array([10.0, 20.0, 30.0]), np.array([10.0, 10.0, 40.0])
    assert_close(student.pearson_distance(x, y), reference.pearson_distance(x, y), **SEVEN_DECIMALS)


def test_ranks_without_ties(student, reference, rng):
    """Different values get the ranks 1 to n

    Entry i of the result says which place a[i] takes in sorted order. The smallest value has rank 1.
    """
    for a in (np.sort(different_values(rng, 4))[[2, 0, 3, 1]], different_values(rng, 7), different_values(rng, 20)):
        assert_close(student.ranks(a), reference.ranks(a))


def test_ranks_with_ties(student, reference, rng):
    """Ties of any size share their mean rank

    Which places does the whole tie take up? It may have three or more members, and be the smallest or largest value.
    """
    for counts in ((1, 2, 1), (3, 1, 2), (4,), (2, 5, 1, 4, 3, 6)):
        a = tied_values(rng, counts) / 4
        assert_close(student.ranks(a), reference.ranks(a))


def test_ranks_of_integers(student, reference, rng):
    """Integer arrays can have ranks that end in .5

    An array made with zeros_like or copy from an integer array cannot hold 2.5.
    """
    for counts in ((2, 1, 1), (1, 4, 1, 2)):
        a = tied_values(rng, counts)
        assert_close(student.ranks(a), reference.ranks(a))
    # Rising, falling, and with the equal values apart.
    for a in map(np.array, ([-2, 0, 0, 5], [5, 3, 3, -2], [4, 0, 4, 1, 0])):
        assert_close(student.ranks(a), reference.ranks(a))


def test_ranks_of_close_values(student, reference, rng):
    """Close values are not ties, and a single value has rank 1

    Compare the values exactly as they are, without rounding or a tolerance.
    """
    steps = rng.permutation(5)
    for a in (np.round(1000 + steps / 1e7, 7), np.array([rng.uniform(2, 9)]).round(2), steps / 1e13):
        got = student.ranks(a)
        assert_close(got, reference.ranks(a))
        assert np.ndim(got) == 1, "The result is a single number; an array with one rank is expected."


def test_spearman_without_ties(student, reference, rng):
    """Series without ties

    Rank each series on its own, and then take the Pearson distance of the two lists of ranks.
    """
    for n in (5, 8, 17):
        a, b = related_series(rng, n, slope=2)
        b = np.sort(different_values(rng, n))[b.argsort().argsort()]
        same_distance(student.spearman_distance(a, b), reference.spearman_distance(a, b))


def test_spearman_sees_only_the_order(student, reference, rng):
    """Only the order counts: the same order gives 0, the opposite order 2

    A bend or a wild value changes no rank. The sign of the correlation matters.
    """
    a = different_values(rng, 6)
    order = a.argsort().argsort()
    wild = np.array([5000.0, 0.4, 0.5, 0.3, 0.1, 0.2])
    two = np.array([0.1, 0.7])
    for x, y in ((a, 3.0**order), (a, 0.5**order), (a, wild[order]), (two, -two), (two, two + 3)):
        same_distance(student.spearman_distance(x, y), reference.spearman_distance(x, y))


def test_spearman_with_ties(student, reference, rng):
    """Ties in either series

    Tied values share their mean rank, in both series. The shortcut with the 6 is wrong when there are ties.
    """
    tied = tied_values(rng, (1, 3, 2, 1)) / 2
    plain = np.round(tied + different_values(rng, 7) / 1000, 5)
    for a, b in (
        (tied, plain),
        (-plain, tied),
        (tied_values(rng, (4, 1, 2, 6)) / 2, tied_values(rng, (2, 7, 1, 3)) / 2),
    ):
        same_distance(student.spearman_distance(a, b), reference.spearman_distance(a, b))


def test_spearman_of_integers(student, reference, rng):
    """Ratings in whole numbers

    Tied whole numbers can have a rank such as 2.5. An integer array cannot hold it.
    """
    for a, b in (([1, 3, 3, 4, 9], [2, 1, 5, 5, 7]), ([1, 1, 2, 5, 5, 5, 5, 8], [9, 6, 6, 7, 2, 2, 1, 3])):
        order = rng.permutation(len(a))
        a, b = np.array(a)[order] + rng.integers(-5, 5), np.array(b)[order]
        same_distance(student.spearman_distance(a, b), reference.spearman_distance(a, b))
    # Zeros, beside small decimals, and beside a series with a correlation of 0.
    whole, small = np.array([0, 3, 1, 0, 7]), np.array([2, 4, 0, 1, 3]) / 1e5
    for a, b in ((whole, small), (small, whole), (np.array([1, 2, 3]), np.array([4, 9, 4]))):
        same_distance(student.spearman_distance(a, b), reference.spearman_distance(a, b))
    a, b = np.array([1, 2, 3]), np.array([4, 4, 9])
    assert_close(student.spearman_distance(a, b), reference.spearman_distance(a, b), **SEVEN_DECIMALS)


def test_mahalanobis_with_correlated_features(student, reference, rng):
    """Two correlated features

    You need the difference of the points, the inverse of the whole matrix, and a square root at the end.
    """
    for sign in (1, -1):
        a, b = whole_points(rng, 2) / 4
        cov = covariance(rng, 2) * np.array([[1, sign], [sign, 1]]) / 2
        same_distance(student.mahalanobis(a, b, cov), reference.mahalanobis(a, b, cov))


def test_mahalanobis_in_any_dimension(student, reference, rng):
    """One feature, or many

    Nothing in the formula is special to two features. With one feature, cov has the shape (1, 1).
    """
    line = whole_points(rng, 2, 1) / 4
    # In the last two, some features are uncorrelated, and then all are.
    for (a, b), cov in (
        (line, covariance(rng, 1) + 0.25),
        (line[::-1], covariance(rng, 1) + 0.25),
        (points(rng, 2, 6), covariance(rng, 6) / 4),
        (points(rng, 2, 3), covariance(rng, 3) * np.array([[1, 0, 1], [0, 1, 0], [1, 0, 1]]) / 4),
        (points(rng, 2), np.diag([4, 0.25])),
    ):
        same_distance(student.mahalanobis(a, b, cov), reference.mahalanobis(a, b, cov))


def test_mahalanobis_of_integers(student, reference, rng):
    """Integer arrays, and a point with itself

    The inverse of an integer matrix holds fractions. An integer array cannot hold them.
    """
    a, cov = whole_points(rng, 1, 3)[0], covariance(rng, 3)
    b = a + np.array([1, 0, -1]) * rng.integers(2, 9)
    for x, y, matrix in ((a, b, cov), (a, b + 0.25, cov * 1.125), (a + 0.25, b, cov)):
        same_distance(student.mahalanobis(x, y, matrix), reference.mahalanobis(x, y, matrix))
    x, y, matrix = np.array([5, 6]), np.array([2, 3]), np.array([[5, 4], [4, 5]])
    assert_close(student.mahalanobis(x, y, matrix), reference.mahalanobis(x, y, matrix), **SEVEN_DECIMALS)
    # A guard of 1e-8 under the root gives 1e-4.
    assert_close(student.mahalanobis(a, a, cov), 0.0, atol=1.5e-4)


def test_mahalanobis_with_very_different_scales(student, reference, rng):
    """Features on very different scales

    Use cov exactly as it is given. A feature with a small variance makes small differences count a lot.
    """
    for scale in (np.array([0.1, 100]), np.array([1000, 1, 0.1]), np.full(3, 0.1)):
        a = np.round((points(rng, 1, len(scale))[0] + 500) * scale, 3)
        b = np.round(a + rng.uniform(0.3, 1, len(scale)) * scale, 3)
        cov = np.round(covariance(rng, len(scale)) * np.outer(scale, scale), 2)
        same_distance(student.mahalanobis(a, b, cov), reference.mahalanobis(a, b, cov))


def test_semivariogram_of_scattered_places(student, reference, rng):
    """Half the mean squared difference in each bin

    The positions decide a pair's bin, and the values decide what it adds. Divide by twice the bin's number of pairs.
    """
    for n, scale in ((4, 1), (7, 1), (12, 1000)):
        coords, values = points(rng, n), np.round(different_values(rng, n) / scale, 5)
        edges = safe_edges(coords, (0, 0.6, 1.2))
        assert_close(
            student.semivariogram(coords, values, edges), reference.semivariogram(coords, values, edges), atol=1e-10
        )


def test_semivariogram_on_the_edges(student, reference, rng):
    """Whole numbers, with distances exactly on an edge

    A bin includes its lower edge but not its upper one, and so does the last bin. The results need not be whole.
    """
    for coords, edges in (
        ([[0], [1], [3], [6]], [1, 2, 3, 6]),
        ([[0, 0], [3, 4], [6, 8], [3, 0], [0, 4]], [3, 4, 5, 10]),
    ):
        coords, edges = rng.permutation(coords) + rng.integers(-5, 5), np.array(edges)
        values = rng.permutation([0, 1, 4, 9, 11][: len(coords)]) * (2 * rng.integers(1, 4) + 1) - 8
        assert_close(student.semivariogram(coords, values, edges), reference.semivariogram(coords, values, edges))
    # Just beside an edge is not on it.
    coords, values, edges = np.array([[0], [0.9996], [2.0004]]), rng.permutation([0, 3, 8]), np.arange(4)
    assert_close(student.semivariogram(coords, values, edges), reference.semivariogram(coords, values, edges))


def test_semivariogram_with_empty_bins(student, reference, rng):
    """An empty bin is NaN, and a bin of equal values is 0

    Every bin keeps its place in the result. Whether it is empty depends on its number of pairs, not on their sum.
    """
    coords = np.array([[0.0, 0.0], [1.5, 0.0], [0.0, 6.5], [1.5, 6.5]]) + rng.integers(-5, 5, 2)
    values = np.repeat(different_values(rng, 2), 2)
    for edges in ([0.5, 1.0, 2.0, 4.0, 8.0, 9.0], [0.0, 1.0, 7.0], [20.0, 30.0]):
        edges = np.array(edges)
        got = student.semivariogram(coords, values, edges)
        assert_close(got, reference.semivariogram(coords, values, edges))
        assert np.ndim(got) == 1, "The result is a single number; an array with one entry for each bin is expected."


def test_semivariogram_with_a_shared_position(student, reference, rng):
    """Two rows at one position are a pair, but a row with itself is not

    Choose pairs by their row numbers, not by whether their distance is 0.
    """
    for rows in ([0, 1, 0], [2, 0, 1, 0, 2, 0]):
        coords = whole_points(rng, 3, span=4)[rows].astype(float)
        values, edges = different_values(rng, len(rows)), np.array([0.0, 2.5, 12.5])
        assert_close(student.semivariogram(coords, values, edges), reference.semivariogram(coords, values, edges))
    # Rows 0 and 3 agree in position and value. Only the positions are whole numbers.
    coords = np.array([[0, 0], [1, 1], [2, 1], [0, 0], [1, 0]]) + rng.integers(-5, 5, 2)
    values, edges = np.array([1.5, 0, -2.25, 1.5, 4.75]), np.array([0, 1.2, 1.8, 2.5])
    assert_close(student.semivariogram(coords, values, edges), reference.semivariogram(coords, values, edges))


def test_semivariogram_with_uneven_bins(student, reference, rng):
    """Uneven bins that leave pairs out, in any dimension

    Ignore pairs below the first edge and beyond the last. Use every column of coords for the distance.
    """
    for n, d, shares in ((5, 1, (0.3, 0.8)), (4, 4, (0.5, 0.7, 0.95)), (12, 3, (0.3, 0.4, 0.65, 0.8))):
        coords, values = points(rng, n, d), np.round(different_values(rng, n) + 1000, 2)
        edges = safe_edges(coords, shares)
        assert_close(student.semivariogram(coords, values, edges), reference.semivariogram(coords, values, edges))
    coords, values, edges = np.outer([0, 3], [0, 0, 0, 0, 1.0]), different_values(rng, 2), np.array([0.0, 1, 5])
    assert_close(student.semivariogram(coords, values, edges), reference.semivariogram(coords, values, edges))
