"""Reads and tests `hints.toml`, which holds the three steps of `hint("name")` for each exercise and task."""

import re
import tomllib
from pathlib import Path

import nbformat

from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.master import TASK_PREFIX, checked_function
from autograder.selfcheck import HINT_STEPS

SHORTEST_GIVEAWAY = 16
_SOLUTION = re.compile(r"BEGIN SOLUTION(.*?)#+ *END SOLUTION", re.DOTALL)


def read_hints(folder: Path) -> dict[str, list[str]]:
    """The steps by exercise. An assignment without the file has none."""
    file = folder / "hints.toml"
    if not file.exists():
        return {}
    where = f"solutions/{folder.name}/{file.name}"
    try:
        hints = tomllib.loads(file.read_text(encoding="utf-8"))
    except ValueError as error:
        raise UserError(f"{where} cannot be read: {error}") from None
    for name, steps in hints.items():
        texts = isinstance(steps, list) and all(isinstance(step, str) and step.strip() for step in steps)
        if not texts or len(steps) != len(HINT_STEPS):
            raise UserError(f"{where}: `{name}` needs a list of three texts: {', '.join(HINT_STEPS)}.")
    return {name: [" ".join(step.split()) for step in steps] for name, steps in hints.items()}


def verify_hints(course: Course, assignment: str) -> dict[str, str]:
    """Faults and their details: hints for no exercise, and hints that quote the solution."""
    cells = [cell for path in course.masters(assignment) for cell in nbformat.read(path, as_version=4).cells]
    sources = {cell.metadata.get("nbgrader", {}).get("grade_id", ""): cell.source for cell in cells}
    names = {checked_function(grade_id, source) for grade_id, source in sources.items()}
    faults = {}
    for name, steps in read_hints(course.solutions / assignment).items():
        if name not in names and TASK_PREFIX + name not in sources:
            faults[f"the hints for {name}"] = "There is no such exercise or task."
        elif len(set(steps)) < len(steps):
            faults[f"the hints for {name}"] = "Two steps are the same."
        elif line := _quoted_line(sources.get(name, ""), " ".join(steps)):
            faults[f"the hints for {name}"] = f"They give away the solution's `{line}`."
    return faults


def _quoted_line(answer_cell: str, text: str) -> str:
    for line in "\n".join(_SOLUTION.findall(answer_cell)).splitlines():
        expression = re.sub(r"^\s*(return |\w+ = )", "", line).strip()
        squeezed = expression.replace(" ", "")
        if len(squeezed) >= SHORTEST_GIVEAWAY and squeezed in text.replace(" ", ""):
            return expression
    return ""
