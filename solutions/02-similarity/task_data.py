"""Makes each student's own data for the personal tasks. All of it is simulated."""

import numpy as np

DAYS, PRODUCTS = 100, 200


def match_sensors(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Six old and six new sensors, with one row for each day."""
    old = 0.7 * rng.normal(size=(DAYS, 1)) + rng.normal(size=(DAYS, 6))
    new = np.exp(rng.uniform(0.3, 0.9, 6) * (old + rng.normal(scale=0.1, size=old.shape)))
    for series in new.T:
        series[rng.permutation(DAYS)[:3]] = series.max() * rng.uniform(10, 30, 3)
    new *= rng.permutation([1, 1, 1, rng.choice([-1, 1]), -1, -1]) * rng.choice([1, 5, 20, 100], 6)
    old = (old + 10) * rng.uniform(1, 9, 6)
    return np.round(old, 2), np.round(new[:, rng.permutation(6)] + rng.randint(0, 500, 6), 3)


def false_labels(rng: np.random.RandomState) -> np.ndarray:
    """Fat, carbohydrate and protein in g, and energy in kcal."""
    grams = rng.uniform([2, 10, 2], [30, 50, 18], (PRODUCTS, 3))
    errors = rng.uniform(-4, 4, PRODUCTS)
    count = rng.randint(3, 6)
    grams[:count] = rng.uniform([10, 20, 4], [22, 40, 16], (count, 3))
    errors[:count] = rng.choice([-1, 1], count) * rng.uniform(27, 30, count)
    return np.round(rng.permutation(np.column_stack([grams, grams @ [9, 4, 4] + errors])), 1)
