"""The containers and number types in which a student might give a right result."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from autograder.checks.loading import Solutions
from autograder.judge.local import imitate
from autograder.selfcheck import plain
from autograder.selfcheck.calling import Call
from autograder.selfcheck.diagnose import agree

type Reshaper = Callable[[Any], Any]


def _partwise(reshape: Callable[[np.ndarray], Any]) -> Reshaper:
    """Applies to each part of a result such as `(labels, centroids)`."""

    def apply(result: Any) -> Any:
        if isinstance(result, tuple):
            return tuple(map(apply, result))
        return result if isinstance(result, pd.DataFrame | dict) else reshape(np.asarray(result))

    return apply


def _numbers(dtype: type) -> Reshaper:
    return _partwise(lambda array: array.astype(dtype)[()] if array.dtype.kind in "biuf" else array)


def _rows(container: Callable[[Any], Any]) -> Reshaper:
    return _partwise(lambda array: container(array.tolist()) if array.ndim else array.item())


FORMS: dict[str, Reshaper] = {
    "arrays": _partwise(lambda array: array[()]),
    "lists": _rows(list),
    "tuples": _rows(tuple),
    "deques": _rows(deque),
    "generators": _rows(iter),
    "floats": _numbers(float),
    "complex numbers": _numbers(complex),
    "sets": _partwise(lambda array: set(array.tolist()) if array.ndim == 1 else array[()]),
    "Series": _partwise(lambda array: pd.Series(array) if array.ndim == 1 else array[()]),
}


def example_results(solutions: Solutions, name: str) -> list[Any]:
    """The reference's result for each public example; for a random function, one draw."""
    reference = getattr(solutions.reference, name)
    return [imitate(reference, Call(args)).value for args in solutions.exercise(name).examples]


def accepted_forms(solutions: Solutions, name: str) -> Iterator[tuple[str, Reshaper]]:
    """Those that pass this exercise's public examples, leaving out any that changes nothing for it."""
    exercise, results = solutions.exercise(name), example_results(solutions, name)
    seen = set()
    for label, reshape in FORMS.items() if results else ():
        pairs = [(plain.decode(plain.encode(reshape(result))), result) for result in results]
        if exercise.repeat:
            pairs = [([got], [expected]) for got, expected in pairs]
        types = describe_types(reshape(results[0]))
        if types not in seen and all(agree(exercise.same, *pair) for pair in pairs):
            seen.add(types)
            yield label, reshape


def describe_types(value: Any) -> str:
    """Such as `tuple of list of int, ndarray of float64`."""
    kind = type(value).__name__
    if isinstance(value, np.ndarray | pd.Series):
        return f"{kind} of {value.dtype if value.dtype.kind in 'biufc' else 'text'}"
    if isinstance(value, list | tuple | set | deque | Iterator):
        return f"{kind} of {', '.join(dict.fromkeys(map(describe_types, value)))}"
    return kind
