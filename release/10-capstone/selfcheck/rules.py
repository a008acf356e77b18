"""Comparisons for tables of means and for images."""

from typing import Any

import numpy as np
import pandas as pd

from .compare import as_array, assert_close


def same_profiles(got: Any, expected: Any) -> None:
    """The same means under the same labels and column names, in any order."""
    if not isinstance(expected, pd.DataFrame):  # the result of a known mistake
        assert not isinstance(got, pd.DataFrame), "The result is a DataFrame."
        assert_close(got, expected)
        return
    assert isinstance(got, pd.DataFrame), "The result should be a DataFrame with the labels as its index."
    for name, have, want in (("columns", got.columns, expected.columns), ("index", got.index, expected.index)):
        same = len(have) == len(want) and set(have) == set(want)
        assert same, f"The {name} should be {want.tolist()}, not {have.tolist()}."
    if expected.index.is_unique:
        got = got.loc[list(expected.index)]
    assert_close(got[list(expected.columns)].to_numpy(), expected.to_numpy())


def has_image_type(image: Any) -> bool:
    """Nested lists have no type to get wrong."""
    return not isinstance(image, np.ndarray) or image.dtype == np.uint8


def same_image(got: Any, expected: Any) -> None:
    """The same pixels, and uint8 in both or in neither."""
    assert_close(as_array(got), as_array(expected))
    assert has_image_type(got) == has_image_type(expected), "The colours are right, but the type should be uint8."
