"""The personal tasks of 08-tsne: which answers are accepted."""

import numpy as np
from scipy.spatial.distance import cdist

from autograder.checks import Form, task

# No island is wider than 5.7, and no two come nearer than 17.
ISLAND_REACH = 11
GROUP_SIZE = 12


@task(Form("a list of row numbers", shape=(None,), whole=True))
def misplaced_points(rows: np.ndarray, X: np.ndarray, Y: np.ndarray) -> None:
    """Find each point's nearest neighbours in the data. How far from it are they on the map?
    A moved point is far from nearly all of them. Its old neighbours have lost only one.
    """
    _assert_rows_exist(rows, X)
    on_map = np.take_along_axis(cdist(Y, Y), _group_members(X), axis=1)
    moved = set(np.flatnonzero(np.median(on_map, axis=1) > ISLAND_REACH))
    assert set(rows) <= moved, "At least one of these points lies on the right island."
    assert set(rows) == moved, "At least one moved point is missing."


@task(Form("three row numbers: tightest, widest, most remote", shape=(3,), whole=True))
def hidden_extremes(rows: np.ndarray, X: np.ndarray) -> float:
    """Measure in the data, not on the map. The distances to a few nearest neighbours show how wide a group is.
    The mean distance to all points shows how remote it is. Keep the order: tightest, widest, most remote.
    """
    _assert_rows_exist(rows, X)
    members = _group_members(X)
    widths = X[members].var(axis=1).sum(axis=1)
    extremes = [widths.argmin(), widths.argmax(), cdist(X, X).mean(axis=1).argmax()]
    right = sum(row in members[extreme] for row, extreme in zip(rows, extremes, strict=True))
    assert right >= 2, f"The number of right rows is {right} of 3."
    return 1.0 if right == 3 else 0.5


def _assert_rows_exist(rows: np.ndarray, X: np.ndarray) -> None:
    assert all(0 <= row < len(X) for row in rows), f"The row numbers go from 0 to {len(X) - 1}."


def _group_members(X: np.ndarray) -> np.ndarray:
    """For each row, the rows of its group. Every gap between two groups is wider than any group."""
    return cdist(X, X).argsort(axis=1)[:, :GROUP_SIZE]
