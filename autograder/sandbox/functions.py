"""The student's side of calling a notebook's functions, with stand-ins for the earlier ones."""

import builtins
import inspect
import linecache
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.sandbox.channel import StudentEnd
from autograder.sandbox.shell import fix_randomness
from autograder.selfcheck import plain
from autograder.selfcheck.calling import report_call
from autograder.selfcheck.names import inspect_names
from autograder.selfcheck.tripwires import Tripwires


class Functions:
    """The runner fills in the public attributes as the cells run."""

    def __init__(self, channel: StudentEnd, namespace: dict[str, Any], tripwires: Tripwires) -> None:
        self._channel, self._namespace, self._tripwires = channel, namespace, tripwires
        self.own: dict[str, Any] = {}
        """The last function that the notebook itself defined under each name."""
        self.broken: dict[str, dict[str, str]] = {}
        self.tools: set[str] = set()
        self.bound_by: dict[str, tuple[str, int]] = {}
        self.answers: dict[str, Any] = {}
        self._defaults: dict[Any, tuple[Any, ...]] = {}

    def settle(self) -> None:
        """Called once all cells have run."""
        functions = filter(inspect.isfunction, self.own.values())
        self._defaults = {function: function.__defaults__ for function in functions if function.__defaults__}

    def is_own(self, value: Any) -> bool:
        try:
            return callable(value) and getattr(inspect.unwrap(value), "__globals__", None) is self._namespace
        except Exception:
            return False

    def begin(self, stand_ins: list[str]) -> dict[str, Any]:
        fix_randomness()
        replacements = {name: self._stand_in(name) for name in stand_ins}
        self._namespace.update(self.answers | replacements)
        # A default such as `metric=distance` holds the function itself, not its name.
        for function, defaults in self._defaults.items():
            function.__defaults__ = tuple(
                replacements.get(value.__name__, value) if self.is_own(value) else value for value in defaults
            )
        return {}

    def call(self, name: str, pickled_args: bytes, repeat: int) -> dict[str, Any]:
        if name not in self.answers:
            return self.broken.get(name, {"error": "Missing"})
        self._tripwires.ran.clear()
        report = report_call(self.answers[name], pickled_args, repeat)
        return {**report, "ran": dict(self._tripwires.ran)}

    def names(self, name: str) -> dict[str, Any]:
        self.begin([])
        names = inspect_names(self.answers.get(name), self._namespace, self.tools)
        lines = (linecache.getline(*self.bound_by[each]) for each in names.rebound if each in self.bound_by)
        names.rebindings = [line.strip() for line in lines]
        return vars(names)

    def _stand_in(self, name: str) -> Callable[..., Any]:
        def stand_in(*args: Any, **kwargs: Any) -> Any:
            self._channel.send({"stand_in": name, "arguments": plain.encode((args, kwargs))})
            error, detail, value = self._channel.receive()
            if error:
                raise getattr(builtins, error, RuntimeError)(detail)
            result, advanced = value
            generators = [arg for arg in (*args, *kwargs.values()) if isinstance(arg, np.random.Generator)]
            for ours, theirs in zip(generators, advanced, strict=True):
                ours.bit_generator.state = theirs.bit_generator.state
            # As NumPy gives it: students call methods on such numbers.
            return np.float64(result) if type(result) is float else result

        return stand_in
