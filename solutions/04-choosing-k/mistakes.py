"""Known mistakes in 04-choosing-k. Each docstring is the student's hint."""

from collections.abc import Callable
from typing import Any

import numpy as np
from reference import silhouette_samples, silhouette_score

from autograder.checks import mistake

Labelings = dict[int, np.ndarray]


def fitted(X: np.ndarray, k: int, starts: int = 10, seed: int = 0) -> Any:
    from sklearn.cluster import KMeans

    return KMeans(n_clusters=k, n_init=starts, random_state=seed).fit(X)


@mistake("inertia_curve", "too-few-starts")
def curve_too_few_starts(X: np.ndarray, ks: np.ndarray) -> list[float]:
    """Your k-means makes fewer than 10 starts for each k. Which option of KMeans sets the number of restarts?"""
    return [fitted(X, k, starts=9).inertia_ for k in ks]


@mistake("inertia_curve", "scaled-first")
def curve_scaled(X: np.ndarray, ks: np.ndarray) -> list[float]:
    """Your inertias belong to standardised data. Scaling is the caller's choice here: which data should be fitted?"""
    return [fitted((X - X.mean(axis=0)) / X.std(axis=0), k).inertia_ for k in ks]


@mistake("inertia_curve", "counts-from-one")
def curve_from_one(X: np.ndarray, ks: np.ndarray) -> list[float]:
    """Your inertias are for k = 1, 2, 3 and so on, whatever `ks` holds. Which values should your loop visit?"""
    return [fitted(X, k + 1).inertia_ for k in range(len(ks))]


@mistake("inertia_curve", "sorted")
def curve_sorted(X: np.ndarray, ks: np.ndarray) -> list[float]:
    """Your inertias are right, but sorted by k. Which k should the first result belong to?"""
    return [fitted(X, k).inertia_ for k in sorted(ks)]


@mistake("inertia_curve", "mean-square")
def curve_mean(X: np.ndarray, ks: np.ndarray) -> list[float]:
    """Your results are divided by the number of points. Is inertia a mean or a sum?"""
    return [fitted(X, k).inertia_ / len(X) for k in ks]


@mistake("inertia_curve", "score")
def curve_score(X: np.ndarray, ks: np.ndarray) -> list[float]:
    """Your results are negative, like those of the model's `score`. Can a sum of squares be below 0?"""
    return [fitted(X, k).score(X) for k in ks]


@mistake("inertia_curve", "integer-result")
def curve_truncated(X: np.ndarray, ks: np.ndarray) -> np.ndarray:
    """Your inertias have lost their decimals. `ks` holds integers: what can an array made like it hold?"""
    return np.array([fitted(X, k).inertia_ for k in ks]).astype(int)


@mistake("inertia_curve", "same-start")
def curve_same_start(X: np.ndarray, ks: np.ndarray, seed: int = 0) -> list[float]:
    """Your restarts do no better than a single start. If they all get the same seed, how do they differ?"""
    return [min(fitted(X, k, 1, seed).inertia_ for _ in range(10)) for k in ks]


@mistake("inertia_curve", "same-start")
def curve_same_start_42(X: np.ndarray, ks: np.ndarray) -> list[float]:
    return curve_same_start(X, ks, 42)


def below_line(ks: np.ndarray, inertias: np.ndarray) -> np.ndarray:
    return np.interp(ks, ks[[0, -1]], inertias[[0, -1]]) - inertias


@mistake("elbow", "position")
def elbow_position(ks: np.ndarray, inertias: np.ndarray) -> int:
    """Your result is the elbow's position in the array. Which k stands at that position?"""
    return int(np.abs(below_line(ks, inertias)).argmax())


@mistake("elbow", "position-plus-start")
def elbow_position_plus_one(ks: np.ndarray, inertias: np.ndarray) -> int:
    """Your result is the right point's position plus a fixed start. What if `ks` starts later or skips numbers?"""
    return elbow_position(ks, inertias) + 1


