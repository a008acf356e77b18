"""Other right answers."""

import math
from itertools import accumulate
from typing import Any

import numpy as np
from reference import center, covariance, principal_components

from autograder.checks import alternative


@alternative("center")
def center_by_loops(X: np.ndarray) -> list[list[float]]:
    means = [sum(column) / len(X) for column in X.T]
    return [[value - mean for value, mean in zip(row, means, strict=True)] for row in X]


@alternative("center")
def center_by_matrix(X: np.ndarray) -> np.ndarray:
    return (np.eye(len(X)) - 1 / len(X)) @ X


@alternative("center")
def center_in_a_copy(X: np.ndarray) -> np.ndarray:
    result = X.astype(float)
    for column in result.T:
        column -= column.mean()
    return result


@alternative("covariance")
def covariance_by_loops(X: np.ndarray) -> list[list[float]]:
    columns = center(X).T
    return [[sum(x * y for x, y in zip(a, b, strict=True)) / len(X) for b in columns] for a in columns]


@alternative("covariance")
def covariance_by_numpy(X: np.ndarray) -> np.ndarray:
    return np.cov(X, rowvar=False)


@alternative("covariance")
def covariance_in_one_pass(X: np.ndarray) -> np.ndarray:
    mean = X.mean(axis=0)
    return X.T @ X / len(X) - np.outer(mean, mean)


@alternative("principal_components")
def components_by_svd(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    _, singular, rows = np.linalg.svd(center(X), full_matrices=False)
    return rows[:k], singular[:k] ** 2 / (len(X) - 1)


@alternative("principal_components")
def components_by_complex_eig(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eig(np.cov(X.T))
    order = np.argsort(-values)[:k]
    return vectors.T[order].astype(complex), values[order].astype(complex)


@alternative("principal_components")
def components_by_loop(X: np.ndarray, k: int) -> list[list[Any]]:
    values, vectors = np.linalg.eigh(covariance(X))
    rows, variances = [], []
    for i in range(1, k + 1):
        rows.append([-entry for entry in vectors[:, -i]])
        variances.append(values[-i])
    return [rows, variances]


@alternative("principal_components")
def components_with_turned_ties(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    rows = np.linalg.svd(center(X))[2][:k]
    variances = (X @ rows.T).var(axis=0)
    if k > 1 and math.isclose(variances[0], variances[1]):
        rows[:2] = np.array([[0.6, 0.8], [-0.8, 0.6]]) @ rows[:2]
    return rows, variances


@alternative("project")
def project_by_loops(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> list[list[float]]:
    return [[sum((x[j] - mean[j]) * v[j] for j in range(len(mean))) for v in components] for x in X]


@alternative("project")
def project_then_shift(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return np.inner(X, components) - components @ mean


@alternative("project")
def project_by_least_squares(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(components.T, (X - mean).T)[0].T


@alternative("reconstruct")
def reconstruct_by_loops(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> list[np.ndarray]:
    result = []
    for row in scores:
        point = mean
        for score, component in zip(row, components, strict=True):
            point = point + score * component
        result.append(point)
    return result


@alternative("reconstruct")
def reconstruct_by_broadcasting(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return (scores[:, :, None] * components).sum(axis=1) + mean


@alternative("reconstruct")
def reconstruct_by_pseudo_inverse(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return (np.linalg.pinv(components) @ scores.T).T + mean


@alternative("explained_variance_ratio")
def ratio_by_svd_with_a_guard(X: np.ndarray) -> np.ndarray:
    squares = np.linalg.svd(center(X), compute_uv=False) ** 2
    return squares / (squares.sum() + 1e-8)


@alternative("explained_variance_ratio")
def ratio_by_complex_eig(X: np.ndarray) -> np.ndarray:
    matrix = np.cov(X.T)
    return np.sort(np.linalg.eigvals(matrix).astype(complex))[::-1] / np.trace(matrix)


@alternative("explained_variance_ratio")
def ratio_by_loops(X: np.ndarray) -> list[float]:
    total = sum(column.var() for column in X.T)
    return [np.var([row @ v for row in X]) / total for v in principal_components(X, X.shape[1])[0]]


@alternative("components_for")
def count_by_loop(ratios: np.ndarray, threshold: float) -> int:
    for count, total in enumerate(accumulate(ratios), start=1):
        if total >= threshold:
            return count
    return len(ratios)


@alternative("components_for")
def count_by_search(ratios: np.ndarray, threshold: float) -> np.integer:
    return np.searchsorted(np.cumsum(ratios)[:-1], threshold) + 1


@alternative("components_for")
def count_by_dropping(ratios: np.ndarray, threshold: float) -> float:
    dropped = np.cumsum(ratios[::-1]) <= 1 - threshold + 1e-13
    return float(len(ratios) - dropped.sum())
