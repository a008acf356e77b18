"""A verdict in the form of Gradescope's `results.json`.

A submission sees the hidden inputs, and can put them into any result or error. So what students see at once holds
only scores and the teacher's own words; the rest waits in one entry with a later visibility.
"""

import copy
from dataclasses import dataclass
from typing import Any

from autograder.model.master import CHECK_PREFIX, Master, MasterCell
from autograder.model.notes import Audience, Cause, NoteKind, Problem
from autograder.model.people import Student
from autograder.model.scoring import automatic_score
from autograder.model.signatures import signer
from autograder.model.verdict import ExerciseResult, TaskResult, TestResult, Verdict, WrittenAnswer
from autograder.pages.sentences import note_text, problem_text

GRADER_FAULT = "the grader had a fault; it is not your doing. Please tell your teacher"
_WAITS = "The grader cannot mark this. This is not your mark yet: please tell your teacher."
_UNKNOWN_NAME = (
    "The name in your notebook is not clearly yours. This is not your mark yet: "
    "enter your name as Gradescope shows it, do the task with the data that you then get, and hand in again."
)
_AUTOMATIC_ROLES = ("check", "test", "personal")
# These are written before any of the student's code runs.
_INTAKE_NOTES = (NoteKind.REPAIRED, NoteKind.REFUSED)
_INTAKE_CAUSES = (
    Cause.NO_NOTEBOOK,
    Cause.DAMAGED,
    Cause.TOO_LARGE,
    Cause.SEVERAL_NOTEBOOKS,
    Cause.OTHER_ASSIGNMENT,
    Cause.OTHER_COURSE,
)
_WHEN = {"after_due_date": "after the deadline", "after_published": "when marks are published"}
_PLAIN_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


@dataclass
class _Mark:
    name: str
    result: ExerciseResult | TestResult | TaskResult
    points: float

    @property
    def score(self) -> float | None:
        return automatic_score(self.result, self.points)


def automatic_points(master: Master) -> float:
    """The points that need no teacher."""
    return sum(cell.points for cell in _cells(master).values() if cell.role in _AUTOMATIC_ROLES)


def not_graded(cause: str) -> dict[str, Any]:
    """Gradescope has no result without a score."""
    output = f"Not graded: {cause}. This is not your mark."
    return {"score": 0, "output": output, "extra_data": {"status": "needs_attention"}, **_PLAIN_TEXT}


def report(verdict: Verdict, master: Master, submitters: list[Student], details: str) -> dict[str, Any]:
    """`details` is the visibility of all that the student's code may have had a hand in."""
    if verdict.problem:
        return _report_problem(verdict.problem, details)
    marks = _marks(verdict, master, submitters)
    score = round(sum(mark.score or 0 for mark in marks), 6)
    waiting = sum(mark.points for mark in marks if mark.score is None)
    written = sum(cell.points for cell in _cells(master).values() if cell.role in ("written", "task"))
    notes = [note for note in verdict.notes if note.audience == Audience.EVERYONE]

    lines = [f"{score:g} of {automatic_points(master):g} automatic points."]
    if waiting:
        lines.append(f"This is not your mark yet: {waiting:g} of these points could not be marked.")
    if written:
        lines.append(f"Your teacher marks the written answers, which carry {written:g} more points.")
    lines += [note_text(note) for note in notes if note.kind in _INTAKE_NOTES]

    tests = [_test(mark) for mark in marks]
    later = [_explanation(mark) for mark in marks if mark.result.attempted and mark.score != mark.points]
    later += [note_text(note) for note in notes if note.kind not in _INTAKE_NOTES]
    if later:
        tests.append(_details_entry(later, details))
        if details in _WHEN:
            lines.append(f"The details of the failed checks appear {_WHEN[details]}.")
    return {
        "score": score,
        "output": "\n".join(lines),
        "tests": tests,
        "stdout_visibility": "hidden",
        "extra_data": {"status": "needs_attention" if waiting else "graded"},
        **_PLAIN_TEXT,
    }


def _report_problem(problem: Problem, details: str) -> dict[str, Any]:
    if problem.cause == Cause.GRADER_FAULT:
        return not_graded(GRADER_FAULT)
    text = problem_text(problem, Audience.EVERYONE)
    if problem.cause in _INTAKE_CAUSES:
        return not_graded(f"{text}. Please hand in again")
    results = not_graded("the grader could not run your notebook. Please tell your teacher")
    return results | {"tests": [_details_entry([text], details)]}


def _cells(master: Master) -> dict[tuple[str, str], MasterCell]:
    return {(notebook.name, cell.grade_id): cell for notebook in master.notebooks for cell in notebook.cells}


def _marks(verdict: Verdict, master: Master, submitters: list[Student]) -> list[_Mark]:
    cells, marks = _cells(master), []
    for result in verdict.results:
        if isinstance(result, WrittenAnswer):
            continue
        if isinstance(result, TaskResult):
            result = _unless_for_another(result, submitters)
        marks.append(_Mark(result.cell.removeprefix(CHECK_PREFIX), result, cells[result.notebook, result.cell].points))
    return marks


def _unless_for_another(task: TaskResult, submitters: list[Student]) -> TaskResult:
    if task.waits or not task.attempted or signer(task.signed_as, submitters):
        return task
    return copy.replace(task, waits=Problem(Cause.UNKNOWN_NAME, f"it was done for the name {task.signed_as!r}"))


def _test(mark: _Mark) -> dict[str, Any]:
    entry = {"name": mark.name, "visibility": "visible"}
    if mark.result.waits:
        return entry | {"output": _UNKNOWN_NAME if mark.result.waits.cause == Cause.UNKNOWN_NAME else _WAITS}
    checks = mark.result.checks if isinstance(mark.result, ExerciseResult) else []
    outcomes = [f"{'✓' if check.passed else '✗'} {check.title}" for check in checks]
    return {
        **entry,
        "score": mark.score,
        "max_score": mark.points,
        "status": "passed" if mark.score == mark.points else "failed",
        "output": "\n".join(outcomes) if mark.result.attempted else "Not attempted.",
    }


def _details_entry(paragraphs: list[str], visibility: str) -> dict[str, Any]:
    return {"name": "Details", "output": "\n\n".join(paragraphs), "visibility": visibility}


def _explanation(mark: _Mark) -> str:
    result = mark.result
    if result.waits:
        return f"{mark.name}: {problem_text(result.waits, Audience.EVERYONE)}"
    lines = [f"{mark.name}: {result.message}"]
    lines.append(result.printed if isinstance(result, TestResult) else result.hint)
    if isinstance(result, ExerciseResult):
        lines.append(result.advice)
        for check in result.checks:
            if not check.passed:
                parts = {"Called with": check.arguments, "Your result": check.got, "Expected": check.expected}
                lines += [f"✗ {check.title}", check.reason]
                lines += [f"{label}: {text}" for label, text in parts.items() if text]
    return "\n".join(filter(None, lines))
