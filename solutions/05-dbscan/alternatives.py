"""Other right answers. Each must earn full marks."""

import heapq
import math

import numpy as np
from reference import core_points, region_query
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from autograder.checks import alternative


def _by_dot_products(X: np.ndarray) -> np.ndarray:
    squares = (X**2).sum(axis=1)
    return np.sqrt(np.maximum(squares[:, None] + squares - 2 * X @ X.T, 0))


@alternative("region_query")
def region_as_set(X: np.ndarray, i: int, eps: float) -> set[int]:
    return {j for j in range(len(X)) if math.dist(X[i], X[j]) <= eps}


@alternative("region_query")
def region_by_squares(X: np.ndarray, i: int, eps: float) -> list[int]:
    return [j for j in reversed(range(len(X))) if sum((X[i] - X[j]) ** 2) <= eps**2]


@alternative("region_query")
def region_by_dot_products_with_guard(X: np.ndarray, i: int, eps: float) -> np.ndarray:
    return np.where(_by_dot_products(X)[i] <= eps + 1e-9)[0]


@alternative("core_points")
def core_by_loops(X: np.ndarray, eps: float, min_samples: int) -> list[bool]:
    return [sum(math.dist(a, b) <= eps for b in X) >= min_samples for a in X]


@alternative("core_points")
def core_by_dot_products(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    return (_by_dot_products(X) <= eps).sum(axis=0) >= min_samples


@alternative("core_points")
def core_by_tree(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    return KDTree(X).query_ball_point(X, eps, return_length=True) >= min_samples


@alternative("point_types")
def types_by_marking(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    core = core_points(X, eps, min_samples)
    types = np.full(len(X), "noise", dtype=object)
    for i in np.flatnonzero(core).tolist():
        types[region_query(X, i, eps)] = "border"
    types[core] = "core"
    return types


@alternative("point_types")
def types_by_matrix(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    near = cdist(X, X) <= eps
    core = near.sum(axis=1) >= min_samples
    return np.select([core, near[:, core].any(axis=1)], ["core", "border"], "noise")


@alternative("point_types")
def types_by_sets(X: np.ndarray, eps: float, min_samples: int) -> tuple[str, ...]:
    near = [{j for j, b in enumerate(X) if math.dist(a, b) <= eps} for a in X]
    core = {i for i, others in enumerate(near) if len(others) >= min_samples}
    return tuple("core" if i in core else "border" if others & core else "noise" for i, others in enumerate(near))


@alternative("dbscan")
def dbscan_as_published(X: np.ndarray, eps: float, min_samples: int) -> list[int]:
    unseen = 0
    labels = [unseen] * len(X)
    number = 0
    for i in range(len(X)):
        if labels[i] != unseen:
            continue
        seeds = list(region_query(X, i, eps))
        if len(seeds) < min_samples:
            labels[i] = -1
            continue
        number += 1
        for j in seeds:
            if labels[j] == -1:
                labels[j] = number
            elif labels[j] == unseen:
                labels[j] = number
                others = region_query(X, j, eps)
                if len(others) >= min_samples:
                    seeds.extend(others)
    return labels


@alternative("dbscan")
def dbscan_by_recursion_from_the_end(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    core = core_points(X, eps, min_samples)
    labels = -np.ones(len(X))

    def visit(i: int, number: int) -> None:
        labels[i] = number
        if core[i]:
            for j in region_query(X, i, eps):
                if labels[j] == -1:
                    visit(j, number)

    for i in reversed(range(len(X))):
        if core[i] and labels[i] == -1:
            visit(i, i)
    return labels


@alternative("dbscan")
def dbscan_by_components_and_nearest_core(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    distances = cdist(X, X)
    near = distances <= eps
    core = near.sum(axis=1) >= min_samples
    _, components = connected_components(near & core & core[:, None])
    nearest_core = np.where(core, distances, np.inf).argmin(axis=1)
    return np.where(near @ core, components[nearest_core], -1)


@alternative("k_distances")
def k_distances_by_loops(X: np.ndarray, k: int) -> list[float]:
    return sorted(heapq.nsmallest(k, (math.dist(a, b) for j, b in enumerate(X) if j != i))[-1] for i, a in enumerate(X))


@alternative("k_distances")
def k_distances_by_partition(X: np.ndarray, k: int) -> np.ndarray:
    distances = cdist(X, X)
    np.fill_diagonal(distances, np.inf)
    return np.sort(np.partition(distances, k - 1, axis=1)[:, k - 1])


@alternative("k_distances")
def k_distances_by_dot_products(X: np.ndarray, k: int) -> np.ndarray:
    return np.sort(np.sort(_by_dot_products(X), axis=0)[k])


@alternative("k_distances")
def k_distances_with_guard(X: np.ndarray, k: int) -> list[float]:
    return sorted(np.sort(np.sqrt(((X - row) ** 2).sum(axis=1) + 1e-12))[k] for row in X)
