"""Simulated students, whose notebooks mix the course's own right answers, known mistakes and blanks."""

import json
import random
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from autograder.checks.loading import Solutions
from autograder.checks.sources import as_students_cell, without_markers
from autograder.model.course import Course
from autograder.model.files import write_atomically

WRITTEN_ANSWER = "A simulated answer: I compared the plots, and the result depends on the distance $d(a, b)$."


def _grade_id(cell: dict[str, Any]) -> str:
    nbgrader = cell["metadata"].get("nbgrader", {})
    return nbgrader["grade_id"] if nbgrader.get("solution") else ""


def answered(course: Course, assignment: str, answers: Mapping[str, str]) -> dict[str, Any]:
    """The release notebook, with these texts in the answer cells of these IDs."""
    notebook = json.loads((course.release / assignment / course.masters(assignment)[0].name).read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = answers.get(_grade_id(cell), cell["source"])
    return notebook


def hand_in(course: Course, assignment: str, student: str, answers: Mapping[str, str]) -> None:
    path = course.submitted / student / assignment / course.masters(assignment)[0].name
    write_atomically(path, json.dumps(answered(course, assignment, answers), indent=1))


def model_answers(course: Course, assignment: str) -> dict[str, str]:
    cells = json.loads(course.masters(assignment)[0].read_bytes())["cells"]
    return {_grade_id(cell): without_markers("".join(cell["source"])).strip() for cell in cells if _grade_id(cell)}


def simulate_class(course: Course, assignment: str, size: int, seed: int = 0, blank_share: float = 0.07) -> None:
    """About a third of the answers are wrong. No two students' code is the same text."""
    solutions, model = Solutions(course.solutions / assignment), model_answers(course, assignment)
    right: dict[str, list[str]] = defaultdict(list)
    wrong: dict[str, list[str]] = defaultdict(list)
    for each in [*solutions.alternatives, *solutions.mistakes]:
        (wrong if each.mistake else right)[each.exercise].append(as_students_cell(each, solutions.names))
    rng = random.Random(seed)
    for number in range(1, size + 1):
        student = f"simulated-{number:0{len(str(size))}}"
        error_rate = rng.uniform(0, 2 / 3)
        answers = {name: WRITTEN_ANSWER for name in model if name not in solutions.names and rng.random() < 0.8}
        for name in solutions.names:
            if rng.random() < error_rate and wrong[name]:
                # The catalogue lists the likeliest mistakes first.
                code = rng.choices(wrong[name], [1 / rank for rank in range(1, len(wrong[name]) + 1)])[0]
            else:
                code = rng.choice([model[name], *right[name]])
            if rng.random() >= blank_share:
                answers[name] = f"# {student}\n{code}"
        hand_in(course, assignment, student, answers)
