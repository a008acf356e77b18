"""Exported from source/05-dbscan by `clusterlab build`. Edit the notebook, not this file."""

import numpy as np


def region_query(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    """The indices of the rows within eps of row i, including i."""
    distances = np.linalg.norm(X - X[i], axis=1)
    return np.flatnonzero(distances <= eps)


def core_points(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """True for each row with at least min_samples points in its neighbourhood."""
    return np.array([len(region_query(X, i, eps)) >= min_samples for i in range(len(X))])


def point_types(X: np.ndarray, eps: float, min_samples: int) -> list[str]:
    """The type of each row: "core", "border" or "noise"."""
    core = core_points(X, eps, min_samples)
    types = []
    for i in range(len(X)):
        if core[i]:
            types.append("core")
        elif any(core[j] for j in region_query(X, i, eps)):
            types.append("border")
        else:
            types.append("noise")
    return types


def dbscan(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """The cluster of each row, or -1 for noise."""
    core = core_points(X, eps, min_samples)
    labels = np.full(len(X), -1)
    clusters = 0
    for start in range(len(X)):
        if not core[start] or labels[start] != -1:
            continue
        labels[start] = clusters
        to_do = [start]
        while to_do:
            for j in region_query(X, to_do.pop(), eps):
                if labels[j] == -1:
                    labels[j] = clusters
                    if core[j]:
                        to_do.append(j)
        clusters += 1
    return labels


def k_distances(X: np.ndarray, k: int) -> np.ndarray:
    """Each row's distance to its k-th nearest other row, sorted ascending."""
    distances = np.linalg.norm(X[:, None, :] - X[None, :, :], axis=2)
    # After sorting, column 0 holds each row's distance to itself.
    return np.sort(np.sort(distances, axis=1)[:, k])


__all__ = [
    "region_query",
    "core_points",
    "point_types",
    "dbscan",
    "k_distances",
]
