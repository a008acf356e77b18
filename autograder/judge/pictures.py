"""A student's result beside the expected one, as inline SVG: Matplotlib would take longer than the grading."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from autograder.selfcheck.compare import Mismatch, as_array, as_integers

SIDE = 200
MAX_CELLS = 900
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c6d31", "#6a3d9a")
NOISE = "#999"

type Panels = tuple[str, str]


def side_by_side(kind: str, args: tuple[Any, ...], got: Any, expected: Any) -> str:
    """Empty when the result cannot be drawn, or would look the same as the expected one."""
    if isinstance(expected, tuple):
        if not isinstance(got, tuple | list) or len(got) != len(expected):
            return ""
        part = next((i for i, each in enumerate(expected) if np.ndim(each) == _DIMENSIONS[kind]), 0)
        got, expected = got[part], expected[part]
    try:
        with np.errstate(all="ignore"):
            panels = _DRAWINGS[kind](args, got, expected)
    except Mismatch:
        return ""
    if panels[0] == panels[1]:
        return ""
    return "".join(
        f'<figure><svg viewBox="0 0 {SIDE} {SIDE}" role="img" aria-label="{caption}">{shapes}</svg>'
        f"<figcaption>{caption}</figcaption></figure>"
        for caption, shapes in zip(("Your result", "Expected"), panels, strict=True)
    )


def _drawable(value: Any, dimensions: int) -> np.ndarray:
    array = as_array(value)
    if array.ndim != dimensions or not 1 < array.size <= MAX_CELLS:
        raise Mismatch
    return array


def _plane(value: Any) -> np.ndarray:
    points = _drawable(value, 2)
    if points.shape[1] > 2:
        raise Mismatch
    return np.column_stack([points, np.zeros(len(points))])[:, :2]


def _placer(*clouds: np.ndarray, keep_aspect: bool = True) -> Callable[[np.ndarray], list[list[float]]]:
    everything = np.nan_to_num(np.vstack(clouds), posinf=0, neginf=0)
    low, high = everything.min(axis=0), everything.max(axis=0)
    span = np.maximum((high - low).max() if keep_aspect else high - low, 1e-12)

    def place(points: np.ndarray) -> list[list[float]]:
        pixels = SIDE / 2 + (points - (low + high) / 2) / span * (SIDE - 28) * [1, -1]
        return pixels[np.isfinite(pixels).all(axis=1)].round(1).tolist()

    return place


def _dots(pixels: list[list[float]], colours: list[str], radius: int = 5) -> str:
    pairs = zip(pixels, colours, strict=False)
    return "".join(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>' for (x, y), colour in pairs)


def _crosses(pixels: list[list[float]], colours: list[str]) -> str:
    pairs = zip(pixels, colours, strict=False)
    return "".join(
        f'<path d="M{x} {y}m-6 -6l12 12m0 -12l-12 12" stroke="{colour}" stroke-width="3"/>' for (x, y), colour in pairs
    )


def _labels(args: tuple[Any, ...], got: Any, expected: Any) -> Panels:
    """A second argument of points in the same plane holds the centres that the labels number."""
    points = _plane(args[0])
    has_centres = len(args) > 1 and np.shape(args[1])[1:] == np.shape(args[0])[1:]
    centres = _plane(args[1]) if has_centres else points[:0]

    def as_list(value: Any) -> list[Any]:
        words = isinstance(value, list | np.ndarray) and all(isinstance(each, str) for each in value)
        return list(value) if words and len(value) == len(points) else as_integers(value, (len(points),)).tolist()

    results = as_list(got), as_list(expected)
    order = list(dict.fromkeys([*range(len(centres)), *(each for each in results[1] + results[0] if each != -1)]))

    def colours(labels: Iterable[Any]) -> list[str]:
        return [NOISE if each == -1 else COLOURS[order.index(each) % len(COLOURS)] for each in labels]

    place = _placer(points, centres)
    background = _crosses(place(centres), colours(range(len(centres))))
    ours, theirs = (background + _dots(place(points), colours(labels)) for labels in results)
    return ours, theirs


def _points(args: tuple[Any, ...], got: Any, expected: Any) -> Panels:
    clouds = _plane(args[0]), _plane(got), _plane(expected)
    place = _placer(*clouds)
    background = _dots(place(clouds[0]), ["#bbb"] * len(clouds[0]), radius=3)
    ours, theirs = (background + _dots(place(cloud), list(COLOURS * len(cloud)), radius=6) for cloud in clouds[1:])
    return ours, theirs


def _curve(_: Any, got: Any, expected: Any) -> Panels:
    lines = [np.column_stack([np.arange(len(y)), y]) for y in (_drawable(got, 1), _drawable(expected, 1))]
    place = _placer(*lines, keep_aspect=False)
    ours, theirs = (
        f'<polyline fill="none" stroke="{COLOURS[0]}" points="{" ".join(f"{x},{y}" for x, y in place(line))}"/>'
        + _dots(place(line), [COLOURS[0]] * len(line), radius=3)
        for line in lines
    )
    return ours, theirs


def _tiles(pixels: np.ndarray) -> str:
    size = round(SIDE / max(pixels.shape[:2]), 2)
    rows = np.nan_to_num(pixels).clip(0, 255).astype(int).tolist()
    return "".join(
        f'<rect x="{j * size:g}" y="{i * size:g}" width="{size}" height="{size}" fill="#{r:02x}{g:02x}{b:02x}"/>'
        for i, row in enumerate(rows)
        for j, (r, g, b) in enumerate(row)
    )


def _matrix(_: Any, got: Any, expected: Any) -> Panels:
    matrices = _drawable(got, 2), _drawable(expected, 2)
    largest = max(np.abs(np.nan_to_num(matrix, posinf=0, neginf=0)).max() for matrix in matrices) or 1.0
    ours, theirs = (
        _tiles(255 - np.abs(m / largest)[..., None] * np.where(m[..., None] < 0, [42, 161, 255], [255, 141, 77]))
        for m in matrices
    )
    return ours, theirs


def _image(_: Any, got: Any, expected: Any) -> Panels:
    wanted = _drawable(expected, 3)
    return _tiles(as_array(got, wanted.shape)), _tiles(wanted)


_DRAWINGS = {"labels": _labels, "points": _points, "matrix": _matrix, "curve": _curve, "image": _image}
_DIMENSIONS = {"labels": 1, "points": 2, "matrix": 2, "curve": 1, "image": 3}
