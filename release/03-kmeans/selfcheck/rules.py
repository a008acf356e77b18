"""When two results of a k-means exercise are the same answer."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, pairwise

import numpy as np

from .compare import as_array, as_integers, as_parts, assert_close, assert_same_frequencies

Draw = tuple[tuple[float, ...], ...]
Samples = tuple[Counter[Draw], Counter[Draw]]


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


def _draws(results: Sequence[object]) -> Counter[Draw]:
    """How often each start came up. Few starts are possible, so all later steps have little to do."""
    array = as_array(results)
    assert array.ndim == 3, "Each result must be an array of shape (k, d)."
    return Counter(tuple(map(tuple, draw)) for draw in array.round(5).tolist())


def _two_samples(got: Sequence[object], expected: Sequence[object]) -> Samples:
    samples = _draws(got), _draws(expected)
    shape, wanted = (np.shape(next(iter(sample))) for sample in samples)
    assert shape == wanted, f"The results must have the shape {wanted}."
    return samples


def _compare(samples: Samples, describe: Callable[[Draw], str]) -> None:
    """Each description pools many draws, so a difference shows long before it would for any single draw."""
    ours, theirs = (chain(*([describe(draw)] * count for draw, count in sample.items())) for sample in samples)
    assert_same_frequencies(ours, theirs)


def _repeats(draw: Draw) -> str:
    return "'all rows differ'" if len(set(draw)) == len(draw) else "'a row comes twice'"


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
    for place in range(len(next(iter(samples[1])))):
        _compare(samples, partial(_row_at, place))
    _compare(samples, str)
