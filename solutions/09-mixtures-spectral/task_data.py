"""Makes each student's own data for the personal tasks. All of it is simulated."""

import numpy as np


def _turned(rng: np.random.RandomState, X: np.ndarray) -> np.ndarray:
    """X, turned by an oblique angle around each of the three axes."""
    for _ in range(3):
        angle = rng.uniform(0.5, 1.1) + np.pi / 2 * rng.randint(4)
        cos, sin = np.cos(angle), np.sin(angle)
        X = np.roll(X @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]), 1, axis=1)
    return X


def faulty_parts(rng: np.random.RandomState) -> np.ndarray:
    """Three measurements of a few types of part, with 60 parts of each type."""
    types = rng.randint(3, 6)
    clouds = rng.normal(size=(types, 60, 3))
    clouds *= np.minimum(1, 2.5 / np.linalg.norm(clouds, axis=2, keepdims=True))
    clouds[: rng.randint(2, types + 1), 0] = [0, 0, 12]
    places = rng.permutation(9)[:types]
    centres = 40 * np.column_stack([places % 3, places // 3, places % 2]) + rng.uniform(50, 200, 3)
    parts = [_turned(rng, cloud * [3.5, 2.5, 0.1]) + centre for cloud, centre in zip(clouds, centres, strict=True)]
    return rng.permutation(np.vstack(parts)).round(2)


def untangle(rng: np.random.RandomState) -> np.ndarray:
    """A chain of rings, and two stray points."""
    angles = np.linspace(0, 2 * np.pi, 36, endpoint=False)
    flat = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(36)])
    upright = flat[:, [0, 2, 1]]
    rings = [(upright if number % 2 else flat) + [1.35 * number, 0, 0] for number in range(rng.randint(3, 6))]
    X = np.vstack([*rings, np.array([[1, 2, 2], [1.1, 2, 2]])])
    X = _turned(rng, X + rng.uniform(-0.025, 0.025, X.shape))
    return rng.permutation(X) * 10 ** rng.uniform(-1.5, 2.5)
