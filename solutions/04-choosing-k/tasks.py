"""The personal tasks of 04-choosing-k: which answers are accepted."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from autograder.checks import Form, task

# In z-scores: longer than any step within a group, and shorter than any step between groups.
GROUP_GAP = 2
# Two groups give the correlation matrix one eigenvalue above this. A round cloud stays below it.
STRETCHED = 3.2


@task(Form("a list of four whole numbers", shape=(4,), whole=True))
def count_groups(counts: np.ndarray, tables: list[np.ndarray]) -> float:
    """Standardise each table first, or the column with the largest numbers decides. Try every k up to at least 10,
    and look where the inertia curve becomes flat and the silhouette score peaks.
    """
    right = sum(count == _number_of_groups(table) for count, table in zip(counts, tables, strict=True))
    assert right >= 3, f"The number is right for {right} of the 4 tables."
    return 1 if right == 4 else 0.5


@task(Form("a list of positions from 0 to 11", shape=(None,), whole=True))
def real_groups(positions: np.ndarray, experiments: list[np.ndarray]) -> float:
    """With few features, even a round cloud gets a high silhouette score. Compare each table
    with its own shuffled copy, and not with the other tables.
    """
    assert all(0 <= each < len(experiments) for each in positions), "The positions go from 0 to 11."
    wanted = {position for position, table in enumerate(experiments) if _has_two_groups(table)}
    wrong, missing = len(set(positions) - wanted), len(wanted - set(positions))
    assert wrong + missing <= 1, f"Your list has {wrong} of the round clouds, and misses {missing} of the other tables."
    return 1 - (wrong + missing) / 2


def _number_of_groups(table: np.ndarray) -> int:
    steps = linkage(table / table.std(axis=0), "single")[:, 2]
    return 1 + int(np.sum(steps > GROUP_GAP))


def _has_two_groups(table: np.ndarray) -> bool:
    return bool(np.linalg.eigvalsh(np.corrcoef(table.T))[-1] > STRETCHED)
