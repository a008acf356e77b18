"""Exported from source/09-mixtures-spectral by `clusterlab build`. Edit the notebook, not this file."""

import numpy as np


def gaussian_density(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """The multivariate normal density at each row of X, shape (n,)."""
    offsets = X - mean
    squared = (offsets @ np.linalg.inv(cov) * offsets).sum(axis=1)
    return np.exp(-squared / 2) / np.sqrt((2 * np.pi) ** len(mean) * np.linalg.det(cov))


def e_step(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Each component's responsibility for each row of X, shape (n, k)."""
    densities = np.column_stack([gaussian_density(X, means[j], covs[j]) for j in range(len(weights))])
    claims = weights * densities
    return claims / claims.sum(axis=1, keepdims=True)


def m_step(X: np.ndarray, responsibilities: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The (weights, means, covs) that fit these responsibilities best."""
    totals = responsibilities.sum(axis=0)
    means = responsibilities.T @ X / totals[:, None]
    covs = []
    for j in range(len(totals)):
        offsets = X - means[j]
        covs.append((responsibilities[:, j] * offsets.T) @ offsets / totals[j])
    return totals / len(X), means, np.array(covs)


def rbf_affinity(X: np.ndarray, gamma: float) -> np.ndarray:
    """The (n, n) affinities between the rows of X, with a zero diagonal."""
    squared = ((X[:, None] - X) ** 2).sum(axis=2)
    W = np.exp(-gamma * squared)
    np.fill_diagonal(W, 0)
    return W


def normalized_laplacian(W: np.ndarray) -> np.ndarray:
    """The normalised Laplacian of the affinity matrix W."""
    degrees = W.sum(axis=1)
    return np.eye(len(W)) - W / np.sqrt(np.outer(degrees, degrees))


def spectral_embedding(L: np.ndarray, k: int) -> np.ndarray:
    """Orthonormal eigenvectors of the k smallest eigenvalues of L, as the columns of an (n, k) array."""
    _, vectors = np.linalg.eigh(L)
    return vectors[:, :k]


__all__ = [
    "gaussian_density",
    "e_step",
    "m_step",
    "rbf_affinity",
    "normalized_laplacian",
    "spectral_embedding",
]
