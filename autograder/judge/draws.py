"""Spares a random function most of its draws, if it draws just as one of the teacher's functions does.

Two functions get the same generator. If their chances differ by a share d, each draw tells them apart with at least
that probability (the coupling inequality), so 32 equal draws rule out d = 0.2 with 99.9%. That is enough for a hint.
A check needs every draw, since it also looks for rare faults.
"""

import copy
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from autograder.checks.functions import Caller
from autograder.judge.local import imitate
from autograder.selfcheck.calling import Call
from autograder.selfcheck.compare import as_array
from autograder.selfcheck.diagnose import agree

OPENING_DRAWS = 32


def call_sparingly(
    caller: Caller, models: Iterable[Callable[..., Any]], name: str, args: tuple[Any, ...], repeat: int
) -> Call:
    """As `caller`, but a model makes the remaining draws if its first ones are the student's."""
    if repeat >= 2 * OPENING_DRAWS:
        call = caller(name, args, OPENING_DRAWS)
        if call.fatal:
            return call
        if rest := _model_of(call, models, repeat):
            call.repeat, call.digest = repeat, call.digest + rest.digest
            call.value = call.value + rest.value[OPENING_DRAWS:]
            return call
    return caller(name, args, repeat)


def _model_of(opening: Call, models: Iterable[Callable[..., Any]], repeat: int) -> Call | None:
    """All draws of the first model that opens in the same way."""
    if opening.error or opening.ran:
        return None
    for model in models:
        if agree(_assert_identical, opening.value, imitate(model, opening).value):
            whole = imitate(model, copy.replace(opening, repeat=repeat))
            return None if whole.error else whole
    return None


def _assert_identical(draws: Any, others: Any) -> None:
    assert np.array_equal(as_array(draws), as_array(others))
