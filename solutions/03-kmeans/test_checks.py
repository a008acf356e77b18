"""Hidden checks of 03-kmeans.

Whole runs use fixed layouts, moved and shuffled at random: a tie in any round would make a run ambiguous, and
random points would not reliably show a mistake. tests/course/test_03_kmeans.py proves that they have no ties.
"""

from functools import cache

import numpy as np
from generators import points, whole_points
from rules import same_clustering

from autograder.checks.functions import CallFailed
from autograder.selfcheck.compare import as_array, as_integers, assert_close, assert_equal, assert_frequencies

# Room for a guard of 1e-8 in each row.
GUARD = 7e-8

# Each layout is (X, start).
SMALL = [[-2, 1], [-3, 8], [4, -9], [6, -6], [1, 4], [-5, -2]], [[-2, 1], [-3, 8]]
# One centroid stands still in round 2, while the others move on.
SPACE = (
    [[-8, 3, 2], [-2, -2, -6], [-3, 1, 7], [7, -3, 3], [-2, -4, -3], [-6, 3, -7],
     [-7, -4, 7], [2, 5, 8], [-6, -4, 7], [5, 4, 9], [8, -3, 1], [5, 8, 9]],
    [[-8, 3, 2], [-2, -2, -6], [-3, 1, 7]],
)  # fmt: skip
# Two clusters swap points in round 2, so their sizes stay the same.
SWAP = [[4, -4], [5, -3], [6, -3], [-4, 2], [-1, -2], [-3, 8], [-9, 5]], [[4, -4], [5, -3]]
# Cluster 1 is empty at first and wins a point later.
LATE = [[-3, 4], [-6, -5], [5, -4], [4, 1], [0, 8]], [[-12, -5], [3, -9], [1, -4]]
# Cluster 1 moves in round 1 and is empty from then on.
DESERTED = [[-15], [-10], [10], [16]], [[-27], [2], [27]]
# Every point goes to cluster 0 and stays there.
LONELY = [[1, 2], [4, -1], [-3, 3], [0, 5]], [[3, 3], [30, -25]]

# Two runs on the corners of a rectangle: (X, best start, a start that gets stuck).
RECTANGLE = [[0, 0], [0, 2], [8, 0], [8, 2]], [[0, 0], [8, 0]], [[0, 0], [0, 2]]
SPLIT = [[0, 0, 0], [0, 0, 5]], [[0, 0, 1], [0, 0, 4], [9, 9, 9]], [[0, 0, 2], [-9, 9, 9], [9, 9, 9]]
# Each contest is (X, best start, second best, worst). The second best wins by the sum of distances, by the inertia
# at the start or after one round, and by the clusters' mean squared distances.
CONTEST = (
    [[3, 2], [-9, 7], [-4, -6], [-2, -6], [-4, -1], [-5, 2]],
    [[-4, -6], [-2, -6]], [[-9, 7], [-5, 2]], [[3, 2], [-4, -1]],
)  # fmt: skip
CONTEST_IN_SPACE = (
    [[3, 2, 2], [-2, -5, -2], [-9, -7, 1], [-1, -3, 8], [4, 2, 2], [-3, 1, -6], [0, 7, -1], [1, -8, -5], [8, 1, 1],
     [9, 0, 8]],
    [[4, 2, 2], [0, 7, -1], [9, 0, 8]], [[3, 2, 2], [-2, -5, -2], [-1, -3, 8]],
    [[-2, -5, -2], [-9, -7, 1], [-3, 1, -6]],
)  # fmt: skip


def moved(rng, X, *others, whole=False):
    """The same layout, shifted and mirrored, with the rows of X shuffled."""
    d = len(X[0])
    signs = rng.integers(2, size=d) * 2 - 1
    shift = rng.integers(-5, 6, d) if whole else rng.integers(-500, 501, d) / 100
    return [np.round(np.asarray(rows) * signs + shift, 2) for rows in (rng.permutation(X), *others)]


