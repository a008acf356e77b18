"""Hidden checks for 05-dbscan.

Most scenes are positions along a line, in units of eps. No gap is close to 1, so rounding never decides a neighbour.
Distances of exactly eps occur only between whole-numbered points, where every formula is exact.
"""

import numpy as np
from generators import points, whole_points
from rules import same_clusters

from autograder.selfcheck.compare import as_integers, assert_close, assert_equal, assert_same_set

# With min_samples 4: two border points, the only core point, a border point, and two noise points.
COMET = [-0.45, -0.3, 0, 0.9, 1.8, 2.95]
# With min_samples 4: a border point in the middle, within reach of the only core point of two clusters.
BRIDGE = [-0.45, -0.3, 0, 0.9, 1.8, 2.1, 2.25]
# With min_samples 4: border points of two different clusters are each other's nearest neighbours.
RIVALS = [-0.45, -0.3, 0, 0.9, 1.4, 2.3, 2.6, 2.75]


def scene(rng, positions, d=2, shuffle=True):
    """X and eps for positions on a diagonal, where Manhattan and largest-gap distances find other neighbours."""
    direction = rng.uniform(0.9, 1.1, d) * rng.choice([-1, 1], d)
    eps = int(rng.integers(25, 45)) / 10
    X = np.round(np.outer(positions, direction / np.linalg.norm(direction)) * eps + rng.uniform(-9, 3, d), 2)
    return rng.permutation(X) if shuffle else X, eps


def heaps(rng, sizes):
    """Positions of tight groups that are out of each other's reach."""
    return np.concatenate([1.8 * i + rng.uniform(0, 0.6, size) for i, size in enumerate(sizes)])


def cloud(rng, n, d, k):
    """Scattered rows, and an eps at which about half of them have k others near."""
    X = np.round(rng.uniform(-6, 6, (n, d)), 1)
    squares = np.sort(((X[:, None] - X) ** 2).sum(axis=2), axis=1)
    # Squared distances are multiples of 0.01, and the square of a number like 2.35 is not.
    return X, round(float(np.round(np.sqrt(np.median(squares[:, k])), 1)) + 0.05, 2)


def on_the_edge(rng):
    """Integer rows and eps: a chain of three with steps of exactly eps, and a row just out of its reach."""
    a, b, eps = [(3, 4, 5), (6, 8, 10), (5, 12, 13)][rng.integers(3)]
    X = np.array([[0, 0], [a, b], [a + eps, b], [-1, -eps]])
    return X * rng.choice([-1, 1], 2) + whole_points(rng, 1), float(eps)


def near_the_edge(rng):
    """Rows and eps: a chain of three with steps a hair under eps, and a row a hair out of its reach."""
    X, eps = on_the_edge(rng)
    X = X.astype(float)
    X[3] = X[0] - (X[1] - X[0]) * (1 + 0.003 / eps)
    return X, eps + 0.001


def edge_cases(rng):
    """Rows and eps: on the edge, just short of it, a hair either side of it (far out, and tiny), and with copies."""
    X, eps = on_the_edge(rng)
    close, reach = near_the_edge(rng)
    return (
        (X, int(eps)),
        (X, eps - 0.001),
        (close + 1e5, reach),
        (close / 3e4, reach / 3e4),
        (X[[3, 0, 3, 2, 3, 2]], eps),
    )


def crosses(rng):
    """With eps 1.2 and min_samples 5, row 0 is a core point that shares each of its neighbours with another cluster."""
    arm = np.array([[2, 0], [1, 0], [3, 0], [2, 1], [2, -1]])
    return np.vstack([[0, 0], arm, -arm, arm[:, ::-1], -arm[:, ::-1]]) + whole_points(rng, 1)


def small_settings(rng):
    """A single row that is noise, min_samples equal to n with an eps between whole numbers, and min_samples 2."""
    X = np.array([[0, 0], [1, 1], [2, 2], [5, 0]]) + whole_points(rng, 1)
    close, reach = near_the_edge(rng)
    return (X[:1], 1.5, 2), (X[:3], 1.5, 3), (close / 3e4, reach / 3e4, 2)


