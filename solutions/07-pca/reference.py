"""Exported from source/07-pca by `clusterlab build`. Edit the notebook, not this file."""

import numpy as np


def center(X: np.ndarray) -> np.ndarray:
    """X minus its column means."""
    return X - X.mean(axis=0)


def covariance(X: np.ndarray) -> np.ndarray:
    """The (d, d) covariance matrix of data that is not yet centred."""
    centred = center(X)
    return centred.T @ centred / len(X)


def principal_components(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The first k components as (k, d) unit rows, and their variances, largest first."""
    values, vectors = np.linalg.eigh(covariance(X))
    largest = np.argsort(values)[::-1][:k]
    return vectors[:, largest].T, values[largest]


def project(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """The (n, k) scores of the rows of X."""
    return (X - mean) @ components.T


def reconstruct(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """The (n, d) points that these scores describe."""
    return mean + scores @ components


def explained_variance_ratio(X: np.ndarray) -> np.ndarray:
    """Each component's share of the total variance, largest first."""
    _, variances = principal_components(X, X.shape[1])
    return variances / variances.sum()


def components_for(ratios: np.ndarray, threshold: float) -> int:
    """The fewest components whose shares add up to at least the threshold."""
    # The allowance lets a total of 0.9999999999999999 reach a threshold of 1.
    too_few = np.cumsum(ratios) < threshold - 1e-12
    return int(too_few.sum()) + 1


__all__ = [
    "center",
    "covariance",
    "principal_components",
    "project",
    "reconstruct",
    "explained_variance_ratio",
    "components_for",
]
