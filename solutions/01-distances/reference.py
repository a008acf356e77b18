"""Exported from source/01-distances by `clusterlab build`. Edit the notebook, not this file."""

import numpy as np


def euclidean(a: np.ndarray, b: np.ndarray) -> float:
    """The straight-line distance between two points."""
    return float(np.sqrt(np.sum((a - b) ** 2)))


def manhattan(a: np.ndarray, b: np.ndarray) -> float:
    """The distance between two points along the axes."""
    return float(np.sum(np.abs(a - b)))


def cosine_similarity(a: np.ndarray, b: np.ndarray) -> float:
    """The cosine of the angle between two non-zero vectors."""
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))


def pairwise_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """The (n, m) Euclidean distances between the rows of A and the rows of B."""
    differences = A[:, None, :] - B[None, :, :]
    return np.sqrt(np.sum(differences**2, axis=2))


def standardize(X: np.ndarray) -> np.ndarray:
    """The z-scores of each column; a constant column becomes zeros."""
    spread = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(spread == 0, 1, spread)


def nearest_neighbors(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """The indices of the k rows of X nearest to query, nearest first."""
    distances = np.linalg.norm(X - query, axis=1)
    return np.argsort(distances)[:k]


__all__ = [
    "euclidean",
    "manhattan",
    "cosine_similarity",
    "pairwise_distances",
    "standardize",
    "nearest_neighbors",
]
