"""Hidden checks for hierarchical clustering."""

import math
from itertools import combinations

import numpy as np
from generators import points, whole_points

from autograder.selfcheck.compare import as_array, as_integers, assert_close, assert_same_partition


def slack(distance):
    """Covers a guard of 1e-8 under a square root, even after Ward's factor, and dot-product distances near 0."""
    return math.hypot(distance, 3e-4) - distance + 1e-7


def check_linkage(student, reference, A, B, method):
    expected = reference.linkage_distance(A, B, method)
    # A guard adds most to the closest pair, which is part of an average too.
    closest = reference.linkage_distance(A, B, "single")
    assert_close(student.linkage_distance(A, B, method), expected, atol=slack(closest))


def check_ward(student, reference, A, B):
    expected = reference.ward_distance(A, B)
    assert_close(student.ward_distance(A, B), expected, atol=slack(expected))


def two_clusters(rng, size_a, size_b, d=2):
    """Different float points, in two clusters that may overlap."""
    X = np.round(whole_points(rng, size_a + size_b, d) + rng.uniform(-0.4, 0.4, (size_a + size_b, d)), 2)
    return X[:size_a], X[size_a:]


def in_both_corners(A, B, pick):
    """Two row orders: the picked pair joins the last row of one cluster to the first row of the other."""
    i, j = divmod(pick(np.linalg.norm(A[:, None] - B, axis=2)), len(B))
    A, B = np.roll(A, -i - 1, axis=0), np.roll(B, -j, axis=0)
    return (A, B), (B, A)


