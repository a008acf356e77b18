"""The personal tasks of 02-similarity: which answers are accepted."""

import numpy as np
from reference import ranks

from autograder.checks import Form, task

# Lies in the gap between the Mahalanobis distances of honest labels and those of false ones.
UNUSUAL = 4


@task(Form("a list of six column numbers", shape=(6,), whole=True))
def match_sensors(partners: np.ndarray, old: np.ndarray, new: np.ndarray) -> float:
    """Ranks ignore units and bends, and a wild value changes them little. A partner that is connected
    the wrong way round has a Spearman distance near 2.
    """
    assert sorted(partners) == list(range(6)), "Each column number from 0 to 5 must appear once."
    correlations = np.corrcoef([ranks(series) for series in (*old.T, *new.T)])[:6, 6:]
    right = np.sum(partners == np.abs(correlations).argmax(axis=1))
    assert right >= 4, f"The partner is right for {right} of the 6 old sensors."
    return 1 if right == 6 else 0.5


@task(Form("a list of row numbers", shape=(None,), whole=True))
def false_labels(rows: np.ndarray, foods: np.ndarray) -> float:
    """A false label is an odd combination of normal numbers. Plot each row's Mahalanobis distance from
    the average product, with all four columns, and look for a gap.
    """
    assert all(0 <= row < len(foods) for row in rows), f"The row numbers go from 0 to {len(foods) - 1}."
    centred = foods - foods.mean(axis=0)
    distances = np.sqrt((centred @ np.linalg.inv(np.cov(foods.T)) * centred).sum(axis=1))
    wanted, given = set(np.flatnonzero(distances > UNUSUAL)), set(rows)
    wrong, missing = len(given - wanted), len(wanted - given)
    assert wrong + missing <= 1, f"Your list has {wrong} of the honest labels, and misses {missing} of the false ones."
    return 1 - (wrong + missing) / 2
