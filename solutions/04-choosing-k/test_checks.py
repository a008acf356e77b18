"""Hidden checks for 04-choosing-k."""

import numpy as np
from generators import blobs, points, whole_points, with_gaps

from autograder.selfcheck.compare import as_array, assert_close, assert_equal

RESTART = "sklearn.cluster.KMeans._init_centroids"
FIT = "sklearn.cluster.KMeans.fit"
# A guard of 1e-8 under a square root lengthens a distance by at most this.
GUARD = 1e-4
# Rounding to six decimals changes its results by over 2e-7. It is so large that a guard changes them by far less.
LARGE_LINE = np.array([[0.0], [2.0], [5.0], [7.0], [18.0], [22.0]]) * 1e5
SEVEN_DECIMALS = {"rtol": 0, "atol": 1e-7}
# Single precision loses the last digit of whole numbers this large. Double precision still holds their squares.
FAR = 2e7


def chain(rng, d, whole=False):
    """Five rows, each over four times as far from the first as the last: k-means has one result from any start."""
    direction = rng.choice([-3, -2, -1, 1, 2, 3], d)
    X = np.outer([0, 1, 5, 23, 102], direction) + rng.integers(-9, 10, d)
    return rng.permutation(X if whole else np.round(X * rng.uniform(0.2, 0.4), 3))


def test_inertia_curve_plain(student, reference, rng):
    """One inertia for each k

    Fit a new model for each k, on X as it is. Which attribute of the fitted model holds the sum of squares?
    """
    for d, ks in ((2, [1, 2, 3]), (3, [2])):
        X, ks = chain(rng, d), np.array(ks)
        assert_close(student.inertia_curve(X, ks), reference.inertia_curve(X, ks))


def test_inertia_curve_order(student, reference, rng):
    """The ks may be unsorted and skip numbers

    Result number j belongs to ks[j]. The ks in this check are not 1, 2, 3 and so on.
    """
    for d, ks in ((1, [4, 1, 2]), (2, [5, 3])):
        X, ks = chain(rng, d, whole=True), np.array(ks)
        assert_close(student.inertia_curve(X, ks), reference.inertia_curve(X, ks))


def test_inertia_curve_data_as_it_is(student, reference, rng):
    """Small values and repeated rows are used as they are

    Do not scale X, drop rows or round the inertias.
    """
    X, ks = chain(rng, 5) / 10, np.array([1])
    for data in (X, np.vstack([X, X[:2], points(rng, 1100, 5)])):
        assert_close(student.inertia_curve(data, ks), reference.inertia_curve(data, ks))


def test_inertia_curve_restarts(student, reference, rng):
    """Each k gets 10 restarts

    Unless you ask for more, KMeans starts only once. Which option sets the number of restarts?
    In a loop of your own, each start needs a different seed, and the lowest inertia counts.
    """
    for ks in (np.array([3]), np.array([2, 4])):
        X = chain(rng, 2)
        assert_close(student.inertia_curve(X, ks), reference.inertia_curve(X, ks))
        starts = student.inertia_curve.ran[RESTART]
        # No start at all means another route to the right numbers.
        assert not 0 < starts < 10 * len(ks), (
            f"The number of k-means starts was {starts}; {10 * len(ks)} are needed, 10 for each k. "
            "Which option of KMeans sets the number of restarts?"
        )
    if not starts or starts < 10 * student.inertia_curve.ran[FIT]:
        check_own_restarts(student, rng)


def check_own_restarts(student, rng):
    """Only for restarts made by hand. One start misses this optimum 4 times in 10, the best of ten once in 5000."""
    misses = 0
    for _ in range(24):
        X = rng.permutation(np.repeat([3.0, 15, 23, 29], [4, 4, 8, 7]))[:, None]
        misses += abs(as_array(student.inertia_curve(X, np.array([2])), (1,))[0] - 422.4) > 0.01
        assert misses < 3, "Your k-means misses the lowest inertia far more often than 10 different starts do."