def matrix_with_closest(rng, n, *pairs, smallest=11):
    """An integer distance matrix whose smallest entry stands at these pairs only."""
    D = np.zeros((n, n), dtype=np.int64)
    D[np.triu_indices(n, 1)] = rng.integers(12, 20, n * (n - 1) // 2)
    for i, j in pairs:
        D[min(i, j), max(i, j)] = smallest
    return D + D.T


def assert_closest(got, D):
    i, j = as_integers(got, (2,)).tolist()
    assert min(i, j) >= 0 and max(i, j) < len(D), f"The indices must lie between 0 and {len(D) - 1}."
    assert i != j, f"({i}, {j}) lies on the diagonal."
    smallest = D[np.triu_indices(len(D), 1)].min()
    assert D[i, j] == smallest, f"D[{i}, {j}] is {D[i, j]}, but the smallest entry off the diagonal is {smallest}."


def merged_distance(method, to_a, to_b, between, size_a, size_b, size):
    """The Lance-Williams rule: the distance from a cluster of this size to the union of a and b."""
    if method == "ward":
        squares = (size_a + size) * to_a**2 + (size_b + size) * to_b**2 - size * between**2
        return math.sqrt(max(squares, 0) / (size_a + size_b + size))
    if method == "average":
        return (size_a * to_a + size_b * to_b) / (size_a + size_b)
    return min(to_a, to_b) if method == "single" else max(to_a, to_b)


def assert_valid_tree(got, X, method):
    """Replay the student's own merges, so that every way of breaking a tie is accepted."""
    n, rows = len(X), X.tolist()
    sizes = dict.fromkeys(range(n), 1)
    distances = {(a, b): math.dist(rows[a], rows[b]) for a, b in combinations(range(n), 2)}
    room = slack(min(distances.values()))
    for t, (*ids, height, size) in enumerate(as_array(got, (n - 1, 4)).tolist()):
        a, b = sorted(ids)
        merge = f"Row {t} merges {a:g} and {b:g}"
        assert (a, b) in distances, f"{merge}, but it must merge two of the clusters {list(sizes)}."
        between, least = distances.pop((a, b)), min(distances.values(), default=math.inf)
        assert between <= least + room, f"{merge}, which are {between:.6g} apart. Another pair is {least:.6g} apart."
        right_height = math.isclose(height, between, rel_tol=1e-6, abs_tol=room)
        assert right_height, f"{merge} at height {height:.7g}, but their distance is {between:.7g}."
        size_a, size_b = sizes.pop(a), sizes.pop(b)
        assert size == size_a + size_b, f"{merge}. That makes {size_a + size_b} points, not {size:g}."
        for c in sizes:
            to_a, to_b = distances.pop((min(a, c), max(a, c))), distances.pop((min(b, c), max(b, c)))
            distances[c, n + t] = merged_distance(method, to_a, to_b, between, size_a, size_b, sizes[c])
        sizes[n + t] = size_a + size_b


def on_a_line(rng, positions):
    """Shuffled points at these positions along a slanted line."""
    return np.round(np.outer(rng.permutation(positions), [0.6, -0.8]) + rng.integers(-5, 5, 2), 3)


def tree_from(rng, merges, heights=None):
    """The linkage matrix of these merges, with the points renumbered at random."""
    n = len(merges) + 1
    ids = [*rng.permutation(n), *range(n, 2 * n)]
    heights = np.cumsum(rng.integers(1, 30, n - 1)) / 10 if heights is None else heights
    sizes, Z = [1] * n, []
    for (a, b), height in zip(merges, heights, strict=True):
        sizes.append(sizes[a] + sizes[b])
        Z.append([*sorted([ids[a], ids[b]]), height, sizes[-1]])
    return np.array(Z, dtype=float)


def random_merges(rng, n):
    ids, merges = list(range(n)), []
    for new in range(n, 2 * n - 1):
        merges.append([ids.pop(rng.integers(len(ids))) for _ in range(2)])
        ids.append(new)
    return merges


BRANCHES = [(0, 1), (2, 3), (4, 7), (5, 6), (8, 9), (10, 11)]


def test_single_linkage_distance(student, reference, rng):
    """Single linkage takes the closest pair

    Compare every row of A with every row of B, by Euclidean distance over all columns.
    """
    A, B = two_clusters(rng, 3, 3)
    far = np.round(A * 1e6 + 1e10)
    for P, Q in (*in_both_corners(A, B, np.argmin), two_clusters(rng, 2, 5, 4), (B, far)):
        check_linkage(student, reference, P, Q, "single")


def test_complete_linkage_distance(student, reference, rng):
    """Complete linkage takes the farthest pair

    Look at all pairs with one point from each cluster, and at no pair from within a cluster.
    """
    A, B = two_clusters(rng, 3, 3)
    wide = np.vstack([A - 30, A + 30]).round(2)
    for P, Q in (*in_both_corners(A, B, np.argmax), (wide, B), two_clusters(rng, 2, 5, 4)):
        check_linkage(student, reference, P, Q, "complete")


def test_average_linkage_distance(student, reference, rng):
    """Average linkage takes the mean over all pairs

    How many pairs are there when the clusters differ in size? The mean distance is not the distance of the means.
    Some points in this check are far from the origin.
    """
    for sizes in ((2, 3, 2), (3, 3, 3), (12, 11, 5)):
        A, B = two_clusters(rng, *sizes)
        check_linkage(student, reference, A, B, "average")
    for sizes in ((1, 2), (2, 2)):
        A, B = (np.round(P / 10 + 5000, 3) for P in two_clusters(rng, *sizes))
        check_linkage(student, reference, A, B, "average")


def test_linkage_distance_with_repeated_points(student, reference, rng):
    """Integer points, some of them repeated

    A point that is in both clusters gives a distance of 0, which counts like any other. Distances need not be whole.
    """
    X = whole_points(rng, 4)
    A, B = X[[0, 1, 1, 2]], X[[3, 0]]
    for method in ("single", "complete", "average"):
        check_linkage(student, reference, A, B, method)
    for P, Q, method in (
        (B + 0.25, A, "average"),
        (A, B + 0.25, "single"),
        (A, A, "average"),
        (B, B, "complete"),
        (B[:1], B[:1], "complete"),
    ):
        check_linkage(student, reference, P, Q, method)


def test_linkage_distance_of_thin_arrays(student, reference, rng):
    """Clusters with one point or one column

    An array with one row or one column is still 2-D. Do not round small distances.
    """
    for sizes, method in (
        ((1, 1, 3), "average"),
        ((1, 3, 2), "complete"),
        ((4, 1, 2), "single"),
        ((3, 2, 1), "average"),
    ):
        A, B = (np.round(P / 100, 4) for P in two_clusters(rng, *sizes))
        check_linkage(student, reference, A, B, method)


def test_ward_distance_of_equal_clusters(student, reference, rng):
    """Clusters of the same size

    Each mean is a point, with one number for each column. Only the factor with the sizes goes under the square root.
    """
    for sizes in ((2, 2, 2), (3, 3, 2), (5, 5, 3)):
        A, B = two_clusters(rng, *sizes)
        check_ward(student, reference, A, B)


def test_ward_distance_of_unequal_clusters(student, reference, rng):
    """Clusters of different sizes

    The size of a cluster is its number of rows. Both sizes appear above and below the fraction line.
    """
    for sizes in ((2, 3, 2), (5, 2, 4), (3, 9, 1), (12, 25, 2)):
        A, B = (np.round(P + 5000, 2) for P in two_clusters(rng, *sizes))
        check_ward(student, reference, A, B)


def test_ward_distance_of_single_points(student, reference, rng):
    """Clusters with one point

    For two single points the result is their ordinary distance. Do not round small distances.
    """
    for sizes in ((1, 1, 3), (1, 3, 2), (4, 1, 5)):
        A, B = (np.round(P / 100, 4) for P in two_clusters(rng, *sizes))
        check_ward(student, reference, A, B)


def test_ward_distance_of_integers(student, reference, rng):
    """Integer points, repeated points and equal means

    The mean of whole numbers need not be whole, and every row counts. Clusters with the same mean are 0 apart.
    """
    X = whole_points(rng, 2)
    uneven = X[[1, 1, 1]] + np.eye(3, 2, dtype=np.int64)
    for A, B in ((X[[0, 0]], uneven), (np.array([X[0], -X[0]]), 0 * X), (X[[0, 1, 1]], X), (X, uneven + 0.25)):
        check_ward(student, reference, A, B)
        check_ward(student, reference, B, A)


def test_closest_pair_anywhere(student, rng):
    """The closest pair can be anywhere off the diagonal

    Search every row and column, up to the last. Return the two indices, not the distance.
    """
    for n, pair in (
        (3, (0, 1)),
        (4, (2, 3)),
        (5, (0, 4)),
        (3, (0, 2)),
        (24, (rng.integers(11, 16), rng.integers(21, 23))),
    ):
        D = matrix_with_closest(rng, n, pair) / 10
        assert_closest(student.closest_pair(D), D)


def test_closest_pair_of_integers(student, rng):
    """Integer matrices, down to 2 by 2

    An integer array cannot hold infinity. The entries off the diagonal may be large, or all equal.
    """
    for n, pair in ((2, (0, 1)), (4, (1, 3)), (6, (2, 4))):
        D = matrix_with_closest(rng, n, pair) * 10 ** (2 * n - 4)
        assert_closest(student.closest_pair(D), D)


def test_closest_pair_at_distance_zero(student, rng):
    """A zero off the diagonal counts

    Skip an entry because of its position, not because of its value.
    """
    for n, (i, j) in ((3, (1, 2)), (5, (0, 3))):
        D = matrix_with_closest(rng, n) / 10
        D[j] = D[i]
        D[:, j] = D[:, i]
        assert_closest(student.closest_pair(D), D)
    for D in (matrix_with_closest(rng, 4, (0, 1), smallest=0), np.zeros((3, 3))):
        assert_closest(student.closest_pair(D), D)


def test_closest_pair_with_ties(student, rng):
    """With a tie, any one of the closest pairs is right

    The two indices must belong to the same entry, even if the smallest value occurs in several places.
    """
    for n, pairs in ((3, [(0, 1), (0, 2), (1, 2)]), (4, [(0, 3), (1, 2)]), (6, [(1, 4), (1, 5), (2, 5)])):
        D = matrix_with_closest(rng, n, *pairs) / 2
        assert_closest(student.closest_pair(D), D)


def test_closest_pair_at_any_scale(student, rng):
    """Huge and tiny distances

    No fixed number is larger than every distance, except infinity. Compare the entries without rounding them.
    """
    for n, pair, scale in ((3, (1, 2), 1e12), (4, (1, 3), 2e-8), (5, (2, 4), 1e4)):
        D = matrix_with_closest(rng, n, pair) * scale
        assert_closest(student.closest_pair(D), D)
    D = matrix_with_closest(rng, 4, (1, 2)) / 20 + 1000 * (1 - np.eye(4))
    assert_closest(student.closest_pair(D), D)


def test_agglomerate_with_single_linkage(student, rng):
    """The tree for single linkage

    Each row holds two ids, their distance and the new size. The cluster made in row t has the id n + t.
    """
    for X in (points(rng, 3), on_a_line(rng, [0, 1, 2.2, 3.6, 5.5, 7.1]), points(rng, 3) * 1e10, points(rng, 11, 3)):
        assert_valid_tree(student.agglomerate(X, "single"), X, "single")


def test_agglomerate_with_complete_linkage(student, rng):
    """The tree for complete linkage

    The farthest pair gives the distance of two clusters, but it is still the two closest clusters that merge.
    """
    for X in (points(rng, 2), on_a_line(rng, [0, 1, 2.2, 3.6, 5.5, 7.1]), points(rng, 9, 4)):
        assert_valid_tree(student.agglomerate(X, "complete"), X, "complete")


def test_agglomerate_with_average_linkage(student, rng):
    """The tree for average linkage

    Average over all pairs of points. When two clusters of different sizes have merged, the larger one counts for more.
    """
    for X in (on_a_line(rng, [0, 1, 3, 7.5]), points(rng, 5, 7), np.round(points(rng, 11) / 100, 4)):
        assert_valid_tree(student.agglomerate(X, "average"), X, "average")


def test_agglomerate_with_ward_linkage(student, rng):
    """The tree for Ward's linkage

    Ward's distance both chooses the pair and gives the height. It needs the mean and the size of each whole cluster.
    """
    # In the first set, the closest means are not the closest pair by Ward's distance.
    for X in (on_a_line(rng, [0, 1, 3.5, 6.7]), points(rng, 7, 1), np.round(points(rng, 11, 3) + 2000, 2)):
        assert_valid_tree(student.agglomerate(X, "ward"), X, "ward")


def test_agglomerate_with_ties_and_repeats(student, rng):
    """Integer points with ties and repeated rows

    Merge exactly one pair in each round, even at distance 0 or in a tie. Heights need not be whole numbers.
    """
    square = np.array([[0, 0], [1, 1], [1, -1], [2, 0], [6, 3]])
    for rows, method in (
        ([0, 1, 0, 4], "average"),
        ([0, 1, 2, 3, 4], "single"),
        ([0, 1, 2, 3, 4], "complete"),
        ([0, 0, 0, 3, 4, 4], "ward"),
        ([1, 4, 1, 1], "single"),
        ([1, 1, 1], "average"),
        ([4, 0, 4, 0], "complete"),
    ):
        X = square[rows] * rng.choice([1, 3, 5]) + rng.integers(-5, 5, 2)
        assert_valid_tree(student.agglomerate(X, method), X, method)


def test_cut_tree_into_a_few_clusters(student, reference, rng):
    """The first n - k merges leave k clusters

    Z has one row fewer than there are points. An id of n or more stands for all the points of an earlier merge.
    The ids are floats, so use `int` before you index with one.
    """
    for merges, k in (
        ([(0, 1), (2, 3), (4, 5)], 2),
        (BRANCHES, 3),
        (BRANCHES, 5),
        (random_merges(rng, 5), 2),
        (random_merges(rng, 18), 12),
    ):
        Z = tree_from(rng, merges)
        assert_same_partition(student.cut_tree(Z, k), reference.cut_tree(Z, k))


def test_cut_tree_at_the_ends(student, reference, rng):
    """One cluster, or one for each point

    With k = 1 every row of Z is used, and with k = n none is. Points that have not merged need labels of their own.
    """
    for n, k in ((2, 2), (2, 1), (4, 1), (5, 5), (6, 5)):
        Z = tree_from(rng, random_merges(rng, n))
        assert_same_partition(student.cut_tree(Z, k), reference.cut_tree(Z, k))


def test_cut_tree_with_deep_branches(student, reference, rng):
    """Clusters within clusters, with the ids in either order

    A merge moves all points of both clusters, however deep they lie. Either column can hold an earlier cluster.
    """
    chain = [(0, 1), *((i, 28 + i) for i in range(2, 30))]
    for merges, k in ((BRANCHES, 2), (chain, 3), (random_merges(rng, 20), 2)):
        Z = tree_from(rng, merges)
        Z[::2, :2] = Z[::2, 1::-1]
        assert_same_partition(student.cut_tree(Z, k), reference.cut_tree(Z, k))


def test_cut_tree_with_tied_heights(student, reference, rng):
    """Tied heights still give exactly k clusters

    No horizontal line can separate two merges of the same height. Count rows instead of comparing heights.
    """
    for heights, k in (([0, 0, 1, 1, 1, 4], 6), ([1, 2, 2, 2, 2, 3], 4), ([2, 2, 2, 2, 2, 2], 3), ([0] * 6, 2)):
        Z = tree_from(rng, BRANCHES, heights)
        assert_same_partition(student.cut_tree(Z, k), reference.cut_tree(Z, k))
