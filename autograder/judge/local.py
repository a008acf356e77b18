"""Runs the teacher's own code in this process: references, known mistakes and mutants."""

import contextlib
import random
import signal
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from autograder.selfcheck.calling import Call, call
from autograder.selfcheck.names import Names, inspect_names
from autograder.selfcheck.tripwires import Tripwires

CPU_SECONDS = 5.0


class OutOfTime(BaseException):
    pass


@contextlib.contextmanager
def cpu_limit(seconds: float, error: BaseException, timer: str = "PROF") -> Iterator[None]:
    """Limits can nest if they use different timers: `PROF` and `VIRTUAL`."""

    def interrupt(*_: object) -> None:
        raise error

    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGPROF if timer == "PROF" else signal.SIGVTALRM, interrupt)
    signal.setitimer(getattr(signal, f"ITIMER_{timer}"), seconds)
    try:
        yield
    finally:
        signal.setitimer(getattr(signal, f"ITIMER_{timer}"), 0)


def limited_call(
    function: Callable[..., Any], args: tuple[Any, ...], repeat: int = 0, seconds: float = CPU_SECONDS
) -> Call:
    try:
        with cpu_limit(seconds, OutOfTime()):
            return call(function, args, repeat)
    except OutOfTime:
        return Call(args, repeat, error="Timeout", detail="did not finish", fatal=True)


def seed_global_generators() -> None:
    random.seed(0)
    np.random.seed(0)


class LocalAnswers:
    """The functions in a namespace, with the interface of a sandboxed notebook."""

    def __init__(
        self, namespace: dict[str, Any], tripwires: Tripwires | None = None, seconds: float = CPU_SECONDS
    ) -> None:
        self._namespace = namespace
        self._tripwires = tripwires or Tripwires()
        self._seconds = seconds

    def begin(self, stand_ins: Mapping[str, Callable[..., Call]]) -> None:
        seed_global_generators()

    def call(self, name: str, args: tuple[Any, ...], repeat: int) -> Call:
        self._tripwires.ran.clear()
        made = limited_call(self._namespace[name], args, repeat, self._seconds)
        made.ran = dict(self._tripwires.ran)
        return made

    def names(self, name: str) -> Names:
        return inspect_names(self._namespace[name], self._namespace)