def check_elbow(student, reference, rng, ks, shape, scale=1.0, floor=0.0):
    """Stretching and lifting a curve keeps its elbow, and its lead over the other points."""
    ks, inertias = np.array(ks), (np.array(shape) * rng.integers(2, 10) + rng.integers(1, 30)) * scale + floor
    assert_equal(student.elbow(ks, inertias), reference.elbow(ks, inertias))


def test_elbow_plain(student, reference, rng):
    """The elbow of a curve that starts at k = 1

    Compare each inertia with the height of the line at that k. Return the k, not its position.
    """
    for shape in (
        [100, 30, 20, 15],
        [100, 70, 42, 15, 10],
        [100, 55, 32, 22, 16, 12, 10],
        [200, 120, 85, 60, 41, 32, 25, 19, 14, 10, 7, 5],
        [*range(300, 69, -10), 68, 67, 66, 65, 64, 63],
    ):
        check_elbow(student, reference, rng, range(1, len(shape) + 1), shape, scale=0.5)


def test_elbow_uneven_ks(student, reference, rng):
    """The ks may start anywhere and have uneven steps

    The height of the line depends on the value of k, not on its position in the array.
    """
    for ks, shape in (
        ([2, 5, 9], [50, 20, 12]),
        ([2, 3, 4, 8, 20], [100, 55, 42, 20, 10]),
        ([3, 10, 12, 13, 14], [100, 35, 24, 15, 10]),
        ([11, 13, 16, 21, 31, 51], [100, 70, 45, 35, 22, 10]),
    ):
        check_elbow(student, reference, rng, np.array(ks) + rng.integers(0, 4), shape)


def test_elbow_either_side(student, reference, rng):
    """Points above the line count too

    A distance is never negative. What happens to the gap of a point above the line?
    """
    for shape in ([100, 95, 80, 10], [100, 97, 50, 20, 10], [100, 85, 50, 12, 10], [100, 70, 65, 62, 58, 10]):
        check_elbow(student, reference, rng, np.arange(len(shape)) + rng.integers(2, 6), shape)


def test_elbow_bumps_and_ties(student, reference, rng):
    """The curve may have bumps, and points may be equally far

    The line joins the first and the last point, even if others lie higher or lower. In a tie, return one of the ks.
    """
    for shape in (
        [100, 60, 35, 5, 40],
        [80, 125, 50, 30, 20, 10],
        [90, 100, 40, 20, 10],
        [50, 20, 45, 80, 70],
        [100, 50, 45, 5, 30],
        [100, 105, 30, 20, 10],
    ):
        check_elbow(student, reference, rng, np.arange(len(shape)) + rng.integers(1, 5), shape)
    for shape, farthest in (([90, 50, 40, 10, 10], [1, 3]), ([90, 50, 45, 50, 10], [1, 3]), ([30, 20, 10], [0, 1, 2])):
        ks = np.arange(len(shape)) + rng.integers(2, 6)
        got = as_array(student.elbow(ks, np.array(shape, dtype=float)), ())
        assert got in ks[farthest], f"The farthest points are at k = {ks[farthest].tolist()}. Any one of them is right."


def test_elbow_any_size(student, reference, rng):
    """Inertias may be integers, tiny or huge

    The height of the line is rarely a whole number. The gaps in this check are tiny, huge or almost equal.
    """
    # The two largest gaps differ by less than 1, so a truncated line or slope picks another k.
    for shape in ([20, 12, 7, 4, 1], [20, 12, 8, 4, 2], [19, 12, 9, 7, 5, 4, 3]):
        ks, inertias = np.arange(len(shape)) + rng.integers(1, 5), np.array(shape) + rng.integers(1, 30)
        assert_equal(student.elbow(ks, inertias), reference.elbow(ks, inertias))
    check_elbow(student, reference, rng, [2, 3, 4, 5, 6], [100, 60, 25, 15, 10], scale=1e-6)
    check_elbow(student, reference, rng, [1, 2, 3, 4, 5, 6], [100, 70, 45, 20, 14, 10], scale=1e4, floor=1e8)


