"""Comparisons that accept whatever the mathematics leaves open."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

# A Chernoff bound for each outcome keeps a whole comparison under this rate.
FALSE_ALARM_RATE = 1e-9


class Mismatch(AssertionError):
    """A result is not an accepted answer. The text is written for the student."""


def describe_shape(shape: tuple[int, ...]) -> str:
    return f"shape {shape}" if shape else "a single number"


def as_array(got: Any, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """Any container of real numbers, as floats."""
    if got is None:
        raise Mismatch("The result is None.")
    try:
        array = np.asarray(got)
    except (ValueError, TypeError, OverflowError):
        raise Mismatch("The parts of the result have different sizes, so they do not form one array.") from None
    if array.dtype.kind == "c":
        if np.any(np.abs(array.imag) > 1e-9 * (1 + np.abs(array.real))):
            raise Mismatch("The result holds complex numbers.")
        array = array.real
    if array.dtype.kind not in "biuf":
        raise Mismatch("The result holds something other than numbers.")
    return _shaped(array.astype(float), shape)


def _shaped(array: np.ndarray, shape: tuple[int, ...] | None) -> np.ndarray:
    if shape is None or array.shape == tuple(shape):
        return array
    if array.size == 1 and math.prod(shape) == 1 and (not shape or not array.shape):
        return array.reshape(shape)
    raise Mismatch(f"The result is {_with_shape(array.shape)}; {describe_shape(tuple(shape))} is expected.")


def _with_shape(shape: tuple[int, ...]) -> str:
    return f"an array of {describe_shape(shape)}" if shape else describe_shape(shape)


def as_integers(got: Any, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """Whole numbers of any type, as int64."""
    array = as_array(got, shape)
    if not np.all(np.abs(array) < 2**62) or np.any(array != np.round(array)):
        raise Mismatch("The result should hold whole numbers only.")
    return array.astype(np.int64)


def as_parts(got: Any, count: int) -> tuple[Any, ...]:
    """The parts of a result such as `(labels, centroids)`."""
    if isinstance(got, tuple | list) and len(got) == count:
        return tuple(got)
    raise Mismatch(f"The result should be a tuple of {count} parts.")


def assert_close(got: Any, expected: Any, rtol: float = 1e-6, atol: float = 1e-8) -> None:
    if isinstance(expected, tuple) and any(np.ndim(part) for part in expected):
        for part, wanted in zip(as_parts(got, len(expected)), expected, strict=True):
            assert_close(part, wanted, rtol, atol)
        return
    wanted = as_array(expected)
    array = as_array(got, wanted.shape)
    with np.errstate(all="ignore"):
        near = (np.abs(array - wanted) <= atol + rtol * np.abs(wanted)) & np.isfinite(wanted)
    if not near.all():
        _require_all(near | (array == wanted) | (np.isnan(array) & np.isnan(wanted)), array, wanted)


def _require_all(right: np.ndarray, array: np.ndarray, wanted: np.ndarray) -> None:
    if right.all():
        return
    if not wanted.shape:
        raise Mismatch("The value differs.")
    where = tuple(int(i) for i in np.argwhere(~right)[0])
    found, needed = (f"{x:.7g}" if isinstance(x, float) else repr(x) for x in (array.item(where), wanted.item(where)))
    raise Mismatch(f"The first difference is at {list(where)}: {found} in place of {needed}.")


def assert_close_to_any(got: Any, *options: Any, rtol: float = 1e-6, atol: float = 1e-8) -> None:
    for option in options[1:]:
        try:
            return assert_close(got, option, rtol, atol)
        except Mismatch:
            continue
    return assert_close(got, options[0], rtol, atol)


def assert_equal(got: Any, expected: Any) -> None:
    wanted = np.asarray(expected)
    if wanted.dtype.kind not in "UO":
        return assert_close(got, wanted, rtol=0, atol=0)
    words = got.ravel().tolist() if isinstance(got, np.ndarray) else got if isinstance(got, list | tuple) else [got]
    if not all(isinstance(word, str) for word in words):
        raise Mismatch("The result should hold strings.")
    array = _shaped(np.asarray(got, dtype=object), wanted.shape)
    return _require_all(np.asarray(array == wanted.astype(object)), array, wanted)


def _members(values: Any) -> list[int]:
    array = as_integers(list(values) if isinstance(values, set | frozenset) else values)
    if array.ndim != 1:
        raise Mismatch(f"The result is {_with_shape(array.shape)}; a flat collection of whole numbers is expected.")
    return sorted(array.tolist())


def assert_same_set(got: Any, expected: Any) -> None:
    found, wanted = _members(got), _members(expected)
    if missing := sorted(set(wanted) - set(found)):
        raise Mismatch(f"The result lacks {missing[:8]}.")
    if extra := sorted(set(found) - set(wanted)):
        raise Mismatch(f"The result should not hold {extra[:8]}.")
    if found != wanted:
        raise Mismatch("The result holds a number more than once.")


def assert_same_partition(got: Any, expected: Any, noise: bool = False) -> None:
    wanted = as_integers(expected)
    labels = as_integers(got, wanted.shape)
    first_with_label: dict[int, int] = {}
    first_in_group: dict[int, int] = {}
    for row, (label, group) in enumerate(zip(labels.ravel().tolist(), wanted.ravel().tolist(), strict=True)):
        if noise and (label == -1) != (group == -1):
            raise Mismatch(f"Row {row} should {'' if group == -1 else 'not '}be noise (-1).")
        companion, rightful = first_with_label.setdefault(label, row), first_in_group.setdefault(group, row)
        if companion != rightful:
            other, place = (rightful, "the same cluster") if rightful != row else (companion, "different clusters")
            raise Mismatch(f"Rows {other} and {row} should be in {place}.")


def assert_same_up_to_sign(got: Any, expected: Any, rtol: float = 1e-6, atol: float = 1e-6) -> None:
    wanted = as_array(expected)
    rows = as_array(got, wanted.shape)
    with np.errstate(all="ignore"):
        flipped = np.sum(np.atleast_1d(rows * wanted), axis=-1, keepdims=True) < 0
    assert_close(rows, np.where(flipped, -wanted, wanted).reshape(rows.shape), rtol, atol)


def assert_same_subspace(got: Any, expected: Any, atol: float = 1e-6) -> None:
    wanted = as_array(expected)
    basis = as_array(got, wanted.shape)
    if basis.ndim != 2:
        raise Mismatch("The result should be a 2-D array.")
    with np.errstate(all="ignore"):
        if not np.allclose(basis.T @ basis, np.eye(basis.shape[1]), rtol=0, atol=atol):
            raise Mismatch("The columns should have length 1 and be at right angles to each other.")
        if not np.allclose(basis @ basis.T, wanted @ wanted.T, rtol=0, atol=atol):
            raise Mismatch("The columns span another space than the expected ones.")


def _surprise(share: float, probability: float) -> float:
    """The exponent, for one draw, of the Chernoff bound on seeing `share`."""
    pairs = ((share, probability), (1 - share, 1 - probability))
    return sum((a * math.log(a / b) if b > 0 else math.inf) for a, b in pairs if a > 0)


def assert_frequencies(outcomes: Iterable[Hashable], probabilities: Mapping[Any, float]) -> None:
    counts = Counter(outcomes)
    draws = sum(counts.values())
    threshold = math.log(2 * max(1, len(probabilities)) / FALSE_ALARM_RATE)
    for outcome in [*counts, *probabilities]:
        probability = min(1.0, probabilities.get(outcome, 0.0))
        if draws * _surprise(counts[outcome] / draws, probability) > threshold:
            raise Mismatch(
                f"In {draws} draws, the outcome {str(outcome)[:60]} came up {counts[outcome]} times; "
                f"about {probability * draws:.0f} is expected."
            )


def assert_same_frequencies(outcomes: Iterable[Hashable], others: Iterable[Hashable]) -> None:
    samples = Counter(outcomes), Counter(others)
    sizes = [max(1, sum(sample.values())) for sample in samples]
    pooled = samples[0] + samples[1]
    # The two surprises add up to at most those against the true probability, whose sum has this tail bound.
    threshold = math.log(4 * max(1, len(pooled)) / FALSE_ALARM_RATE)
    threshold += math.log(1 + 2 * threshold)
    for outcome, count in pooled.items():
        shares = [sample[outcome] / size for sample, size in zip(samples, sizes, strict=True)]
        if sum(n * _surprise(share, count / sum(sizes)) for n, share in zip(sizes, shares, strict=True)) > threshold:
            raise Mismatch(
                f"The outcome {str(outcome)[:60]} came up in {shares[0]:.0%} of the draws; "
                f"about {shares[1]:.0%} is expected."
            )