@cache
def chain(n):
    """n points on a line and a start from which one point changes sides in each round: n - 1 updates in all."""
    x = [-round(n**1.5)]
    for t in range(1, n - 1):
        # The points sum to 0, so this is the border when the first t are on the left.
        border = sum(x) / 2 * (1 / t - 1 / (n - t))
        x.append(round(border - 0.25, 2))
    X = np.round([*x, -sum(x)], 2)[:, None]
    return X, X[:2]


def cancelling(rng):
    """Three rows far from the origin, whose mean is tiny and has endless decimals. Lost digits show in it."""
    return np.array([[9000.01], [-3000.02], [-5999.98]]) + rng.integers(0, 4) / 1000


def labels_of(rng, sizes):
    return rng.permutation(np.repeat(np.arange(len(sizes)), sizes))


def drawn_rows(results, X, k):
    """For each result, which rows of X it holds. Equal rows count as the first of them."""
    shape = k, X.shape[1]
    plain = all(isinstance(each, np.ndarray) and each.shape == shape for each in results)
    draws = as_array(results) if plain else np.array([as_array(result, shape) for result in results])
    equal = (np.abs(draws[:, :, None] - X) < 1e-5).all(axis=3)
    strange = draws[~equal.any(axis=2)]
    assert len(strange) == 0, f"One result holds {strange[0].tolist()}, which is not a row of X."
    rows = equal.argmax(axis=2).tolist()
    for i, chosen in enumerate(rows):
        assert len(set(chosen)) == k, f"One result holds the same row twice: {draws[i].tolist()}."
    return rows


def assert_follows_rng(function, rng):
    """Each request gets a copy of its generator, so asking twice must give the same draws."""
    X = whole_points(rng, 12) / 2
    first = drawn_rows(function.repeat(4, X, 4, rng), X, 4)
    again = drawn_rows(function.repeat(4, X, 4, rng), X, 4)
    assert first == again, "Two generators in the same state gave different draws."
    assert first.count(first[0]) < 4, "Every call gave the same draw."
    other = drawn_rows(function.repeat(4, X, 4, np.random.default_rng(rng.integers(2**32))), X, 4)
    assert first != other, "Generators with different seeds gave the same draws."


def test_init_centroids_are_different_rows(student, reference, rng):
    """The start is k different rows of X

    Each centroid must be a whole row of X, and no row may come twice, even when k equals n.
    """
    # The line holds a row of zeros, and the grid's rows share values.
    line, grid = whole_points(rng, 7, 1), whole_points(rng, 12, 3, span=1) / 64
    for X, k in [(points(rng, 4, 5), 2), (line - line[3], 7), (grid, 9)]:
        drawn_rows(student.init_centroids.repeat(6, X, k, rng), X, k)


def test_init_centroids_gives_each_row_its_chance(student, reference, rng):
    """Every row has the same chance

    The first and the last row have their chance too, and each call makes a new draw.
    """
    X = whole_points(rng, 3) / 2
    rows = drawn_rows(student.init_centroids.repeat(64, X, 1, rng), X, 1)
    assert_frequencies([f"row {i}" for (i,) in rows], {f"row {i}": 1 / 3 for i in range(3)})
    X = np.arange(500)[:, None]
    rows = drawn_rows(student.init_centroids.repeat(4, X, 4, rng), X, 4)
    assert np.max(rows) >= 100, "Of 500 rows, only the first 100 or fewer were ever chosen."


def test_init_centroids_gives_each_set_its_chance(student, reference, rng):
    """Every set of k rows has the same chance

    No row may be fixed, and choosing one row must not favour its neighbours or the rows far from it.
    """
    X = moved(rng, [[0, 0], [1, 1], [30, 2], [31, 4]])[0]
    rows = drawn_rows(student.init_centroids.repeat(160, X, 2, rng), X, 2)
    chances = {f"rows {i} and {j}": 1 / 6 for j in range(4) for i in range(j)}
    assert_frequencies([f"rows {min(pair)} and {max(pair)}" for pair in rows], chances)


