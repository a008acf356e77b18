"""Ways in which a result can differ from the expected one, whatever the exercise."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .compare import Mismatch, as_array, describe_shape
from .plain import Opaque

type Results = Sequence[tuple[Any, Any]]
type Pairs = list[tuple[np.ndarray, np.ndarray]]
"""Got, and expected."""
type Pattern = tuple[str | None, str]
"""An id, and the hint."""

# With fewer different whole numbers than this, some relation fits by chance.
ENOUGH_VALUES = 3


class _Relation(NamedTuple):
    name: str
    apply: Callable[[np.ndarray], Any]
    hint: str


_REARRANGEMENTS = [
    _Relation("transposed", np.transpose, "is the expected one, transposed. What should a row stand for?"),
    _Relation("flattened", np.ravel, "has the right values in one flat row. Which shape does the task ask for?"),
    _Relation("reversed", lambda e: np.atleast_1d(e)[::-1], "is in reverse order. Which end should come first?"),
    _Relation("sorted", lambda e: np.sort(np.atleast_1d(e)), "has the right values, but sorted. Should it be?"),
]
_FORMULAS = [
    _Relation("wrong-sign", np.negative, "has the opposite sign. Check the order in each subtraction, and each minus."),
    _Relation("squared", np.square, "is the square of the expected one. Is a square root missing?"),
    _Relation("square-root", np.sqrt, "is the square root of the expected one. Does the formula take a root?"),
    _Relation("complement", lambda e: 1 - e, "is 1 minus the expected one. Which of the two does the task ask for?"),
    _Relation("reciprocal", lambda e: 1 / e, "is 1 divided by the expected one. Is a fraction upside down?"),
    _Relation("absolute", np.abs, "has lost its minus signs. Negative values mean something here."),
    _Relation("summed", np.sum, "is the sum of all the expected values. Is an `axis` missing?"),
    _Relation("averaged", np.mean, "is the mean of all the expected values. Is an `axis` missing?"),
]
_COUNTS = [
    _Relation("off-by-one", lambda e: e + 1, "is too large by 1. Does the counting start at 0 or at 1 here?"),
    _Relation("off-by-one", lambda e: e - 1, "is too small by 1. Does the counting start at 0 or at 1 here?"),
]


def _diagonal(got: np.ndarray) -> np.ndarray:
    is_square = got.ndim == 2 and got.shape[0] == got.shape[1]
    return np.eye(len(got), dtype=bool) if is_square else np.zeros(got.shape, dtype=bool)


def _zeros(got: np.ndarray) -> np.ndarray:
    # Among labels and counts, 0 is a value like any other.
    return (got == 0) & (not _is_whole(got))


_PLACES: list[tuple[str, Callable[[np.ndarray], np.ndarray], str]] = [
    ("diagonal", _diagonal, "is wrong only on its diagonal. What does the task say about those entries?"),
    ("left-at-zero", _zeros, "is right except for entries that are 0. Are those ever filled in?"),
]


def find_pattern(wrong: Results, right: Results = ()) -> Pattern | None:
    """A pattern that fits every wrong result, and that no right one contradicts. Each comes beside the expected one."""
    with np.errstate(all="ignore"):
        if all(_swapped(got, expected) for got, expected in wrong):
            return "parts-swapped", "Your result has the right parts in the wrong order. Which one comes first?"
        parts = list(_wrong_parts(wrong, right))
        for subject, pairs, _ in parts:
            # NaN spoils all that is computed from it, so the other parts prove nothing.
            if _holds_nan(pairs):
                causes = "a division by 0, the mean of nothing, log(0) or the root of a negative number"
                return "nan", f"{subject} holds NaN or infinity. That can come from {causes}."
        # A pattern in one part does not explain another part that is wrong too.
        if len(parts) == 1:
            subject, pairs, right_pairs = parts[0]
            for name, hint in _patterns(pairs, right_pairs):
                return name, f"{subject} {hint}"
    return None


def find_wrong_form(wrong: Results, all_expected: Sequence[Any]) -> Pattern | None:
    """How the first result differs from the expected one in its parts, its shape or the kind of its entries."""
    got, expected = wrong[0]
    if _has_parts(expected):
        if _has_the_parts(got, expected):
            return None
        found = f"has {len(got)} parts" if isinstance(got, tuple) else "is no tuple"
        return "wrong-parts", f"Your result {found}, but the task asks for a tuple of {len(expected)}. Which are they?"
    if isinstance(got, tuple) and got and not isinstance(expected, tuple) and _has_parts(got):
        return "wrong-parts", "Your result is a tuple that holds arrays, but the task asks for one value."
    if isinstance(got, dict | Opaque) and not isinstance(expected, dict):
        kind = got.kind if isinstance(got, Opaque) else "dict"
        return "wrong-kind", f"Your result is of type `{kind}`. What does the task ask you to return?"
    if _words(got) or _words(expected):
        return _wrong_words(_words(got), _words(expected))
    pairs = _pairs(wrong)
    if pairs and all(g.shape != e.shape for g, e in pairs) and not _is_selection(*pairs[0]):
        shapes = f"has {describe_shape(pairs[0][0].shape)} where {describe_shape(pairs[0][1].shape)} is expected"
        return "wrong-shape", f"Your result {shapes}. What should each axis of the result stand for?"
    if pairs and not _is_whole(pairs[0][0]) and all(np.asarray(each).dtype.kind in "iub" for each in all_expected):
        return "wrong-kind", "Your result has decimals, but the task asks for whole numbers. What do they stand for?"
    return None


def find_place(wrong: Results) -> Pattern | None:
    """Where all these results differ from the expected ones, if they are right everywhere else."""
    parts = list(_wrong_parts(wrong, ()))
    if len(parts) != 1:
        return None
    subject, pairs, _ = parts[0]
    if all(got.shape == expected.shape and expected.size > 2 for got, expected in pairs):
        for name, where, hint in _PLACES:
            if all(_differs_only(where(got), got, expected) for got, expected in pairs):
                return name, f"{subject} {hint}"
    if _has_parts(wrong[0][1]):
        return None, f"{subject} is wrong, and the rest is right."
    return None


def _is_selection(got: np.ndarray, expected: np.ndarray) -> bool:
    """A list of indices has the wrong length whenever it has the wrong members."""
    return got.ndim == expected.ndim == 1 and _is_whole(got) and _is_whole(expected)


def _differs_only(place: np.ndarray, got: np.ndarray, expected: np.ndarray) -> bool:
    return bool(place.any()) and not place.all() and _equal(got[~place], expected[~place])


def _is_whole(array: np.ndarray) -> bool:
    return np.array_equal(array, np.round(array), equal_nan=True)


def _words(value: Any) -> list[str]:
    """Its entries, if they are all texts."""
    items = value.ravel().tolist() if isinstance(value, np.ndarray) else value
    items = items if isinstance(items, list | tuple) else [items]
    return list(items) if all(isinstance(item, str) for item in items) else []


def _wrong_words(got: list[str], expected: list[str]) -> Pattern | None:
    if not expected:
        return "wrong-kind", "Your result holds text. What does the task ask you to return?"
    if not got:
        return "wrong-kind", "The task asks for words, and your result holds something else."
    if [word.lower().strip() for word in got] == [word.lower() for word in expected]:
        return "spelling", "Your words are right, except for capitals or spaces. Write them as the task does."
    return None


def _equal(got: np.ndarray, wanted: Any) -> bool:
    return got.shape == np.shape(wanted) and bool(np.allclose(got, wanted, rtol=1e-6, atol=1e-9, equal_nan=True))


def _has_parts(value: Any) -> bool:
    return isinstance(value, tuple) and any(isinstance(part, np.ndarray) for part in value)


def _pairs(results: Results) -> Pairs:
    try:
        return [(as_array(got), as_array(expected)) for got, expected in results]
    except Mismatch:
        return []


def _has_the_parts(got: Any, expected: Any) -> bool:
    return isinstance(got, tuple | list) and len(got) == len(expected)


def _swapped(got: Any, expected: Any) -> bool:
    if not (_has_parts(expected) and _has_the_parts(got, expected)):
        return False
    pairs = _pairs(list(zip(got[::-1], expected, strict=True)))
    return bool(pairs) and all(a.shape == b.shape for a, b in pairs) and any(_equal(*pair) for pair in pairs)


def _wrong_parts(wrong: Results, right: Results) -> Iterator[tuple[str, Pairs, Pairs]]:
    """What to call each part that differs, its wrong results and its right ones."""
    expected = wrong[0][1]
    if not _has_parts(expected):
        if pairs := _pairs(wrong):
            yield "Your result", pairs, _pairs(right)
    elif all(_has_the_parts(*result) for result in [*wrong, *right]):
        for i in range(len(expected)):
            pairs, others = (_pairs([(a[i], b[i]) for a, b in results]) for results in (wrong, right))
            if differing := [pair for pair in pairs if not _equal(*pair)]:
                others += [pair for pair in pairs if _equal(*pair)]
                yield f"Part {i + 1} of your result", differing, others


def _holds_nan(pairs: Pairs) -> bool:
    """Judged by the first, which is the one that the student is shown."""
    got, expected = pairs[0]
    return bool(np.sum(~np.isfinite(got)) > np.sum(~np.isfinite(expected)))


def _joined(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate([got.ravel() for got, _ in pairs]), np.concatenate([each.ravel() for _, each in pairs])


def _fits(relation: _Relation, pairs: Pairs) -> bool:
    return all(expected.size and _equal(got, relation.apply(expected)) for got, expected in pairs)


def _patterns(wrong: Pairs, right: Pairs) -> Iterator[Pattern]:
    """The most telling first."""
    got, expected = _joined(wrong)
    whole = _is_whole(expected)
    if not whole or len(np.unique(expected)) >= ENOUGH_VALUES:
        relations = [*_REARRANGEMENTS, *_FORMULAS, *(_COUNTS if whole else [])]
        # Right results that differ from the expected ones use a freedom of the task, and prove nothing.
        everywhere = wrong + [pair for pair in right if _equal(*pair)]
        yield from ((each.name, each.hint) for each in relations if _fits(each, everywhere))
    if any(g.shape != e.shape for g, e in wrong):
        yield from _shape_patterns(wrong)
        return
    # A result of 0 has many likelier causes than lost decimals.
    if got.any():
        yield from _lost_decimals(got, expected)
    yield from _constants(*_joined(wrong + [pair for pair in right if _equal(*pair)]))
    if not whole and all(_is_multiple(g, e) for g, e in wrong):
        yield "wrong-scale", "has the right proportions but the wrong scale. Check what you multiply or divide by."
    if len(np.unique(expected)) >= ENOUGH_VALUES and all(_is_shuffled(g, e) for g, e in wrong):
        yield "wrong-order", "has the right values in another order. Which order does the task ask for?"


def _lost_decimals(got: np.ndarray, expected: np.ndarray) -> Iterator[Pattern]:
    if _equal(got, np.trunc(expected)) or _equal(got, np.floor(expected)):
        yield "truncated", "has lost its decimals. An integer array cuts them off, and so do `int` and `//`."
    for digits in range(7):
        if np.allclose(got, np.round(expected, digits), rtol=1e-12, atol=0):
            yield "rounded", f"is rounded to {digits} decimals. Return the full value, and round only for printing."


def _constants(got: np.ndarray, expected: np.ndarray) -> Iterator[Pattern]:
    usable = np.isfinite(expected) & (np.abs(expected) > 1e-9)
    values = np.unique(expected[usable].round(9))
    if len(values) < (ENOUGH_VALUES if np.array_equal(values, values.round()) else 2):
        return
    factor = np.median(got[usable] / expected[usable])
    if factor and _equal(got, factor * expected) and not np.isclose(factor, 1):
        yield "constant-factor", f"is always {factor:.4g} times the expected one. Check the formula's constants."
    offset = np.median(got[usable] - expected[usable])
    if _equal(got, expected + offset) and not np.isclose(offset, 0):
        yield "constant-offset", f"is always off by {offset:+.4g}. Is a term added or left out?"


def _is_multiple(got: np.ndarray, expected: np.ndarray) -> bool:
    if len(np.unique(expected[np.abs(expected) > 1e-9].round(9))) < 2:
        return False
    factor = np.nansum(got * expected) / np.nansum(expected * expected)
    return bool(factor) and _equal(got, factor * expected)


def _is_shuffled(got: np.ndarray, expected: np.ndarray) -> bool:
    return expected.size > 2 and _equal(np.sort(got, axis=None), np.sort(expected, axis=None))


def _shape_patterns(pairs: Pairs) -> Iterator[Pattern]:
    got, expected = next((g, e) for g, e in pairs if g.shape != e.shape)
    shapes = f"has {describe_shape(got.shape)} where {describe_shape(expected.shape)} is expected"
    if all(_equal(np.squeeze(g), np.squeeze(e)) for g, e in pairs):
        yield "extra-axis", f"has the right values, but {shapes}. Look for an axis of length 1."
