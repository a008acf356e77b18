"""The personal tasks of 06-hierarchical: which answers are accepted."""

import numpy as np
from reference import cut_tree
from scipy.cluster.hierarchy import linkage

from autograder.checks import Form, task


@task(Form("a list of row numbers", shape=(None,), whole=True))
def rarest_kind(rows: np.ndarray, plants: np.ndarray) -> None:
    """Cut Ward's tree in the largest gap between two merge heights, and count the leaves of each branch.
    The row numbers are the labels below the leaves, not their places from the left.
    """
    assert len(rows) > 0, "The list is empty."
    assert all(0 <= row < len(plants) for row in rows), f"The row numbers go from 0 to {len(plants) - 1}."
    tree = linkage(plants, "ward")
    merges_below_gap = int(np.diff(tree[:, 2]).argmax()) + 1
    kinds = cut_tree(tree, len(plants) - merges_below_gap)
    assert len(set(kinds[rows])) == 1, "These plants are not all of one kind."
    rarest = np.bincount(kinds).argmin()
    assert kinds[rows[0]] == rarest, "Another kind has fewer plants."
    assert len(set(rows)) == np.sum(kinds == rarest), "That is the right kind, but at least one plant is missing."


@task(Form("three houses: a list of three pairs [x, y]", shape=(3, 2)))
def build_bridge(new: np.ndarray, houses: np.ndarray, star: np.ndarray) -> None:
    """Single linkage with k = 2 cuts the longest step that is needed to connect all houses.
    Every step of your bridge must be shorter than the gap between the other two villages.
    """
    villages = cut_tree(linkage(houses, "single"), 3)
    clusters = cut_tree(linkage(np.vstack([houses, new]), "single"), 2)[: len(houses)]
    star_row = np.linalg.norm(houses - star, axis=1).argmin()
    joined = len(set(villages[clusters == clusters[star_row]]))
    assert joined > 1, "The star's village still has no other village in its cluster."
    assert joined < 3, "All three villages are in one cluster. The other cluster holds only new houses."