def test_init_centroids_uses_rng(student, reference, rng):
    """All randomness comes from rng

    The same seed must give the same start. Use the methods of the argument rng, not np.random or a new generator.
    """
    assert_follows_rng(student.init_centroids, rng)


def assert_nearest(student, reference, X, centroids):
    result = student.assign_clusters(X, centroids)
    got = as_integers(result, (len(X),))
    assert np.ndim(result) == 1, "The result is a single number; an array with one label is expected."
    expected = reference.assign_clusters(X, centroids)
    squared = ((X[:, None] - centroids) ** 2).sum(axis=2)
    as_near = squared <= squared.min(axis=1, keepdims=True) * (1 + 1e-7)
    tied = (as_near & (got[:, None] == np.arange(len(centroids)))).any(axis=1)
    assert_equal(got, np.where(tied, got, expected))


def test_assign_clusters_in_the_plane(student, reference, rng):
    """Each point gets the index of its nearest centroid

    Measure the straight-line distance from the point to every centroid. Where is it smallest?
    """
    assert_nearest(student, reference, *moved(rng, [[0, 0], [1, 3], [7, 0], [9, 3], [3, 9]], [[2, 1], [7, 2], [5, 8]]))
    # Manhattan distance or standardising misplaces (0, 0), and the largest single difference misplaces (0, 6).
    assert_nearest(student, reference, *moved(rng, [[0, 0], [0, 6], [60, -1], [2, 4]], [[3, 3], [5, 0], [0, 10]]))
    X = points(rng, 16)
    assert_nearest(student, reference, X[:12], X[12:])


def test_assign_clusters_in_other_shapes(student, reference, rng):
    """Any number of points, features and centroids

    There is one label for each row of X. Do not assume two features, or more points than centroids.
    """
    # Only the last feature tells these centroids apart.
    X = [[1, 0, 2, 1, 7], [0, 2, 1, 0, -1], [2, 1, 0, 3, 3]]
    assert_nearest(student, reference, *moved(rng, X, np.outer([4, 8, 0], [0, 0, 0, 0, 1])))
    centroids = whole_points(rng, 12, 1)
    assert_nearest(student, reference, np.roll(centroids, 1) + 0.25, centroids + 0.1)
    for n, d, k in [(1, 3, 4), (3, 3, 1)]:
        X = points(rng, n + k, d)
        assert_nearest(student, reference, X[:n], X[n:])


def test_assign_clusters_with_ties_and_unused_centroids(student, reference, rng):
    """Whole numbers, ties and centroids without points

    A tied point gets one of its nearest centroids. A centroid that gets no point still keeps its index.
    """
    X = [[0, 0], [2, 0], [4, 0], [4, 0], [3, 5], [1, 5]]
    assert_nearest(student, reference, *moved(rng, X, [[30, 30], [0, 0], [0, 0], [-20, 9], [4, 0]], whole=True))
    X, centroids = moved(rng, [[0], [1], [2], [3]], [[0], [1], [2]], whole=True)
    assert_nearest(student, reference, X - 10, centroids - 10.6)
    assert_nearest(student, reference, X + 10.6, centroids + 10)


def test_assign_clusters_at_any_scale(student, reference, rng):
    """Very small and very large distances

    Do not round distances, and do not assume that the smallest one is below some fixed number.
    """
    X, centroids = moved(rng, [[0, 1], [5, 6], [9, -1], [6, 4], [-1, -2]], [[1, 0], [4, 4], [8, 1]], whole=True)
    # Close calls, which rounding turns into ties but a tolerance of 1e-8 does not.
    assert_nearest(student, reference, np.array([[1000.009998], [1000.010002]]), np.array([[1000], [1000.02]]))
    assert_nearest(student, reference, X * 1e10, centroids * 1e10)
    assert_nearest(student, reference, X + 1e4, centroids + 1e4)


