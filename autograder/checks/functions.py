"""The objects behind the `student` and `reference` fixtures."""

import inspect
import pickle
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from autograder.selfcheck.calling import Call

type Caller = Callable[[str, tuple[Any, ...], int], Call]
MAX_REMEMBERED = 20_000


class CallFailed(AssertionError):
    """The student's function gave no result."""


class Student:
    """Passes each call on to the student's code, and keeps a record of it."""

    def __init__(self, reference: ModuleType, caller: Caller) -> None:
        self._reference = reference
        self._caller = caller
        self._calls: list[tuple[str, Call]] = []

    def __getattr__(self, name: str) -> StudentFunction:
        function = StudentFunction(self, name)
        setattr(self, name, function)
        return function


class StudentFunction:
    def __init__(self, student: Student, name: str) -> None:
        self._student = student
        self._name = name
        self._reference = getattr(student._reference, name)
        self.ran: dict[str, int] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.repeat(0, *args, **kwargs)

    def repeat(self, times: int, /, *args: Any, **kwargs: Any) -> Any:
        if kwargs:
            # By position, so that a renamed parameter costs nothing.
            bound = inspect.signature(self._reference).bind(*args, **kwargs)
            if bound.kwargs:
                bound.apply_defaults()
            args = bound.args
        # A copy, because the check goes on using its arrays and its generator.
        call = self._student._caller(self._name, pickle.loads(pickle.dumps(args)), times)
        self._student._calls.append((self._name, call))
        self.ran = _Counts(call.ran)
        if call.error:
            raise CallFailed(f"{call.error}: {call.detail}")
        return call.value


class _Counts(dict[str, int]):
    def __missing__(self, routine: str) -> int:
        return 0


def calls_of(student: Student) -> list[tuple[str, Call]]:
    return student._calls


class Reference:
    """The reference module. Every student gets the same inputs, so results are remembered."""

    def __init__(self, module: ModuleType) -> None:
        vars(self).update(vars(module))
        for name in module.__all__:
            setattr(self, name, _Remembering(getattr(module, name)))


class _Remembering:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._results: dict[bytes, bytes] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if any(isinstance(arg, np.random.Generator) for arg in (*args, *kwargs.values())):
            return self._function(*args, **kwargs)
        key = pickle.dumps((args, kwargs))
        if key not in self._results:
            if len(self._results) >= MAX_REMEMBERED:
                self._results.clear()
            self._results[key] = pickle.dumps(self._function(*args, **kwargs))
        return pickle.loads(self._results[key])

    def repeat(self, times: int, /, *args: Any, **kwargs: Any) -> list[Any]:
        return [self(*args, **kwargs) for _ in range(times)]
