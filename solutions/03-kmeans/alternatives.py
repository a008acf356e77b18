"""Other right answers of 03-kmeans."""

import math
import random

import numpy as np
from reference import assign_clusters, inertia, kmeans, update_centroids

from autograder.checks import alternative

Run = tuple[np.ndarray, np.ndarray]


@alternative("init_centroids")
def init_by_redrawing(X: np.ndarray, k: int, rng: np.random.Generator) -> list[list[float]]:
    rows: list[int] = []
    while len(rows) < k:
        row = int(rng.integers(len(X)))
        if row not in rows:
            rows.append(row)
    return [list(X[row]) for row in rows]


@alternative("init_centroids")
def init_by_shuffling(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    return rng.permutation(X)[-k:].astype(float)


@alternative("init_centroids")
def init_in_the_order_of_x(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    return X[np.sort(rng.random(len(X)).argsort()[:k])]


@alternative("assign_clusters")
def assign_by_loops_last_tie(X: np.ndarray, centroids: np.ndarray) -> list[int]:
    labels = []
    for x in X:
        best, least = 0, math.inf
        for j, centroid in enumerate(centroids):
            if math.dist(x, centroid) <= least:
                best, least = j, math.dist(x, centroid)
        labels.append(best)
    return labels


@alternative("assign_clusters")
def assign_by_dot_products(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return ((centroids**2).sum(axis=1) - 2 * X @ centroids.T).argmin(axis=1).astype(float)


@alternative("assign_clusters")
def assign_by_cdist(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    from scipy.spatial.distance import cdist

    return cdist(centroids, X).argsort(axis=0)[0]


@alternative("assign_clusters")
def assign_with_isclose_ties(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    squared = ((X[:, None] - centroids) ** 2).sum(axis=2)
    return np.isclose(squared, squared.min(axis=1, keepdims=True)).argmax(axis=1)


@alternative("update_centroids")
def update_by_loops(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> list[list[float]]:
    result = []
    for j, old in enumerate(centroids):
        members = [x for x, label in zip(X, labels, strict=True) if label == j]
        result.append([sum(column) / len(members) for column in zip(*members, strict=True)] if members else list(old))
    return result


@alternative("update_centroids")
def update_by_matrix(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    member = np.eye(len(centroids))[labels].T
    counts = member.sum(axis=1, keepdims=True)
    return np.where(counts > 0, member @ X / (counts + 1e-12), centroids)


@alternative("update_centroids")
def update_by_groupby(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> object:
    import pandas as pd

    return pd.DataFrame(X).groupby(labels).mean().reindex(range(len(centroids))).fillna(pd.DataFrame(centroids))


@alternative("inertia")
def inertia_by_loop(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    return sum(math.dist(x, centroids[label]) ** 2 for x, label in zip(X, labels, strict=True))


@alternative("inertia")
def inertia_by_cluster(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    return sum(np.sum((X[labels == j] - centroid) ** 2) for j, centroid in enumerate(centroids))


@alternative("inertia")
def inertia_by_dot_products(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    own = centroids[labels]
    return float(np.vdot(X, X) - 2 * np.vdot(X, own) + np.vdot(own, own))


@alternative("kmeans")
def kmeans_by_loops(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> list[list]:
    means = centroids.tolist()
    labels: list[int] = []
    for _ in range(max_iter):
        previous, labels = labels, [int(np.argmin([math.dist(x, mean) for mean in means])) for x in X.tolist()]
        if labels == previous:
            break
        for j in set(labels):
            members = [x for x, label in zip(X.tolist(), labels, strict=True) if label == j]
            means[j] = [sum(column) / len(members) for column in zip(*members, strict=True)]
    return [labels, means]


@alternative("kmeans")
def kmeans_with_tolerance(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    for _ in range(max_iter):
        old, centroids = centroids, update_centroids(X, assign_clusters(X, centroids), centroids)
        if np.linalg.norm(centroids - old, axis=1).max() <= 1e-4:
            break
    return assign_clusters(X, centroids), centroids


@alternative("kmeans")
def kmeans_with_allclose_renumbered(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> Run:
    centroids = centroids[::-1]
    for _ in range(max_iter):
        labels = assign_clusters(X, centroids)
        new = update_centroids(X, labels, centroids)
        if np.allclose(new, centroids, atol=1e-4):
            break
        centroids = new
    return labels.astype(float), centroids


@alternative("kmeans_plus_plus")
def plus_plus_by_loops(X: np.ndarray, k: int, rng: np.random.Generator) -> list[list[float]]:
    rows = X.tolist()
    chosen = [rows[int(rng.random() * len(rows))]]
    while len(chosen) < k:
        weights = [min(math.dist(row, centroid) for centroid in chosen) ** 2 for row in rows]
        left = rng.random() * sum(weights)
        for row, weight in zip(rows, weights, strict=True):
            left -= weight
            if left < 0:
                chosen.append(row)
                break
    return chosen


@alternative("kmeans_plus_plus")
def plus_plus_by_race(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    # Of exponential waiting times, each is the shortest with a chance in proportion to its rate.
    chosen = rng.choice(X, size=1).astype(float)
    for _ in range(k - 1):
        rates = (np.linalg.norm(X[:, None] - chosen, axis=2) ** 2).min(axis=1) + 1e-12
        chosen = np.vstack([chosen, X[(rng.exponential(size=len(X)) / rates).argmin()]])
    return chosen


@alternative("kmeans_plus_plus")
def plus_plus_seeded_from_rng(X: np.ndarray, k: int, rng: np.random.Generator) -> list[np.ndarray]:
    from scipy.spatial.distance import cdist

    dice = random.Random(int(rng.integers(2**62)))
    chosen = [dice.choice(list(X))]
    while len(chosen) < k:
        chosen += dice.choices(list(X), cdist(X, chosen, "sqeuclidean").min(axis=1))
    return chosen


@alternative("best_of_restarts")
def restarts_by_loop_last_tie(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    least = math.inf
    for start in starts:
        labels, centroids = kmeans(X, start)
        if inertia(X, labels, centroids) <= least:
            least, best = inertia(X, labels, centroids), (labels, centroids)
    return best


@alternative("best_of_restarts")
def restarts_by_rerunning(X: np.ndarray, starts: list[np.ndarray]) -> list[list]:
    scores = [inertia(X, *kmeans(X, start)) / len(X) for start in starts]
    return [part.tolist() for part in kmeans(X, starts[int(np.argmin(scores))])]


@alternative("best_of_restarts")
def restarts_with_own_loop(X: np.ndarray, starts: list[np.ndarray]) -> Run:
    runs = []
    for centroids in starts:
        for _ in range(100):
            labels = assign_clusters(X, centroids)
            old, centroids = centroids, update_centroids(X, labels, centroids)
            if np.abs(centroids - old).max() <= 1e-4:
                break
        runs.append((labels, centroids))
    return sorted(runs, key=lambda run: np.linalg.norm(X - run[1][run[0]]))[0]


@alternative("kmeans_plus_plus")
def plus_plus_with_guarded_weights(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    chosen = [int(rng.integers(len(X)))]
    while len(chosen) < k:
        nearest = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1)
        weights = nearest + 1e-8
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@alternative("kmeans_plus_plus")
def plus_plus_with_guarded_total(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    chosen = [int(rng.integers(len(X)))]
    while len(chosen) < k:
        nearest = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1)
        chosen.append(rng.choice(len(X), p=nearest / (nearest.sum() + 1e-10)))
    return X[chosen]
