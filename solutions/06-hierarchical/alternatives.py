"""Other right answers."""

import math
from itertools import combinations

import numpy as np
from reference import closest_pair, linkage_distance, ward_distance

from autograder.checks import alternative


def dot_product_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T, 0))


def between(A: np.ndarray, B: np.ndarray, method: str) -> float:
    return ward_distance(A, B) if method == "ward" else linkage_distance(A, B, method)


@alternative("linkage_distance")
def linkage_by_loops(A: np.ndarray, B: np.ndarray, method: str) -> float:
    distances = [math.dist(a, b) for a in A for b in B]
    return {"single": min(distances), "complete": max(distances), "average": sum(distances) / len(distances)}[method]


@alternative("linkage_distance")
def linkage_by_dot_products(A: np.ndarray, B: np.ndarray, method: str) -> float:
    distances = dot_product_distances(A, B)
    return {"single": distances.min(), "complete": distances.max(), "average": distances.mean()}[method]


@alternative("linkage_distance")
def linkage_by_cdist(A: np.ndarray, B: np.ndarray, method: str) -> float:
    from scipy.spatial.distance import cdist

    distances = np.sort(cdist(A, B), axis=None)
    return distances.mean() if method == "average" else distances[0 if method == "single" else -1]


@alternative("ward_distance")
def ward_by_loops(A: np.ndarray, B: np.ndarray) -> float:
    total = 0.0
    for column in range(A.shape[1]):
        total += (sum(A[:, column]) / len(A) - sum(B[:, column]) / len(B)) ** 2
    return math.sqrt(2 * total / (1 / len(A) + 1 / len(B)))


@alternative("ward_distance")
def ward_by_inertia(A: np.ndarray, B: np.ndarray) -> float:
    both, a, b = (len(P) * P.var(axis=0).sum() for P in (np.vstack([A, B]), A, B))
    return math.sqrt(max(2 * (both - a - b), 0))


@alternative("ward_distance")
def ward_by_scipy_distance(A: np.ndarray, B: np.ndarray) -> float:
    from scipy.spatial.distance import euclidean

    return (2 * len(A) * len(B) / (len(A) + len(B) + 1e-12)) ** 0.5 * euclidean(A.mean(axis=0), B.mean(axis=0))


@alternative("closest_pair")
def closest_by_loops_last_tie(D: np.ndarray) -> list[int]:
    best = [1, 0]
    for i in range(len(D)):
        for j in range(i):
            if D[i, j] <= D[best[0], best[1]]:
                best = [i, j]
    return best


@alternative("closest_pair")
def closest_by_masking(D: np.ndarray) -> object:
    masked = D.astype(float)
    np.fill_diagonal(masked, np.inf)
    return np.unravel_index(masked.argmin(), masked.shape)


@alternative("closest_pair")
def closest_by_sorting(D: np.ndarray) -> np.ndarray:
    return np.array(sorted((D[i, j], j, i) for i, j in combinations(range(len(D)), 2))[0][1:])


@alternative("agglomerate")
def agglomerate_afresh_each_round(X: np.ndarray, method: str) -> list[list[float]]:
    ids, clusters = list(range(len(X))), [[i] for i in range(len(X))]
    Z: list[list[float]] = []
    while len(ids) > 1:
        D = np.zeros((len(ids), len(ids)))
        for i, j in combinations(range(len(ids)), 2):
            D[i, j] = D[j, i] = between(X[clusters[i]], X[clusters[j]], method)
        i, j = sorted(closest_pair(D))
        Z.append([ids.pop(j), ids[i], D[i, j], len(clusters[i]) + len(clusters[j])])
        clusters[i] += clusters.pop(j)
        ids[i] = len(X) + len(Z) - 1
    return Z


@alternative("agglomerate")
def agglomerate_last_tie_first(X: np.ndarray, method: str) -> np.ndarray:
    members, Z = {i: X[[i]] for i in range(len(X))}, np.zeros((len(X) - 1, 4))
    for t in range(len(Z)):
        pairs = {(a, b): between(members[a], members[b], method) for a, b in combinations(reversed(members), 2)}
        a, b = min(pairs, key=pairs.__getitem__)
        members[len(X) + t] = np.vstack([members.pop(a), members.pop(b)])
        Z[t] = a, b, pairs[a, b], len(members[len(X) + t])
    return Z


@alternative("agglomerate")
def agglomerate_by_lance_williams(X: np.ndarray, method: str) -> np.ndarray:
    n = len(X)
    D, ids, sizes, Z = dot_product_distances(X, X), list(range(n)), np.ones(n), []
    np.fill_diagonal(D, np.inf)
    for new in range(n, 2 * n - 1):
        i, j = divmod(int(D.argmin()), n)
        size = sizes[i] + sizes[j]
        Z.append([ids[i], ids[j], D[i, j], size])
        squares = (sizes[i] + sizes) * D[i] ** 2 + (sizes[j] + sizes) * D[j] ** 2 - sizes * D[i, j] ** 2
        D[i] = D[:, i] = {
            "single": np.minimum(D[i], D[j]),
            "complete": np.maximum(D[i], D[j]),
            "average": (sizes[i] * D[i] + sizes[j] * D[j]) / size,
            "ward": np.sqrt(np.maximum(squares, 0) / (size + sizes)),
        }[method]
        D[j] = D[:, j] = D[i, i] = np.inf
        ids[i], sizes[i] = new, size
    return np.array(Z)


@alternative("cut_tree")
def cut_by_member_lists(Z: np.ndarray, k: int) -> np.ndarray:
    n = len(Z) + 1
    members = {i: [i] for i in range(n)}
    for t in range(n - k):
        members[n + t] = members.pop(int(Z[t, 0])) + members.pop(int(Z[t, 1]))
    labels = np.zeros(n)
    for label, rows in enumerate(members.values(), start=1):
        labels[rows] = label
    return labels


@alternative("cut_tree")
def cut_by_following_parents(Z: np.ndarray, k: int) -> list[int]:
    n = len(Z) + 1
    parent = {int(child): n + t for t in range(n - k) for child in Z[t, :2]}
    labels = []
    for node in range(n):
        while node in parent:
            node = parent[node]
        labels.append(node)
    return labels


@alternative("cut_tree")
def cut_from_the_top(Z: np.ndarray, k: int) -> np.ndarray:
    n = len(Z) + 1
    labels = np.arange(2 * n - 1) - 1
    for t in reversed(range(n - k)):
        labels[Z[t, :2].astype(int)] = labels[n + t]
    return labels[:n]
