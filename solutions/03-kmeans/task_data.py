"""Makes each student's own data for the personal tasks. All of it is simulated."""

import numpy as np


def _groups(rng: np.random.RandomState, count: int, size: int) -> np.ndarray:
    """Round groups at random places of a 3 by 3 grid, with their rows shuffled."""
    places = rng.permutation(9)[:count]
    centres = 12 * np.column_stack([places % 3, places // 3]) + rng.uniform(-1, 1, (count, 2))
    scatter = rng.normal(scale=0.9, size=(count * size, 2)).clip(-1.8, 1.8)
    return rng.permutation(np.repeat(centres, size, axis=0) + scatter)


def trap_start(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Five groups, and one of their points as the star."""
    X = np.round(_groups(rng, 5, 16) + rng.randint(-80, 60, 2), 2)
    return X, X[0].copy()


def typical_birds(rng: np.random.RandomState) -> np.ndarray:
    """Bill length in mm and body mass in g, for a few kinds of bird."""
    birds = _groups(rng, rng.randint(4, 7), 24)
    return np.round(birds * [0.8, 110] + [rng.uniform(25, 40), rng.uniform(2000, 3500)], 2)
