"""Makes each student's own data for the personal tasks. All of it is simulated."""

import numpy as np

_SIGNS = np.array([[1, 1], [1, -1]])
# Eight corners of a cube in seven dimensions, all equally far apart (a Hadamard matrix).
_CORNERS = np.kron(_SIGNS, np.kron(_SIGNS, _SIGNS))[:, 1:]


def _grouped_table(rng: np.random.RandomState) -> np.ndarray:
    centres = rng.permutation(_CORNERS)[: rng.randint(3, 9)]
    centres = centres[:, centres.min(axis=0) < centres.max(axis=0)]
    rows = rng.permutation(np.repeat(centres, rng.randint(9, 15, len(centres)), axis=0))
    d = rows.shape[1]
    units = rng.permutation([1, 1, 2, 3, 5, 40, 900][-d:])
    return np.round((rows + rng.uniform(-0.45, 0.45, rows.shape) + rng.uniform(3, 9, d)) * units, 2)


def count_groups(rng: np.random.RandomState) -> list[np.ndarray]:
    """Four tables with groups, in mixed units."""
    return [_grouped_table(rng) for _ in range(4)]


def _experiment(rng: np.random.RandomState, features: int, gap: float) -> np.ndarray:
    step = rng.choice([-1, 1], features) * gap / np.sqrt(features)
    rows = rng.normal(size=(80, features)) + np.outer(rng.permutation(80) < rng.randint(32, 49), step)
    return np.round(rows * rng.uniform(1, 3) + rng.uniform(20, 60, features), 2)


def real_groups(rng: np.random.RandomState) -> list[np.ndarray]:
    """Twelve tables. Some hold two groups."""
    count = rng.randint(4, 7)
    features = [*rng.randint(10, 21, count), 2, 2, 3, *rng.randint(8, 21, 9 - count)]
    tables = [_experiment(rng, d, gap=6 * (i < count)) for i, d in enumerate(features)]
    return [tables[i] for i in rng.permutation(12)]
