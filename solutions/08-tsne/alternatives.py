"""Other right answers."""

import math
from itertools import combinations

import numpy as np
from reference import kl_divergence, neighbor_probabilities, perplexity, student_t_affinities
from scipy import optimize, special, stats
from scipy.spatial.distance import cdist, pdist, squareform

from autograder.checks import alternative


def squared_by_dot_products(Y: np.ndarray) -> np.ndarray:
    lengths = np.sum(Y * Y, axis=1)
    return np.maximum(lengths[:, None] + lengths - 2 * Y @ Y.T, 0)


def miss(sq_distances: np.ndarray, sigma: float, target: float) -> float:
    return perplexity(neighbor_probabilities(sq_distances, sigma)) - target


# distance_contrast


@alternative("distance_contrast")
def contrast_by_loops(X: np.ndarray) -> float:
    distances = [math.dist(a, b) for a, b in combinations(X, 2)]
    return (max(distances) - min(distances)) / min(distances)


@alternative("distance_contrast")
def contrast_by_pdist(X: np.ndarray) -> float:
    distances = pdist(X)
    return distances.max() / distances.min() - 1


@alternative("distance_contrast")
def contrast_by_dot_products(X: np.ndarray) -> float:
    distances = np.sqrt(squared_by_dot_products(X)[~np.eye(len(X), dtype=bool)])
    return np.ptp(distances) / (distances.min() + 1e-8)


# neighbor_probabilities


@alternative("neighbor_probabilities")
def probabilities_by_loops(sq_distances: np.ndarray, sigma: float) -> list[float]:
    weights = [math.exp(-value / 2 / sigma / sigma) for value in sq_distances]
    return [weight / sum(weights) for weight in weights]


