"""The sentences for notes and problems. They are made last, and no code reads them."""

from autograder.model.notes import Audience, Cause, Note, NoteKind, Problem

_LABELS = {
    NoteKind.REPAIRED: "repaired: ",
    NoteKind.REFUSED: "refused: ",
    NoteKind.BLOCKED: "blocked: ",
    NoteKind.LATE: "late: ",
    NoteKind.SET_ASIDE: "set aside: ",
    NoteKind.OTHER: "",
}


def note_text(note: Note) -> str:
    return _LABELS[note.kind] + note.details


def problem_text(problem: Problem, audience: Audience = Audience.TEACHER) -> str:
    """A grader's fault may quote a hidden check, so only the teacher reads its details."""
    if problem.cause != Cause.GRADER_FAULT:
        return problem.details
    if audience == Audience.TEACHER:
        return f"grader fault, not the student's: {problem.details}"
    return "the grader had a fault; it is not your doing"
