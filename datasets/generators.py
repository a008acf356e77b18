"""Seeded data for hidden checks. Values are short, so that they read well in feedback."""

from collections.abc import Sequence

import numpy as np


def points(rng: np.random.Generator, n: int, d: int = 2) -> np.ndarray:
    """Off-centre float rows with two decimals, of both signs, with a different scale in each column."""
    return np.round(rng.normal(size=(n, d)) * rng.uniform(1.5, 5, d) + rng.uniform(-3, 3, d), 2)


def whole_points(rng: np.random.Generator, n: int, d: int = 2, span: int = 9) -> np.ndarray:
    """Different int64 rows with entries from -span to span."""
    side = 2 * span + 1
    cells = rng.choice(side**d, size=n, replace=False)
    return np.column_stack(np.unravel_index(cells, (side,) * d)).astype(np.int64) - span


def blobs(
    rng: np.random.Generator, sizes: Sequence[int], d: int = 2, spread: float = 0.6
) -> tuple[np.ndarray, np.ndarray]:
    """Shuffled rows around centres at least 8 apart, and the blob of each row."""
    centres = whole_points(rng, len(sizes), d, span=max(1, len(sizes) // 2)) * 10 + rng.uniform(-1, 1, (len(sizes), d))
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return np.round(centres[labels] + rng.normal(scale=spread, size=(len(labels), d)), 2), labels


def with_gaps(rng: np.random.Generator, labels: np.ndarray) -> np.ndarray:
    """The same groups under unordered labels that skip numbers and leave out 0."""
    _, groups = np.unique(labels, return_inverse=True)
    return rng.permutation(np.cumsum(rng.integers(2, 6, groups.max() + 1)))[groups]