def assert_updates(student, reference, X, labels, centroids):
    assert_close(student.update_centroids(X, labels, centroids), reference.update_centroids(X, labels, centroids))


def test_update_centroids_to_means(student, reference, rng):
    """Each centroid moves to the mean of its points

    Row j of the result is the mean of the rows with label j, taken for each feature separately.
    """
    assert_updates(student, reference, points(rng, 5), np.array([1, 0, 1, 1, 0]), points(rng, 2))
    assert_updates(student, reference, points(rng, 14), labels_of(rng, [3, 7, 4]), points(rng, 3))


def test_update_centroids_in_other_shapes(student, reference, rng):
    """Clusters of one point, and any number of features

    The result always has the shape of centroids. The mean of one point is that point, even if it is all zeros.
    """
    X = points(rng, 4, 4)
    X[2] = 0
    assert_updates(student, reference, X, np.array([1, 0, 2, 0]), points(rng, 3, 4))
    assert_updates(student, reference, points(rng, 3, 5), np.zeros(3, dtype=int), points(rng, 1, 5))
    X = whole_points(rng, 4, 1)[[0, 0, 1, 2, 3]] / 997
    assert_updates(student, reference, X, np.array([0, 0, 0, 1, 1]), points(rng, 2, 1))
    assert_updates(student, reference, cancelling(rng), np.zeros(3, dtype=int), points(rng, 1, 1))


def test_update_centroids_with_empty_clusters(student, reference, rng):
    """An empty cluster keeps its centroid

    A label that never occurs still has its row in the result. What should that row hold?
    """
    for sizes in ([2, 0, 3], [3, 2, 0], [0, 2, 0, 1, 0]):
        assert_updates(student, reference, points(rng, sum(sizes)), labels_of(rng, sizes), points(rng, len(sizes)))


def test_update_centroids_of_whole_numbers(student, reference, rng):
    """Means of whole numbers keep their decimals

    An integer array cuts off the decimals of whatever you store in it. The inputs in this check include integer arrays.
    """
    X = np.array([[0, 0], [7, 2], [1, 3], [8, 6], [10, 3]]) + rng.integers(-9, 4, 2)
    labels, centroids = np.array([0, 1, 0, 1, 1]), whole_points(rng, 3)
    assert_updates(student, reference, X, labels, centroids[:2])
    assert_updates(student, reference, X + 0.25, labels, centroids[:2])
    assert_updates(student, reference, X, labels, centroids + 0.5)


def assert_inertia(student, reference, X, labels, centroids):
    assert_close(student.inertia(X, labels, centroids), reference.inertia(X, labels, centroids), atol=GUARD)


def test_inertia_of_a_clustering(student, reference, rng):
    """Inertia is the sum of squared distances

    Square each point's distance to its own centroid, then add up over all points.
    """
    for sizes in ([2, 3], [3, 6, 4]):
        labels = labels_of(rng, sizes)
        X = np.round(points(rng, len(labels)) + 40 * labels[:, None], 2)
        centroids = np.array([X[labels == j].mean(axis=0) for j in range(len(sizes))])
        assert_inertia(student, reference, X, labels, centroids)


def test_inertia_uses_the_given_labels_and_centroids(student, reference, rng):
    """The labels say which centroid counts

    Use the centroid that the label names, even if another is nearer or a cluster before it is empty.
    """
    X = whole_points(rng, 4) / 2
    assert_inertia(student, reference, X, np.array([1, 0, 1, 0]), X[:2] + 0.1)
    assert_inertia(student, reference, points(rng, 6), labels_of(rng, [0, 3, 0, 1, 2, 0]), points(rng, 6))


def test_inertia_in_other_shapes(student, reference, rng):
    """Any number of features and clusters

    The result is a single number, and every feature and every row counts, repeated rows too.
    """
    assert_inertia(student, reference, points(rng, 3, 1)[[0, 1, 2, 0]], np.array([0, 1, 1, 0]), points(rng, 2, 1))
    # The origin is a point and a centroid, and only X has decimals.
    X, centroids = whole_points(rng, 3, 3) + 0.25, rng.integers(1, 9, (3, 3))
    X[0] = centroids[0] = 0
    assert_inertia(student, reference, X, np.array([2, 0, 1]), centroids)
    assert_inertia(student, reference, points(rng, 2, 5), np.array([0, 0]), points(rng, 1, 5))


