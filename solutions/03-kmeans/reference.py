"""Exported from source/03-kmeans by `clusterlab build`. Edit the notebook, not this file."""

import numpy as np


def init_centroids(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """k different rows of X, chosen uniformly at random."""
    return X[rng.choice(len(X), size=k, replace=False)]


def assign_clusters(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """The index of the nearest centroid, for each row of X."""
    squared = ((X[:, None, :] - centroids[None, :, :]) ** 2).sum(axis=2)
    return squared.argmin(axis=1)


def update_centroids(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """The mean of each cluster. An empty cluster keeps its centroid."""
    updated = np.array(centroids, dtype=float)
    for j in range(len(centroids)):
        members = X[labels == j]
        if len(members) > 0:
            updated[j] = members.mean(axis=0)
    return updated


def inertia(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """The sum of squared distances from each point to the centroid of its cluster."""
    return float(((X - centroids[labels]) ** 2).sum())


def kmeans(X: np.ndarray, centroids: np.ndarray, max_iter: int = 100) -> tuple[np.ndarray, np.ndarray]:
    """The labels and centroids that k-means reaches from this start."""
    labels = assign_clusters(X, centroids)
    for _ in range(max_iter):
        centroids = update_centroids(X, labels, centroids)
        previous, labels = labels, assign_clusters(X, centroids)
        if np.array_equal(labels, previous):
            break
    return labels, centroids


def kmeans_plus_plus(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """k rows of X in the order drawn by k-means++."""
    chosen = [int(rng.integers(len(X)))]
    nearest = np.full(len(X), np.inf)
    while len(chosen) < k:
        nearest = np.minimum(nearest, ((X - X[chosen[-1]]) ** 2).sum(axis=1))
        chosen.append(rng.choice(len(X), p=nearest / nearest.sum()))
    return X[chosen]


def best_of_restarts(X: np.ndarray, starts: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The labels and centroids of the k-means run with the least inertia."""
    runs = [kmeans(X, start) for start in starts]
    return min(runs, key=lambda run: inertia(X, run[0], run[1]))


__all__ = [
    "init_centroids",
    "assign_clusters",
    "update_centroids",
    "inertia",
    "kmeans",
    "kmeans_plus_plus",
    "best_of_restarts",
]