@mistake("elbow", "position-plus-start")
def elbow_position_plus_first(ks: np.ndarray, inertias: np.ndarray) -> int:
    return elbow_position(ks, inertias) + int(ks[0])


@mistake("elbow", "even-steps")
def elbow_even_steps(ks: np.ndarray, inertias: np.ndarray) -> int:
    """Your result is the elbow for evenly spaced ks. What if the steps of `ks` are uneven?"""
    return int(ks[np.abs(below_line(np.arange(len(ks)), inertias)).argmax()])


@mistake("elbow", "one-side")
def elbow_below_only(ks: np.ndarray, inertias: np.ndarray) -> int:
    """Your result is the farthest point on one side of the line only. Can a distance be negative?"""
    return int(ks[below_line(ks, inertias).argmax()])


@mistake("elbow", "one-side")
def elbow_above_only(ks: np.ndarray, inertias: np.ndarray) -> int:
    return int(ks[below_line(ks, inertias).argmin()])


@mistake("elbow", "largest-drop")
def elbow_largest_drop(ks: np.ndarray, inertias: np.ndarray) -> int:
    """Your result is the k after the largest drop in inertia. How far is each point from the straight line?"""
    return int(ks[np.diff(inertias).argmin() + 1])


@mistake("elbow", "second-difference")
def elbow_second_difference(ks: np.ndarray, inertias: np.ndarray) -> int:
    """Your result is where the drop changes most between neighbours. The task compares with one line: which?"""
    return int(ks[np.diff(inertias, 2).argmax() + 1])


@mistake("elbow", "highest-to-lowest")
def elbow_highest_to_lowest(ks: np.ndarray, inertias: np.ndarray) -> int:
    """Your result fits a line from the largest inertia to the smallest. Are those always the first and last?"""
    return int(ks[np.abs(np.interp(ks, ks[[0, -1]], [inertias.max(), inertias.min()]) - inertias).argmax()])


def silhouettes(
    X: np.ndarray,
    labels: np.ndarray,
    own: Callable[[np.ndarray], float] = lambda d: d.sum() / (len(d) - 1),
    other: Callable[[list[np.ndarray]], float] = lambda groups: float(min(map(np.mean, groups))),
    divisor: Callable[[float, float], float] = max,
    alone: float = 0.0,
    power: int = 1,
) -> np.ndarray:
    """Silhouettes with replaceable steps."""
    values = np.full(len(X), alone)
    for i, label in enumerate(labels):
        distances = np.linalg.norm(X - X[i], axis=1) ** power
        if np.sum(labels == label) > 1:
            a = own(distances[labels == label])
            b = other([distances[labels == rival] for rival in set(labels) - {label}])
            values[i] = (b - a) / divisor(a, b)
    return values


