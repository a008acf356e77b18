"""The personal tasks of 10-capstone: which answers are accepted."""

import functools

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage

from autograder.checks import Form, task

# Useful columns correlate by about 0.47 or more. Noise has a correlation of 0, give or take 0.06.
RELATED = 0.35
EARTH_RADIUS = 6371
FULL_MARKS_UP_TO, NO_MARKS_FROM = 1.05, 1.3


@task(Form("a list of column numbers", shape=(None,), whole=True))
def useful_columns(columns: np.ndarray, table: pd.DataFrame) -> None:
    """Make three segments from all columns, and compare their profiles in z-scores.
    In a noise column, the three segments have nearly the same mean.
    """
    assert all(0 <= column < table.shape[1] for column in columns), "The column numbers go from 0 to 11."
    related = np.abs(np.corrcoef(table.to_numpy().T)) > RELATED
    useful = set(np.flatnonzero(related.sum(axis=1) > 1))
    assert set(columns) <= useful, "At least one of these columns is noise."
    assert set(columns) == useful, "At least one useful column is missing."


@task(Form("one whole number for each town", shape=(None,), whole=True))
def depot_plan(labels: np.ndarray, towns: pd.DataFrame, price: int) -> float:
    """Calculate the cost for many numbers of regions, and with more than one method.
    Compact regions have short trips, and `on_globe` gives features whose distances fit the Earth.
    """
    assert len(labels) == len(towns), f"Your plan has {len(labels)} labels, but there are {len(towns)} towns."
    points = _on_globe(towns)
    cost, benchmark = _cost(points, labels, price), _benchmark(points.tobytes(), price)
    assert cost < NO_MARKS_FROM * benchmark, f"Your plan costs {cost:.0f}. The benchmark costs {benchmark:.0f}."
    return min(1.0, (NO_MARKS_FROM - cost / benchmark) / (NO_MARKS_FROM - FULL_MARKS_UP_TO))


def _on_globe(towns: pd.DataFrame) -> np.ndarray:
    lat, lon = np.radians(towns["lat"].to_numpy()), np.radians(towns["lon"].to_numpy())
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])


def _cost(points: np.ndarray, labels: np.ndarray, price: int) -> float:
    """The cost that the notebook's `plan_cost` gives."""
    _, regions = np.unique(labels, return_inverse=True)
    sums = np.column_stack([np.bincount(regions, weights=axis) for axis in points.T])
    depots = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    angles = np.arccos((points * depots[regions]).sum(axis=1).clip(-1, 1))
    return float(price * len(depots) + EARTH_RADIUS * angles.sum())


@functools.lru_cache(maxsize=256)
def _benchmark(packed_points: bytes, price: int) -> float:
    """The cost of the cheapest cut through Ward's tree, which needs no seed. Bytes can be a key of the cache."""
    points = np.frombuffer(packed_points).reshape(-1, 3)
    tree = linkage(points, "ward")
    return min(_cost(points, fcluster(tree, k, "maxclust"), price) for k in range(4, 26))
