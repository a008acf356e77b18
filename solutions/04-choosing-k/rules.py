"""Comparisons for 04-choosing-k."""

from typing import Any

from autograder.selfcheck.compare import assert_close


def same_score(got: Any, expected: Any) -> None:
    """Leaves room for dot-product distances and for an epsilon in a denominator, but not for rounding."""
    assert_close(got, expected, rtol=2e-6, atol=2e-6)
