"""When two results of principal_components are the same answer."""

from typing import Any

import numpy as np

from autograder.selfcheck.compare import as_array, as_parts, assert_close, assert_same_up_to_sign


def same_directions(got: Any, expected: np.ndarray, variances: np.ndarray) -> None:
    """The same rows, up to their signs and to the choice of axes among equal variances."""
    rows = as_array(got, expected.shape)
    tied = np.isclose(variances[:, None], variances, rtol=1e-9, atol=0)
    if len(expected) != len(variances) or tied.sum() == len(variances):
        assert_same_up_to_sign(rows, expected)
        return
    for group in tied:
        # V.T @ V is the same for all perpendicular unit rows V that span one space.
        assert np.allclose(rows[group].T @ rows[group], expected[group].T @ expected[group], atol=1e-6), (
            "Each row must be a unit eigenvector of its own variance, at right angles to the other rows."
        )


def same_components(got: Any, expected: Any) -> None:
    """The same pair (components, variances)."""
    components, variances = as_parts(got, 2)
    expected_components, expected_variances = (as_array(part) for part in as_parts(expected, 2))
    assert_close(variances, expected_variances)
    same_directions(components, expected_components, expected_variances.ravel())
