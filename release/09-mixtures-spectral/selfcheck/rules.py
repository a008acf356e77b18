"""When two results of this assignment are the same answer."""

import numpy as np

from .compare import Mismatch, as_array, as_parts, assert_close, assert_same_subspace


def same_densities(got: object, expected: object) -> None:
    """Densities can be tiny, so the tolerance is relative. It leaves room for a small guard."""
    if as_array(expected).ndim and not as_array(got).ndim:
        raise Mismatch("The result is a single number; shape (n,) is expected, also for one row.")
    assert_close(got, expected, rtol=1e-4, atol=1e-11)


def same_shares(got: object, expected: object) -> None:
    """Responsibilities, with room for a small guard in the divisor."""
    assert_close(got, expected, rtol=1e-4, atol=2e-8)


def same_mixture(got: object, expected: object) -> None:
    """The same weights, means and covariances, apart from a ridge of up to 1e-6."""
    parts = zip(("weights", "means", "covs"), as_parts(got, 3), as_parts(expected, 3), strict=True)
    for name, part, wanted in parts:
        try:
            values, target = as_array(part), as_array(wanted)
            if target.ndim and not values.ndim:
                raise Mismatch(f"The result is a single number; shape {target.shape} is expected.")
            assert_close(values, target, rtol=1e-5, atol=1.5e-6 if name == "covs" else 1e-7)
            if name == "covs" and target.ndim == 3:
                # A ridge belongs on the diagonal only.
                diagonal = np.eye(target.shape[1], target.shape[2])
                assert_close(np.where(diagonal, target, values), target, rtol=1e-5, atol=7e-7)
        except Mismatch as error:
            raise Mismatch(f"In `{name}`: {error}") from None


def same_links(got: object, expected: object) -> None:
    """Every link counts, however weak, so off the diagonal the tolerance is only relative."""
    target = as_array(expected)
    W = as_array(got, target.shape)
    assert_close(W, target, rtol=1e-4)
    if target.ndim == 2:
        assert_close(np.where(np.eye(*target.shape), target, W), target, rtol=1e-4, atol=0)


def same_embedding(got: object, expected: object) -> None:
    """The same rows, apart from turning or mirroring them all together.

    Unlike `assert_same_subspace`, this also recognises a known mistake whose columns are not orthonormal.
    """
    target = as_array(expected)
    U = as_array(got, target.shape)
    with np.errstate(all="ignore"):
        if not np.allclose(U @ U.T, target @ target.T, rtol=0, atol=1e-6):
            assert_same_subspace(U, target)  # fails, and says why
