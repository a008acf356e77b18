"""The teacher's decisions. Each is first a fact, which can be previewed, and then applied."""

from collections.abc import Sequence
from datetime import datetime

from autograder.model.dates import shown
from autograder.model.errors import UserError
from autograder.model.people import Student
from autograder.model.scheme import read_scheme
from autograder.model.verdict import TaskResult
from autograder.record.changes import Change, Scores, change_of
from autograder.record.facts import Deadline, Dropped, Extension, Fact, NameJudged, Picked
from autograder.record.gradebook import Gradebook
from autograder.term.publish import publish
from autograder.term.students import find_class


def preview(gradebook: Gradebook, assignment: str, facts: Sequence[Fact]) -> list[Change]:
    """The marks that these facts would change. Nothing is written."""
    before, after = gradebook.standings(assignment), gradebook.standings(assignment, supposing=facts)
    changes = [
        change_of(standing.student, Scores.of(before.everyone[student]), Scores.of(standing))
        for student, standing in after.handed_in.items()
        if student in before.everyone
    ]
    return list(filter(None, changes))


def apply(gradebook: Gradebook, assignment: str, facts: Sequence[Fact] = ()) -> list[Change]:
    """Records the facts and brings every view up to date. Returns the marks that have changed."""
    with gradebook.course.locked():
        standings = gradebook.record(assignment, facts)
        publish(gradebook, standings)
        return gradebook.untold_changes(standings)


def deadline(gradebook: Gradebook, assignment: str, due: datetime | None, class_name: str = "") -> Deadline:
    return Deadline(assignment=assignment, due=due, class_name=find_class(gradebook, class_name))


def extension(gradebook: Gradebook, assignment: str, student: Student, until: datetime | None) -> Extension:
    due, zone = gradebook.ledger(assignment).deadline(student.class_name), gradebook.course.settings.zone
    if due is None:
        raise no_deadline(assignment)
    if until and until < due:
        raise UserError(f"{shown(until, zone)} is before the class's deadline, {shown(due, zone)}. Name a later time.")
    return Extension(assignment=assignment, student=student.id, until=until)


def no_deadline(assignment: str) -> UserError:
    return UserError(f"{assignment} has no deadline to extend. Set one with `clusterlab due {assignment} WHEN`.")


def drop(gradebook: Gradebook, assignment: str, name: str, dropped: bool = True) -> Dropped:
    part = read_scheme(gradebook.course, assignment).part(name)
    return Dropped(assignment=assignment, part=part.key, dropped=dropped)


def pick(gradebook: Gradebook, assignment: str, student: Student, number: int | None) -> Picked:
    """None leaves the choice to the policy again."""
    attempts = {each.number: each for each in gradebook.ledger(assignment).dossier(student.id).attempts}
    if number is not None and number not in attempts:
        raise UserError(f"{student.label} has no attempt {number} at {assignment}; there are {len(attempts)}.")
    receipt = None if number is None else attempts[number].receipts[0]
    return Picked(assignment=assignment, student=student.id, receipt=receipt)


def judge_names(gradebook: Gradebook, assignment: str, student: Student, accepted: bool) -> list[NameJudged]:
    """Settles the names that her personal tasks were solved for."""
    attempts = gradebook.standings(assignment, [student.id]).everyone[student.id].attempts
    results = [line.result for attempt in attempts for line in attempt.lines]
    names = sorted({result.signed_as for result in results if isinstance(result, TaskResult) and result.signed_as})
    if not names:
        raise UserError(f"{student.label} has entered no name for the personal tasks of {assignment}.")
    return [NameJudged(assignment=assignment, student=student.id, signed_as=name, accepted=accepted) for name in names]
