"""Public examples, comparisons and banned routines."""

import numpy as np
from rules import same_densities, same_embedding, same_links, same_mixture, same_shares

from autograder.checks import Exercise

MIXTURES = [
    "sklearn.mixture.GaussianMixture",
    "sklearn.mixture.BayesianGaussianMixture",
    "sklearn.mixture._gaussian_mixture._estimate_log_gaussian_prob",
    "sklearn.mixture._gaussian_mixture._estimate_gaussian_parameters",
    "sklearn.mixture._gaussian_mixture._estimate_gaussian_covariances_full",
]
SPECTRAL = ["sklearn.cluster.SpectralClustering", "sklearn.manifold.SpectralEmbedding"]


def laplacian(W: list[list[int]]) -> np.ndarray:
    """Example input; each W below has degrees that are squares, so the entries stay short."""
    roots = np.sqrt(np.sum(W, axis=1))
    return np.eye(len(W)) - np.array(W) / np.outer(roots, roots)


EXERCISES: dict[str, Exercise] = {}

EXERCISES["gaussian_density"] = Exercise(
    examples=[
        (np.array([[2.0, 1.0], [0.0, 0.0], [-1.0, 0.5]]), np.zeros(2), np.array([[4.0, 0.0], [0.0, 1.0]])),
        (np.array([[1, 2], [3, 1]]), np.array([1, -1]), np.array([[3, 1], [1, 2]])),
        (np.array([[1.0], [1.5]]), np.array([1.0]), np.array([[0.1]])),
        (np.array([[1.0, 0.0, 2.0]]), np.array([0.0, 1.0, 1.0]), np.diag([1.0, 2.0, 3.0])),
    ],
    same=same_densities,
    ready_made=[
        "scipy.stats.multivariate_normal",
        "scipy.stats.matrix_normal",
        "scipy.stats.multivariate_t",
        *MIXTURES,
    ],
)

EXERCISES["e_step"] = Exercise(
    examples=[
        (
            np.array([[0.0], [1.5], [3.0]]),
            np.array([0.75, 0.25]),
            np.array([[0.0], [3.0]]),
            np.array([[[1.0]], [[4.0]]]),
        ),
        (
            np.array([[0, 1], [2, 1]]),
            np.array([0.4, 0.6]),
            np.array([[0, 0], [2, 2]]),
            np.array([[[2, 1], [1, 2]], [[1, 0], [0, 4]]]),
        ),
        (np.array([[1.0, 2.0], [0.0, 1.0]]), np.array([1.0]), np.array([[1.0, 1.0]]), np.array([np.eye(2)])),
        (np.array([[1.0]]), np.array([0.5, 0.5]), np.array([[0.0], [3.0]]), np.ones((2, 1, 1))),
    ],
    same=same_shares,
    ready_made=MIXTURES,
    picture="matrix",
)

EXERCISES["m_step"] = Exercise(
    examples=[
        (np.array([[0.0, 0.0], [4.0, 0.0], [4.0, 4.0]]), np.array([[1.0, 0.0], [0.5, 0.5], [0.5, 0.5]])),
        (np.array([[0, 1], [1, 4], [5, 2], [8, 3]]), np.array([[0.9, 0.1], [0.8, 0.2], [0.3, 0.7], [0.2, 0.8]])),
        (np.array([[1], [2], [6], [9]]), np.array([[1, 0], [1, 0], [1, 0], [0, 1]])),
        (np.array([[1.0, 0.0], [3.0, 2.0]]), np.array([[0.9, 0.1], [0.7, 0.3]])),
    ],
    same=same_mixture,
    ready_made=MIXTURES,
)

EXERCISES["rbf_affinity"] = Exercise(
    examples=[
        (np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 2.0]]), 0.5),
        (np.array([[1, 2, 0], [-1, 3, 1], [1, 2, 0], [0, 0, 0]]), 0.1),
        (np.array([[0.5], [1.0]]), 3),
        (np.array([[0.0], [1.0], [4.0]]), 2.0),
    ],
    same=same_links,
    ready_made=[
        "sklearn.metrics.pairwise.rbf_kernel",
        "sklearn.metrics.pairwise.pairwise_kernels",
        "sklearn.gaussian_process.kernels.RBF",
        *SPECTRAL,
    ],
    picture="matrix",
)

EXERCISES["normalized_laplacian"] = Exercise(
    examples=[
        (np.array([[0.0, 0.8, 0.2], [0.8, 0.0, 0.5], [0.2, 0.5, 0.0]]),),
        (np.array([[0, 1, 0], [1, 0, 3], [0, 3, 0]]),),
    ],
    ready_made=["scipy.sparse.csgraph.laplacian"],
    picture="matrix",
)

EXERCISES["spectral_embedding"] = Exercise(
    examples=[
        (laplacian([[0, 4, 0, 0], [4, 0, 12, 0], [0, 12, 0, 4], [0, 0, 4, 0]]), 2),
        (np.array([[1, -1, 0, 0], [-1, 1, 0, 0], [0, 0, 1, -1], [0, 0, -1, 1]]), 2),
        (laplacian([[0, 9, 0], [9, 0, 16], [0, 16, 0]]), 1),
        # A triangle: the eigenvalue 1.5 occurs twice.
        (laplacian([[0, 2, 2], [2, 0, 2], [2, 2, 0]]), 3),
    ],
    same=same_embedding,
    ready_made=["sklearn.manifold.spectral_embedding", "sklearn.cluster.spectral_clustering", *SPECTRAL],
)
