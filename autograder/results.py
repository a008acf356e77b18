"""What grading finds out about a submission. Stored in the gradebook as JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from autograder.model import verdict as v
from autograder.model.master import Master


@dataclass
class CheckResult:
    title: str
    passed: bool
    arguments: str = ""
    got: str = ""
    expected: str = ""
    reason: str = ""


@dataclass
class Mark:
    """One graded cell: an exercise with hidden checks, an ordinary test cell, or an answer for the teacher."""

    name: str
    max_score: float
    score: float | None = 0.0
    """None while it waits for the teacher."""
    kind: Literal["exercise", "test", "written"] = "exercise"
    notebook: str = ""
    cell: str = ""
    """The `grade_id` that holds the points."""
    attempted: bool = True
    blocked: bool = False
    """It crashed, reached a limit, or tried what the sandbox forbids."""
    mistake: str | None = None
    message: str = ""
    hint: str = ""
    follow_on: list[str] = field(default_factory=list)
    """Earlier exercises whose mistakes were not charged again."""
    checks: list[CheckResult] = field(default_factory=list)
    picture: str = ""
    answer: str = ""
    """The student's code or text."""
    question: str = ""
    answer_cell: str = ""
    """The `grade_id` that holds the teacher's comment."""


@dataclass
class Result:
    student: str
    problem: str = ""
    """Why it needs attention; empty when it was graded."""
    notes: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    grader_fault: bool = False
    """The next run tries again, and the student is not shown the cause."""

    @classmethod
    def of_verdict(cls, student: str, verdict: v.Verdict, master: Master) -> Result:
        notes = [each.details if each.kind == "other" else f"{each.kind}: {each.details}" for each in verdict.notes]
        result = cls(student, verdict.problem.details if verdict.problem else "", notes)
        if verdict.problem and verdict.problem.cause == "grader_fault":
            result.grader_fault, result.problem = True, f"grader fault, not the student's: {result.problem}"
        found = {(each.notebook, each.cell): each for each in verdict.results}
        kinds: Any = {"check": "exercise", "test": "test", "written": "written", "task": "written"}
        for notebook, cell in (
            (nb, cell)
            for nb in master.notebooks
            for cell in nb.cells
            if cell.nbgrader.get("grade") or cell.role == "task"
        ):
            name, each = cell.grade_id.removeprefix("check-"), found.get((notebook.name, cell.grade_id))
            mark = Mark(
                name,
                cell.points,
                None,
                kinds.get(cell.role, "exercise"),
                notebook.name,
                cell.grade_id,
                answer_cell=name,
            )
            for key in ("attempted", "mistake", "message", "hint", "follow_on", "picture", "answer", "question"):
                setattr(mark, key, getattr(each, key, getattr(mark, key)))
            mark.checks = [CheckResult(**msgspec.structs.asdict(check)) for check in getattr(each, "checks", [])]
            if isinstance(each, v.ExerciseResult | v.TaskResult):
                mark.score = cell.points * each.share * 100 // 1 / 100
            elif isinstance(each, v.TestResult):
                mark.score = min(cell.points, cell.points if each.credit is None else each.credit) * each.passed
            elif each and not each.attempted:
                mark.score = 0.0
            mark.score = None if each and each.waits else mark.score
            result.marks.append(mark)
        return result

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Result:
        marks = [Mark(**{**each, "checks": [CheckResult(**c) for c in each["checks"]]}) for each in data["marks"]]
        return cls(**{**data, "marks": marks})