def mixed(rng, sizes, d=2, whole=False):
    """Different rows under labels that ignore where they lie, so that silhouettes have both signs."""
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X = whole_points(rng, len(labels), d)
    return (X if whole else np.round(X + rng.uniform(-0.3, 0.3, X.shape), 2)), labels


def moved(rng, rows, *labelings):
    """A designed case, shuffled, stretched and shifted: every ratio of distances stays."""
    X = np.array(rows).reshape(len(rows), -1)
    order = rng.permutation(len(X))
    X = X[order] * rng.choice([-2, -1, 1, 2]) + rng.integers(-9, 10, X.shape[1])
    return X, *(np.array(labels)[order] for labels in labelings)


def with_negative_labels(labels):
    return np.array([-1, 4, -3, 0])[labels]


def with_large_labels(labels):
    return np.array([1256, 999, 1000])[labels]


def assert_silhouettes(got, expected, X, labels):
    """Leaves room for a guard under the root, which matters more the smaller a(i) and b(i) are."""
    members = labels[:, None] == np.unique(labels)
    means = np.linalg.norm(X[:, None] - X, axis=2) @ members / members.sum(axis=0)
    divisors = np.maximum(means[members], np.where(members, np.inf, means).min(axis=1))
    assert_close(got, expected, rtol=1e-6, atol=3e-7 + 3 * GUARD / divisors.min())


def check_samples(student, reference, X, labels):
    assert_silhouettes(student.silhouette_samples(X, labels), reference.silhouette_samples(X, labels), X, labels)


def check_score(student, reference, X, labels):
    clustered = X[labels != -1], labels[labels != -1]
    assert_silhouettes(student.silhouette_score(X, labels), reference.silhouette_score(X, labels), *clustered)


def check_index(student, reference, X, labels):
    members = labels == np.unique(labels)[:, None]
    centroids = members @ X / members.sum(axis=1, keepdims=True)
    gaps = np.linalg.norm(centroids[:, None] - centroids, axis=2)
    slack = 3e-7 + 3 * GUARD / gaps[gaps > 0].min()
    assert_close(student.davies_bouldin(X, labels), reference.davies_bouldin(X, labels), rtol=1e-6, atol=slack)


def test_silhouette_samples_plain(student, reference, rng):
    """Two clusters

    a(i) averages over the other points of the own cluster, b(i) over all points of the other one.
    Divide by the larger of the two.
    """
    for X, labels in (blobs(rng, [2, 2]), blobs(rng, [4, 2], d=3), mixed(rng, [4, 5])):
        check_samples(student, reference, X, labels)


def test_silhouette_samples_next_best_cluster(student, reference, rng):
    """b(i) comes from the cluster with the smallest mean distance

    Find one mean distance for each other cluster. The nearest point or centroid may belong to a different one.
    """
    # Seen from cluster 0, cluster 1 has the nearest point and centroid, but cluster 2 the smallest mean distance.
    X, labels = moved(rng, [[0, 0], [0, 1], [2, 0], [-14, 1], [13, 2], [0, 5], [1, 6]], [0, 0, 1, 1, 1, 2, 2])
    for case in ((X + points(rng, len(X)) / 100, labels), mixed(rng, [3, 2, 2, 2], d=9)):
        check_samples(student, reference, *case)


def test_silhouette_samples_lone_points(student, reference, rng):
    """A point alone in its cluster gets 0

    A lone point has no a(i), so the formula does not apply to it. It can still be another point's next best cluster.
    """
    for case in (mixed(rng, [2, 1], d=3), moved(rng, [0, 3, 7, 20, 24, 41], [1, 1, 0, 2, 2, 3]), mixed(rng, [1, 1])):
        X, labels = case[0].astype(float), case[1]
        check_samples(student, reference, X, labels)


def test_silhouette_samples_any_labels(student, reference, rng):
    """Labels may skip numbers or be negative

    Loop over the labels that really occur. Here -1 is a cluster like any other.
    """
    X, labels = mixed(rng, [2, 3, 2])
    for renamed in (with_large_labels(labels), with_negative_labels(labels), np.where(labels == 1, -1, 0)):
        check_samples(student, reference, X, renamed)


