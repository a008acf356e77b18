"""Exported from source/04-choosing-k by `clusterlab build`. Edit the notebook, not this file."""

import numpy as np
from sklearn.cluster import KMeans


def inertia_curve(X: np.ndarray, ks: np.ndarray) -> np.ndarray:
    """The inertia of k-means with 10 restarts, for each k in ks."""
    return np.array([KMeans(n_clusters=k, n_init=10, random_state=42).fit(X).inertia_ for k in ks])


def elbow(ks: np.ndarray, inertias: np.ndarray) -> int:
    """The k farthest from the straight line through the first and the last point of the curve."""
    ks, inertias = np.asarray(ks), np.asarray(inertias)
    slope = (inertias[-1] - inertias[0]) / (ks[-1] - ks[0])
    line = inertias[0] + slope * (ks - ks[0])
    return int(ks[np.argmax(np.abs(inertias - line))])


def silhouette_samples(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The silhouette s(i) of each row; 0 for a point that is alone in its cluster."""
    clusters = np.unique(labels)
    values = np.zeros(len(X))
    for i, label in enumerate(labels):
        distances = np.linalg.norm(X - X[i], axis=1)
        own = distances[labels == label]
        if len(own) > 1:
            a = own.sum() / (len(own) - 1)  # the point itself adds 0 and is not counted
            b = min(distances[labels == other].mean() for other in clusters if other != label)
            values[i] = (b - a) / max(a, b)
    return values


def silhouette_score(X: np.ndarray, labels: np.ndarray) -> float:
    """The mean silhouette, after the rows labelled -1 are removed."""
    kept = labels != -1
    return float(np.mean(silhouette_samples(X[kept], labels[kept])))


def davies_bouldin(X: np.ndarray, labels: np.ndarray) -> float:
    """The mean, over all clusters, of the largest ratio R to another cluster."""
    groups = [X[labels == label] for label in np.unique(labels)]
    centroids = [group.mean(axis=0) for group in groups]
    spreads = [np.linalg.norm(group - group.mean(axis=0), axis=1).mean() for group in groups]
    worst = []
    for i in range(len(groups)):
        rivals = [j for j in range(len(groups)) if j != i]
        worst.append(max((spreads[i] + spreads[j]) / np.linalg.norm(centroids[i] - centroids[j]) for j in rivals))
    return float(np.mean(worst))


def best_k(X: np.ndarray, labelings: dict[int, np.ndarray]) -> int:
    """The key of the labelling with the highest silhouette score."""
    return max(labelings, key=lambda k: silhouette_score(X, labelings[k]))


__all__ = [
    "inertia_curve",
    "elbow",
    "silhouette_samples",
    "silhouette_score",
    "davies_bouldin",
    "best_k",
]
