"""Comparisons for the lesson on DBSCAN."""

from autograder.selfcheck.compare import assert_same_partition


def same_clusters(got: object, expected: object) -> None:
    """The same clusters under any numbering, and the same noise."""
    assert_same_partition(got, expected, noise=True)
