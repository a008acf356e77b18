"""Comparisons for hierarchical clustering."""

import numpy as np

from autograder.selfcheck.compare import as_array, assert_close


def same_pair(got: object, expected: object) -> None:
    """The same two indices, in either order."""
    wanted = as_array(expected)
    pair = as_array(got, wanted.shape)
    assert np.array_equal(np.sort(pair, axis=None), np.sort(wanted, axis=None)), "These are not the expected indices."


def same_tree(got: object, expected: object) -> None:
    """The same linkage matrix, with the two ids of a row in either order."""

    def ordered(Z: np.ndarray) -> np.ndarray:
        return np.hstack([np.sort(Z[:, :2], axis=1), Z[:, 2:]]) if Z.ndim == 2 else Z

    wanted = as_array(expected)
    assert_close(ordered(as_array(got, wanted.shape)), ordered(wanted), atol=2e-6)
