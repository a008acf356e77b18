"""Makes each student's own data for the personal tasks. All of it is simulated."""

import numpy as np

POINTS_IN_A_SHAPE = 48


def _outlines() -> list[np.ndarray]:
    """Four shapes around the origin, as complex numbers."""
    outlines = []
    for corners, radius, first in ((POINTS_IN_A_SHAPE, 1, 0), (4, 1.3, np.pi / 4), (3, 1.25, np.pi / 2)):
        tips = radius * np.exp(1j * (first + np.arange(corners + 1) * 2 * np.pi / corners))
        outlines.append(np.linspace(tips[:-1], tips[1:], POINTS_IN_A_SHAPE // corners, endpoint=False).ravel())
    bar = np.linspace(-1.1, 1.1, POINTS_IN_A_SHAPE // 2)
    return [*outlines, np.concatenate([bar, 1j * bar])]


def _perpendicular(rows: np.ndarray) -> np.ndarray:
    """Gram-Schmidt: unit rows, each at right angles to those before it."""
    done: list[np.ndarray] = []
    for row in rows:
        rest = row - sum((row @ earlier) * earlier for earlier in done)
        done.append(rest / np.linalg.norm(rest))
    return np.array(done)


def hidden_shapes(rng: np.random.RandomState) -> np.ndarray:
    """A flat drawing and four directions of noise, turned at random in six dimensions."""
    outlines = _outlines()
    drawing = np.concatenate([outlines[rng.randint(4)] + 3 * place for place in range(-2, 3)])
    n = len(drawing)
    # The noise has no covariance with the drawing, so that the components part them cleanly.
    noise = _perpendicular(np.vstack([np.ones(n), drawing.real, drawing.imag, rng.normal(size=(4, n))]))[3:]
    spreads = np.array([*rng.permutation([1.8, 2.8, 6, 8])[:2], 0.3, 0.15])
    flat = np.column_stack([drawing.real, drawing.imag, noise.T * spreads * np.sqrt(n)])
    turned = flat @ _perpendicular(rng.normal(size=(6, 6)))
    return np.round(rng.permutation(turned) + rng.uniform(-20, 20, 6), 3)


def odd_rows(rng: np.random.RandomState) -> np.ndarray:
    """Eight sensors with different units, which follow a few hidden causes."""
    signs = np.array([[1, 1], [1, -1]])
    patterns = rng.permutation(np.kron(signs, np.kron(signs, signs)))
    causes, odd = rng.randint(2, 5), rng.randint(3, 7)
    values = rng.uniform(-1.7, 1.7, (160, causes)) * np.linspace(1, 0.7, causes) @ patterns[:causes]
    values += rng.normal(scale=0.05, size=values.shape).clip(-0.1, 0.1)
    breaks = rng.normal(size=(odd, 8 - causes)) @ patterns[causes:]
    values[:odd] += 1.3 * breaks / np.linalg.norm(breaks, axis=1, keepdims=True)
    units = rng.permutation([0.1, 0.3, 1, 2, 5, 20, 150, 900])
    return np.round((rng.permutation(values) + rng.uniform(8, 15, 8)) * units, 3)
