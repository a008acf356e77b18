"""Other right answers."""

import math
import statistics
from itertools import combinations, pairwise

import numpy as np
from reference import ranks

from autograder.checks import alternative


@alternative("haversine")
def haversine_with_atan2(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    h = math.sin(math.radians(q[0] - p[0]) / 2) ** 2
    h += math.cos(math.radians(p[0])) * math.cos(math.radians(q[0])) * math.sin(math.radians(q[1] - p[1]) / 2) ** 2
    return 2 * radius * math.atan2(math.sqrt(h), math.sqrt(1 - h))


@alternative("haversine")
def haversine_by_law_of_cosines(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    (lat1, lon1), (lat2, lon2) = np.radians([p, q])
    cosine = np.sin(lat1) * np.sin(lat2) + np.cos(lat1) * np.cos(lat2) * np.cos(lon2 - lon1)
    return radius * np.arccos(np.clip(cosine, -1, 1))


@alternative("haversine")
def haversine_by_vectors(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    ends = []
    for lat, lon in np.radians([p, q]):
        ends.append([math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)])
    return radius * math.atan2(np.linalg.norm(np.cross(ends[0], ends[1])), np.dot(ends[0], ends[1]))


@alternative("pearson_distance")
def pearson_by_corrcoef(a: np.ndarray, b: np.ndarray) -> float:
    return 1 - np.corrcoef(a, b)[0, 1]


@alternative("pearson_distance")
def pearson_in_one_loop(a: np.ndarray, b: np.ndarray) -> float:
    n, sx, sy, sxx, syy, sxy = len(a), 0, 0, 0, 0, 0
    for x, y in zip(a, b, strict=True):
        sx, sy, sxx, syy, sxy = sx + x, sy + y, sxx + x * x, syy + y * y, sxy + x * y
    return 1 - (n * sxy - sx * sy) / math.sqrt((n * sxx - sx**2) * (n * syy - sy**2))


@alternative("pearson_distance")
def pearson_by_guarded_z_scores(a: np.ndarray, b: np.ndarray) -> float:
    return 1 - np.mean((a - a.mean()) / (a.std() + 1e-9) * (b - b.mean()) / (b.std() + 1e-9))


@alternative("ranks")
def ranks_by_counting(a: np.ndarray) -> list[float]:
    return [sum(y < x for y in a) + (sum(y == x for y in a) + 1) / 2 for x in a]


@alternative("ranks")
def ranks_by_unique(a: np.ndarray) -> np.ndarray:
    _, group, counts = np.unique(a, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[group]


@alternative("ranks")
def ranks_by_averaging_places(a: np.ndarray) -> tuple[float, ...]:
    places: dict[float, list[int]] = {}
    for place, value in enumerate(sorted(a), start=1):
        places.setdefault(value, []).append(place)
    return tuple(statistics.mean(places[value]) for value in a)


@alternative("spearman_distance")
def spearman_by_corrcoef(a: np.ndarray, b: np.ndarray) -> float:
    return 1 - np.corrcoef(ranks(a), ranks(b))[0, 1]


@alternative("spearman_distance")
def spearman_by_loops(a: np.ndarray, b: np.ndarray) -> float:
    def centred_ranks(values: list[float]) -> list[float]:
        return [sum((x > y) - (x < y) for y in values) / 2 for x in values]

    return 1 - statistics.correlation(centred_ranks(a.tolist()), centred_ranks(b.tolist()))


@alternative("spearman_distance")
def spearman_by_pandas_ranks(a: np.ndarray, b: np.ndarray) -> float:
    import pandas as pd

    return 1 - pd.Series(a).rank().corr(pd.Series(b).rank())


@alternative("mahalanobis")
def mahalanobis_by_loops(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    inverse, total = np.linalg.pinv(cov), 0.0
    for i in range(len(a)):
        for j in range(len(a)):
            total += (a[i] - b[i]) * inverse[i, j] * (a[j] - b[j])
    return math.sqrt(total)


@alternative("mahalanobis")
def mahalanobis_by_whitening(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    return float(np.linalg.norm(np.linalg.solve(np.linalg.cholesky(cov), b - a)))


@alternative("mahalanobis")
def mahalanobis_with_guards(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    return np.sqrt((a - b) @ np.linalg.solve(cov + 1e-9 * np.eye(len(a)), a - b) + 1e-12)


@alternative("semivariogram")
def semivariogram_by_loops(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> list[float]:
    gamma = []
    for low, high in pairwise(edges):
        squares = []
        for i, j in combinations(range(len(coords)), 2):
            if low <= math.dist(coords[i], coords[j]) < high:
                squares.append((values[i] - values[j]) ** 2)
        gamma.append(sum(squares) / (2 * len(squares)) if squares else math.nan)
    return gamma


@alternative("semivariogram")
def semivariogram_by_dot_products(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    lengths = (coords**2).sum(axis=1)
    distances = np.sqrt(np.maximum(lengths[:, None] + lengths - 2 * coords @ coords.T, 0))
    others = ~np.eye(len(coords), dtype=bool)
    bins = np.digitize(distances[others], edges)
    counts = np.bincount(bins, minlength=len(edges) + 1)[1:-1]
    sums = np.bincount(bins, ((values[:, None] - values) ** 2)[others], minlength=len(edges) + 1)[1:-1]
    return np.where(counts > 0, sums / (2 * counts + 1e-12), np.nan)


@alternative("semivariogram")
def semivariogram_by_pdist(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> object:
    import pandas as pd
    from scipy.spatial.distance import pdist

    halves = pd.Series(pdist(values[:, None], "sqeuclidean") / 2)
    return halves.groupby(pd.cut(pdist(coords), edges, right=False), observed=False).mean()
