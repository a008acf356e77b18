"""When two results of a k-means exercise are the same answer."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from .compare import as_array, as_integers, as_parts, assert_close, assert_same_frequencies

Draw = list[list[float]]
Samples = tuple[list[Draw], list[Draw]]


def same_clustering(got: object, expected: object) -> None:
    """Two (labels, centroids) pairs agree, however the clusters are numbered."""
    wanted_labels, wanted = as_parts(expected, 2)
    wanted_labels, wanted = as_integers(wanted_labels), as_array(wanted)
    labels, centroids = as_parts(got, 2)
    labels, centroids = as_integers(labels, wanted_labels.shape), as_array(centroids, wanted.shape)
    assert wanted.ndim == 2 and wanted.size > 0, "The centroids must be an array of shape (k, d)."
    for numbers in (labels, wanted_labels):
        assert ((numbers >= 0) & (numbers < len(wanted))).all(), f"Labels must lie between 0 and {len(wanted) - 1}."
    if np.array_equal(labels, wanted_labels) and np.allclose(centroids, wanted, rtol=1e-6, atol=1e-8):
        return
    matches = np.isclose(centroids[:, None], wanted[None], rtol=1e-6, atol=1e-8).all(axis=2)
    if not (matches.any(axis=0).all() and matches.any(axis=1).all()):
        assert_close(centroids, wanted)
    wrong = np.flatnonzero(~matches[labels, wanted_labels])
    assert len(wrong) == 0, f"The centroids are right, but row {wrong[0]} of X has the wrong label."


def _draws(results: Sequence[object]) -> list[Draw]:
    arrays = [as_array(result) for result in results]
    assert all(array.ndim == 2 for array in arrays), "Each result must be an array of shape (k, d)."
    return [array.round(5).tolist() for array in arrays]


def _two_samples(got: Sequence[object], expected: Sequence[object]) -> Samples:
    draws, others = _draws(got), _draws(expected)
    shapes, wanted = ({np.shape(draw) for draw in sample} for sample in (draws, others))
    assert shapes == wanted, f"The results must have the shape {min(wanted)}."
    return draws, others


def _compare(samples: Samples, describe: Callable[[Draw], str]) -> None:
    """Each description pools many draws, so a difference shows long before it would for any single draw."""
    assert_same_frequencies(map(describe, samples[0]), map(describe, samples[1]))


def _repeats(draw: Draw) -> str:
    return "'all rows differ'" if len(set(map(tuple, draw))) == len(draw) else "'a row comes twice'"


def _repeats_at_once(draw: Draw) -> str:
    return "'a row follows itself'" if any(a == b for a, b in pairwise(draw)) else "'no row follows itself'"


def _row_at(place: int, draw: Draw) -> str:
    return f"'centroid {place} is {draw[place]}'"


def same_unordered_draws(got: Sequence[object], expected: Sequence[object]) -> None:
    """Two lists of starts come from one distribution, whatever the order inside a start."""
    samples = _two_samples(got, expected)
    _compare(samples, _repeats)
    _compare(samples, lambda draw: str(sorted(draw)))


def same_ordered_draws(got: Sequence[object], expected: Sequence[object]) -> None:
    """Two lists of starts come from one distribution, place by place and as whole sequences."""
    samples = _two_samples(got, expected)
    _compare(samples, _repeats)
    _compare(samples, _repeats_at_once)
    for place in range(len(samples[1][0])):
        _compare(samples, partial(_row_at, place))
    _compare(samples, str)
