"""What the desk calls each typed state."""

from autograder.model.notes import Cause
from autograder.pages.states import points
from autograder.record.changes import Change
from autograder.record.facts import EarlyFeedback
from autograder.similar.evidence import Sign as Likeness
from autograder.term.behind import Sign
from autograder.term.steps import Step

STEPS = {
    Step.RELEASE: "Release",
    Step.COLLECT: "Add hand-ins",
    Step.GRADE: "Grade",
    Step.ATTEND: "Settle hand-ins",
    Step.MARK: "Mark answers",
    Step.HAND_BACK: "Hand back feedback",
    Step.EXPORT: "Export marks",
}
CAUSES = {
    Cause.NO_NOTEBOOK: "No notebook",
    Cause.DAMAGED: "A damaged file",
    Cause.TOO_LARGE: "Too large",
    Cause.SEVERAL_NOTEBOOKS: "Several notebooks",
    Cause.OTHER_ASSIGNMENT: "Another assignment's notebook",
    Cause.OTHER_COURSE: "Not a notebook of this course",
    Cause.DRAFT: "Only a draft",
    Cause.CANNOT_RUN: "The notebook cannot be run",
    Cause.MISSING_LIBRARY: "A library that the grader lacks",
    Cause.OTHER_VERSION: "Written for another version",
    Cause.SKIPPED_CODE: "Code that the grader skipped",
    Cause.SANDBOX_REFUSAL: "Refused by the sandbox",
    Cause.UNKNOWN_NAME: "Tasks solved under another name",
    Cause.GRADER_FAULT: "A fault of the grader",
}
EARLY_FEEDBACK = {
    EarlyFeedback.EVERYTHING: "Scores and hints",
    EarlyFeedback.SCORES: "Only scores",
    EarlyFeedback.NOTHING: "Nothing",
}
SIGNS = {Sign.MISSING: "work is missing", Sign.LOW: "below half", Sign.DROPPING: "dropping against the class"}
LIKENESS = {Likeness.STRUCTURE: "Code", Likeness.COMMENT: "Comments", Likeness.SENTENCE: "Sentences"}


def would_change(change: Change) -> str:
    """One student's line in the question before a change."""
    scores = [*change.parts.items(), ("total", (change.before, change.after))]
    moves = [f"{name} {points(before)} → {points(after)}" for name, (before, after) in scores]
    return f"{change.student.label}: {', '.join(moves)}"


def counted(number: int, noun: str) -> str:
    """Like "1 answer" and "2 answers"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
