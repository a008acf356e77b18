"""Runs the teacher's own code in this process: references, known mistakes and mutants."""

import copy
import functools
import pickle
import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.sandbox.calls import Change, Substitute
from autograder.sandbox.cpu import OutOfTime, cpu_limit
from autograder.sandbox.stand_ins import Reply, StandIns
from autograder.selfcheck import plain
from autograder.selfcheck.calling import Call, call
from autograder.selfcheck.names import Names, inspect_names
from autograder.selfcheck.tripwires import Tripwires

CPU_SECONDS = 5.0


def limited_call(
    function: Callable[..., Any], args: tuple[Any, ...], repeat: int = 0, seconds: float = CPU_SECONDS
) -> Call:
    """One call, which ends after this much CPU time."""
    try:
        with cpu_limit(seconds, OutOfTime()):
            return call(function, args, repeat)
    except OutOfTime:
        return Call(args, repeat, error="Timeout", detail="did not finish", fatal=True)


def seed_global_generators() -> None:
    """Make code repeatable even if it ignores its `rng`."""
    random.seed(0)
    np.random.seed(0)


def imitate(function: Callable[..., Any], call: Call) -> Call:
    """What one of the teacher's functions does with this call's arguments."""
    return _remembered(function, pickle.dumps(call.args), call.repeat)


@functools.lru_cache(maxsize=20_000)
def _remembered(function: Callable[..., Any], pickled_args: bytes, repeat: int) -> Call:
    seed_global_generators()
    return limited_call(function, pickle.loads(pickled_args), repeat)


class LocalAnswers:
    """The functions in a namespace, with the interface of a sandboxed notebook."""

    def __init__(
        self, namespace: dict[str, Any], tripwires: Tripwires | None = None, seconds: float = CPU_SECONDS
    ) -> None:
        self._namespace = namespace
        self._tripwires = tripwires or Tripwires()
        self._seconds = seconds
        self._installed = StandIns(namespace, self._tripwires, self._ask)
        self._stand_ins: dict[str, Substitute] = {}

    def begin(self, stand_ins: Sequence[Substitute], variant: int | None = None) -> None:
        """Start an attempt at one exercise."""
        seed_global_generators()
        self._stand_ins = {each.order.name: each for each in stand_ins}

    def call(self, name: str, args: tuple[Any, ...], repeat: int) -> Call:
        """Call one function, with the stand-ins in place meanwhile."""
        self._tripwires.clear()
        function = self._namespace[name]
        try:
            for each in self._stand_ins.values():
                self._installed.install(each.order, self._namespace.get(each.order.name))
            made = limited_call(function, args, repeat, self._seconds)
        finally:
            self._installed.remove()
        made.ran, made.twins = dict(self._tripwires.ran), dict(self._tripwires.twins)
        made.digest += repr(made.ran).encode()
        return made

    def names(self, name: str) -> Names:
        """What the function's code says about its names."""
        return inspect_names(self._namespace[name], self._namespace)

    def search(self, name: str, variants: Sequence[int], args: tuple[Any, ...]) -> dict[int, Any]:
        """The teacher's code has no variants."""
        return {}

    def change(self, name: str, variant: int) -> Change:
        """Likewise."""
        raise LookupError(variant)

    def _ask(self, name: str, arguments: tuple[Any, ...]) -> Reply:
        # As through the sandbox's channel: plain data one way, and a copy the other.
        return copy.deepcopy(self._stand_ins[name].answer(plain.decode(plain.encode(arguments))))
