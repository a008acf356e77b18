"""The personal tasks of 05-dbscan: which answers are accepted."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist

from autograder.checks import Form, task

MIN_SAMPLES = 5
# In typical distances to the fourth neighbour: more than any step along an arc, and less than any gap.
ARC_REACH = 1.9
# In z-scores: a normal reading has a crowd well within this distance, and a faulty one has none.
STATE_REACH = 0.85


@task(Form("two numbers: [eps, number of noise points]", shape=(2,)))
def choose_eps(answer: np.ndarray, X: np.ndarray) -> None:
    """Read two distances from your picture: the steps along an arc, and the smallest gap to anything else.
    A good eps covers a few steps, but not that gap. Then count the labels that are -1.
    """
    eps, noise_count = answer
    assert eps > 0, "The first number is eps, and it must be above 0."
    distances = cdist(X, X)
    typical = np.median(np.sort(distances, axis=1)[:, MIN_SAMPLES - 1])
    groups = _chains(X, ARC_REACH * typical)
    lone = np.bincount(groups)[groups] == 1

    near = distances <= eps
    core = near.sum(axis=1) >= MIN_SAMPLES
    noise = ~near[:, core].any(axis=1)
    assert not noise[~lone].any(), "With this eps, some points of the arcs are noise."
    assert noise[lone].all(), "With this eps, a lone point joins a cluster."
    clusters = _chains(X[core], eps)
    pairs = set(zip(groups[core], clusters, strict=True))
    assert len(pairs) == len(set(clusters)), "With this eps, two arcs are in one cluster."
    assert len(pairs) == len(set(groups[~lone])), "With this eps, an arc falls into pieces."
    assert noise_count == noise.sum(), "Your eps is good, but it gives another number of noise points."


@task(Form("a list of row numbers", shape=(None,), whole=True))
def faulty_rows(rows: np.ndarray, readings: np.ndarray) -> None:
    """The columns have different units, so standardise them first. Then look for the first big jump in the
    k-distance plot, and choose an eps inside it.
    """
    assert all(0 <= row < len(readings) for row in rows), f"The row numbers go from 0 to {len(readings) - 1}."
    Z = (readings - readings.mean(axis=0)) / readings.std(axis=0)
    crowds = (cdist(Z, Z) <= STATE_REACH).sum(axis=1)
    faulty = set(np.flatnonzero(crowds < 12))
    assert set(rows) <= faulty, "At least one of these readings belongs to a normal state."
    assert set(rows) == faulty, "At least one faulty reading is missing."


def _chains(X: np.ndarray, reach: float) -> np.ndarray:
    """Labels that join all rows which steps of at most `reach` connect."""
    return fcluster(linkage(X, "single"), reach, "distance")
