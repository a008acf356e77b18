"""Makes each student's own data for the personal tasks. All of it is simulated."""

import numpy as np

FEATURES, GROUP_SIZE = 8, 12


def _groups(rng: np.random.RandomState, distances: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Round groups, one after the other. Each lies on an axis of its own, at its distance from 0."""
    centres = np.eye(FEATURES)[rng.permutation(FEATURES)[: len(distances)]] * distances[:, None]
    scatter = rng.normal(size=(len(distances), GROUP_SIZE, FEATURES))
    scatter *= radii[:, None, None] / np.linalg.norm(scatter, axis=2, keepdims=True)
    return (centres[:, None] + scatter).reshape(-1, FEATURES) + rng.uniform(-50, 50, FEATURES)


def misplaced_points(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Five groups, and a map of them with five islands."""
    X = _groups(rng, rng.uniform(15, 25, 5), np.full(5, 3.0))
    islands = np.repeat(np.arange(5), GROUP_SIZE)
    rows = GROUP_SIZE * rng.permutation(5)[: rng.randint(2, 6)]
    islands[rows] = (islands[rows] + rng.randint(1, 5, len(rows))) % 5
    angles = 2 * np.pi * (islands / 5 + rng.uniform())
    Y = 20 * np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(size=(len(X), 2)).clip(-2, 2)
    order = rng.permutation(len(X))
    return X[order].round(2), Y[order].round(2)


def hidden_extremes(rng: np.random.RandomState) -> np.ndarray:
    """Seven groups of different widths, at different distances."""
    distances = np.append(rng.uniform(60, 80, 6), rng.uniform(400, 800))
    radii = np.array([0.3, 10, *rng.uniform(1.5, 3, 5)])
    return rng.permutation(_groups(rng, distances, radii)).round(2)
