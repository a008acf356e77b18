"""What the files in `solutions/` use to describe an exercise. See docs/authoring.md."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from autograder.selfcheck.compare import assert_close
from autograder.selfcheck.personal import Form


@dataclass(frozen=True)
class Exercise:
    examples: Sequence[tuple[Any, ...]] = ()
    same: Callable[[Any, Any], None] = assert_close
    ready_made: Sequence[str] = ()
    watch: Sequence[str] = ()
    repeat: int = 0
    picture: Literal["labels", "points", "matrix", "curve", "image"] | None = None


@dataclass(frozen=True)
class Answer:
    """A known wrong answer, or (without `mistake`) another right one."""

    exercise: str
    function: Callable[..., Any]
    mistake: str | None = None
    hint: str = ""


@dataclass(frozen=True)
class Task:
    """A personal task. Its data comes from the function of the same name in `task_data.py`."""

    name: str
    form: Form
    rule: Callable[..., float | None]
    hint: str


def task[Rule: Callable[..., float | None]](form: Form) -> Callable[[Rule], Rule]:
    """Marks the rule `name(answer, *data)` of a personal task. Its docstring is the hint after a wrong answer.

    The rule refuses an answer with `assert condition, "message"`. It may return a share from 0 to 1.
    """

    def mark(rule: Rule) -> Rule:
        hint = " ".join((inspect.getdoc(rule) or "").split())
        rule.__globals__.setdefault("__tasks__", []).append(Task(rule.__name__, form, rule, hint))
        return rule

    return mark


def mistake[Function: Callable[..., Any]](exercise: str, name: str) -> Callable[[Function], Function]:
    """Marks a wrong answer. Its docstring is the hint."""
    return _marker(exercise, name)


def alternative[Function: Callable[..., Any]](exercise: str) -> Callable[[Function], Function]:
    """Marks another right answer."""
    return _marker(exercise, None)


def _marker[Function: Callable[..., Any]](exercise: str, name: str | None) -> Callable[[Function], Function]:
    def mark(function: Function) -> Function:
        hint = " ".join((inspect.getdoc(function) or "").split())
        function.__globals__.setdefault("__answers__", []).append(Answer(exercise, function, name, hint))
        return function

    return mark