def test_inertia_of_whole_and_tiny_numbers(student, reference, rng):
    """Whole numbers and tiny distances

    Keep all decimals, also when X is an integer array. Points that sit on their centroids add nothing.
    """
    X, labels = whole_points(rng, 5), labels_of(rng, [2, 3])
    assert_inertia(student, reference, X, labels, X[:2] + np.array([0.31, 0.5]))
    assert_inertia(student, reference, X, labels, whole_points(rng, 2))
    gaps = np.array([[5, -5], [0, 7], [-1, 0], [3, 4], [-4, -9]])
    assert_inertia(student, reference, (X[labels] + gaps) / 1e4, labels, X[:2] / 1e4)
    assert_inertia(student, reference, X[labels] + gaps / 7 + 5000, labels, X[:2] + 5000)
    assert_close(student.inertia(X, np.arange(5), X), 0.0, atol=GUARD)


def assert_runs(student, reference, X, start):
    same_clustering(student.kmeans(X, start), reference.kmeans(X, start))


def assert_stops_after(student, reference, X, start, updates, *limit):
    got = student.kmeans(X, start, *limit)
    before = reference.kmeans(X, start, updates - 1)[0] if updates > 1 else reference.assign_clusters(X, start)
    after = reference.kmeans(X, start, updates)
    try:
        same_clustering(got, (before, after[1]))
    except AssertionError:
        same_clustering(got, after)


def test_kmeans_converges(student, reference, rng):
    """Assign and update until nothing changes

    Each round must work with the centroids of the round before. Stop only when every centroid has settled.
    """
    for layout in (SMALL, SWAP, SPACE):
        assert_runs(student, reference, *moved(rng, *layout))


def test_kmeans_on_whole_numbers(student, reference, rng):
    """Integer arrays, one cluster, and a start that is already right

    Centroids need decimals even if the start has none. A run always makes at least one update.
    """
    X, start = moved(rng, *SMALL, whole=True)
    assert_runs(student, reference, X, start)
    assert_runs(student, reference, whole_points(rng, 3, 4)[[0, 1, 2, 0]] + 0.25, whole_points(rng, 1, 4))
    assert_runs(student, reference, X, reference.kmeans(X, start)[1])


def test_kmeans_with_empty_clusters(student, reference, rng):
    """An empty cluster keeps its centroid

    A centroid without points stays where it is, and it may win points in a later round.
    """
    X, start = moved(rng, *LONELY, whole=True)
    assert_runs(student, reference, X, start + 0.25)
    for layout in (LATE, DESERTED):
        assert_runs(student, reference, *moved(rng, *layout))


def test_kmeans_respects_max_iter(student, reference, rng):
    """At most max_iter updates are made

    max_iter=1 means exactly one update, and max_iter may be above 100. Return the centroids after the last update.
    """
    # Not mirrored, so that every move is upwards.
    shift = rng.integers(-9, 10)
    X, start = (np.round(rows + shift, 2) for rows in chain(6))
    for updates in (1, 3):
        assert_stops_after(student, reference, X, start, updates, updates)
    # The default limit shows only in a run of more than 100 rounds.
    X, start = moved(rng, *chain(104))
    assert_stops_after(student, reference, X, start, 100)
    assert_stops_after(student, reference, X, start, 102, 102)