def assert_dbscan(got, reference, X, eps, min_samples):
    """The reference's clusters, except that a border point may join any cluster that reaches it."""
    labels = as_integers(got, (len(X),))
    expected = np.array(reference.dbscan(X, eps, min_samples))
    near = np.linalg.norm(X[:, None] - X, axis=2) <= eps
    core = near.sum(axis=1) >= min_samples
    for i in np.flatnonzero(~core):
        hosts = np.flatnonzero(near[i] & core & (labels == labels[i]))
        if len(hosts):
            expected[i] = expected[hosts[0]]
    same_clusters(got, expected)
    assert labels.min() >= -1, "The number of a cluster must be 0 or more."


def extreme_settings(rng):
    X, eps = scene(rng, COMET, 9)
    line, reach = scene(rng, heaps(rng, [2, 1]), 1)
    extremes = [(line, reach, 1), (line, reach * 9, 4), (line[:1], reach, 1), (X / 1000, eps / 1000, 4)]
    return [*extremes, *small_settings(rng)]


def test_region_in_the_plane(student, reference, rng):
    """The indices of the rows within eps of row i

    Measure the Euclidean distance from row i to every row, row i included, and return positions in X.
    """
    X, eps = scene(rng, [-1.15, 0.9, 0, 2.5, -0.4], shuffle=False)
    assert_same_set(student.region_query(X, 2, eps), reference.region_query(X, 2, eps))
    X, eps = cloud(rng, 15, 2, 4)
    for i in (0, 14):
        assert_same_set(student.region_query(X, i, eps), reference.region_query(X, i, eps))
    X, eps = scene(rng, heaps(rng, [20, 280]), shuffle=False)
    assert_same_set(student.region_query(X, 299, eps), reference.region_query(X, 299, eps))


def test_region_at_exactly_eps(student, reference, rng):
    """A row at exactly eps is a neighbour, and a row just beyond is not

    The edge of the circle belongs to the neighbourhood. Do not round the distances, even for integer points.
    """
    X, eps = on_the_edge(rng)
    for rows, i, radius in ((X, 0, eps), (X, 1, eps), (X, 1, eps - 0.001)):
        assert_same_set(student.region_query(rows, i, radius), reference.region_query(rows, i, radius))
    X, eps = near_the_edge(rng)
    for rows, radius in ((X + 1e5, eps), (X / 3e4, eps / 3e4)):
        assert_same_set(student.region_query(rows, 0, radius), reference.region_query(rows, 0, radius))
    X = crosses(rng)[:6]
    assert_same_set(student.region_query(X, 2, 1.5), reference.region_query(X, 2, 1.5))


def test_region_with_copies_and_loners(student, reference, rng):
    """Copies of a row count, and a lonely row finds only itself

    Each index appears once. Equal rows have different indices, and a distance of 0 is within eps.
    """
    X, eps = scene(rng, [0, 3, 0.5, 0, 0.5, 0], shuffle=False)
    for rows, i in ((X, 3), (X, 1), (X[:1], 0), (X[[0, 3]], 1)):
        assert_same_set(student.region_query(rows, i, eps), reference.region_query(rows, i, eps))


def test_region_in_any_dimension_and_scale(student, reference, rng):
    """Any number of features and any scale work

    Every feature takes part in the distance, and eps is a plain distance, not a squared one.
    """
    for d, scale, shift in ((1, 1, 0), (5, 1, 5000), (7, 0.001, 0)):
        X, eps = scene(rng, [0.9, 0, -1.15, -0.5, 1.2], d, shuffle=False)
        X, eps = X * scale + shift, eps * scale
        assert_same_set(student.region_query(X, 1, eps), reference.region_query(X, 1, eps))


def test_core_in_crowds(student, reference, rng):
    """Rows in a crowd are core points

    Return one True or False for each row. Count the rows within eps of it by Euclidean distance.
    """
    for X, eps, m in ((*scene(rng, heaps(rng, [5, 1])), 3), (*scene(rng, heaps(rng, [2, 8, 1, 6])), 7)):
        assert_equal(student.core_points(X, eps, m), reference.core_points(X, eps, m))


