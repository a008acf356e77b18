"""The personal tasks of 09-mixtures-spectral: which answers are accepted."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment

from autograder.checks import Form, task

# No type is wider than 17.5, and no two types come nearer than 22.5.
TYPE_REACH = 19
# In Mahalanobis distance, a sound part lies within about 3.5 of its type's mean, and a faulty one beyond 6.
FAULTY_FROM = 5
# In steps along a ring, two rings are more than 3 apart.
RING_REACH = 2.2
STRAYS, SLIPS = 2, 3


@task(Form("a list of row numbers", shape=(None,), whole=True))
def faulty_parts(rows: np.ndarray, X: np.ndarray) -> None:
    """Fit one bell to each type, and look at the logarithm of the density at each row. Where is the gap?
    The Euclidean distance to a centre cannot show these faults.
    """
    assert all(0 <= row < len(X) for row in rows), f"The row numbers go from 0 to {len(X) - 1}."
    types = fcluster(linkage(X, "single"), TYPE_REACH, "distance")
    faulty = set()
    for members in (np.flatnonzero(types == each) for each in np.unique(types)):
        offsets = X[members] - X[members].mean(axis=0)
        squared = (offsets @ np.linalg.inv(np.cov(offsets.T)) * offsets).sum(axis=1)
        faulty.update(members[squared > FAULTY_FROM**2])
    assert set(rows) <= faulty, "At least one of these parts fits its type."
    assert set(rows) == faulty, "At least one faulty part is missing."


@task(Form("one whole number for each row", shape=(None,), whole=True))
def untangle(labels: np.ndarray, X: np.ndarray) -> None:
    """Choose gamma so that links reach about as far as a point's nearest neighbour. Then count the eigenvalues near 0.
    The two strays take a cluster of their own.
    """
    assert len(labels) == len(X), f"You return {len(labels)} labels, but there are {len(X)} rows."
    tree = linkage(X, "single")
    pieces = fcluster(tree, RING_REACH * np.median(tree[:, 2]), "distance")
    on_a_ring = np.bincount(pieces)[pieces] > STRAYS
    wrong = _misplaced(pieces[on_a_ring], labels[on_a_ring])
    assert wrong <= SLIPS, f"Even with the best pairing of clusters and rings, {wrong} points are in a wrong cluster."


def _misplaced(rings: np.ndarray, labels: np.ndarray) -> int:
    """How many points are left over when each ring is paired with a cluster of its own."""
    _, clusters = np.unique(labels, return_inverse=True)
    shared = np.zeros((rings.max() + 1, clusters.max() + 1), dtype=int)
    np.add.at(shared, (rings, clusters), 1)
    return len(rings) - int(shared[linear_sum_assignment(shared, maximize=True)].sum())
