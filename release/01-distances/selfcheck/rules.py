"""Comparisons for the lesson on distances."""

import numpy as np

from .compare import as_array, assert_close

# A square root turns a rounding error of 1e-8 into 1e-4, so a distance of zero needs more room than the others.
NEARLY_ZERO = 1.5e-4


def same_distances(got: object, expected: object) -> None:
    """The same numbers, except that anything tiny counts as zero."""
    wanted = as_array(expected)
    values = as_array(got, wanted.shape)
    both_zero = (np.abs(values) < NEARLY_ZERO) & (np.abs(wanted) < NEARLY_ZERO)
    assert_close(np.where(both_zero, wanted, values), wanted, atol=1e-6)
