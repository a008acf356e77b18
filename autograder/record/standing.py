"""A student's marks as they stand now: the grader's results, the teacher's marks, and the late penalty."""

import math
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from autograder.model.settings import Settings
from autograder.results import Mark


@dataclass(frozen=True)
class Student:
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip() or self.id

    @property
    def label(self) -> str:
        """The name, with the ID that tells namesakes apart."""
        return self.id if self.name == self.id else f"{self.name} ({self.id})"


@dataclass
class Line:
    mark: Mark
    score: float | None
    """None while it waits for the teacher."""
    by_teacher: bool = False
    comment: str = ""


@dataclass
class Standing:
    student: Student
    problem: str = ""
    notes: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    handed_in: datetime | None = None
    due: datetime | None = None
    """This student's deadline, with any extension."""
    late_share: float = 0.0
    grader_fault: bool = False

    @property
    def status(self) -> str:
        marked_by_hand = bool(self.lines) and all(line.by_teacher for line in self.lines)
        return "needs_attention" if self.problem and not marked_by_hand else "graded"

    @property
    def unmarked(self) -> list[str]:
        return [line.mark.name for line in self.lines if line.score is None]

    @property
    def final(self) -> bool:
        """Whether the score may be exported."""
        return self.status == "graded" and not self.unmarked

    @property
    def raw_score(self) -> float:
        return round(sum((line.score or 0.0 for line in self.lines), 0.0), 6)

    @property
    def late_penalty(self) -> float:
        return round(self.raw_score * self.late_share, 6)

    @property
    def score(self) -> float:
        return round(self.raw_score - self.late_penalty, 6)

    @property
    def max_score(self) -> float:
        return round(sum(line.mark.max_score for line in self.lines), 6)

    def score_out_of(self, maximum: float) -> float:
        return self.score * maximum / self.max_score if self.max_score else 0.0

    @property
    def seconds_late(self) -> float:
        """Whole seconds, so that all of 23:59:59 is in time for a deadline at the end of the day."""
        return max(0, (self.handed_in - self.due).total_seconds() // 1) if self.handed_in and self.due else 0.0

    def as_json(self) -> dict[str, Any]:
        def entries(written: bool) -> dict[str, Any]:
            lines = [line for line in self.lines if (line.mark.kind == "written") == written]
            names = [line.mark.name for line in lines]
            return {_key(line.mark, names): _entry(line, written) for line in lines}

        return {
            "status": self.status,
            "score": self.score,
            "max_score": self.max_score,
            "notes": [self.problem, *self.notes] if self.problem else self.notes,
            "exercises": entries(written=False),
            "written": entries(written=True),
            "name": self.student.name,
            "late_penalty": self.late_penalty,
            "final": self.final,
        }


def _key(mark: Mark, names: list[str]) -> str:
    return mark.name if names.count(mark.name) == 1 else f"{mark.notebook}/{mark.name}"


def _entry(line: Line, written: bool) -> dict[str, Any]:
    mark = line.mark
    if written:
        return {"score": line.score, "max_score": mark.max_score}
    return {
        "score": line.score or 0.0,
        "max_score": mark.max_score,
        "mistake": mark.mistake,
        "message": mark.message,
        "follow_on": mark.follow_on,
    }


def late_share(settings: Settings, seconds_late: float) -> float:
    if seconds_late <= settings.late_grace_minutes * 60:
        return 0.0
    return min(1.0, math.ceil(seconds_late / 86400) * settings.late_percent_per_day / 100)
