"""Comparisons for the t-SNE exercises."""

from typing import Any

from .compare import assert_close


def assert_same_sigma(got: Any, expected: Any) -> None:
    """In every public example, a perplexity within 0.01 of the target means a sigma within 0.5%."""
    assert_close(got, expected, rtol=5e-3, atol=0)
