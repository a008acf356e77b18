"""The personal tasks of 03-kmeans: which answers are accepted."""

import numpy as np
from reference import kmeans
from scipy.cluster.hierarchy import fcluster, linkage

from autograder.checks import Form, task

# No group is wider than 5.1, and no two groups come nearer than 6.4.
STAR_GROUP_RADIUS = 5.75
TYPICAL_SHARE = 0.25


@task(Form("five centroids: a list of five pairs [x, y]", shape=(5, 2)))
def trap_start(start: np.ndarray, X: np.ndarray, star: np.ndarray) -> None:
    """Two centroids stay in the star's group only if no other group pulls one of them away.
    Which group has no centroid of its own in your start, and which centroid is nearest to it?
    """
    labels, _ = kmeans(X, start)
    used = len(set(labels))
    assert used == 5, f"K-means ends with points in only {used} of the 5 clusters."
    in_star_group = np.linalg.norm(X - star, axis=1) < STAR_GROUP_RADIUS
    inside = len(set(labels[in_star_group]) - set(labels[~in_star_group]))
    assert inside >= 2, f"At the end, the number of clusters wholly inside the star's group is {inside}, not 2 or more."


@task(Form("a list of row numbers, one for each kind of bird", shape=(None,), whole=True))
def typical_birds(rows: np.ndarray, birds: np.ndarray) -> None:
    """Count the groups in your picture. Grams are much larger numbers than millimetres, so standardise before
    you cluster, and also before you measure which bird is nearest to a centroid.
    """
    assert all(0 <= row < len(birds) for row in rows), f"The row numbers go from 0 to {len(birds) - 1}."
    standardised = (birds - birds.mean(axis=0)) / birds.std(axis=0)
    kinds = _separate_groups(standardised)
    assert len(rows) == kinds.max(), "That is not the number of kinds in your data."
    assert len(set(kinds[rows])) == len(rows), "Two of these birds are of the same kind."
    for row in rows:
        same_kind = kinds == kinds[row]
        # Scaling by the range is as defensible as z-scores.
        scalings = (standardised, birds / np.ptp(birds, axis=0))
        assert any(_is_central(X[row], X[same_kind]) for X in scalings), f"Bird {row} is not near its kind's middle."


def _separate_groups(X: np.ndarray) -> np.ndarray:
    """Labels from 1, cut where the gap between single-linkage merges grows by the largest factor."""
    tree = linkage(X, "single")
    heights = tree[-8:, 2]
    return fcluster(tree, heights[np.argmax(heights[1:] / heights[:-1])], "distance")


def _is_central(point: np.ndarray, group: np.ndarray) -> bool:
    middle = group.mean(axis=0)
    nearer = ((group - middle) ** 2).sum(axis=1) < ((point - middle) ** 2).sum()
    return bool(nearer.mean() < TYPICAL_SHARE)
