"""Other right answers. Each must earn full marks."""

import heapq
import math

import numpy as np
from reference import euclidean, pairwise_distances

from autograder.checks import alternative


@alternative("euclidean")
def euclidean_by_loop(a: np.ndarray, b: np.ndarray) -> float:
    total = 0
    for j in range(len(a)):
        total += (a[j] - b[j]) ** 2
    return total**0.5


@alternative("euclidean")
def euclidean_by_hypot(a: np.ndarray, b: np.ndarray) -> float:
    return math.hypot(*(a - b))


@alternative("euclidean")
def euclidean_by_dot_products(a: np.ndarray, b: np.ndarray) -> float:
    return np.sqrt(max(a @ a - 2 * a @ b + b @ b, 1e-12))


@alternative("manhattan")
def manhattan_by_loop(a: np.ndarray, b: np.ndarray) -> float:
    return sum(x - y if x > y else y - x for x, y in zip(a, b, strict=True))


@alternative("manhattan")
def manhattan_by_norm(a: np.ndarray, b: np.ndarray) -> np.floating:
    return np.linalg.norm(a - b, ord=1)


@alternative("manhattan")
def manhattan_by_corners(a: np.ndarray, b: np.ndarray) -> float:
    return np.maximum(a, b).sum() - np.minimum(a, b).sum()


@alternative("cosine_similarity")
def cosine_by_loop(a: np.ndarray, b: np.ndarray) -> float:
    dot = sum(x * y for x, y in zip(a, b, strict=True))
    return dot / math.sqrt(sum(x * x for x in a) * sum(y * y for y in b))


@alternative("cosine_similarity")
def cosine_by_unit_vectors(a: np.ndarray, b: np.ndarray) -> float:
    return 1 - euclidean(a / np.linalg.norm(a), b / np.linalg.norm(b)) ** 2 / 2


@alternative("cosine_similarity")
def cosine_with_guard(a: np.ndarray, b: np.ndarray) -> float:
    return np.clip(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-8), -1, 1)


@alternative("cosine_similarity")
def cosine_with_guard_under_the_root(a: np.ndarray, b: np.ndarray) -> float:
    return a @ b / np.sqrt(float(a @ a) * float(b @ b) + 1e-8)


@alternative("pairwise_distances")
def pairwise_by_loops(A: np.ndarray, B: np.ndarray) -> list[list[float]]:
    return [[euclidean(a, b) for b in B] for a in A]


@alternative("pairwise_distances")
def pairwise_by_dot_products(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T, 0))


@alternative("pairwise_distances")
def pairwise_by_column_with_guard(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return np.column_stack([np.sqrt(((A - b) ** 2).sum(axis=1) + 1e-12) for b in B])


@alternative("standardize")
def standardize_by_loops(X: np.ndarray) -> list[tuple[float, ...]]:
    columns = []
    for column in X.T.tolist():
        mean = sum(column) / len(column)
        spread = math.sqrt(sum((x - mean) ** 2 for x in column) / len(column))
        columns.append([(x - mean) / spread if spread else 0 for x in column])
    return list(zip(*columns, strict=True))


@alternative("standardize")
def standardize_with_sample_deviation(X: np.ndarray) -> np.ndarray:
    Z = np.zeros(X.shape)
    varies = np.ptp(X, axis=0) > 0
    Z[:, varies] = (X - X.mean(axis=0))[:, varies] / X.std(axis=0, ddof=1)[varies]
    return Z


@alternative("standardize")
def standardize_with_guard(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-8)


@alternative("standardize")
def standardize_with_guard_under_the_root(X: np.ndarray) -> np.ndarray:
    return np.where(np.isclose(X, X[0]).all(axis=0), 0, (X - X.mean(axis=0)) / np.sqrt(X.var(axis=0) + 1e-8))


@alternative("standardize")
def standardize_by_mean_of_squares(X: np.ndarray) -> np.ndarray:
    mean = X.mean(axis=0)
    return (X - mean) / np.sqrt(np.maximum((X**2).mean(axis=0) - mean**2, 1e-12))


@alternative("nearest_neighbors")
def neighbors_by_repeated_minimum(X: np.ndarray, query: np.ndarray, k: int) -> list[int]:
    distances = [euclidean(row, query) for row in X]
    found = []
    for _ in range(k):
        found.append(distances.index(min(distances)))
        distances[found[-1]] = math.inf
    return found


@alternative("nearest_neighbors")
def neighbors_with_last_tie_first(X: np.ndarray, query: np.ndarray, k: int) -> tuple[int, ...]:
    return tuple(heapq.nsmallest(k, range(len(X)), key=lambda i: (math.dist(X[i], query), -i)))


@alternative("nearest_neighbors")
def neighbors_by_partition(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    distances = pairwise_distances(query[None], X)[0]
    nearest = np.argpartition(distances, k - 1)[:k]
    return nearest[np.argsort(distances[nearest])].astype(float)
