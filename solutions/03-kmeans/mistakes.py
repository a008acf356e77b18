"""Known mistakes of 03-kmeans, likeliest first. A docstring is the student's hint."""

from collections.abc import Callable

import numpy as np
from reference import assign_clusters, inertia, kmeans, update_centroids

from autograder.checks import mistake

Run = tuple[np.ndarray, np.ndarray]


def squared_distances(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return ((X[:, None] - centroids) ** 2).sum(axis=2)


@mistake("init_centroids", "with-replacement")
def init_with_replacement(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your result sometimes holds the same row twice. How can you keep a drawn row from coming again?"""
    return X[rng.integers(len(X), size=k)]


@mistake("init_centroids", "never-the-last-row")
def init_without_last(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your function never chooses the last row. Is the upper end of your range included or left out?"""
    return X[rng.choice(len(X) - 1, size=k, replace=False)]


@mistake("init_centroids", "never-the-last-row")
def init_without_last_if_possible(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    return X[rng.choice(max(k, len(X) - 1), size=k, replace=False)]


@mistake("init_centroids", "first-rows")
def init_first_rows(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your result is always the first k rows of X. From how many rows should rng be choosing?"""
    return X[:k]


@mistake("init_centroids", "indices")
def init_indices(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your result is k row numbers. A centroid is a point: which rows of X do those numbers stand for?"""
    return rng.choice(len(X), size=k, replace=False)


@mistake("init_centroids", "not-rows")
def init_in_the_box(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your centroids are new random points. Each one should be a row that is already in X."""
    return rng.uniform(X.min(axis=0), X.max(axis=0), size=(k, X.shape[1]))


@mistake("init_centroids", "neighbouring-rows")
def init_window(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your rows always stand next to each other in X. Could the first and the third row ever be chosen as a pair?"""
    first = rng.integers(len(X) - k + 1)
    return X[first : first + k]


@mistake("init_centroids", "neighbouring-rows")
def init_window_wrapped(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    return X[(rng.integers(len(X)) + np.arange(k)) % len(X)]


@mistake("init_centroids", "own-seed")
def init_with_own_seed(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your function gives the same start on every call. Does it set a seed of its own, in place of using rng?"""
    return X[np.random.default_rng(42).choice(len(X), size=k, replace=False)]


@mistake("init_centroids", "own-seed")
def init_with_own_global_seed(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    return X[np.random.RandomState(42).choice(len(X), size=k, replace=False)]


# Last, because its distribution is the right one: it explains only what no other mistake does.
@mistake("init_centroids", "ignores-rng")
def init_from_global_generator(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your chances look right, but the seed of rng does not decide your draws. Where does your randomness come from?"""
    return X[np.random.choice(len(X), size=k, replace=False)]


@mistake("assign_clusters", "wrong-axis")
def assign_points_to_centroids(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your result is the nearest point for each centroid. We need it the other way round: one label for each point."""
    return squared_distances(X, centroids).argmin(axis=0)


@mistake("assign_clusters", "distances")
def assign_distances(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your result says how far away the nearest centroid is. A label says which centroid that is."""
    return np.sqrt(squared_distances(X, centroids).min(axis=1))


@mistake("assign_clusters", "distances")
def assign_squared_distances(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return squared_distances(X, centroids).min(axis=1)


@mistake("assign_clusters", "farthest")
def assign_farthest(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your result names the farthest centroid for each point. Are you looking for a large or a small distance?"""
    return squared_distances(X, centroids).argmax(axis=1)


@mistake("assign_clusters", "manhattan")
def assign_manhattan(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your labels follow the Manhattan distance. What happens to each difference before the Euclidean one adds them?"""
    return np.abs(X[:, None] - centroids).sum(axis=2).argmin(axis=1)


@mistake("assign_clusters", "sum-then-square")
def assign_sum_then_square(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your labels are what the square of the summed differences gives. Plus and minus cancel there. Which step comes
    first?
    """
    return ((X[:, None] - centroids).sum(axis=2) ** 2).argmin(axis=1)


@mistake("assign_clusters", "two-features")
def assign_two_features(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your labels are what the first two features alone give. How many columns can X have?"""
    return squared_distances(X[:, :2], centroids[:, :2]).argmin(axis=1)


@mistake("assign_clusters", "two-features")
def assign_by_x_and_y(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return squared_distances(X[:, [0, 1]], centroids[:, [0, 1]]).argmin(axis=1)


@mistake("assign_clusters", "counts-from-one")
def assign_from_one(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your labels are all 1 too large. Which index does the first centroid have?"""
    return squared_distances(X, centroids).argmin(axis=1) + 1


@mistake("assign_clusters", "fixed-ceiling")
def assign_clusters_fixed_ceiling(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Points far from all centroids get label 0. Which starting value is larger than every possible distance?"""
    squared = squared_distances(X, centroids)
    return np.where(squared.min(axis=1) < 1e12, squared.argmin(axis=1), 0)


@mistake("assign_clusters", "renumbered")
def assign_clusters_renumbered(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your labels close the gap that a centroid without points leaves. What should a label be an index of?"""
    return np.unique(squared_distances(X, centroids).argmin(axis=1), return_inverse=True)[1]


def filled(result: np.ndarray, X: np.ndarray, labels: np.ndarray, middle: Callable[..., np.ndarray]) -> np.ndarray:
    for j in np.unique(labels):
        result[j] = middle(X[labels == j], axis=0)
    return result


@mistake("update_centroids", "integer-result")
def update_in_integers(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your means lose their decimals when centroids is an integer array. Which type does a copy of it have?"""
    return filled(centroids.copy(), X, labels, np.mean)


@mistake("update_centroids", "empty-is-nan")
def update_empty_to_nan(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """An empty cluster gets NaN in your result, because no points have no mean. Where should its centroid be?"""
    return filled(np.full(centroids.shape, np.nan), X, labels, np.mean)


@mistake("update_centroids", "empty-is-zero")
def update_empty_to_zero(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """The centroid of an empty cluster jumps to the origin in your result. Where was it before?"""
    return filled(np.zeros(centroids.shape), X, labels, np.mean)


@mistake("update_centroids", "empty-is-zero")
def update_into_zeros_like(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return filled(np.zeros_like(centroids), X, labels, np.mean)


@mistake("update_centroids", "empty-is-dropped")
def update_drops_empty(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your result has no row for an empty cluster. Which argument tells you how many clusters there are?"""
    return np.array([X[labels == j].mean(axis=0) for j in np.unique(labels)])


@mistake("update_centroids", "mean-without-axis")
def update_without_axis(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """All coordinates of a centroid are equal in your result. Each feature needs its own mean: along which axis?"""
    return filled(centroids.astype(float), X, labels, lambda members, axis: members.mean())


@mistake("update_centroids", "sum")
def update_to_sum(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your result is the sum of each cluster's points. What turns a sum into a mean?"""
    return filled(centroids.astype(float), X, labels, np.sum)


@mistake("update_centroids", "divides-by-n")
def update_over_all(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your result is each cluster's sum, divided by the number of all points. How many points went into that sum?"""
    return filled(centroids.astype(float), X / len(X), labels, np.sum)


@mistake("update_centroids", "median")
def update_to_median(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your result is the median of each cluster. Which kind of middle gives k-means its name?"""
    return filled(centroids.astype(float), X, labels, np.median)


@mistake("update_centroids", "zeros-look-empty")
def update_centroids_zeros_look_empty(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """A cluster whose points are all zeros keeps its old centroid. Do you test its values, or its number of rows?"""
    return np.array([X[labels == j].mean(axis=0) if X[labels == j].any() else old for j, old in enumerate(centroids)])


@mistake("update_centroids", "row-zero-looks-empty")
def update_centroids_row_zero_looks_empty(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """A cluster that holds only row 0 keeps its old centroid. Do you test its row numbers, or how many there are?"""
    groups = [np.flatnonzero(labels == j) for j in range(len(centroids))]
    return np.array([X[rows].mean(axis=0) if rows.any() else centroids[j] for j, rows in enumerate(groups)])


@mistake("inertia", "not-squared")
def inertia_of_distances(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Your result is the sum of the distances. What does inertia do to each distance before adding?"""
    return float(np.linalg.norm(X - centroids[labels], axis=1).sum())


@mistake("inertia", "mean-of-squares")
def inertia_averaged(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Your result is an average of the squares. Inertia should double when every point is listed twice."""
    return float(((X - centroids[labels]) ** 2).sum() / len(X))


@mistake("inertia", "mean-of-squares")
def inertia_averaged_over_entries(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    return float(((X - centroids[labels]) ** 2).mean())


@mistake("inertia", "average-distance")
def inertia_average_distance(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Your result is the average distance. Inertia is the total area of the squares in the picture."""
    return float(np.linalg.norm(X - centroids[labels], axis=1).mean())


@mistake("inertia", "nearest-centroid")
def inertia_to_nearest(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Your result is the inertia with each point at its nearest centroid. Which argument says where a point belongs?"""
    return float(squared_distances(X, centroids).min(axis=1).sum())


@mistake("inertia", "root-of-total")
def inertia_rooted(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Your result is the square root of the inertia. Does the formula take a root at the end?"""
    return float(np.linalg.norm(X - centroids[labels]))


@mistake("inertia", "own-means")
def inertia_to_means(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Your result is the inertia around the mean of each cluster. The given centroids may lie somewhere else: use them
    as they are.
    """
    return float(((X - update_centroids(X, labels, centroids)[labels]) ** 2).sum())


@mistake("inertia", "all-centroids")
def inertia_to_all(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Your result adds each point's squared distance to every centroid. How many centroids count for one point?"""
    return float(squared_distances(X, centroids).sum())


@mistake("inertia", "last-cluster-only")
def inertia_of_last(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Your result covers only the last cluster. Does your loop add to the total, or replace it?"""
    return float(((X[labels == len(centroids) - 1] - centroids[-1]) ** 2).sum())


@mistake("inertia", "counts-used-labels")
def inertia_counts_used_labels(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """If a cluster is empty, your result leaves out the last clusters. Is k the number of different labels, or of
    centroids?
    """
    counted = labels < len(np.unique(labels))
    return float(((X - centroids[labels])[counted] ** 2).sum())


def lloyd(
    X: np.ndarray,
    centroids: np.ndarray,
    rounds: int,
    settled: Callable[[np.ndarray, np.ndarray], object] = np.array_equal,
    update: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray] = update_centroids,
    relabel: bool = False,
) -> Run:
    """The usual loop, with parts to swap. `relabel` picks the labels from after the last update."""
    labels = assign_clusters(X, centroids)
    for _ in range(rounds):
        labels = assign_clusters(X, centroids)
        old, centroids = centroids, update(X, labels, centroids)
        if settled(old, centroids):
            break
    return assign_clusters(X, centroids) if relabel else labels, centroids


@mistake("kmeans", "one-round")
def kmeans_one_round(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    """Your result is the state after one round. Does round 2 get the new centroids? Do you compare old with new?"""
    return lloyd(X, centroids, 1)


@mistake("kmeans", "one-round")
def kmeans_one_round_relabelled(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    return lloyd(X, centroids, 1, relabel=True)


@mistake("kmeans", "ignores-max-iter")
def kmeans_without_limit(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    """Your run goes on after max_iter updates. What should end the loop if the centroids are still moving?"""
    return lloyd(X, centroids, 1000)


@mistake("kmeans", "ignores-max-iter")
def kmeans_always_100(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    return lloyd(X, centroids, 100)


@mistake("kmeans", "capped-at-100")
def kmeans_capped_at_100(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    """Your result is the state after 100 updates, although max_iter allows more. Does a second limit end your loop?"""
    return lloyd(X, centroids, min(max_iter, 100))


@mistake("kmeans", "capped-at-100")
def kmeans_capped_at_100_relabelled(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    return lloyd(X, centroids, min(max_iter, 100), relabel=True)


@mistake("kmeans", "one-update-too-many")
def kmeans_one_more(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    """At the limit, your centroids are one update ahead. Count the updates inside and outside your loop."""
    return lloyd(X, centroids, max_iter + 1)


@mistake("kmeans", "one-update-too-many")
def kmeans_one_more_relabelled(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    return lloyd(X, centroids, max_iter + 1, relabel=True)


@mistake("kmeans", "one-update-too-few")
def kmeans_one_fewer(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    """At the limit, your centroids are one update behind. How often does your loop run for max_iter=1?"""
    return lloyd(X, centroids, max_iter - 1)


@mistake("kmeans", "one-update-too-few")
def kmeans_one_fewer_relabelled(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    return lloyd(X, centroids, max_iter - 1, relabel=True)


@mistake("kmeans", "stops-when-one-settles")
def kmeans_any_settled(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    """Your run stops as soon as some part of the centroids stays the same. How many of them must have settled?"""
    return lloyd(X, centroids, max_iter, lambda old, new: (old == new).any())


@mistake("kmeans", "stops-when-one-settles")
def kmeans_any_row_settled(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    return lloyd(X, centroids, max_iter, lambda old, new: (old == new).all(axis=1).any())


@mistake("kmeans", "loose-tolerance")
def kmeans_loose(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    """Your run stops while centroids still move by more than 1e-4. Is your limit larger, or set on a squared move?"""
    return lloyd(X, centroids, max_iter, lambda old, new: ((old - new) ** 2).sum() <= 1e-4)


@mistake("kmeans", "loose-tolerance")
def kmeans_loose_relabelled(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    return lloyd(X, centroids, max_iter, lambda old, new: ((old - new) ** 2).sum() <= 1e-4, relabel=True)


@mistake("kmeans", "integer-centroids")
def kmeans_in_integers(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    """Your centroids lose their decimals when the start is an integer array. Where do you store the means?"""
    return lloyd(X, centroids, max_iter, update=lambda X, labels, old: filled(old.copy(), X, labels, np.mean))


@mistake("kmeans", "zero-labels-look-settled")
def kmeans_from_zero_labels(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    """If all points first go to cluster 0, your result is the start. What do you compare the first labels with?"""
    labels = assign_clusters(X, centroids)
    return lloyd(X, centroids, max_iter) if labels.any() else (labels, centroids)


@mistake("kmeans", "empty-goes-back")
def kmeans_empty_goes_back(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    """A cluster that becomes empty jumps back to its start. Which centroids do you pass to the update?"""
    return lloyd(X, centroids, max_iter, update=lambda X, labels, old: update_centroids(X, labels, centroids))


def seeded(
    X: np.ndarray, k: int, rng: np.random.Generator, weigh: Callable[[np.ndarray], np.ndarray], first: int | None = None
) -> np.ndarray:
    """K-means++ with other weights. `weigh` gets the squared distances from each row to each chosen centroid."""
    chosen = [int(rng.integers(len(X))) if first is None else first]
    while len(chosen) < k:
        weights = weigh(squared_distances(X, X[chosen]))
        chosen.append(int(rng.choice(len(X), p=weights / weights.sum())))
    return X[chosen]


@mistake("kmeans_plus_plus", "not-squared")
def plus_plus_by_distance(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your chances follow the distance itself, so near rows come too often. Which power of D is in the formula?"""
    return seeded(X, k, rng, lambda squared: np.sqrt(squared.min(axis=1)))


@mistake("kmeans_plus_plus", "last-centroid-only")
def plus_plus_from_last(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your chances follow the distance to the latest centroid alone. To which centroid does D measure?"""
    return seeded(X, k, rng, lambda squared: squared[:, -1])


@mistake("kmeans_plus_plus", "last-centroid-only")
def plus_plus_from_last_once_each(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    chosen = [int(rng.integers(len(X)))]
    while len(chosen) < k:
        weights = ((X - X[chosen[-1]]) ** 2).sum(axis=1)
        weights[chosen] = 0
        chosen.append(int(rng.choice(len(X), p=weights / weights.sum())))
    return X[chosen]


@mistake("kmeans_plus_plus", "farthest-first")
def plus_plus_farthest(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """After the first draw, your result always holds the farthest row. It should only be the likeliest one: each
    further centroid is a draw too.
    """
    return seeded(X, k, rng, lambda squared: np.arange(len(X)) == squared.min(axis=1).argmax())


@mistake("kmeans_plus_plus", "fixed-first-row")
def plus_plus_from_row_0(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your first centroid is always row 0. Which chance should each row have of coming first?"""
    return seeded(X, k, rng, lambda squared: squared.min(axis=1), first=0)


@mistake("kmeans_plus_plus", "squared-twice")
def plus_plus_fourth_power(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Far rows come too often, as if you used the fourth power. Were your distances squared already?"""
    return seeded(X, k, rng, lambda squared: squared.min(axis=1) ** 2)


@mistake("kmeans_plus_plus", "not-the-nearest")
def plus_plus_summed(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """A row on top of a chosen centroid still has a chance with you. Of its distances to them, which one counts?"""
    return seeded(X, k, rng, lambda squared: squared.sum(axis=1))


@mistake("kmeans_plus_plus", "uniform")
def plus_plus_unweighted(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """All rows are equally likely in your later draws. Do your probabilities reach the call that draws?"""
    return X[rng.integers(len(X), size=k)]


@mistake("kmeans_plus_plus", "uniform")
def plus_plus_unweighted_once_each(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    return X[rng.choice(len(X), size=k, replace=False)]


@mistake("kmeans_plus_plus", "never-the-last-row")
def plus_plus_without_last(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """The last row never comes first in your results. Is the upper end of your range included or left out?"""
    return seeded(X, k, rng, lambda squared: squared.min(axis=1), first=int(rng.integers(len(X) - 1)))


@mistake("kmeans_plus_plus", "copies-removed")
def kmeans_plus_plus_copies_removed(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your chances are what comes out if equal rows count only once. What does the task say about the chance of each
    copy?
    """
    return seeded(np.unique(X, axis=0), k, rng, lambda squared: squared.min(axis=1))


@mistake("kmeans_plus_plus", "order-of-x")
def plus_plus_in_the_order_of_x(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your rows always come in the order that they have in X. Which order does the task ask for?"""
    drawn = seeded(X, k, rng, lambda squared: squared.min(axis=1))
    return X[np.sort(squared_distances(drawn, X).argmin(axis=1))]


@mistake("kmeans_plus_plus", "manhattan")
def plus_plus_by_manhattan(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your chances follow the squared Manhattan distance. Do you square each difference, or their sum?"""
    chosen = [int(rng.integers(len(X)))]
    while len(chosen) < k:
        weights = np.abs(X[:, None] - X[chosen]).sum(axis=2).min(axis=1) ** 2
        chosen.append(int(rng.choice(len(X), p=weights / weights.sum())))
    return X[chosen]


@mistake("kmeans_plus_plus", "near-rows-preferred")
def plus_plus_by_inverse(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Near rows come more often than far ones in your results. Should a larger D give a larger or a smaller chance?"""

    def inverse(squared: np.ndarray) -> np.ndarray:
        nearest = squared.min(axis=1)
        return 1 / np.where(nearest > 0, nearest, np.inf)

    return seeded(X, k, rng, inverse)


@mistake("kmeans_plus_plus", "origin-counts")
def plus_plus_with_unfilled_rows(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your chances are what comes out if the origin counts as a centroid. Do you measure to rows not yet filled?"""
    return seeded(X, k, rng, lambda squared: np.minimum(squared.min(axis=1), (X**2).sum(axis=1)))


@mistake("kmeans_plus_plus", "large-guard")
def plus_plus_with_large_guard(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """For points that are very close, your result often holds a row twice. Do you add more than 1e-8 to the weights?"""
    return seeded(X, k, rng, lambda squared: squared.min(axis=1) + 1e-6)


# Last, because its distribution is the right one.
@mistake("kmeans_plus_plus", "ignores-rng")
def plus_plus_from_global_generator(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Your chances look right, but the seed of rng does not decide your draws. Does every draw use rng?"""
    return seeded(X, k, np.random.default_rng(np.random.randint(2**31)), lambda squared: squared.min(axis=1))


@mistake("best_of_restarts", "last-run")
def restarts_last(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    """Your result is always the last run. Do you remember the best inertia so far, and the run that goes with it?"""
    return kmeans(X, starts[-1])


@mistake("best_of_restarts", "first-run")
def restarts_first(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    """Your result is always the first run. Does your function return before it has tried the other starts?"""
    return kmeans(X, starts[0])


@mistake("best_of_restarts", "greatest-inertia")
def restarts_worst(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    """Your result is the run with the greatest inertia. Do tight clusters have a large or a small inertia?"""
    return max((kmeans(X, start) for start in starts), key=lambda run: inertia(X, *run))


@mistake("best_of_restarts", "inertia-of-the-start")
def restarts_by_start(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    """Your result is the run that looks best with its first centroids. Which centroids show how well it ended?"""
    return kmeans(X, min(starts, key=lambda start: inertia(X, assign_clusters(X, start), start)))


@mistake("best_of_restarts", "inertia-of-the-start")
def restarts_by_start_and_final_labels(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    return kmeans(X, min(starts, key=lambda start: inertia(X, kmeans(X, start)[0], start)))


@mistake("best_of_restarts", "mixed-runs")
def restarts_mixed(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    """Your labels and your centroids come from different runs. Do you save both when you find a better run?"""
    runs = [kmeans(X, start) for start in starts]
    return runs[-1][0], min(runs, key=lambda run: inertia(X, *run))[1]


@mistake("best_of_restarts", "mixed-runs")
def restarts_mixed_the_other_way(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    runs = [kmeans(X, start) for start in starts]
    return min(runs, key=lambda run: inertia(X, *run))[0], runs[-1][1]


@mistake("best_of_restarts", "returns-the-start")
def restarts_returns_start(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    """Your centroids are the start of the best run. Where did they end up?"""
    best = min(starts, key=lambda start: inertia(X, *kmeans(X, start)))
    return kmeans(X, best)[0], best


@mistake("best_of_restarts", "sum-of-distances")
def best_of_restarts_sum_of_distances(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    """Your result is the run with the least sum of plain distances. What does inertia add up?"""
    runs = [kmeans(X, start) for start in starts]
    return min(runs, key=lambda run: np.linalg.norm(X - run[1][run[0]], axis=1).sum())


@mistake("best_of_restarts", "stops-at-a-worse-run")
def best_of_restarts_stops_at_a_worse_run(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    """Your result is the last run before the first one that is no better. Could a later start still win?"""
    best = kmeans(X, starts[0])
    for start in starts[1:]:
        run = kmeans(X, start)
        if inertia(X, *run) >= inertia(X, *best):
            break
        best = run
    return best


@mistake("assign_clusters", "imprecise")
def assign_clusters_in_float32(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your labels are what X gives with fewer digits. Do you round, or calculate in float32?"""
    return squared_distances(X.astype(np.float32), centroids).argmin(axis=1)


@mistake("update_centroids", "imprecise")
def update_centroids_rounded(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return filled(centroids.astype(float), X, labels, np.mean).round(6)


@mistake("update_centroids", "imprecise")
def update_centroids_in_float32(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return filled(centroids.astype(float), X.astype(np.float32), labels, np.mean)


@mistake("inertia", "imprecise")
def inertia_rounded(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return round(float(((X - centroids[labels]) ** 2).sum()), 6)


@mistake("inertia", "imprecise")
def inertia_in_float32(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    return float(((X.astype(np.float32) - centroids[labels]) ** 2).sum())


def rounded(run: Run) -> Run:
    return run[0], run[1].round(6)


@mistake("kmeans", "imprecise")
def kmeans_rounded(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return rounded(lloyd(X, centroids, max_iter))


@mistake("kmeans", "imprecise")
def kmeans_in_float32(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    return lloyd(X.astype(np.float32), centroids, max_iter)


@mistake("best_of_restarts", "imprecise")
def best_of_restarts_rounded(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return rounded(min((kmeans(X, start) for start in starts), key=lambda run: inertia(X, *run)))


@mistake("best_of_restarts", "imprecise")
def best_of_restarts_in_float32(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    return min((kmeans(X.astype(np.float32), start) for start in starts), key=lambda run: inertia(X, *run))