def test_kmeans_does_not_stop_early(student, reference, rng):
    """The run goes on while any centroid still moves

    A move counts in any direction and any feature, and however small it is, down to a distance of 1e-4.
    """
    X, start = chain(6)
    # Moves of about 4e-4, all downwards. The second feature and the first four centroids stand still.
    still = np.arange(6, 10)[:, None]
    small = (np.round(np.vstack([still, 5 - rows / 1e4]) * [1, 0], 8) for rows in (X, start))
    assert_runs(student, reference, *small)
    # Two mirrored runs along the second feature, whose moves add up to zero.
    X, start = (np.vstack([rows + 60, -rows - 60]) * [0, 1] for rows in (X, start))
    assert_runs(student, reference, *moved(rng, X, start))
    assert_runs(student, reference, cancelling(rng), np.array([[5.0]]))


def twins_and_a_loner(copies, near, far):
    """Rows at the origin and as many at `near`, then one at `far`, which is equally far from both.

    Many near rows compete with one far row, which is where the power of the distance shows most.
    """
    return np.array([np.zeros_like(near)] * copies + [near] * copies + [far])


def assert_loner_comes(rows, X, copies):
    """The far row is drawn first or second as often as the squared distances say."""
    loner = 2 * copies
    near, far = ((X[[copies, loner]] - X[0]) ** 2).sum(axis=1)
    first = 1 / (loner + 1)
    second = (1 - first) * far / (far + copies * near)
    names = [f"row {loner} before the other rows", f"row {loner} after one of the other rows", f"not row {loner}"]
    outcomes = [names[pair.index(loner) if loner in pair else 2] for pair in rows]
    assert_frequencies(outcomes, dict(zip(names, [first, second, 1 - first - second], strict=True)))


def assert_guard_is_tiny(student, rng):
    """Of two rows 0.001 apart, one comes twice in 1% of draws with the allowed guard of 1e-8, and in 33% with 1e-6."""
    X = np.array([[0.0], [0.001]]) + rng.integers(1, 9)
    try:
        results = student.kmeans_plus_plus.repeat(64, X, 2, rng)
    except CallFailed:
        # An allowed guard in the total leaves these chances short of 1, and NumPy then refuses to draw.
        return
    twice = sum(np.ptp(as_array(result, (2, 1))) == 0 for result in results)
    assert twice <= 8, f"For two rows that are 0.001 apart, {twice} of 64 results hold the same row twice."


