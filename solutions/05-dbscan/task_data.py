"""Makes each student's own data for the personal tasks. All of it is simulated."""

import numpy as np


def choose_eps(rng: np.random.RandomState) -> np.ndarray:
    """Arcs and lone points, at a random scale."""
    places = rng.permutation(6)[: rng.randint(3, 5)]
    parts = []
    for centre in 9 * np.column_stack([places % 3, places // 3]):
        angles = rng.uniform(0, 2 * np.pi) + np.linspace(0, 4.2, 36)
        arc = centre + 3 * np.column_stack([np.cos(angles), np.sin(angles)])
        parts.append(arc + rng.uniform(-0.25, 0.25, arc.shape))
    corners = np.array([[9 * column - 4.5, 9 * row - 4.5] for column in range(4) for row in range(3)])
    lone = rng.permutation(corners)[: rng.randint(3, 12)]
    parts.append(lone + rng.uniform(-0.4, 0.4, lone.shape))
    return np.round(rng.permutation(np.vstack(parts)) * 10 ** rng.uniform(-2, 3), 6)


def faulty_rows(rng: np.random.RandomState) -> np.ndarray:
    """A machine's temperature, pressure, speed and current."""
    states = np.column_stack([rng.permutation(3) for _ in range(4)])
    rows = list(np.repeat(states, 40, axis=0))
    for _ in range(rng.randint(3, 7)):
        one, other = rng.permutation(states)[:2]
        rows.append(np.where(rng.permutation(4) < 2, one, other))
    levels = rng.permutation(rows) + rng.normal(scale=0.08, size=(len(rows), 4)).clip(-0.15, 0.15)
    return np.round(levels * [15, 0.8, 900, 4] + [45, 2, 1200, 6], 2)
