"""Makes each student's own data for the personal tasks. All of it is simulated."""

import numpy as np


def rarest_kind(rng: np.random.RandomState) -> np.ndarray:
    """Six lengths in mm, for plants of a few kinds."""
    count = rng.randint(3, 6)
    sizes = rng.permutation(np.arange(4, 11))[:count]
    centres = rng.uniform(20, 60, 6) + 11 * rng.permutation(np.eye(6))[:count]
    plants = np.repeat(centres, sizes, axis=0) + rng.normal(scale=1.2, size=(sizes.sum(), 6)).clip(-2.4, 2.4)
    return np.round(rng.permutation(plants), 1)


def build_bridge(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """The houses of three villages, and one of them as the star."""
    centres = np.array([[-rng.uniform(18, 21), rng.uniform(-6, 6)], [0, 0], [11, 0]])
    houses = np.repeat(centres, 12, axis=0) + rng.uniform(-1.5, 1.5, (36, 2))
    angle = rng.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    houses = np.round(houses @ turn + rng.randint(30, 200, 2), 2)
    return rng.permutation(houses), houses[0]