@mistake("silhouette_samples", "counts-itself")
def samples_with_itself(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Your a(i) is too small: its mean includes the point's distance to itself. How many other points are there?"""
    return silhouettes(X, labels, own=np.mean)


@mistake("silhouette_samples", "counts-itself")
def samples_with_itself_and_alone(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return silhouettes(X, labels, own=np.mean, alone=1.0)


@mistake("silhouette_samples", "lone-point-one")
def samples_alone_one(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A point alone in its cluster gets 1 from you, as if a(i) were 0. What is its agreed silhouette?"""
    return silhouettes(X, labels, alone=1.0)


@mistake("silhouette_samples", "all-others-pooled")
def samples_pooled(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Your b(i) averages over all the other clusters together. Which one of them should count?"""
    return silhouettes(X, labels, other=lambda groups: np.concatenate(groups).mean())


@mistake("silhouette_samples", "all-others-pooled")
def samples_mean_of_means(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return silhouettes(X, labels, other=lambda groups: float(np.mean([d.mean() for d in groups])))


@mistake("silhouette_samples", "nearest-point")
def samples_nearest_point(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Your b(i) is the distance to the nearest single point of another cluster. How many of its points count?"""
    return silhouettes(X, labels, other=lambda groups: np.concatenate(groups).min())


@mistake("silhouette_samples", "twins-dropped")
def samples_without_twins(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Your a(i) leaves out every distance of 0. What if a different point lies at the very same place?"""
    return silhouettes(X, labels, own=lambda d: d[d > 0].mean() if d.any() else 0.0)


@mistake("silhouette_samples", "twins-dropped")
def samples_twins_as_lone_points(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.nan_to_num(silhouettes(X, labels, own=lambda d: d[d > 0].mean() if d.any() else np.nan))


@mistake("silhouette_samples", "twins-dropped")
def samples_twins_give_nan(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return silhouettes(X, labels, own=lambda d: d[d > 0].mean() if d.any() else np.nan)


@mistake("silhouette_samples", "squared-distances")
def samples_squared(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Your a(i) and b(i) are means of squared distances. What is the last step of a Euclidean distance?"""
    return silhouettes(X, labels, power=2)


@mistake("silhouette_samples", "farthest-cluster")
def samples_farthest(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Your b(i) comes from the farthest cluster. Which cluster would be the point's second choice?"""
    return silhouettes(X, labels, other=lambda groups: max(d.mean() for d in groups))


@mistake("silhouette_samples", "divided-by-b")
def samples_divided_by_b(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Your values are all divided by b(i), so they can fall below -1. What if a(i) is the larger of the two?"""
    return silhouettes(X, labels, divisor=lambda a, b: b)


@mistake("silhouette_samples", "rival-by-centroid")
def samples_rival_by_centroid(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Your b(i) comes from the cluster with the nearest centroid. Must that one have the smallest mean distance?"""
    values = np.zeros(len(X))
    for i, label in enumerate(labels):
        gaps = {other: np.linalg.norm(X[labels == other].mean(axis=0) - X[i]) for other in set(labels) - {label}}
        kept = np.isin(labels, [label, min(gaps, key=gaps.__getitem__)])
        values[i] = silhouettes(X[kept], labels[kept])[kept[:i].sum()]
    return values


@mistake("silhouette_samples", "integer-result")
def samples_truncated(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Your values have lost their decimals. `labels` holds integers: what can an array made like it hold?"""
    return silhouettes(X, labels).astype(int)


def without_noise(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return silhouette_samples(X[labels != -1], labels[labels != -1])


@mistake("silhouette_score", "noise-as-cluster")
def score_with_noise(X: np.ndarray, labels: np.ndarray) -> float:
    """Your score treats the rows labelled -1 as one more cluster. What should happen to noise?"""
    return float(silhouette_samples(X, labels).mean())


@mistake("silhouette_score", "noise-removed-late")
def score_removed_late(X: np.ndarray, labels: np.ndarray) -> float:
    """Your score leaves noise out of the mean, but noise still acts as a cluster in b(i). When must it be removed?"""
    return float(silhouette_samples(X, labels)[labels != -1].mean())


@mistake("silhouette_score", "divided-by-all-rows")
def score_over_all_rows(X: np.ndarray, labels: np.ndarray) -> float:
    """Your score is the right sum, divided by the number of all rows. How many values are in that sum?"""
    return float(without_noise(X, labels).sum() / len(X))


@mistake("silhouette_score", "cluster-zero-dropped")
def score_without_zero(X: np.ndarray, labels: np.ndarray) -> float:
    """Your score leaves out cluster 0 along with the noise. Which label alone means noise?"""
    kept = labels > 0
    return float(silhouette_samples(X[kept], labels[kept]).mean()) if len(set(labels[kept])) > 1 else np.nan


@mistake("silhouette_score", "mean-of-clusters")
def score_by_cluster(X: np.ndarray, labels: np.ndarray) -> float:
    """Your score gives every cluster the same weight. Should a small cluster count as much as a large one?"""
    values, kept = without_noise(X, labels), labels[labels != -1]
    return float(np.mean([values[kept == label].mean() for label in set(kept)]))


@mistake("silhouette_score", "zeros-dropped")
def score_without_lone_points(X: np.ndarray, labels: np.ndarray) -> float:
    """Your mean leaves out points that are alone in their cluster. Are they noise?"""
    values = without_noise(X, labels)
    return float(values[values != 0].mean())


@mistake("silhouette_score", "sum")
def score_sum(X: np.ndarray, labels: np.ndarray) -> float:
    """Your result is the sum of the silhouettes. What keeps the score between -1 and 1?"""
    return float(without_noise(X, labels).sum())


def ratios(
    X: np.ndarray, labels: np.ndarray, spread: Callable[[np.ndarray], float] = np.mean, dtype: Any = float
) -> np.ndarray:
    """The matrix R with NaN on its diagonal; `spread` sums up a cluster's distances to its centroid."""
    groups = [X[labels == label] for label in np.unique(labels)]
    centroids = np.array([group.mean(axis=0) for group in groups]).astype(dtype)
    spreads = np.array([spread(np.linalg.norm(g - c, axis=1)) for g, c in zip(groups, centroids, strict=True)])
    gaps = np.linalg.norm(centroids[:, None] - centroids, axis=2)
    np.fill_diagonal(gaps, np.nan)
    return (spreads[:, None] + spreads) / gaps


@mistake("davies_bouldin", "mean-of-all-pairs")
def index_all_pairs(X: np.ndarray, labels: np.ndarray) -> float:
    """Your result is the mean R of all pairs of clusters. Which of its rivals counts for each cluster?"""
    return float(np.nanmean(ratios(X, labels)))


@mistake("davies_bouldin", "squared-spread")
def index_root_mean_square(X: np.ndarray, labels: np.ndarray) -> float:
    """Your spreads average squared distances, as a variance does. What does S take the mean of?"""
    return float(np.nanmax(ratios(X, labels, lambda d: np.sqrt(np.mean(d**2))), axis=1).mean())


@mistake("davies_bouldin", "squared-spread")
def index_mean_square(X: np.ndarray, labels: np.ndarray) -> float:
    return float(np.nanmax(ratios(X, labels, lambda d: np.mean(d**2)), axis=1).mean())


@mistake("davies_bouldin", "worst-pair-only")
def index_worst_pair(X: np.ndarray, labels: np.ndarray) -> float:
    """Your result is the largest R of all. Each cluster has its own worst rival: how are those values combined?"""
    return float(np.nanmax(ratios(X, labels)))


@mistake("davies_bouldin", "best-rival")
def index_best_rival(X: np.ndarray, labels: np.ndarray) -> float:
    """Your result uses each cluster's smallest R. Is a cluster's worst rival the one with a small R or a large one?"""
    return float(np.nanmin(ratios(X, labels), axis=1).mean())


@mistake("davies_bouldin", "sum")
def index_sum(X: np.ndarray, labels: np.ndarray) -> float:
    """Your result is the sum of the worst cases. What stands in front of the sum in the formula?"""
    return float(np.nanmax(ratios(X, labels), axis=1).sum())


@mistake("davies_bouldin", "summed-spread")
def index_summed_spread(X: np.ndarray, labels: np.ndarray) -> float:
    """Your spreads are sums of distances. Should a cluster be wider just because it has more points?"""
    return float(np.nanmax(ratios(X, labels, np.sum), axis=1).mean())


@mistake("davies_bouldin", "noise-removed")
def index_without_noise(X: np.ndarray, labels: np.ndarray) -> float:
    """Your result leaves out the rows labelled -1. What does the task say about that label in this function?"""
    return float(np.nanmax(ratios(X[labels != -1], labels[labels != -1]), axis=1).mean())


@mistake("davies_bouldin", "later-rivals-only")
def index_later_rivals(X: np.ndarray, labels: np.ndarray) -> float:
    """Your result compares each cluster only with those after it. Could its worst rival come before it?"""
    return float(np.triu(ratios(X, labels), 1).max(axis=1).mean())


@mistake("davies_bouldin", "nearest-rival")
def index_nearest_rival(X: np.ndarray, labels: np.ndarray) -> float:
    """Your result uses the rival with the nearest centroid. Can a wide one farther off have a larger R?"""
    closeness = ratios(X, labels, lambda d: 1.0)
    return float(ratios(X, labels)[np.arange(len(closeness)), np.nanargmax(closeness, axis=1)].mean())


@mistake("davies_bouldin", "integer-centroids")
def index_integer_centroids(X: np.ndarray, labels: np.ndarray) -> float:
    """With integer points your centroids lose their decimals. What type is the array that you store them in?"""
    return float(np.nanmax(ratios(X, labels, dtype=X.dtype), axis=1).mean())


def scores(X: np.ndarray, labelings: Labelings) -> list[float]:
    return [silhouette_score(X, labels) for labels in labelings.values()]


@mistake("best_k", "position")
def best_position(X: np.ndarray, labelings: Labelings) -> int:
    """Your result comes from the winner's position in the dictionary. Which key stands at that position?"""
    return int(np.argmax(scores(X, labelings)))


@mistake("best_k", "position")
def best_position_plus_two(X: np.ndarray, labelings: Labelings) -> int:
    return best_position(X, labelings) + 2


@mistake("best_k", "starts-at-zero")
def best_above_zero(X: np.ndarray, labelings: Labelings) -> int:
    """You find no winner when all the scores are negative. Which score does your search start from?"""
    found = scores(X, labelings)
    return list(labelings)[np.argmax(found)] if max(found) > 0 else 0


@mistake("best_k", "starts-at-zero")
def best_above_zero_or_minus_one(X: np.ndarray, labelings: Labelings) -> int:
    return best_above_zero(X, labelings) if max(scores(X, labelings)) > 0 else -1


@mistake("best_k", "starts-at-zero")
def best_above_zero_or_first(X: np.ndarray, labelings: Labelings) -> int:
    return list(labelings)[np.argmax(np.maximum(scores(X, labelings), 0))]


@mistake("best_k", "lowest-score")
def best_lowest(X: np.ndarray, labelings: Labelings) -> int:
    """Your k has the lowest silhouette score. Does a good clustering score high or low?"""
    return list(labelings)[np.argmin(scores(X, labelings))]


@mistake("best_k", "noise-as-cluster")
def best_with_noise(X: np.ndarray, labelings: Labelings) -> int:
    """Your scores treat the rows labelled -1 as a cluster. Which of your functions removes them first?"""
    return max(labelings, key=lambda k: silhouette_samples(X, labelings[k]).mean())


@mistake("best_k", "largest-key")
def best_largest_key(X: np.ndarray, labelings: Labelings) -> int:
    """Your result is always the largest key. Are you comparing the keys or their scores?"""
    return max(labelings)


@mistake("best_k", "last-key")
def best_last_key(X: np.ndarray, labelings: Labelings) -> int:
    """Your result is always the last key. When you find a better k, do you remember its score too?"""
    return list(labelings)[-1]


@mistake("best_k", "rounded-scores")
def best_rounded(X: np.ndarray, labelings: Labelings) -> int:
    """When two scores are very close, your result is the earlier key. Are they rounded before the comparison?"""
    return list(labelings)[np.argmax(np.round(scores(X, labelings), 3))]


@mistake("best_k", "clusters-counted")
def best_cluster_count(X: np.ndarray, labelings: Labelings) -> int:
    """Your result is the number of clusters in the best labels. Must their key be that number?"""
    return len(set(list(labelings.values())[np.argmax(scores(X, labelings))]) - {-1})


@mistake("silhouette_samples", "rounded")
def samples_rounded(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Your result is rounded to six decimals. Return the full value, and round only for printing."""
    return silhouettes(X, labels).round(6)


@mistake("silhouette_score", "rounded")
def score_rounded(X: np.ndarray, labels: np.ndarray) -> float:
    """Your result is rounded to six decimals. Return the full value, and round only for printing."""
    return round(float(silhouettes(X[labels != -1], labels[labels != -1]).mean()), 6)


@mistake("davies_bouldin", "rounded")
def index_rounded(X: np.ndarray, labels: np.ndarray) -> float:
    """Your result is rounded to six decimals. Return the full value, and round only for printing."""
    return round(float(np.nanmax(ratios(X, labels), axis=1).mean()), 6)
