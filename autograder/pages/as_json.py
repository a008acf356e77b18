"""What `grade --json` prints. A score that is not known is null."""

from typing import Any

from autograder.model.notes import Audience
from autograder.model.scheme import Kind
from autograder.model.verdict import ExerciseResult
from autograder.pages.feedback import message_of
from autograder.pages.sentences import problem_text
from autograder.pages.states import notes_of
from autograder.record.standing import Line, Standing

_GROUPS = {Kind.EXERCISE: "exercises", Kind.TEST: "exercises", Kind.WRITTEN: "written", Kind.TASK: "tasks"}


def standing_as_json(standing: Standing) -> dict[str, Any]:
    groups: dict[str, dict[str, Any]] = {name: {} for name in _GROUPS.values()}
    for line in standing.lines:
        groups[_GROUPS[line.part.kind]][line.part.name] = _entry(line)
    return {
        "status": "graded" if standing.has_score else "needs_attention",
        "score": standing.score if standing.has_score else None,
        "max_score": standing.max_score,
        "notes": [*map(problem_text, standing.problems), *notes_of(standing, Audience.TEACHER)],
        **groups,
        "name": standing.student.name,
        "late_penalty": standing.late_penalty,
        "final": standing.final,
        "attempt": standing.counted.attempt.number if standing.counted else None,
        "attempts": len(standing.attempts),
        "grade": standing.grade or None,
    }


def _entry(line: Line) -> dict[str, Any]:
    entry: dict[str, Any] = {"score": line.score, "max_score": line.points}
    if line.part.kind != Kind.WRITTEN:
        exercise = line.result if isinstance(line.result, ExerciseResult) else None
        entry["mistake"] = exercise.mistake if exercise else None
        entry["message"] = message_of(line, Audience.TEACHER)
        entry["follow_on"] = exercise.follow_on if exercise else []
    return entry
