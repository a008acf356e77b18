"""Which marks differ between two moments."""

from dataclasses import dataclass

from msgspec import Struct

from autograder.model.people import Student
from autograder.record.standing import Standing


class Scores(Struct, array_like=True):
    total: float
    late_share: float
    attempt: int
    parts: dict[str, float | None]

    @classmethod
    def of(cls, standing: Standing) -> Scores | None:
        """None if there is no score to speak of."""
        counted = standing.counted
        if counted is None or not standing.has_score:
            return None
        parts = {line.part.name: line.score for line in counted.lines}
        return cls(standing.score, counted.late_share, counted.attempt.number, parts)


@dataclass
class Change:
    student: Student
    before: float
    after: float
    parts: dict[str, tuple[float | None, float | None]]


def change_of(student: Student, before: Scores | None, after: Scores | None) -> Change | None:
    """An answer that gets its first mark is no change."""
    if before is None or after is None:
        return None
    known = {name: score for name, score in before.parts.items() if score is not None}
    parts: dict[str, tuple[float | None, float | None]] = {
        name: (score, after.parts.get(name)) for name, score in known.items() if score != after.parts.get(name)
    }
    counted_otherwise = (before.late_share, before.attempt) != (after.late_share, after.attempt)
    if parts or (counted_otherwise and before.total != after.total):
        return Change(student, before.total, after.total, parts)
    return None
