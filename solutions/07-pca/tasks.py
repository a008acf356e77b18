"""The personal tasks of 07-pca: which answers are accepted."""

import numpy as np
from reference import center, components_for, explained_variance_ratio, principal_components

from autograder.checks import Form, task

# The distances of a shape's points from its middle: their standard deviation, divided by their mean.
UNEVENNESS = {"circle": 0.0, "square": 0.11, "triangle": 0.23, "cross": 0.58}
SHAPES = 5
# Five shapes, 3 apart and about 2 wide. No direction of noise has a variance near this.
VARIANCE_ALONG_THE_ROW = 18.5


@task(Form("a list of five words", shape=(SHAPES,), choices=tuple(UNEVENNESS)))
def hidden_shapes(names: np.ndarray, X: np.ndarray) -> None:
    """Strong noise can take the first components. Plot other pairs of scores too, with the same scale on both axes.
    In the right pair, all five shapes have sharp lines.
    """
    components, variances = principal_components(X, 4)
    along = np.abs(variances - VARIANCE_ALONG_THE_ROW).argmin()
    drawing = center(X) @ components[[along, 3]].T
    row = [_name(shape) for shape in np.split(drawing[drawing[:, 0].argsort()], SHAPES)]
    assert sorted(names) == sorted(row), "At least one shape has the wrong name."
    assert list(names) in (row, row[::-1]), "These are the right shapes, but not in the order of the row."


def _name(shape: np.ndarray) -> str:
    radii = np.linalg.norm(center(shape), axis=1)
    return min(UNEVENNESS, key=lambda name: abs(UNEVENNESS[name] - radii.std() / radii.mean()))


@task(Form("a list of row numbers", shape=(None,), whole=True))
def odd_rows(rows: np.ndarray, sensors: np.ndarray) -> None:
    """The units differ, so standardise first, and measure the errors in the standardised data.
    Keep the components with clearly large shares. One more would begin to rebuild the odd rows too.
    """
    assert all(0 <= row < len(sensors) for row in rows), f"The row numbers go from 0 to {len(sensors) - 1}."
    Z = center(sensors) / sensors.std(axis=0)
    components, _ = principal_components(Z, components_for(explained_variance_ratio(Z), 0.95))
    errors = np.linalg.norm(Z - Z @ components.T @ components, axis=1)
    odd = set(np.flatnonzero(errors > errors.max() / 2))
    assert set(rows) <= odd, "At least one of these rows follows the pattern."
    assert set(rows) == odd, "At least one odd row is missing."
