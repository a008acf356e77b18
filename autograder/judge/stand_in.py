"""Follow-on credit: the reference answers a call from the student's code, without leaving the judge."""

import functools
import inspect
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.judge.local import limited_call
from autograder.selfcheck.calling import Call

CPU_SECONDS = 2.0
MAX_REMEMBERED_BYTES = 2000


class StandIn:
    def __init__(self, reference: Callable[..., Any]) -> None:
        self._reference = reference
        self._signature = inspect.signature(reference)
        # Right answers make the same calls on the same checks, all through the class.
        self._remembered = functools.lru_cache(maxsize=1024)(self._call)

    def __call__(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        """The call's value is the result, and the generators among the arguments as the reference left them."""
        pickled = pickle.dumps((args, kwargs))
        return self._remembered(pickled) if len(pickled) <= MAX_REMEMBERED_BYTES else self._call(pickled)

    def _call(self, pickled: bytes) -> Call:
        return limited_call(self._apply, pickle.loads(pickled), seconds=CPU_SECONDS)

    def _apply(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, list[np.random.Generator]]:
        arguments = self._signature.bind(*args, **kwargs).arguments
        for name, value in arguments.items():
            # The student's own version may have taken lists.
            if self._signature.parameters[name].annotation is np.ndarray:
                arguments[name] = np.asarray(value)
        generators = [arg for arg in (*args, *kwargs.values()) if isinstance(arg, np.random.Generator)]
        return self._reference(**arguments), generators