def test_core_counts_itself(student, reference, rng):
    """Exactly min_samples points are enough, counting the point itself

    A point is in its own neighbourhood, once. Being next to a core point does not make it a core point.
    """
    for X, eps, m in ((*scene(rng, heaps(rng, [3, 2])), 3), (*scene(rng, COMET), 4), (*cloud(rng, 14, 2, 4), 5)):
        assert_equal(student.core_points(X, eps, m), reference.core_points(X, eps, m))


def test_core_at_exactly_eps_and_with_copies(student, reference, rng):
    """Rows at exactly eps count, and so do copies

    The edge of the circle belongs to the neighbourhood. Equal rows are separate points. Do not round distances.
    """
    for rows, radius in edge_cases(rng):
        assert_equal(student.core_points(rows, radius, 3), reference.core_points(rows, radius, 3))


def test_core_with_any_settings(student, reference, rng):
    """Any shape, scale and min_samples work

    With min_samples 1 every row is a core point. If it exceeds the number of rows, none is. Use all the features.
    """
    for args in extreme_settings(rng):
        assert_equal(student.core_points(*args), reference.core_points(*args))


def test_types_core_border_and_noise(student, reference, rng):
    """Each row is core, border or noise

    Test for core first. Of the other rows, those with a core point within eps are border points.
    """
    for X, eps, m in (
        (*scene(rng, [0, 0.9, 1.8, 2.95]), 3),
        (*scene(rng, heaps(rng, [6, 7])), 7),
        (*cloud(rng, 14, 2, 3), 4),
    ):
        assert_equal(student.point_types(X, eps, m), reference.point_types(X, eps, m))


def test_types_border_needs_a_core_point(student, reference, rng):
    """Only a core point makes its neighbours border points, in any row order

    A row whose neighbours are all border points or noise is noise. The core point may come earlier or later in X.
    """
    X, eps = scene(rng, COMET, shuffle=False)
    # The only core point comes first, then last.
    first, last = X[[2, 0, 1, 3, 4, 5]], X[[5, 4, 3, 1, 0, 2]]
    for rows, radius in ((first, eps), (last, eps), scene(rng, [*BRIDGE, 5, 5.3, 5.6]), scene(rng, RIVALS)):
        assert_equal(student.point_types(rows, radius, 4), reference.point_types(rows, radius, 4))


def test_types_at_exactly_eps_and_with_copies(student, reference, rng):
    """Rows at exactly eps count, and so do copies

    The edge of the circle counts for border points too. Equal rows are separate points. Do not round distances.
    """
    for rows, radius in edge_cases(rng):
        assert_equal(student.point_types(rows, radius, 3), reference.point_types(rows, radius, 3))


def test_types_with_any_settings(student, reference, rng):
    """Any shape and scale work, even if some types do not occur

    Without core points everything is noise. With min_samples 1 every row is a core point. Use all the features.
    """
    for args in extreme_settings(rng):
        assert_equal(student.point_types(*args), reference.point_types(*args))


def test_dbscan_separate_groups(student, reference, rng):
    """Each crowd is a cluster, and the rest is -1

    Every cluster needs a number of its own. Rows that no core point reaches keep the label -1.
    """
    for sizes, m in (([3, 3], 2), ([5, 1, 4], 3), ([7, 2, 8, 1, 6], 7), ([4, 1, 5, 3, 4], 4)):
        X, eps = scene(rng, heaps(rng, sizes))
        assert_dbscan(student.dbscan(X, eps, m), reference, X, eps, m)


def test_dbscan_follows_chains(student, reference, rng):
    """A cluster grows along a chain of core points

    The neighbours of a core point may be core points too. Keep going until nobody new joins, in any row order.
    """
    chain, reach = scene(rng, [0, 4.5, 0.9, 3.6, 1.8, 5.65, 2.7], shuffle=False)
    # Row 0 is at one end and the rest run towards it, so a pass over the rows carries its label just one step.
    steps = np.array([1, 0, *range(25, 1, -1)])
    two_chains = scene(rng, np.append(0.9 * steps, 23.65 + 0.9 * rng.permutation(4)), shuffle=False)
    for X, eps, m in ((chain, reach, 2), (*two_chains, 3), (*cloud(rng, 16, 2, 2), 3)):
        assert_dbscan(student.dbscan(X, eps, m), reference, X, eps, m)


