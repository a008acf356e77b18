"""Exported from source/08-tsne by `clusterlab build`. Edit the notebook, not this file."""

import numpy as np


def distance_contrast(X: np.ndarray) -> float:
    """(largest - smallest) / smallest, over the distances between different rows of X."""
    first, second = np.triu_indices(len(X), k=1)
    distances = np.linalg.norm(X[first] - X[second], axis=1)
    return float((distances.max() - distances.min()) / distances.min())


def neighbor_probabilities(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    """The probability of picking each other point, given the squared distances to them."""
    weights = np.exp(-sq_distances / (2 * sigma**2))
    return weights / weights.sum()


def perplexity(p: np.ndarray) -> float:
    """The effective number of neighbours: 2 to the power of the entropy of p in bits."""
    positive = p[p > 0]
    entropy = -np.sum(positive * np.log2(positive))
    return float(2**entropy)


def find_sigma(sq_distances: np.ndarray, target: float) -> float:
    """A sigma between 1e-3 and 1e3 whose perplexity is within 0.01 of the target."""
    low, high = 1e-3, 1e3
    for _ in range(40):
        sigma = (low + high) / 2
        if perplexity(neighbor_probabilities(sq_distances, sigma)) < target:
            low = sigma
        else:
            high = sigma
    return sigma


def joint_probabilities(conditional: np.ndarray) -> np.ndarray:
    """The symmetric matrix P made from the conditional probabilities."""
    return (conditional + conditional.T) / (2 * len(conditional))


def student_t_affinities(Y: np.ndarray) -> np.ndarray:
    """The matrix Q of neighbour probabilities between the rows of the map Y."""
    differences = Y[:, None] - Y[None, :]
    weights = 1 / (1 + np.sum(differences**2, axis=2))
    np.fill_diagonal(weights, 0)
    return weights / weights.sum()


def kl_divergence(P: np.ndarray, Q: np.ndarray) -> float:
    """The Kullback-Leibler divergence KL(P, Q), with the natural logarithm."""
    counted = P > 0
    return float(np.sum(P[counted] * np.log(P[counted] / Q[counted])))


def tsne_gradient(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """The gradient of KL(P, Q) by the map Y: one row for each point."""
    differences = Y[:, None] - Y[None, :]
    weights = 1 / (1 + np.sum(differences**2, axis=2))
    springs = (P - student_t_affinities(Y)) * weights
    return 4 * np.sum(springs[:, :, None] * differences, axis=1)


__all__ = [
    "distance_contrast",
    "neighbor_probabilities",
    "perplexity",
    "find_sigma",
    "joint_probabilities",
    "student_t_affinities",
    "kl_divergence",
    "tsne_gradient",
]
