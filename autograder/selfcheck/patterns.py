"""Ways in which a result can differ from the expected one, whatever the exercise."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .compare import Mismatch, as_array, describe_shape

type Pair = tuple[np.ndarray, np.ndarray]
"""Got, and expected."""

_RELATIONS: list[tuple[str, Callable[[np.ndarray], Any], str]] = [
    ("transposed", np.transpose, "is the expected one, transposed. What should a row stand for, and what a column?"),
    ("wrong-sign", np.negative, "has the opposite sign. Check the order in each subtraction, and each minus."),
    ("truncated", np.trunc, "has lost its decimals. An integer array cuts off whatever is stored in it, as does //."),
    ("reversed", lambda e: e[::-1], "is the expected one in reverse order. Which end should come first?"),
    ("sorted", np.sort, "has the right values, but sorted. Which order does the task ask for?"),
    ("off-by-one", lambda e: e + 1, "is too large by 1. Does the counting start at 0 or at 1 here?"),
    ("off-by-one", lambda e: e - 1, "is too small by 1. Does the counting start at 0 or at 1 here?"),
    ("squared", np.square, "is the square of the expected one. Is a square root missing?"),
    ("square-root", np.sqrt, "is the square root of the expected one. Does the formula take a root?"),
    ("complement", lambda e: 1 - e, "is 1 minus the expected one. Should it grow or shrink with likeness?"),
    ("reciprocal", lambda e: 1 / e, "is 1 divided by the expected one. Is a fraction upside down?"),
    ("absolute", np.abs, "has lost its minus signs. Negative values mean something here."),
    ("summed", np.sum, "is the sum of all the expected values. Is an `axis` missing?"),
    ("averaged", np.mean, "is the mean of all the expected values. Is an `axis` missing?"),
    ("flattened", np.ravel, "has the right values in one flat row. Which shape does the task ask for?"),
]


def _equal(got: np.ndarray, wanted: Any) -> bool:
    return got.shape == np.shape(wanted) and bool(np.allclose(got, wanted, rtol=1e-6, atol=1e-9, equal_nan=True))


def find_pattern(results: list[tuple[Any, Any]]) -> tuple[str, str] | None:
    """An id and a hint that fit every one of these wrong results, each given beside the expected one."""
    with np.errstate(all="ignore"):
        for subject, pairs in _numeric_parts(results):
            if found := next(_patterns(pairs), None):
                return found[0], f"{subject} {found[1]}"
        if all(_swapped(got, expected) for got, expected in results):
            return "parts-swapped", "Your result has the right parts in the wrong order. Which one comes first?"
    return None


def _has_parts(value: Any) -> bool:
    return isinstance(value, tuple) and any(isinstance(part, np.ndarray) for part in value)


def _pairs(results: list[tuple[Any, Any]]) -> list[Pair]:
    try:
        return [(as_array(got), as_array(expected)) for got, expected in results]
    except Mismatch:
        return []


def _swapped(got: Any, expected: Any) -> bool:
    if not (_has_parts(expected) and isinstance(got, tuple | list) and len(got) == len(expected)):
        return False
    pairs = _pairs(list(zip(got[::-1], expected, strict=True)))
    return bool(pairs) and all(a.shape == b.shape for a, b in pairs) and any(_equal(*pair) for pair in pairs)


def _numeric_parts(results: list[tuple[Any, Any]]) -> Iterator[tuple[str, list[Pair]]]:
    expected = results[0][1]
    if not _has_parts(expected):
        if pairs := _pairs(results):
            yield "Your result", pairs
    elif all(isinstance(a, tuple | list) and len(a) == len(b) and not _swapped(a, b) for a, b in results):
        for i in range(len(expected)):
            if pairs := [pair for pair in _pairs([(a[i], b[i]) for a, b in results]) if not _equal(*pair)]:
                yield f"Part {i + 1} of your result", pairs


def _patterns(pairs: list[Pair]) -> Iterator[tuple[str, str]]:
    # One whole number fits some relation by chance.
    got, expected = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
    if len(pairs) > 1 or expected.size > 1 or np.any(expected != np.round(expected)):
        for name, relation, hint in _RELATIONS:
            shaped = name not in ("reversed", "sorted") or all(e.ndim for _, e in pairs)
            # A result of 0 has many likelier causes than truncation.
            telling = name != "truncated" or got.any()
            if shaped and telling and all(e.size and _equal(g, relation(e)) for g, e in pairs):
                yield name, hint
    if any(g.shape != e.shape for g, e in pairs):
        yield from _shape_patterns(pairs)
        return
    if all(np.any(~np.isfinite(g) & np.isfinite(e)) for g, e in pairs):
        yield "nan", "holds NaN or infinity. Look for a division by 0, the mean of nothing, log(0) or a negative root."
    for digits in range(7):
        if got.any() and np.allclose(got, np.round(expected, digits), rtol=1e-12, atol=0):
            yield "rounded", f"is rounded to {digits} decimals. Return the full value, and round only for printing."
    usable = np.isfinite(expected) & (np.abs(expected) > 1e-9)
    if len(np.unique(expected[usable].round(9))) > 1:
        factor, offset = np.median(got[usable] / expected[usable]), np.median(got[usable] - expected[usable])
        if factor and _equal(got, factor * expected) and not np.isclose(factor, 1):
            yield "constant-factor", f"is always {factor:.4g} times the expected one. Check the formula's constants."
        if _equal(got, expected + offset) and not np.isclose(offset, 0):
            yield "constant-offset", f"is always off by {offset:+.4g}. Is a term added or left out?"
    if all(_is_multiple(g, e) for g, e in pairs):
        yield "wrong-scale", "has the right proportions but the wrong scale. What should it be divided by?"
    if all(e.size > 2 and _equal(np.sort(g, axis=None), np.sort(e, axis=None)) for g, e in pairs):
        yield "wrong-order", "has the right values in another order. Which order does the task ask for?"


def _is_multiple(got: np.ndarray, expected: np.ndarray) -> bool:
    if len(np.unique(expected[np.abs(expected) > 1e-9])) < 2:
        return False
    factor = np.nansum(got * expected) / np.nansum(expected * expected)
    return bool(factor) and _equal(got, factor * expected)


def _shape_patterns(pairs: list[Pair]) -> Iterator[tuple[str, str]]:
    got, expected = next((g, e) for g, e in pairs if g.shape != e.shape)
    shapes = f"has {describe_shape(got.shape)} where {describe_shape(expected.shape)} is expected"
    if all(_equal(np.squeeze(g), np.squeeze(e)) for g, e in pairs):
        yield "extra-axis", f"has the right values, but {shapes}. Look for an axis of length 1."
    if all(g.ndim != e.ndim for g, e in pairs):
        yield "wrong-shape", f"{shapes}. Which axes should be summed away, and which should stay?"
