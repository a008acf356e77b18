"""Known mistakes. Each docstring is the hint that the student reads."""

import numpy as np
from reference import core_points

from autograder.checks import mistake


def _distances(X: np.ndarray) -> np.ndarray:
    return np.linalg.norm(X[:, None] - X, axis=2)


def _types(core: np.ndarray, border: np.ndarray) -> np.ndarray:
    return np.where(core, "core", np.where(border, "border", "noise"))


def _grow(near: np.ndarray, starts: np.ndarray, spreads: np.ndarray, forget: bool = False) -> np.ndarray:
    """Clusters that begin at `starts` and are passed on by `spreads`; with `forget`, passed-over rows stay noise."""
    labels = np.full(len(near), -1)
    free = np.ones(len(near), dtype=bool)
    for start in range(len(near)):
        if free[start] and starts[start]:
            labels[start] = labels.max() + 1
            free[start] = False
            to_do = [start]
            while to_do:
                joining = near[to_do.pop()] & free
                labels[joining] = labels[start]
                free[joining] = False
                to_do.extend(np.flatnonzero(joining & spreads).tolist())
        elif forget:
            free[start] = False
    return labels


@mistake("region_query", "without-itself")
def region_query_without_itself(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    """Your result leaves out row i. How far is a point from itself?"""
    return np.setdiff1d(np.flatnonzero(_distances(X)[i] <= eps), [i])


@mistake("region_query", "without-itself")
def region_query_without_itself_or_copies(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    distances = _distances(X)[i]
    return np.flatnonzero((distances > 0) & (distances <= eps))


@mistake("region_query", "strictly-inside")
def region_query_strictly_inside(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    """Your result leaves out rows at exactly eps. Does the edge of the circle belong to the neighbourhood?"""
    return np.flatnonzero(_distances(X)[i] < eps)


@mistake("region_query", "squared-distance")
def region_query_squared_distance(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    """Your neighbours are the rows whose squared distance is at most eps. Are the two sides of your comparison in the
    same unit?
    """
    return np.flatnonzero(((X - X[i]) ** 2).sum(axis=1) <= eps)


@mistake("region_query", "mask")
def region_query_mask(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    """Your result has a True or False for every row. How can you get the positions of the True ones?"""
    return _distances(X)[i] <= eps


@mistake("region_query", "points")
def region_query_points(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    """Your result holds the neighbouring points themselves. The task asks for their positions in X."""
    return X[_distances(X)[i] <= eps]


@mistake("region_query", "manhattan")
def region_query_manhattan(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    """Your neighbours are those by Manhattan distance. Which distance makes a round neighbourhood?"""
    return np.flatnonzero(np.abs(X - X[i]).sum(axis=1) <= eps)


@mistake("region_query", "two-features")
def region_query_two_features(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    """Your result is what the first two features alone give. How many can a point have?"""
    return np.flatnonzero(_distances(X[:, :2])[i] <= eps)


@mistake("region_query", "drops-copies")
def region_query_drops_copies(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    """Your result leaves out other rows that are equal to row i. Is a distance of 0 within eps?"""
    return np.append(region_query_without_itself_or_copies(X, i, eps), i)


@mistake("core_points", "one-too-few")
def core_points_one_too_few(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Points with exactly min_samples in their neighbourhood are missing. Does a point count itself, and is reaching
    min_samples enough?
    """
    return (_distances(X) <= eps).sum(axis=1) > min_samples


@mistake("core_points", "indices")
def core_points_indices(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Your result lists the indices of the core points. The task asks for a True or False for every row."""
    return np.flatnonzero((_distances(X) <= eps).sum(axis=1) >= min_samples)


@mistake("core_points", "counts-itself-twice")
def core_points_counts_itself_twice(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Points that are one short of min_samples pass as core points. Is the point already in its own neighbourhood?"""
    return (_distances(X) <= eps).sum(axis=1) + 1 >= min_samples


@mistake("core_points", "strictly-inside")
def core_points_strictly_inside(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Rows at exactly eps are not counted. Does the edge of the circle belong to the neighbourhood?"""
    return (_distances(X) < eps).sum(axis=1) >= min_samples


@mistake("core_points", "squared-distance")
def core_points_squared_distance(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Your result is what squared distances give when they are compared with eps. Are the two sides of your comparison
    in the same unit?
    """
    return (_distances(X) ** 2 <= eps).sum(axis=1) >= min_samples


@mistake("core_points", "exact-count")
def core_points_exact_count(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Only points with exactly min_samples in their neighbourhood pass. What about larger crowds?"""
    return (_distances(X) <= eps).sum(axis=1) == min_samples


@mistake("core_points", "counts")
def core_points_counts(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Your result holds the sizes of the neighbourhoods. Which of them are large enough?"""
    return (_distances(X) <= eps).sum(axis=1)


@mistake("core_points", "copies-count-once")
def core_points_copies_count_once(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Your result is what comes out if equal rows count as one point. Should each copy count?"""
    return np.array([len(np.unique(X[near], axis=0)) >= min_samples for near in _distances(X) <= eps])


@mistake("core_points", "neighbour-missing")
def core_points_neighbour_missing(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Your function fails when X has fewer than min_samples rows. Can any row be a core point then?"""
    return np.sort(_distances(X), axis=1)[:, min_samples - 1] <= eps


@mistake("point_types", "any-neighbour")
def point_types_any_neighbour(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Any neighbour at all makes a row a border point in your result. What kind of neighbour does it need?"""
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return _types(core, near.sum(axis=1) > 1)


@mistake("point_types", "word-cut-short")
def point_types_word_cut_short(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Your result says "borde". A NumPy array of strings has a fixed width. Which word set the width of yours?"""
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return _types(core, near @ core).astype("U5")


@mistake("point_types", "no-border")
def point_types_no_border(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Your result has no border points. Which rows are not core points themselves, but have one within eps?"""
    return np.where(core_points(X, eps, min_samples), "core", "noise")


@mistake("point_types", "border-overwrites-core")
def point_types_border_overwrites_core(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Your core points come out as border points. Every core point is near a core point, so which test must win?"""
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return np.where(near @ core, "border", "noise")


@mistake("point_types", "core-one-too-few")
def point_types_core_one_too_few(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Rows with exactly min_samples in their neighbourhood are not core points in your result. Does a point count
    itself, and is reaching min_samples enough?
    """
    near = _distances(X) <= eps
    core = near.sum(axis=1) > min_samples
    return _types(core, near @ core)


@mistake("point_types", "earlier-cores-only")
def point_types_earlier_cores_only(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Border points whose core point comes later in X are noise in your result. Do you know all the core points before
    you look for border points?
    """
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return _types(core, np.tril(near) @ core)


@mistake("point_types", "strictly-inside")
def point_types_strictly_inside(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Rows at exactly eps are not treated as neighbours. Does the edge of the circle count, for both core and border
    points?
    """
    near = _distances(X) < eps
    core = near.sum(axis=1) >= min_samples
    return _types(core, near @ core)


@mistake("point_types", "strictly-inside")
def point_types_strictly_inside_for_border(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    core = core_points(X, eps, min_samples)
    return _types(core, (_distances(X) < eps) @ core)


@mistake("point_types", "no-noise")
def point_types_no_noise(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Every row that is not a core point is a border point in your result. What must a border point have within eps?"""
    return np.where(core_points(X, eps, min_samples), "core", "border")


@mistake("point_types", "border-spreads")
def point_types_border_spreads(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """A row next to a border point becomes a border point too in your result. What kind of neighbour does it need?"""
    core = core_points(X, eps, min_samples)
    reached = core.copy()
    for i, near in enumerate(_distances(X) <= eps):
        reached[i] = reached[near].any()
    return _types(core, reached)


@mistake("point_types", "row-zero-ignored")
def point_types_row_zero_ignored(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Border points whose only core point is row 0 are noise in your result. Could index 0 be read as False?"""
    core = core_points(X, eps, min_samples)
    return _types(core, (_distances(X) <= eps)[:, 1:] @ core[1:])


@mistake("point_types", "nearest-only")
def point_types_nearest_only(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """In your result, a row is a border point only if its nearest neighbour is a core point. What about the others
    within eps?
    """
    core, distances = core_points(X, eps, min_samples), _distances(X)
    np.fill_diagonal(distances, np.inf)
    return _types(core, core[distances.argmin(axis=1)] & (distances.min(axis=1) <= eps))


@mistake("dbscan", "border-spreads")
def dbscan_border_spreads(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Your clusters keep growing through border points. Which points may pass a cluster on?"""
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return _grow(near, core, np.ones_like(core))


@mistake("dbscan", "noise-is-final")
def dbscan_noise_is_final(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """In your result, a border point is noise if it comes before its core point. Can a row that looked like noise still
    join a cluster?
    """
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return _grow(near, core, core, forget=True)


@mistake("dbscan", "one-step")
def dbscan_one_step(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Your clusters stop at the neighbours of their first point. What should happen when one of those is a core point
    too?
    """
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return _grow(near, core, np.zeros_like(core))


@mistake("dbscan", "one-step")
def dbscan_one_step_overwriting(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    labels = np.full(len(X), -1)
    for i in np.flatnonzero(core):
        if labels[i] == -1:
            labels[near[i]] = i
    return labels


@mistake("dbscan", "border-left-out")
def dbscan_border_left_out(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Only core points get a cluster in your result. What happens to their other neighbours?"""
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return _grow(near & core, core, core)


@mistake("dbscan", "one-number")
def dbscan_one_number(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """All your clusters have the same number. When should the cluster number go up?"""
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return np.minimum(_grow(near, core, core), 0)


@mistake("dbscan", "noise-is-not-minus-one")
def dbscan_noise_is_not_minus_one(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Your noise points share a label, but it is not -1. Which label does every point start with?"""
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return _grow(near, core, core) + 1


@mistake("dbscan", "core-one-too-few")
def dbscan_core_one_too_few(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Rows with exactly min_samples in their neighbourhood do not act as core points. Does a point count itself, and is
    reaching min_samples enough?
    """
    near = _distances(X) <= eps
    core = near.sum(axis=1) > min_samples
    return _grow(near, core, core)


@mistake("dbscan", "anyone-starts")
def dbscan_anyone_starts(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Rows that are not core points start clusters in your result. Which points may start one?"""
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return _grow(near, np.ones_like(core), core)


@mistake("dbscan", "border-merges")
def dbscan_border_merges(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Two clusters that share a border point become one in your result. Which points may link clusters?"""
    near = _distances(X) <= eps
    core = core_points(X, eps, min_samples)
    return _grow(near & (core | core[:, None]), core, np.ones_like(core))


@mistake("dbscan", "small-clusters-dropped")
def dbscan_small_clusters_dropped(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """A cluster with fewer than min_samples points becomes noise in your result. Can a core point be noise?"""
    core = core_points(X, eps, min_samples)
    labels = _grow(_distances(X) <= eps, core, core)
    return np.where((labels[:, None] == labels).sum(axis=1) >= min_samples, labels, -1)


@mistake("k_distances", "counts-itself")
def k_distances_counts_itself(X: np.ndarray, k: int) -> np.ndarray:
    """Your result is for neighbour k - 1. What stands first when you sort a row's distances?"""
    return np.sort(np.sort(_distances(X), axis=1)[:, k - 1])


@mistake("k_distances", "unsorted")
def k_distances_unsorted(X: np.ndarray, k: int) -> np.ndarray:
    """Your distances are right, but in the order of the rows. Which order does the plot need?"""
    return np.sort(_distances(X), axis=1)[:, k]


@mistake("k_distances", "descending")
def k_distances_descending(X: np.ndarray, k: int) -> np.ndarray:
    """Your result starts with the largest distance. Which order does the task ask for?"""
    return np.sort(np.sort(_distances(X), axis=1)[:, k])[::-1]


@mistake("k_distances", "squared")
def k_distances_squared(X: np.ndarray, k: int) -> np.ndarray:
    """Your result holds squared distances. Which step of the Euclidean distance is missing?"""
    return np.sort(np.sort(_distances(X), axis=1)[:, k]) ** 2


@mistake("k_distances", "mean-of-k")
def k_distances_mean_of_k(X: np.ndarray, k: int) -> np.ndarray:
    """Your result averages the distances to the k nearest rows. Which one of them does the task ask for?"""
    return np.sort(np.sort(_distances(X), axis=1)[:, 1 : k + 1].mean(axis=1))


@mistake("k_distances", "drops-copies")
def k_distances_drops_copies(X: np.ndarray, k: int) -> np.ndarray:
    """Your result is what comes out if every distance of 0 is skipped. A row is not its own neighbour, but what about a
    copy of it?
    """
    return np.sort([np.sort(row[row > 0])[k - 1] for row in _distances(X)])


@mistake("k_distances", "integer-result")
def k_distances_integer_result(X: np.ndarray, k: int) -> np.ndarray:
    """With integer points your distances lose their decimals. What type is the array that you store them in?"""
    return np.sort(np.sort(_distances(X), axis=1)[:, k]).astype(X.dtype)


@mistake("k_distances", "row-k")
def k_distances_row_k(X: np.ndarray, k: int) -> np.ndarray:
    """Your result holds the distances to row number k. How do you find each row's k-th nearest row?"""
    return np.sort(_distances(X)[:, k])


@mistake("k_distances", "equal-results-dropped")
def k_distances_equal_results_dropped(X: np.ndarray, k: int) -> np.ndarray:
    """Your result holds each value only once. How many values should there be?"""
    return np.unique(np.sort(_distances(X), axis=1)[:, k])


@mistake("k_distances", "one-too-far")
def k_distances_one_too_far(X: np.ndarray, k: int) -> np.ndarray:
    """Your result is for neighbour k + 1. Once the row itself is left out, at which position is the nearest one?"""
    return np.sort(np.sort(_distances(X), axis=1)[:, k + 1])


@mistake("region_query", "first-copy-repeated")
def region_query_first_copy_repeated(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    """For rows that are equal or equally far, your result repeats one index. Does a value tell you its position?"""
    rows = X.tolist()
    return np.array([rows.index(rows[j]) for j in np.flatnonzero(_distances(X)[i] <= eps)])


@mistake("region_query", "first-copy-repeated")
def region_query_first_equal_distance_repeated(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    distances = _distances(X)[i].tolist()
    return np.array([distances.index(distance) for distance in distances if distance <= eps])


@mistake("region_query", "imprecise")
def region_query_in_float32(X: np.ndarray, i: int, eps: float) -> object:
    """Your result is what X gives with fewer digits. Do you round, or calculate in float32?"""
    return np.flatnonzero(_distances(X.astype(np.float32))[i] <= eps)


@mistake("core_points", "imprecise")
def core_points_in_float32(X: np.ndarray, eps: float, min_samples: int) -> object:
    """Your result is what X gives with fewer digits. Do you round, or calculate in float32?"""
    return (_distances(X.astype(np.float32)) <= eps).sum(axis=1) >= min_samples


@mistake("point_types", "imprecise")
def point_types_in_float32(X: np.ndarray, eps: float, min_samples: int) -> object:
    """Your result is what X gives with fewer digits. Do you round, or calculate in float32?"""
    near = _distances(X.astype(np.float32)) <= eps
    core = near.sum(axis=1) >= min_samples
    return _types(core, near @ core)


@mistake("dbscan", "imprecise")
def dbscan_in_float32(X: np.ndarray, eps: float, min_samples: int) -> object:
    """Your result is what X gives with fewer digits. Do you round, or calculate in float32?"""
    near = _distances(X.astype(np.float32)) <= eps
    core = near.sum(axis=1) >= min_samples
    return _grow(near, core, core)


@mistake("k_distances", "imprecise")
def k_distances_rounded(X: np.ndarray, k: int) -> np.ndarray:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return np.sort(np.sort(_distances(X), axis=1)[:, k]).round(6)


@mistake("k_distances", "imprecise")
def k_distances_in_float32(X: np.ndarray, k: int) -> np.ndarray:
    return np.sort(np.sort(_distances(X.astype(np.float32)), axis=1)[:, k])
