"""Exported from source/02-similarity by `clusterlab build`. Edit the notebook, not this file."""

import numpy as np


def haversine(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    """The great-circle distance between two (latitude, longitude) pairs in degrees."""
    lat1, lon1 = np.radians(p)
    lat2, lon2 = np.radians(q)
    h = np.sin((lat2 - lat1) / 2) ** 2 + np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    return float(2 * radius * np.arcsin(np.sqrt(h)))


def pearson_distance(a: np.ndarray, b: np.ndarray) -> float:
    """One minus Pearson's correlation of a and b."""
    u, v = a - np.mean(a), b - np.mean(b)
    return float(1 - u @ v / (np.linalg.norm(u) * np.linalg.norm(v)))


def ranks(a: np.ndarray) -> np.ndarray:
    """The rank of each value, from 1; equal values share their mean rank."""
    ordered = np.sort(a)
    first = np.searchsorted(ordered, a, side="left") + 1
    last = np.searchsorted(ordered, a, side="right")
    return (first + last) / 2


def spearman_distance(a: np.ndarray, b: np.ndarray) -> float:
    """One minus Spearman's rank correlation of a and b."""
    return pearson_distance(ranks(a), ranks(b))


def mahalanobis(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """The distance between a and b under the covariance matrix cov."""
    v = a - b
    return float(np.sqrt(v @ np.linalg.inv(cov) @ v))


def semivariogram(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Half the mean squared difference of the pairs in each distance bin; NaN for an empty bin."""
    i, j = np.triu_indices(len(coords), k=1)
    distances = np.linalg.norm(coords[i] - coords[j], axis=1)
    squares = (values[i] - values[j]) ** 2
    gamma = np.full(len(edges) - 1, np.nan)
    for k in range(len(gamma)):
        inside = (edges[k] <= distances) & (distances < edges[k + 1])
        if inside.any():
            gamma[k] = squares[inside].mean() / 2
    return gamma


__all__ = [
    "haversine",
    "pearson_distance",
    "ranks",
    "spearman_distance",
    "mahalanobis",
    "semivariogram",
]
