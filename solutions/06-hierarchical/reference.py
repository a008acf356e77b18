"""Exported from source/06-hierarchical by `clusterlab build`. Edit the notebook, not this file."""

import numpy as np


def linkage_distance(A: np.ndarray, B: np.ndarray, method: str) -> float:
    """The single, complete or average linkage distance between two sets of points."""
    distances = np.linalg.norm(A[:, None] - B[None, :], axis=2)
    if method == "single":
        return float(distances.min())
    if method == "complete":
        return float(distances.max())
    return float(distances.mean())


def ward_distance(A: np.ndarray, B: np.ndarray) -> float:
    """Ward's distance between two sets of points."""
    weight = 2 * len(A) * len(B) / (len(A) + len(B))
    return float(np.sqrt(weight) * np.linalg.norm(A.mean(axis=0) - B.mean(axis=0)))


def closest_pair(D: np.ndarray) -> tuple[int, int]:
    """The row and column of the smallest entry of D off the diagonal."""
    rows, columns = np.triu_indices(len(D), k=1)
    best = D[rows, columns].argmin()
    return int(rows[best]), int(columns[best])


def agglomerate(X: np.ndarray, method: str) -> np.ndarray:
    """The (n - 1, 4) linkage matrix: id, id, distance and size for each merge."""
    n = len(X)
    members = {i: X[[i]] for i in range(n)}
    # D is indexed by id. Only the distances to a new cluster have to be worked out.
    D = np.zeros((2 * n - 1, 2 * n - 1))
    D[:n, :n] = np.linalg.norm(X[:, None] - X[None, :], axis=2)
    Z = []
    for new in range(n, 2 * n - 1):
        ids = list(members)
        i, j = closest_pair(D[ids][:, ids])
        merged = np.vstack([members.pop(ids[i]), members.pop(ids[j])])
        Z.append([ids[i], ids[j], D[ids[i], ids[j]], len(merged)])
        for other, rows in members.items():
            distance = ward_distance(merged, rows) if method == "ward" else linkage_distance(merged, rows, method)
            D[new, other] = D[other, new] = distance
        members[new] = merged
    return np.array(Z)


def cut_tree(Z: np.ndarray, k: int) -> np.ndarray:
    """A label for each point: the k clusters left after the first n - k merges."""
    n = len(Z) + 1
    labels = np.arange(n)
    for t in range(n - k):
        labels[(labels == Z[t, 0]) | (labels == Z[t, 1])] = n + t
    return np.unique(labels, return_inverse=True)[1]


__all__ = [
    "linkage_distance",
    "ward_distance",
    "closest_pair",
    "agglomerate",
    "cut_tree",
]