@alternative("neighbor_probabilities")
def probabilities_by_softmax(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    return special.softmax(-0.5 * sq_distances / sigma**2)


@alternative("neighbor_probabilities")
def probabilities_shifted(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    weights = np.exp((sq_distances.min() - sq_distances) / (2 * sigma**2))
    return weights / weights.sum()


@alternative("neighbor_probabilities")
def probabilities_guarded(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    weights = np.exp(-sq_distances / (2 * sigma**2 + 1e-8))
    return weights / (weights.sum() + 1e-8)


# perplexity


@alternative("perplexity")
def perplexity_by_loop(p: np.ndarray) -> float:
    return 2 ** sum(share * math.log2(1 / share) for share in p if share > 0)


@alternative("perplexity")
def perplexity_by_scipy(p: np.ndarray) -> float:
    return np.exp(stats.entropy(p))


@alternative("perplexity")
def perplexity_as_product(p: np.ndarray) -> float:
    return 1 / np.prod(p**p)


@alternative("perplexity")
def perplexity_guarded(p: np.ndarray) -> float:
    return 2 ** -np.sum(p * np.log2(p + 1e-12))


@alternative("perplexity")
def perplexity_clipped(p: np.ndarray) -> float:
    p = np.clip(p, 1e-12, 1)
    return 2 ** -np.sum(p * np.log2(p))


# find_sigma


@alternative("find_sigma")
def sigma_by_loops(sq_distances: np.ndarray, target: float) -> float:
    low, high = 0.0, 1e3
    while True:
        sigma = (low + high) / 2
        weights = [math.exp(-value / (2 * sigma**2)) for value in sq_distances]
        total = sum(weights)
        shares = [weight / total for weight in weights]
        error = 2 ** -sum(share * math.log2(share) for share in shares if share > 0) - target
        if abs(error) <= 0.01:
            return sigma
        low, high = (low, sigma) if error > 0 else (sigma, high)


@alternative("find_sigma")
def sigma_by_geometric_means(sq_distances: np.ndarray, target: float) -> float:
    low, high, sigma = 1e-10, 1e10, 1.0
    while abs(error := miss(sq_distances, sigma, target)) > 0.01:
        low, high = (low, sigma) if error > 0 else (sigma, high)
        sigma = math.sqrt(low * high)
    return sigma


@alternative("find_sigma")
def sigma_by_root_finder(sq_distances: np.ndarray, target: float) -> float:
    return optimize.brentq(lambda sigma: miss(sq_distances, sigma, target), 1e-3, 1e3)


@alternative("find_sigma")
def sigma_by_finer_steps(sq_distances: np.ndarray, target: float) -> float:
    sigma = 1e-3
    for factor in (2, 1.1, 1.01, 1.001, 1.0001):
        while miss(sq_distances, sigma * factor, target) < 0:
            sigma *= factor
    return sigma


# joint_probabilities


@alternative("joint_probabilities")
def joint_by_loops(conditional: np.ndarray) -> list[list[float]]:
    n = len(conditional)
    return [[(conditional[i][j] + conditional[j][i]) / (2 * n) for j in range(n)] for i in range(n)]


@alternative("joint_probabilities")
def joint_by_total(conditional: np.ndarray) -> np.ndarray:
    both = conditional + conditional.T
    return both / both.sum()


@alternative("joint_probabilities")
def joint_guarded(conditional: np.ndarray) -> np.ndarray:
    return np.maximum(np.mean([conditional, conditional.T], axis=0) / len(conditional), 1e-8)


# student_t_affinities


@alternative("student_t_affinities")
def affinities_by_loops(Y: np.ndarray) -> list[list[float]]:
    n = len(Y)
    weights = [[0 if i == j else 1 / (1 + math.dist(Y[i], Y[j]) ** 2) for j in range(n)] for i in range(n)]
    total = sum(map(sum, weights))
    return [[weight / total for weight in row] for row in weights]


@alternative("student_t_affinities")
def affinities_by_pdist(Y: np.ndarray) -> np.ndarray:
    weights = 1 / (1 + pdist(Y, "sqeuclidean"))
    return squareform(weights / (2 * weights.sum()))


@alternative("student_t_affinities")
def affinities_by_dot_products(Y: np.ndarray) -> np.ndarray:
    weights = 1 / (1 + squared_by_dot_products(Y))
    np.fill_diagonal(weights, 0)
    return np.maximum(weights / (weights.sum() + 1e-8), 1e-8)


# kl_divergence


@alternative("kl_divergence")
def divergence_by_loops(P: np.ndarray, Q: np.ndarray) -> float:
    return 2 * sum(P[i, j] * math.log(P[i, j] / Q[i, j]) for i, j in combinations(range(len(P)), 2) if P[i, j])


@alternative("kl_divergence")
def divergence_by_cross_entropy(P: np.ndarray, Q: np.ndarray) -> float:
    return np.sum(special.xlogy(P, P) - special.xlogy(P, Q))


@alternative("kl_divergence")
def divergence_guarded(P: np.ndarray, Q: np.ndarray) -> float:
    return np.sum(P * np.log((P + 1e-12) / (Q + 1e-12)))


@alternative("kl_divergence")
def divergence_guarded_twice(P: np.ndarray, Q: np.ndarray) -> float:
    return np.sum(P * np.log(P / (Q + 1e-12) + 1e-12))


@alternative("kl_divergence")
def divergence_clipped(P: np.ndarray, Q: np.ndarray) -> float:
    P, Q = np.maximum(P, 1e-12), np.maximum(Q, 1e-12)
    return np.sum(P * np.log(P / Q))


# tsne_gradient


@alternative("tsne_gradient")
def gradient_by_loops(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    Q = student_t_affinities(Y)
    gradient = np.zeros(Y.shape)
    for i in range(len(Y)):
        for j in range(len(Y)):
            gradient[i] += 4 * (P[i, j] - Q[i, j]) * (Y[i] - Y[j]) / (1 + math.dist(Y[i], Y[j]) ** 2)
    return gradient


@alternative("tsne_gradient")
def gradient_by_matrix_product(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    weights = 1 / (1 + cdist(Y, Y, "sqeuclidean"))
    springs = (P - weights / (weights.sum() - len(Y))) * weights
    return 4 * (np.diag(springs.sum(axis=1)) - springs) @ Y


@alternative("tsne_gradient")
def gradient_by_dot_products(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    springs = (P - np.maximum(student_t_affinities(Y), 1e-12)) / (1 + squared_by_dot_products(Y))
    return 4 * (springs.sum(axis=1, keepdims=True) * Y - springs @ Y)


@alternative("tsne_gradient")
def gradient_by_small_steps(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    gradient = np.zeros(Y.shape)
    for index in np.ndindex(Y.shape):
        step = np.zeros(Y.shape)
        step[index] = 1e-5
        ahead, behind = (kl_divergence(P, student_t_affinities(moved)) for moved in (Y + step, Y - step))
        gradient[index] = (ahead - behind) / 2e-5
    return gradient
