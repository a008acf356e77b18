"""Comparisons for the measures of similarity."""

from .compare import assert_close


def same_kilometres(got: object, expected: object) -> None:
    """Any formula may be out by a millionth of the Earth's radius."""
    assert_close(got, expected, rtol=0, atol=6371e-6)


def same_distance(got: object, expected: object) -> None:
    """Leaves room for a tiny guard against dividing by zero, but not for rounding."""
    assert_close(got, expected, rtol=0, atol=2e-6)
