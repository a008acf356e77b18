"""Other right answers for 04-choosing-k."""

import math
from statistics import fmean

import numpy as np
import pandas as pd
from reference import silhouette_samples, silhouette_score
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import KMeans, k_means

from autograder.checks import alternative


@alternative("inertia_curve")
def curve_restarts_by_loop(X: np.ndarray, ks: np.ndarray) -> list[float]:
    curve = []
    for k in ks:
        curve.append(min(KMeans(k, n_init=1, random_state=seed).fit(X).inertia_ for seed in range(10)))
    return curve


@alternative("inertia_curve")
def curve_unseeded(X: np.ndarray, ks: np.ndarray) -> tuple[float, ...]:
    return tuple(k_means(X, k, n_init=10)[2] for k in ks)


@alternative("inertia_curve")
def curve_from_random_starts(X: np.ndarray, ks: np.ndarray) -> pd.Series:
    return pd.Series([-KMeans(k, init="random", n_init=10, random_state=7).fit(X).score(X) for k in ks], index=ks)


@alternative("elbow")
def elbow_perpendicular_by_loop(ks: np.ndarray, inertias: np.ndarray) -> int:
    width, height = ks[-1] - ks[0], inertias[-1] - inertias[0]
    best, farthest = ks[0], 0.0
    for k, inertia in zip(ks, inertias, strict=True):
        distance = abs(height * (k - ks[0]) - width * (inertia - inertias[0])) / math.hypot(width, height)
        if distance >= farthest:
            best, farthest = k, distance
    return best


@alternative("elbow")
def elbow_in_unit_square(ks: np.ndarray, inertias: np.ndarray) -> float:
    x = (ks - ks[0]) / (ks[-1] - ks[0])
    y = (inertias - inertias[0]) / (inertias[-1] - inertias[0] + 1e-12)
    return float(ks[np.abs(x - y).argmax()])


@alternative("elbow")
def elbow_by_projection(ks: np.ndarray, inertias: np.ndarray) -> int:
    offsets = np.column_stack([ks - ks[0], inertias - inertias[0]])
    direction = offsets[-1] / np.linalg.norm(offsets[-1])
    return ks[np.linalg.norm(offsets - np.outer(offsets @ direction, direction), axis=1).argmax()]


@alternative("silhouette_samples")
def samples_by_loop(X: np.ndarray, labels: np.ndarray) -> list[float]:
    values = []
    for i in range(len(X)):
        distances: dict[int, list[float]] = {}
        for j in range(len(X)):
            if j != i:
                distances.setdefault(labels[j], []).append(math.dist(X[i], X[j]))
        if labels[i] not in distances:
            values.append(0.0)
            continue
        a = fmean(distances.pop(labels[i]))
        b = min(fmean(group) for group in distances.values())
        values.append((b - a) / max(a, b))
    return values


@alternative("silhouette_samples")
def samples_by_dot_products(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    squares = (X**2).sum(axis=1)
    distances = np.sqrt(np.maximum(squares[:, None] + squares - 2 * X @ X.T, 0))
    member = labels[:, None] == np.unique(labels)
    sums, sizes = distances @ member, member.sum(axis=0)
    mates = member @ sizes - 1
    a = sums[member] / np.maximum(mates, 1)
    b = np.where(member, np.inf, sums / sizes).min(axis=1)
    return np.where(mates > 0, (b - a) / (np.maximum(a, b) + 1e-9), 0)


@alternative("silhouette_samples")
def samples_by_pandas(X: np.ndarray, labels: np.ndarray) -> pd.Series:
    distances = cdist(X, X)
    np.fill_diagonal(distances, np.nan)
    means = pd.DataFrame(distances).groupby(labels).mean()
    own = means.index.to_numpy()[:, None] == labels
    a, b = means.where(own).min(), means.mask(own).min()
    return ((b - a) / np.maximum(a, b)).fillna(0)


@alternative("silhouette_score")
def score_by_loop(X: np.ndarray, labels: np.ndarray) -> float:
    kept = [i for i in range(len(X)) if labels[i] != -1]
    return fmean(samples_by_loop(X[kept], labels[kept]))


@alternative("silhouette_score")
def score_by_deleting(X: np.ndarray, labels: np.ndarray) -> float:
    noise = np.flatnonzero(labels < 0)
    values = silhouette_samples(np.delete(X, noise, axis=0), np.delete(labels, noise))
    return sum(values) / len(values)


@alternative("silhouette_score")
def score_from_library_samples(X: np.ndarray, labels: np.ndarray) -> float:
    return metrics.silhouette_samples(X[labels >= 0], labels[labels >= 0]).mean()


@alternative("davies_bouldin")
def index_by_loop(X: np.ndarray, labels: np.ndarray) -> float:
    centroids, spreads = {}, {}
    for label in set(labels):
        rows = [row for row, own in zip(X, labels, strict=True) if own == label]
        centroids[label] = [fmean(column) for column in zip(*rows, strict=True)]
        spreads[label] = fmean(math.dist(row, centroids[label]) for row in rows)
    total = 0.0
    for i in centroids:
        total += max((spreads[i] + spreads[j]) / math.dist(centroids[i], centroids[j]) for j in centroids if j != i)
    return total / len(centroids)


@alternative("davies_bouldin")
def index_by_matrix(X: np.ndarray, labels: np.ndarray) -> float:
    member = np.unique(labels)[:, None] == labels
    weights = member / member.sum(axis=1, keepdims=True)
    centroids = weights @ X
    spreads = (weights * metrics.pairwise_distances(centroids, X)).sum(axis=1)
    ratios = (spreads[:, None] + spreads) / (cdist(centroids, centroids) + 1e-9)
    np.fill_diagonal(ratios, 0)
    return ratios.max(axis=1).mean()


@alternative("davies_bouldin")
def index_by_pandas(X: np.ndarray, labels: np.ndarray) -> float:
    groups = pd.DataFrame(X).groupby(labels)
    spreads = pd.Series(np.linalg.norm(X - groups.transform("mean"), axis=1)).groupby(labels).mean().to_numpy()
    gaps = cdist(groups.mean(), groups.mean())
    np.fill_diagonal(gaps, np.inf)
    return (np.add.outer(spreads, spreads) / gaps).max(axis=1).mean()


@alternative("best_k")
def best_by_loop(X: np.ndarray, labelings: dict[int, np.ndarray]) -> int:
    best, highest = 0, -1.0
    for k in sorted(labelings):
        score = silhouette_score(X, labelings[k])
        if score >= highest:
            best, highest = k, score
    return best


@alternative("best_k")
def best_by_series(X: np.ndarray, labelings: dict[int, np.ndarray]) -> int:
    return pd.Series({k: silhouette_score(X, labels) for k, labels in labelings.items()}).idxmax()


@alternative("best_k")
def best_by_library(X: np.ndarray, labelings: dict[int, np.ndarray]) -> float:
    scores = [metrics.silhouette_score(X[labels != -1], labels[labels != -1]) for labels in labelings.values()]
    return float(list(labelings)[np.argmax(scores)])