def test_silhouette_samples_any_rows(student, reference, rng):
    """Integers, equal rows, and large or small values

    Leave out the point itself, but not its twin at distance 0. The silhouettes of whole-numbered points are fractions.
    """
    X, labels = mixed(rng, [3, 3], whole=True)
    twins = moved(rng, [[0, 0], [0, 0], [1, 3], [1, 3], [6, 5], [9, 1], [9, 1]], [0, 0, 0, 1, 1, 2, 2])
    # One point lies on top of a whole other cluster, so its b(i) is 0.
    covered = moved(rng, [0, 0, 0, 4, 9, 11], [0, 0, 1, 1, 2, 2])
    for case in ((X, labels), twins, covered, (X / 100, labels), (X * 1e10, labels), (X + FAR, labels)):
        check_samples(student, reference, *case)
    case = LARGE_LINE[:5], np.array([0, 0, 1, 1, 2])
    assert_close(student.silhouette_samples(*case), reference.silhouette_samples(*case), **SEVEN_DECIMALS)


def test_silhouette_score_plain(student, reference, rng):
    """The mean silhouette, without any noise

    Every point has the same weight, whatever the size of its cluster and the sign of its s(i).
    """
    negative = moved(rng, [0, 1, 9, 11, 23], [0, 1, 0, 1, 0])
    many, groups = mixed(rng, [2, 6, 3], d=3)
    for X, labels in (blobs(rng, [2, 3]), negative, (negative[0] + FAR, negative[1]), (many * 1000, groups)):
        check_score(student, reference, X, labels)
    case = LARGE_LINE[:5], np.array([0, 0, 1, 1, 2])
    assert_close(student.silhouette_score(*case), reference.silhouette_score(*case), **SEVEN_DECIMALS)


def test_silhouette_score_noise(student, reference, rng):
    """Noise is removed before anything is measured

    Rows labelled -1 must not count in the mean, and must not serve as a neighbouring cluster either.
    """
    between = moved(rng, [0, 2, 6, 13, 16], [0, 0, -1, 1, 1])
    X, labels = mixed(rng, [6, 2, 3, 2], d=3)
    # The only noise is row 0, and it has a twin in a cluster.
    first = np.array([[3], [0], [3], [9], [14]]) + rng.integers(-9, 10), np.array([-1, 0, 0, 1, 1])
    for case in (between, first, (X, labels - 1)):
        check_score(student, reference, *case)


def test_silhouette_score_lone_points_and_gaps(student, reference, rng):
    """Lone points count, and labels may skip numbers

    Only the label -1 is noise. A cluster of one point stays, and adds its 0 to the mean.
    """
    X, labels = blobs(rng, [3, 1, 2])
    noisy = moved(rng, [0, 0, 3, 7, 12, 20, 25, 31], [4, 4, 4, 9, -1, 0, 0, -1])
    # Only one cluster has more than one point. Its middle point has a(i) = b(i).
    balanced = moved(rng, [0, 4, 6, 7, 30], [255, 255, 255, 999, 1])
    for case in ((X, with_gaps(rng, labels)), noisy, balanced):
        check_score(student, reference, *case)


def test_davies_bouldin_plain(student, reference, rng):
    """Two clusters

    A spread is the mean distance to the centroid, with nothing squared. Add the two spreads, then divide.
    """
    for sizes, d in (([2, 3], 2), ([5, 3], 3), ([4, 4], 1)):
        X, labels = blobs(rng, sizes, d, spread=1.2)
        check_index(student, reference, X, labels)


