"""What can be awkward about an input, and how to take just that out of it."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NamedTuple

import numpy as np

type Arguments = tuple[Any, ...]

USUAL_SIZE = 10.0


class Trait(NamedTuple):
    name: str
    remove: Callable[[Arguments, Collection[int]], Arguments | None]
    """Gets the places of the arguments that hold measurements. None if the input lacks this trait."""
    hint: str


def has_floats(argument: Any) -> bool:
    """Whether it is a float, or an array, a table or a list of arrays that holds some."""
    if isinstance(argument, list):
        return any(map(has_floats, argument))
    return isinstance(argument, float) or "f" in _kinds(argument)


def _kinds(argument: Any) -> set[str]:
    if hasattr(argument, "columns"):
        return {dtype.kind for dtype in argument.dtypes}
    return {argument.dtype.kind} if isinstance(argument, np.ndarray) else set()


def _as_floats(args: Arguments, data: Collection[int]) -> Arguments | None:
    integers = [place for place, arg in enumerate(args) if place in data and "i" in _kinds(arg)]
    if not integers:
        return None
    return tuple(arg.astype(float) if place in integers else arg for place, arg in enumerate(args))


def _rescaled(low: float, high: float, args: Arguments, data: Collection[int]) -> Arguments | None:
    if 0 not in data or not isinstance(args[0], np.ndarray) or not low < np.abs(args[0]).max() < high:
        return None
    factor = USUAL_SIZE / np.abs(args[0]).max()

    def scaled(arg: Any) -> Any:
        return [scaled(each) for each in arg] if isinstance(arg, list) else arg * factor

    return tuple(scaled(arg) if place in data else arg for place, arg in enumerate(args))


def _without_twin_rows(args: Arguments, data: Collection[int]) -> Arguments | None:
    if 0 not in data or not isinstance(args[0], np.ndarray) or args[0].ndim != 2:
        return None
    repeated = np.setdiff1d(np.arange(len(args[0])), np.unique(args[0], axis=0, return_index=True)[1])
    if not repeated.size:
        return None
    X = args[0].astype(float)
    X[repeated] += np.random.default_rng(0).normal(scale=1e-3 * np.abs(X).max(), size=X[repeated].shape)
    return X, *args[1:]


# The later ones make floats too, so integers come first.
TRAITS = [
    Trait(
        "integer-input",
        _as_floats,
        "It goes wrong for integer arrays, and is right when the same numbers come as floats. "
        "Which of your arrays takes its type from an argument?",
    ),
    Trait(
        "large-numbers",
        partial(_rescaled, 1e4, np.inf),
        "It goes wrong for very large numbers, and is right when the same input is scaled down. "
        "Is there a fixed number in it, such as a starting value, that an input can exceed?",
    ),
    Trait(
        "small-numbers",
        partial(_rescaled, 0, 0.1),
        "It goes wrong for very small numbers, and is right when the same input is scaled up. "
        "Does it round, or take small values for 0?",
    ),
    Trait(
        "repeated-rows",
        _without_twin_rows,
        "It goes wrong when two rows are equal, and is right once they differ a little. "
        "What does it do with a distance of 0, or with a row that comes twice?",
    ),
]
