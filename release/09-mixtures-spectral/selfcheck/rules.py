"""When two results of this assignment are the same answer."""

import numpy as np

from .compare import Mismatch, as_array, as_parts, assert_close, assert_same_subspace


def same_densities(got: object, expected: object) -> None:
    """Densities can be tiny, so the tolerance is relative. It leaves room for a small guard."""
    assert_close(got, expected, rtol=1e-4, atol=1e-11)


def same_shares(got: object, expected: object) -> None:
    """Responsibilities, with room for a small guard in the divisor."""
    assert_close(got, expected, rtol=1e-4, atol=1e-8)


def same_mixture(got: object, expected: object) -> None:
    """The same weights, means and covariances, apart from a ridge of up to 1e-6."""
    parts = zip(("weights", "means", "covs"), as_parts(got, 3), as_parts(expected, 3), strict=True)
    for name, part, wanted in parts:
        try:
            values, target = as_array(part), as_array(wanted)
            # With one feature, np.cov gives a plain number in place of a 1 x 1 matrix.
            if name == "covs" and values.ndim == 1 and target.shape[1:] == (1, 1):
                values = values[:, None, None]
            assert_close(values, target, atol=1.5e-6 if name == "covs" else 1e-7)
        except Mismatch as error:
            raise Mismatch(f"In `{name}`: {error}") from None


def same_embedding(got: object, expected: object) -> None:
    """The same rows, apart from turning or mirroring them all together.

    Unlike `assert_same_subspace`, this also recognises a known mistake whose columns are not orthonormal.
    """
    target = as_array(expected)
    U = as_array(got, target.shape)
    with np.errstate(all="ignore"):
        if not np.allclose(U @ U.T, target @ target.T, rtol=0, atol=1e-6):
            assert_same_subspace(U, target)  # fails, and says why