def test_davies_bouldin_worst_rival(student, reference, rng):
    """Each cluster is judged by its worst rival

    Take each cluster's largest R among all the others, which need not be the nearest. Then average over the clusters.
    """
    # Cluster 1 is nearest to cluster 0, but the wide cluster 2 is its worst rival.
    X, labels = moved(rng, [[0, 0], [1, 0], [6, 0], [6, 1], [15, -9], [16, 9], [18, 1]], [0, 0, 1, 1, 2, 2, 2])
    for case in ((X + points(rng, len(X)) / 100, labels), blobs(rng, [2, 6, 3, 4, 3], d=3, spread=1.2)):
        check_index(student, reference, *case)


def test_davies_bouldin_any_labels(student, reference, rng):
    """Labels may skip numbers or be negative

    Loop over the labels that really occur. Here -1 is a cluster like any other.
    """
    X, labels = blobs(rng, [2, 3, 2], spread=1.2)
    for renamed in (with_large_labels(labels), with_negative_labels(labels)):
        check_index(student, reference, X, renamed)


def test_davies_bouldin_any_rows(student, reference, rng):
    """Integers, equal rows, lone points and small values

    The centroid of whole numbers may be a fraction. A lone point is a cluster with spread 0.
    """
    rows = [[0, 0], [0, 0], [2, 5], [9, 4], [12, 8], [13, 4], [4, -7]]
    X, labels = moved(rng, rows, [0, 0, 0, 1, 1, 1, 2])
    wide, groups = blobs(rng, [1, 2, 1], d=5)
    # Equal spreads, centroids that share a coordinate, and two lone points whose R is 0.
    grid = moved(rng, [[0, -1], [0, 1], [5, -1], [5, 1], [5, 9], [-7, 0]], [0, 0, 1, 1, 2, 3])
    # Wide clusters with close centroids: R is far above 1.
    nested = moved(rng, [-90, 91, -40, 42, 0], [0, 0, 1, 1, 2])
    for case in ((X, labels), (wide, groups), grid, nested, mixed(rng, [1, 1]), (X / 100, labels), (X * 1e10, labels)):
        check_index(student, reference, *case)
    case = LARGE_LINE, np.array([0, 0, 1, 1, 2, 2])
    assert_close(student.davies_bouldin(*case), reference.davies_bouldin(*case), **SEVEN_DECIMALS)


def check_best_k(student, reference, rng, rows, labelings):
    X, *labels = moved(rng, rows, *labelings.values())
    labelings = dict(zip(labelings, labels, strict=True))
    assert_equal(student.best_k(X, labelings), reference.best_k(X, labelings))


PAIRS = {2: [0, 0, 0, 0, 1, 1], 3: [0, 0, 1, 1, 2, 2], 4: [0, 0, 1, 1, 2, 3]}


def test_best_k_plain(student, reference, rng):
    """The k with the highest silhouette score

    Score every labelling, and return the key of the highest score.
    """
    check_best_k(student, reference, rng, [0, 1, 10, 11, 22, 24], PAIRS)
    check_best_k(student, reference, rng, [0, 2, 3, 5, 30, 32], PAIRS)
    # The score falls at k = 3 before it peaks at k = 4.
    dip = {2: [0, 0, 0, 0, 1, 1, 1, 1], 3: [0, 0, 0, 1, 1, 2, 2, 2], 4: [0, 0, 1, 1, 2, 2, 3, 3]}
    check_best_k(student, reference, rng, [0, 1, 10, 11, 25, 26, 35, 36], dip)
    # Davies-Bouldin, Calinski-Harabasz and the median silhouette each prefer another k.
    rows = [[6, 16], [9, 18], [7, 4], [13, 12], [9, 7], [3, 14], [2, 1], [0, 18]]
    disputed = {2: [0, 0, 0, 0, 0, 0, 1, 0], 3: [1, 1, 0, 0, 0, 2, 0, 2], 4: [2, 3, 0, 0, 0, 2, 1, 2]}
    check_best_k(student, reference, rng, rows, disputed)
    # The winner has a lone point.
    check_best_k(student, reference, rng, [0, 1, 2, 20, 21, 45], {2: [0, 0, 0, 1, 1, 1], 3: [0, 0, 0, 1, 1, 2]})


