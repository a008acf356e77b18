"""Makes each student's own data for the personal tasks."""

from pathlib import Path

import numpy as np
import pandas as pd


def useful_columns(rng: np.random.RandomState) -> pd.DataFrame:
    """300 simulated customers, with twelve columns in different units."""
    segments = rng.permutation(np.repeat([0, 1, 2], 100))
    count = rng.randint(3, 6)
    groupings = [segments] * count + [rng.permutation(segments) for _ in range(12 - count)]
    columns = np.array([rng.permutation(3)[groups] + rng.normal(scale=0.2, size=300) for groups in groupings])
    columns = (rng.permutation(columns).T + rng.uniform(1, 4, 12)) * 10 ** rng.uniform(0, 3, 12)
    return pd.DataFrame(columns.round(2))


def depot_plan(rng: np.random.RandomState, folder: Path) -> tuple[pd.DataFrame, int]:
    """150 real towns, and the price of a depot."""
    world = pd.read_csv(folder / "world_cities.csv")
    towns = world.iloc[rng.permutation(len(world))[:150]].reset_index(drop=True)
    return towns, 500 * int(rng.randint(8, 41))
