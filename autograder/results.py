"""What grading finds out about a submission. Stored in the gradebook as JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal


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
    def of_fault(cls, student: str, cause: object) -> Result:
        return cls(student, f"grader fault, not the student's: {cause}", grader_fault=True)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Result:
        marks = [Mark(**{**each, "checks": [CheckResult(**c) for c in each["checks"]]}) for each in data["marks"]]
        return cls(**{**data, "marks": marks})