def test_best_k_any_keys(student, reference, rng):
    """Keys may come in any order and skip numbers

    Return the key itself. Neither its position nor the number of clusters tells you what it is.
    """
    rows, k = [0, 1, 10, 11, 22, 24], int(rng.integers(6, 12))
    check_best_k(student, reference, rng, rows, {5: [0, 1, 2, 3, 4, 4]})
    check_best_k(student, reference, rng, rows, {4: PAIRS[4], 2: PAIRS[2], 3: PAIRS[3]})
    check_best_k(student, reference, rng, rows, {k + 4: PAIRS[2], 4: PAIRS[4], k: PAIRS[3]})
    for winner in (0, 1, 300):
        check_best_k(student, reference, rng, rows, {winner: PAIRS[3], 2: PAIRS[2]})


def test_best_k_noise(student, reference, rng):
    """Labellings may contain noise

    Score each labelling as Exercise 4 does: without its own rows labelled -1.
    """
    rows = [-6, 0, 1, 6, 10, 11, 30, 31, 37]
    noisy = [-1, 0, 0, -1, 1, 1, 2, 2, -1]
    check_best_k(student, reference, rng, rows, {2: [0, 0, 0, 0, 0, 0, 1, 1, 1], 3: noisy})
    # This noise would lower b(i), if it were removed only after measuring.
    rows = [0, 2, 3, 12, 14, 30, 32]
    check_best_k(student, reference, rng, rows, {2: [0, 0, 0, 0, 0, 1, 1], 3: [0, 0, -1, 1, 1, 2, 2]})
    # Here the noise is a fine cluster, which must not help its labelling.
    rows = [0, 1, 4, 5, 40, 41]
    check_best_k(student, reference, rng, rows, {2: [0, 0, 0, 0, 1, 1], 3: [0, 0, 1, 2, -1, -1]})
    # Dropping the noise of one labelling from the other would let k = 2 win.
    rows = [0, 1, 4, 5, 40, 41, 20, 21]
    labelings = {2: [0, 0, 0, 0, 1, 1, 0, 0], 4: [0, 0, 1, 1, 2, 2, 3, 3], 3: [0, 0, 1, 2, 2, 2, -1, -1]}
    check_best_k(student, reference, rng, rows, labelings)
    # The winner is mostly noise.
    rows = [0, 1, 5, 8, 12, 15, 18, 22, 23]
    check_best_k(student, reference, rng, rows, {3: [0, 0, 0, 1, 1, 1, 2, 2, 2], 2: [0, 0, -1, -1, -1, -1, -1, 1, 1]})


def test_best_k_low_and_close_scores(student, reference, rng):
    """Scores may be negative or very close

    The highest score can be below 0. Two scores can also differ only in a late decimal.
    """
    rows = [0, 1, 2, 10, 11, 12]
    check_best_k(student, reference, rng, rows, {3: [0, 1, 2, 0, 1, 2], 4: [0, 1, 2, 3, 1, 0], 5: [0, 1, 2, 3, 4, 0]})
    # The scores are 0.71282 and 0.71280.
    rows = [0, 5, 15, 19, 41, 47]
    check_best_k(student, reference, rng, rows, {2: PAIRS[2], 3: PAIRS[3]})
    check_best_k(student, reference, rng, rows, {2: PAIRS[3], 3: PAIRS[2]})
    # 0.5249 and 0.5253: scaling X, or weighting the clusters equally, tips the balance.
    rows = [[16, 7], [17, 1], [4, 17], [5, 2], [11, 1], [3, 11], [7, 1], [17, 2]]
    check_best_k(student, reference, rng, rows, {2: [0, 0, 1, 0, 0, 1, 0, 0], 4: [0, 3, 2, 1, 1, 2, 1, 3]})
    X, worse, best = moved(rng, [0, 1, 10, 11, 22, 24], PAIRS[2], PAIRS[3])
    got = as_array(student.best_k(X, {2: worse, 3: best, 7: best}), ())
    assert got in (3, 7), "The keys 3 and 7 share the highest score. Either is right."
