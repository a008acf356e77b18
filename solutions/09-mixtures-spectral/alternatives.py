"""Other right answers."""

import math

import numpy as np
from reference import gaussian_density
from scipy import linalg, special, stats
from scipy.spatial import distance

from autograder.checks import alternative


@alternative("gaussian_density")
def density_by_loops(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> list[float]:
    d, inverse = len(mean), np.linalg.inv(cov)
    result = []
    for x in X:
        squared = sum((x[a] - mean[a]) * inverse[a, b] * (x[b] - mean[b]) for a in range(d) for b in range(d))
        result.append(math.exp(-squared / 2) / math.sqrt((2 * math.pi) ** d * np.linalg.det(cov) + 1e-8))
    return result


@alternative("gaussian_density")
def density_by_whitening(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    root = np.linalg.cholesky(cov)
    return stats.norm.pdf(np.linalg.solve(root, (X - mean).T)).prod(axis=0) / np.diag(root).prod()


@alternative("gaussian_density")
def density_by_logs_with_a_ridge(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    cov = cov + 1e-8 * np.eye(len(cov))
    squared = distance.cdist(X, [mean], "mahalanobis", VI=np.linalg.inv(cov))[:, 0] ** 2
    return np.exp(-0.5 * (squared + np.linalg.slogdet(2 * np.pi * cov)[1]))


@alternative("e_step")
def e_step_by_loops(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> list[list[float]]:
    rows = []
    for x in X:
        claims = [weights[j] * gaussian_density(x[None], means[j], covs[j])[0] for j in range(len(weights))]
        rows.append([claim / sum(claims) for claim in claims])
    return rows


@alternative("e_step")
def e_step_by_softmax(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    logs = [stats.multivariate_normal(mean, cov).logpdf(X) for mean, cov in zip(means, covs, strict=True)]
    return special.softmax(np.column_stack(logs) + np.log(weights), axis=1)


@alternative("e_step")
def e_step_with_guards(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    claims = np.zeros((len(X), len(weights)))
    for j, weight in enumerate(weights):
        claims[:, j] = weight * gaussian_density(X, means[j], covs[j] + 1e-8 * np.eye(X.shape[1]))
    return claims / (claims.sum(axis=1)[:, None] + 1e-8)


@alternative("m_step")
def m_step_by_loops(X: np.ndarray, R: np.ndarray) -> list[list]:
    weights, means, covs = [], [], []
    for shares in R.T:
        total = sum(shares)
        mean = sum(r * x for r, x in zip(shares, X, strict=True)) / total
        weights.append(total / len(X))
        means.append(mean)
        covs.append(sum(r * np.outer(x - mean, x - mean) for r, x in zip(shares, X, strict=True)) / total)
    return [weights, means, covs]


@alternative("m_step")
def m_step_by_np_cov(X: np.ndarray, R: np.ndarray) -> tuple:
    means = [np.average(X, axis=0, weights=shares) for shares in R.T]
    return R.mean(axis=0), means, [np.atleast_2d(np.cov(X.T, aweights=shares, ddof=0)) for shares in R.T]


@alternative("m_step")
def m_step_with_a_ridge(X: np.ndarray, R: np.ndarray) -> tuple:
    totals = R.sum(axis=0) + 1e-8
    means = R.T @ X / totals[:, None]
    offsets = X[:, None] - means
    covs = np.einsum("ij,ija,ijb->jab", R / totals, offsets, offsets)
    return totals / totals.sum(), means, covs + 1e-6 * np.eye(X.shape[1])


@alternative("m_step")
def m_step_by_moments(X: np.ndarray, R: np.ndarray) -> tuple:
    shares = R / R.sum(axis=0)
    means = shares.T @ X
    return R.mean(axis=0), means, np.einsum("ij,ia,ib->jab", shares, X, X) - means[:, :, None] * means[:, None]


@alternative("rbf_affinity")
def affinity_by_loops(X: np.ndarray, gamma: float) -> list[list[float]]:
    n = len(X)
    return [[0 if i == j else math.exp(-gamma * math.dist(X[i], X[j]) ** 2) for j in range(n)] for i in range(n)]


@alternative("rbf_affinity")
def affinity_by_dot_products(X: np.ndarray, gamma: float) -> np.ndarray:
    norms = (X**2).sum(axis=1)
    return np.exp(-gamma * (norms[:, None] + norms - 2 * X @ X.T)) - np.eye(len(X))


@alternative("rbf_affinity")
def affinity_by_pdist(X: np.ndarray, gamma: float) -> np.ndarray:
    return distance.squareform(np.exp(-gamma * distance.pdist(X, "sqeuclidean")))


@alternative("normalized_laplacian")
def laplacian_by_loops(W: np.ndarray) -> list[list[float]]:
    n = len(W)
    return [[1 if i == j else -W[i, j] / math.sqrt(sum(W[i]) * sum(W[j])) for j in range(n)] for i in range(n)]


@alternative("normalized_laplacian")
def laplacian_with_a_guard(W: np.ndarray) -> np.ndarray:
    scale = np.diag(1 / np.sqrt(W.sum(axis=0) + 1e-8))
    return np.identity(len(W)) - scale @ W @ scale


@alternative("normalized_laplacian")
def laplacian_by_matrix_root(W: np.ndarray) -> np.ndarray:
    D = np.diag(W.sum(axis=1))
    scale = np.linalg.inv(linalg.sqrtm(D))
    return scale @ (D - W) @ scale


@alternative("spectral_embedding")
def embedding_by_eig_and_loops(L: np.ndarray, k: int) -> list[list[float]]:
    values, vectors = np.linalg.eig(L)
    columns: list[np.ndarray] = []
    for index in np.argsort(values.real)[:k]:
        # Rounding can turn a repeated eigenvalue into a complex pair, whose two parts span the same plane.
        v = vectors[:, index].imag if values[index].imag < 0 else vectors[:, index].real
        for earlier in columns:
            v = v - (v @ earlier) * earlier
        columns.append(v / math.sqrt(v @ v))
    return [[column[i] for column in columns] for i in range(len(L))]


@alternative("spectral_embedding")
def embedding_by_svd(L: np.ndarray, k: int) -> np.ndarray:
    return np.linalg.svd(L)[0][:, -k:]


@alternative("spectral_embedding")
def embedding_in_another_basis(L: np.ndarray, k: int) -> np.ndarray:
    turn, _ = np.linalg.qr(np.tri(k))
    return -linalg.eigh(L, subset_by_index=(0, k - 1))[1] @ turn
