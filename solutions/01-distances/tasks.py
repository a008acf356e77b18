"""The personal tasks of 01-distances: which answers are accepted."""

import numpy as np
from reference import nearest_neighbors, standardize

from autograder.checks import Form, task

# Lies in the wide gap between the similarities within a topic and those across topics.
SAME_TOPIC = 0.85


@task(Form("a list of row numbers", shape=(None,), whole=True))
def same_topic(rows: np.ndarray, texts: np.ndarray, liked: np.ndarray) -> float:
    """The topic is the direction of a text's arrow, and not its length. Plot a measure that ignores length,
    and look for a wide gap between the dots.
    """
    assert all(0 <= row < len(texts) for row in rows), f"The row numbers go from 0 to {len(texts) - 1}."
    similarities = texts @ liked / (np.linalg.norm(texts, axis=1) * np.linalg.norm(liked))
    wanted, given = set(np.flatnonzero(similarities > SAME_TOPIC)), set(rows)
    wrong, missing = len(given - wanted), len(wanted - given)
    assert wrong + missing <= 1, f"Your list has {wrong} of another topic, and misses {missing} of this topic."
    return 1 - (wrong + missing) / 2


@task(Form("a list of three row numbers", shape=(3,), whole=True))
def look_alikes(rows: np.ndarray, birds: np.ndarray, star: int) -> float:
    """Leave out the column that does not rise with the others, and standardise the rest before you measure.
    The favourite is nearest to itself, but it is not one of the three.
    """
    assert all(0 <= row < len(birds) for row in rows), f"The row numbers go from 0 to {len(birds) - 1}."
    broken = np.corrcoef(birds.T).sum(axis=0).argmin()
    Z = standardize(np.delete(birds, broken, axis=1))
    found = set(rows) & set(nearest_neighbors(Z, Z[star], 4)[1:])
    assert found, "None of these is one of the three other birds that are most like the favourite."
    return len(found) / 3
