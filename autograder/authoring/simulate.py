"""Simulated students, whose notebooks mix the course's own right answers, known mistakes and blanks."""

import json
import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.authoring.tasks import model_solvers
from autograder.checks.loading import Solutions
from autograder.checks.sources import as_students_cell, without_markers
from autograder.checks.tasks import Tasks
from autograder.model.course import Course
from autograder.model.files import write_atomically
from autograder.selfcheck.personal import NAME_VARIABLE

WRITTEN_ANSWER = "A simulated answer: I compared the plots, and the result depends on the distance $d(a, b)$."
NAME_CELL = "my-name"
"""The key, among answers, of the cell in which a student enters her name for the personal tasks."""
MODEL_NAME = "Model Student"
BLANK_SHARE = 0.07


def signature(name: str) -> dict[str, str]:
    """The answer that enters this name."""
    return {NAME_CELL: f"{NAME_VARIABLE} = {json.dumps(name, ensure_ascii=False)}"}


def _grade_id(cell: dict[str, Any]) -> str:
    if cell["cell_type"] == "code" and "".join(cell["source"]).startswith(f"{NAME_VARIABLE} = "):
        return NAME_CELL
    nbgrader = cell["metadata"].get("nbgrader", {})
    return nbgrader["grade_id"] if nbgrader.get("solution") else ""


def answered(course: Course, assignment: str, answers: Mapping[str, str]) -> dict[str, Any]:
    """The release notebook, with these texts in the answer cells of these IDs."""
    notebook = json.loads((course.release / assignment / course.masters(assignment)[0].name).read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = answers.get(_grade_id(cell), cell["source"])
    return notebook


def hand_in(course: Course, assignment: str, student: str, answers: Mapping[str, str]) -> None:
    """Submits these answers. Personal tasks that bear the model's name get the student's ID."""
    if answers.get(NAME_CELL) == signature(MODEL_NAME)[NAME_CELL]:
        answers = {**answers, **signature(student)}
    path = course.submitted / student / assignment / course.masters(assignment)[0].name
    write_atomically(path, json.dumps(answered(course, assignment, answers), indent=1))


def model_answers(course: Course, assignment: str) -> dict[str, str]:
    """The master's own answers by cell ID. Personal tasks are signed with `MODEL_NAME`."""
    cells = json.loads(course.masters(assignment)[0].read_bytes())["cells"]
    answers = {_grade_id(cell): without_markers("".join(cell["source"])).strip() for cell in cells if _grade_id(cell)}
    return answers | signature(MODEL_NAME) if NAME_CELL in answers else answers


@dataclass
class AnswerPool:
    """By exercise, the code that simulated students draw from. The likeliest mistakes come first."""

    right: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    wrong: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def _catalogued(solutions: Solutions, model: Mapping[str, str]) -> AnswerPool:
    pool = AnswerPool(right={name: [model[name]] for name in solutions.names})
    for each in [*solutions.alternatives, *solutions.mistakes]:
        (pool.wrong if each.mistake else pool.right)[each.exercise].append(as_students_cell(each, solutions.names))
    return pool


def simulate_class(course: Course, assignment: str, size: int, seed: int = 0, pool: AnswerPool | None = None) -> None:
    """About a third of the answers are wrong. No two students' code is the same text."""
    solutions, model = Solutions(course.solutions / assignment), model_answers(course, assignment)
    pool = pool or _catalogued(solutions, model)
    tasks = Tasks(solutions.folder)
    solvers = model_solvers(course.masters(assignment), list(tasks.by_name))
    questions = [name for name in model if name not in (*solutions.names, *tasks.by_name, NAME_CELL)]
    rng = random.Random(seed)
    for number in range(1, size + 1):
        student = f"simulated-{number:0{len(str(size))}}"
        error_rate = rng.uniform(0, 2 / 3)
        answers = {name: WRITTEN_ANSWER for name in questions if rng.random() < 0.8}
        for name in solutions.names:
            wrong = pool.wrong[name]
            if rng.random() < error_rate and wrong:
                code = rng.choices(wrong, [1 / rank for rank in range(1, len(wrong) + 1)])[0]
            else:
                code = rng.choice(pool.right[name])
            if rng.random() >= BLANK_SHARE:
                answers[name] = f"# {student}\n{code}"
        for name in tasks.by_name:
            # A wrong answer is the right one for somebody else's data.
            solved_for = "somebody else" if rng.random() < error_rate else student
            if rng.random() >= BLANK_SHARE:
                answer = np.asarray(solvers[name](*tasks.data(name, solved_for))).tolist()
                answers[name] = f"def {name}(*data):\n    return {answer!r}"
        hand_in(course, assignment, student, answers | signature(student))
