"""The self-check: tries your functions on public examples, offline. Your mark comes from hidden checks."""

from __future__ import annotations

import functools
import importlib
import json
import os
import sys
import textwrap
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .calling import call
from .compare import Mismatch
from .diagnose import describe_failure, not_attempted
from .examples import NotPassed, Verdict, check_exercise
from .explorer import explore
from .lesson_cells import adapt, expected_form
from .personal import DATA_MODULE, NAME_VARIABLE, Form, as_arguments, make_data, spelling
from .show import show

__all__ = ["check", "explore", "hint", "mine", "my_data", "ready"]

HINT_STEPS = ("the idea", "a plan", "the tools")
_NO_NAME = f"Enter your name in the cell with `{NAME_VARIABLE}`, and run it."
_hints_given: Counter[str] = Counter()


def check(name: str) -> None:
    """Say whether the notebook's function of this name passes its public examples, with a hint if not."""
    verdict = _verdict(name, sys._getframe(1).f_globals)
    # nbgrader's Validate button notices only errors.
    if not verdict.passed and os.environ.get("NBGRADER_EXECUTION"):
        raise NotPassed(verdict.text)
    print(verdict.text)


def ready(*names: str) -> bool:
    """Whether all these exercises pass their public examples. If not, say which are missing."""
    namespace = sys._getframe(1).f_globals
    waiting = [f"`{name}`" for name in names if not _verdict(name, namespace).passed]
    if waiting:
        print(f"○ This cell waits for {', '.join(waiting)}. Run it again when the check passes.")
        return False
    adapt([name for name in names if name in _records()], sys._getframe(1), _records())
    return True


def hint(name: str) -> None:
    """Give the next of three hints for this exercise. After the third, give all three. Hints cost no points."""
    name = getattr(name, "__name__", name)
    hints = _lesson()["hints"]
    if name not in hints:
        print(f"There are no hints for `{name}`. There are hints for: {', '.join(hints) or 'nothing here'}.")
        return
    steps = [f"Hint {n} of 3, {HINT_STEPS[n - 1]}: {text}" for n, text in enumerate(hints[name], 1)]
    given = _hints_given[name]
    _hints_given[name] += 1
    for step in steps[given : given + 1] or steps:
        print(textwrap.fill(step, 100, subsequent_indent="  "))
    if given + 1 < len(steps):
        print("Try it. Run this cell again for the next hint.")


def mine(name: str, otherwise: Callable[..., Any]) -> Callable[..., Any]:
    """Your function of this name if it passes its public examples, and until then `otherwise`."""
    namespace = sys._getframe(1).f_globals
    if _verdict(name, namespace).passed:
        print(f"This uses your `{name}`.")
        function, convert = namespace[name], expected_form(_records()[name])
        return lambda *args, **kwargs: convert(function(*args, **kwargs))
    print(f"This uses a ready-made `{name}`. Run the cell again when yours passes its check.")
    return otherwise


def my_data(task: str) -> Any:
    """Your own data for this personal task. It is made from `my_name`."""
    if task not in _lesson()["tasks"]:
        raise ValueError(f"There is no personal task {task!r}. There are: {', '.join(_lesson()['tasks'])}.")
    name = sys._getframe(1).f_globals.get(NAME_VARIABLE)
    if spelling(name):
        print(f"This is the data for {name}.")
    else:
        print(f"○ This is only sample data. {_NO_NAME} Then run this cell again.")
    return _data(task, name)


def _data(task: str, name: object) -> Any:
    generator = getattr(importlib.import_module(f".{DATA_MODULE}", __package__), task)
    return make_data(generator, name, Path(__file__).parents[1] / "data")


def _try_task(task: str, namespace: dict[str, Any]) -> Verdict:
    if not callable(namespace.get(task)):
        return Verdict(False, f"✗ There is no function `{task}` yet. Run its cell; is the name used for a variable?")
    name = namespace.get(NAME_VARIABLE)
    made = call(namespace[task], as_arguments(_data(task, name)))
    if made.error:
        sign = "○" if not_attempted(task, made) else "✗"
        return Verdict(False, f"{sign} {describe_failure(task, made)}")
    try:
        Form(**_lesson()["tasks"][task]).read(made.value)
    except Mismatch as mismatch:
        return Verdict(False, f"✗ `{task}` returned {show(made.value)}. {mismatch}")
    if not spelling(name):
        return Verdict(False, f"✗ `{task}` has no name to go with it. {_NO_NAME} Your data will change.")
    return Verdict(True, f"✓ `{task}` has the right form. Whether it is right for {name} is checked when you hand in.")


@functools.cache
def _lesson() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("lesson.json").read_text(encoding="utf-8"))


@functools.cache
def _records() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("examples.json").read_text(encoding="utf-8"))["exercises"]


def _verdict(name: str, namespace: dict[str, Any]) -> Verdict:
    if name in _lesson()["tasks"]:
        return _try_task(name, namespace)
    if name not in _records():
        return Verdict(False, f"✗ This assignment has no exercise `{name}`. It has: {', '.join(_records())}.")
    return check_exercise(name, namespace, _records())
