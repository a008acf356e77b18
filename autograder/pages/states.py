"""The sentences about where a student stands. No code reads them."""

from collections import defaultdict

from autograder.model.errors import UserError
from autograder.model.notes import Audience, Note, NoteKind
from autograder.pages.sentences import note_text, problem_text
from autograder.record.changes import Change
from autograder.record.facts import HumanMark
from autograder.record.standing import Choice, Hold, Standing, Standings

_HOLDS = {
    Hold.NOT_GRADED: "not graded yet",
    Hold.HAND_IN_CHANGED: "the hand-in has changed since grading",
    Hold.IN_EXCHANGE: "a hand-in waits in the exchange",
    Hold.RULES_CHANGED: "the checks or settings have changed since grading",
    Hold.EXCUSED: "excused",
    Hold.MISSING: "not handed in",
}
_CHOICES = {
    Choice.NEWEST: "the newest",
    Choice.NEWEST_ON_TIME: "the newest one on time",
    Choice.BEST: "the best after any late penalty",
    Choice.PICKED: "the teacher's choice",
}


def points(value: float | None) -> str:
    return "none" if value is None else f"{round(value, 2):g}"


def hold_text(standing: Standing) -> str:
    match standing.hold:
        case None:
            return "final"
        case Hold.ATTENTION:
            return f"needs attention: {problem_text(standing.problems[0])}"
        case Hold.UNMARKED:
            return f"still to mark: {', '.join(_unmarked(standing))}"
        case Hold.MISSING if not standing.expected:
            return "not released to this class"
        case hold:
            return _HOLDS[hold]


def _unmarked(standing: Standing) -> list[str]:
    names = [line.part.name for line in standing.lines if line.score is None]
    for marked, line in standing.written_lines:
        if line.score is None and marked is not standing.counted:
            names.append(f"{line.part.name} of attempt {marked.attempt.number}")
    return names


def out_of_date(standings: Standings) -> UserError:
    stale = [each for each in standings.held.values() if each.stale]
    reason = hold_text(stale[0]) if stale else "nothing is graded yet"
    return UserError(f"{standings.assignment}: {reason}. Run `clusterlab grade {standings.assignment}` first.")


def choice_text(standing: Standing) -> str:
    """Empty where there is only one attempt."""
    if standing.counted is None or len(standing.attempts) < 2:
        return ""
    return f"attempt {standing.counted.attempt.number} of {len(standing.attempts)} counts: {_CHOICES[standing.choice]}"


def notes_of(standing: Standing, audience: Audience) -> list[str]:
    """The judge's notes on the attempt that counts, and what the standing adds."""
    counted = standing.counted
    if counted is None or counted.judged is None:
        return []
    notes = list(counted.judged.verdict.notes)
    if choice := choice_text(standing):
        notes.append(Note(NoteKind.OTHER, choice))
    if counted.attempt.delivery.bad_stamp and counted.attempt.time is None:
        notes.append(Note(NoteKind.OTHER, "timestamp.txt cannot be read, so the hand-in counts as on time"))
    if counted.late_by_lms:
        notes.append(Note(NoteKind.LATE, "the LMS says so without giving the time, so it counts as one day"))
    for other in standing.attempts[counted.attempt.number :]:
        if other.is_draft or other.unreadable:
            details = problem_text(other.problems[0], audience)
            notes.append(Note(NoteKind.OTHER, f"attempt {other.attempt.number} does not count: {details}"))
    for line in counted.lines:
        if line.manual is not None and line.manual > line.points:
            notes.append(
                Note(NoteKind.OTHER, f"the manual mark {line.manual:g} on {line.part.name} is above its maximum")
            )
    notes += [_set_aside(mark, standing) for mark in standing.set_aside]
    return [note_text(note) for note in notes if audience == Audience.TEACHER or note.audience == Audience.EVERYONE]


def _set_aside(mark: HumanMark, standing: Standing) -> Note:
    parts = {line.part.key: line.part for line in standing.lines}
    given = [f"{mark.share:.0%} of the points"] if mark.share is not None else []
    given += [f"rubric items {', '.join(mark.ticks)}"] if mark.ticks else []
    given += [f"extra credit {mark.extra:g}"] if mark.extra else []
    given += [f"comment {mark.comment!r}"] if mark.comment else []
    if mark.part in parts:
        name, reason = parts[mark.part].name, "the answer has changed"
    else:
        name, reason = mark.part.rpartition("/")[2], "the cell was removed from the assignment"
    return Note(NoteKind.SET_ASIDE, f"the manual mark on {name} ({', '.join(given)}); {reason}", Audience.TEACHER)


def remedies(standings: Standings) -> list[str]:
    """Each remedy once for the whole class."""
    waiting: dict[str, list[str]] = defaultdict(list)
    for standing in standings.handed_in.values():
        for remedy in dict.fromkeys(problem.remedy for problem in standing.problems if problem.remedy):
            waiting[remedy].append(standing.student.name)
    return [f"{len(names)} waiting ({_some(names)}): {remedy}" for remedy, names in waiting.items()]


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (" ..." if len(names) > 3 else "")


def change_text(change: Change) -> str:
    total = f"{points(change.before)} -> {points(change.after)}"
    parts = [f"{name} {points(before)} -> {points(after)}" for name, (before, after) in change.parts.items()]
    return f"Changed: {change.student.label}: {', '.join([*parts, f'total {total}']) if parts else total}"