def test_dbscan_border_points(student, reference, rng):
    """Border points join a cluster, but do not extend or merge clusters

    A row that looked like noise at first can still join a cluster later. Only core points pass a cluster on.
    """
    comet, reach = scene(rng, COMET, shuffle=False)
    first, last = comet[[2, 0, 1, 3, 4, 5]], comet[[5, 4, 3, 1, 0, 2]]
    for X, eps in ((first, reach), (last, reach), scene(rng, BRIDGE), scene(rng, RIVALS)):
        assert_dbscan(student.dbscan(X, eps, 4), reference, X, eps, 4)
    # Whether the first or the last cluster keeps a shared point, one of these leaves a cluster of one.
    for X in (crosses(rng), crosses(rng)[::-1]):
        assert_dbscan(student.dbscan(X, 1.2, 5), reference, X, 1.2, 5)


def test_dbscan_at_exactly_eps_and_with_copies(student, reference, rng):
    """Rows at exactly eps count, and so do copies

    The edge of the circle belongs to the neighbourhood. Equal rows are separate points. Do not round distances.
    """
    # Both copies of the last row are border points.
    copies = scene(rng, [0, 0, 0, 0.8, 1.6, 1.6])
    for rows, radius, m in (*((*case, 3) for case in edge_cases(rng)), (*on_the_edge(rng), 2), (*copies, 4)):
        assert_dbscan(student.dbscan(rows, radius, m), reference, rows, radius, m)


def test_dbscan_with_any_settings(student, reference, rng):
    """Any shape and scale work, with no cluster or with no noise

    Without core points everything is -1. With min_samples 1 even a lonely row is a cluster. Use all the features.
    """
    X, eps = scene(rng, COMET, 9)
    line, reach = scene(rng, heaps(rng, [2] + [1] * 11), 1)
    for args in (
        (line, reach, 1),
        (line[:4], reach * 30, 5),
        (line[:1], reach, 1),
        (X / 1000, eps / 1000, 4),
        *small_settings(rng),
    ):
        assert_dbscan(student.dbscan(*args), reference, *args)


def assert_distances(got, expected):
    # The tolerance leaves room for a guard of 1e-8 under the root.
    assert_close(got, expected, atol=np.hypot(expected, 1e-4) - expected + 2e-8)


def test_k_distances_sorted(student, reference, rng):
    """The distance to the k-th nearest other row, sorted ascending

    There are two sorts: one to find each row's k-th neighbour, and one for the result. A row is not its own neighbour.
    """
    small, _ = scene(rng, [3.1, 0, 0.4, 1.3], shuffle=False)
    for X, k in ((small, 2), (points(rng, 8), 3), (points(rng, 30), 22)):
        assert_distances(student.k_distances(X, k), reference.k_distances(X, k))


def test_k_distances_for_any_k(student, reference, rng):
    """k can be anything from 1 to n - 1, in any dimension and scale

    k = 1 is the nearest other row, and k = n - 1 the farthest. Use all the features, and do not round.
    """
    for X, k in (
        (points(rng, 2, 3), 1),
        (points(rng, 5, 1), 4),
        (points(rng, 4, 4) + 9000, 1),
        (points(rng, 14, 7) / 100, 3),
        (points(rng, 3) * 1e10, 2),
    ):
        assert_distances(student.k_distances(X, k), reference.k_distances(X, k))


def test_k_distances_with_integers(student, reference, rng):
    """Integer points have distances with decimals, and ties each count

    Two rows at the same distance are two neighbours. The points in this check are integers.
    """
    square = np.array([[0, 0], [1, 1], [1, -1], [2, 0], [5, 1]]) * rng.integers(1, 5) + whole_points(rng, 1)
    for X, k in ((rng.permutation(square), 2), (whole_points(rng, 9, span=3), 3)):
        assert_distances(student.k_distances(X, k), reference.k_distances(X, k))


def test_k_distances_with_copies(student, reference, rng):
    """A copy of a row is a neighbour at distance 0

    Leave out the row itself, but not every distance of 0.
    """
    rows = whole_points(rng, 4).astype(float)
    for X, k in ((rows[[0, 1, 0, 2]], 1), (rows[[0, 1, 0, 2, 3, 0, 1]], 2), (rows[[1, 1, 1]], 2)):
        assert_distances(student.k_distances(X, k), reference.k_distances(X, k))