def test_kmeans_plus_plus_spreads_out(student, reference, rng):
    """Each draw looks at the nearest of all chosen centroids

    A row that equals any chosen centroid has D = 0, so it can never be drawn. That holds for all earlier draws.
    """
    X = whole_points(rng, 5, 6) / 2
    drawn_rows(student.kmeans_plus_plus.repeat(3, X, 5, rng), X, 5)
    # With as many centroids as places, each place must come exactly once. Whole-number distances would be 0.
    X = moved(rng, [[0, 0]] * 5 + [[0, 1]] * 4 + [[8, 1]] * 4 + [[9, 1]] * 5, whole=True)[0] / 2
    drawn_rows(student.kmeans_plus_plus.repeat(14, X, 4, rng), X, 4)
    # Five pairs of neighbours. One pair is remote, so a product of distances would draw both of its rows.
    # Another lies at the origin, which is no centroid.
    X = (np.array([[0], [1000], [2000], [3000], [10**6]]) + np.array([0.0, 1.0])).reshape(-1, 1)
    rows = drawn_rows(student.kmeans_plus_plus.repeat(14, X, 5, rng), X, 5)
    twice = sum(len({row // 2 for row in draw}) < 5 for draw in rows)
    assert twice <= 1, "Rows right beside a chosen centroid were drawn, while rows far from all of them were left."
    assert_guard_is_tiny(student, rng)


def test_kmeans_plus_plus_first_draw(student, reference, rng):
    """The first centroid is a uniformly random row

    Every row, the first and the last too, must have the same chance of coming first.
    """
    X = whole_points(rng, 3)
    rows = drawn_rows(student.kmeans_plus_plus.repeat(64, X, 1, rng), X, 1)
    assert_frequencies([f"row {i}" for (i,) in rows], {f"row {i}": 1 / 3 for i in range(3)})


def test_kmeans_plus_plus_prefers_far_rows(student, reference, rng):
    """Chances grow with the squared distance

    A row twice as far away must be four times as likely, in every draw. Keep the rows in the order drawn.
    """
    # The last row is so remote that it is always drawn first or second. The other two draws are the test.
    X = np.vstack([twins_and_a_loner(11, [0, 2], [30, 1]), [10**7, 0]]) + rng.integers(-9, 10, 2)
    rows = drawn_rows(student.kmeans_plus_plus.repeat(140, X, 3, rng), X, 3)
    assert all(23 in draw[:2] for draw in rows), "Row 23 is so far away that it must be drawn first or second."
    assert_loner_comes([[row for row in draw if row != 23] for draw in rows], X, 11)


def test_kmeans_plus_plus_gives_near_rows_a_chance(student, reference, rng):
    """Near rows keep their chance

    Draw in proportion to the squared Euclidean distance. The farthest row is the likeliest, but it is not certain.
    """
    # With so many features, Manhattan distance favours the far row as much as the fourth power would.
    X = (twins_and_a_loner(11, [2] + [0] * 11, [1] + [2] * 11) + rng.integers(-9, 10, 12)) / 2
    # Half the draws would do for those two. The rest expose keeping the better of two candidates.
    assert_loner_comes(drawn_rows(student.kmeans_plus_plus.repeat(320, X, 2, rng), X, 2), X, 11)


def test_kmeans_plus_plus_uses_rng(student, reference, rng):
    """All randomness comes from rng

    The same seed must give the same start. Use the methods of the argument rng for the first draw and for all others.
    """
    assert_follows_rng(student.kmeans_plus_plus, rng)


def assert_keeps_best(student, reference, X, starts):
    same_clustering(student.best_of_restarts(X, starts), reference.best_of_restarts(X, starts))


def test_best_of_restarts_keeps_least_inertia(student, reference, rng):
    """The run with the least inertia wins

    Compare the runs by their inertia at the end. Return the labels and the centroids of the same run.
    """
    X, best, stuck = moved(rng, *RECTANGLE)
    assert_keeps_best(student, reference, X, [best, stuck])
    for contest in (CONTEST, CONTEST_IN_SPACE):
        X, best, second, worst = moved(rng, *contest)
        assert_keeps_best(student, reference, X, [worst, best, second])


def test_best_of_restarts_in_any_order(student, reference, rng):
    """The best start may be anywhere in the list

    Try every start, and compare each run with the best one so far.
    """
    X, best, second, worst = moved(rng, *CONTEST, whole=True)
    assert_keeps_best(student, reference, X, [best, worst, second])
    assert_keeps_best(student, reference, X, [second, worst, best])
    # A long list. The best run has an inertia of 0 and an empty cluster, and only the last feature shows it.
    X, best, stuck = moved(rng, *SPLIT, whole=True)
    assert_keeps_best(student, reference, X, [stuck + 0.25] * 10 + [best + 0.25, stuck + 0.25])


def test_best_of_restarts_with_one_start_or_equal_runs(student, reference, rng):
    """One start, equal runs and long runs

    A list may hold a single start, and runs may tie. Let each run go on until it converges.
    """
    X, best, _, worst = moved(rng, *CONTEST)
    assert_keeps_best(student, reference, X, [worst, best, best[::-1]])
    X, start = moved(rng, *chain(24))
    assert_keeps_best(student, reference, X, [start])


def test_best_of_restarts_at_any_scale(student, reference, rng):
    """Very small and very large inertias

    Do not round inertias, and do not assume that they are below some fixed number.
    """
    X, best, second, worst = moved(rng, *CONTEST, whole=True)
    assert_keeps_best(student, reference, X / 1000, [second / 1000, best / 1000, second / 1000])
    assert_keeps_best(student, reference, X * 1e6, [worst * 1e6, best * 1e6])
    assert_keeps_best(student, reference, cancelling(rng), [np.array([[5.0]])])
