"""Tries each personal task on many names: the master must solve it, and a classmate's answer must not."""

import ast
import copy
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from IPython.core.inputtransformer2 import TransformerManager

from autograder.checks.sources import needed_statements
from autograder.checks.tasks import Tasks
from autograder.model.course import Course
from autograder.model.master import TASK_PREFIX
from autograder.selfcheck import plain

NAMES = [f"student {number}" for number in range(200)]
CLASSMATES = 3
"""Each name's answer is tried on the data of so many others."""
MOST_FOR_A_COPY = 0.05
"""The share of the points that a classmate's answer may earn on average."""
FINALISTS = 3
MOST_FOR_ONE_ANSWER = 0.15
"""The share of all names' points that the luckiest answer may earn."""


class _Fault(Exception):
    pass


def model_solvers(masters: list[Path], names: list[str]) -> dict[str, Callable[..., Any]]:
    """The master's own functions of these names."""
    if not names:
        return {}
    code = [cell for cell in _cells(masters) if cell.cell_type == "code" and "demo" not in _tags(cell)]
    statements = ast.parse("\n".join(TransformerManager().transform_cell(cell.source) for cell in code)).body
    functions = [each for each in statements if isinstance(each, ast.FunctionDef) and each.name in names]
    namespace: dict[str, Any] = {}
    exec(compile(ast.Module(needed_statements(statements, functions), []), "<master>", "exec"), namespace)
    return {name: namespace[name] for name in names if name in namespace}


def verify_tasks(course: Course, assignment: str) -> tuple[list[str], dict[str, str]]:
    """A line on each sound task, and the faults with their details."""
    masters, tasks = course.masters(assignment), Tasks(course.solutions / assignment)
    grade_ids = [
        cell.metadata.get("nbgrader", {}).get("grade_id", "") for cell in _cells(masters) if "personal" in _tags(cell)
    ]
    asked = [each.removeprefix(TASK_PREFIX) for each in grade_ids if each.startswith(TASK_PREFIX)]
    lines, faults = [], {}
    for name in dict.fromkeys([*asked, *tasks.by_name]):
        try:
            solver = model_solvers(masters, [name]).get(name)
            if name not in asked or name not in tasks.by_name or solver is None:
                raise _Fault(f"It needs a rule in tasks.py, an answer cell, and a cell task-{name} tagged personal.")
            lines.append(try_task(tasks, name, solver))
        except _Fault as fault:
            faults[f"the personal task {name}"] = str(fault)
        except Exception as error:
            faults[f"the personal task {name}"] = f"It stops with {type(error).__name__}: {error}"
    return lines, faults


def try_task(tasks: Tasks, task: str, solver: Callable[..., Any]) -> str:
    """What was measured. Raises an error that says why, if the task is not sound."""
    data = [tasks.data(task, name) for name in NAMES]
    if repr(plain.encode(tasks.data(task, NAMES[0]))) != repr(plain.encode(data[0])):
        raise _Fault("One name gives different data each time. Take all randomness from `rng`.")
    answers = [solver(*copy.deepcopy(each)) for each in data]
    for name, answer, own in zip(NAMES, answers, data, strict=True):
        ruling = tasks.rule_on(task, answer, own)
        if ruling.share < 1:
            raise _Fault(f"The master's answer earns {ruling.share:.0%} for the name {name!r}. {ruling.reason}")

    def copied(author: int, classmates: int) -> float:
        others = [data[(author + step) % len(NAMES)] for step in range(1, classmates + 1)]
        return float(np.mean([tasks.rule_on(task, answers[author], each).share for each in others]))

    earned = [copied(author, CLASSMATES) for author in range(len(NAMES))]
    average = float(np.mean(earned))
    if average > MOST_FOR_A_COPY:
        raise _Fault(f"A classmate's answer earns {average:.0%} of the points. Let the data differ more.")
    luckiest = max(copied(int(author), len(NAMES) - 1) for author in np.argsort(earned)[-FINALISTS:])
    if luckiest > MOST_FOR_ONE_ANSWER:
        raise _Fault(f"One answer earns {luckiest:.0%} of the points of all names. Let the data differ more.")
    return (
        f"{task}: solved for {len(NAMES)} names; "
        f"a classmate's answer earns {average:.1%}, the luckiest tried {luckiest:.1%}"
    )


def _cells(masters: list[Path]) -> list[Any]:
    return [cell for path in masters for cell in nbformat.read(path, as_version=4).cells]


def _tags(cell: Any) -> list[str]:
    return cell.metadata.get("tags", [])
