"""The hand-ins that wait for the teacher, and her remedies. A repair takes the place of files and deletes none."""

import uuid
from collections import defaultdict
from dataclasses import dataclass

from autograder.intake.archives import unzipped
from autograder.intake.hand_in import HandIn
from autograder.model.errors import UserError
from autograder.model.notes import Cause, Problem
from autograder.model.people import Route, Student
from autograder.model.settings import MEGABYTE
from autograder.record import history
from autograder.record.attempts import Attempt
from autograder.record.facts import HandedIn, Reassigned
from autograder.record.gradebook import Gradebook
from autograder.record.standing import MarkedAttempt, Standing, Standings
from autograder.term import submitted
from autograder.term.collect import tidy_folders
from autograder.term.decisions import apply
from autograder.term.deliveries import storable
from autograder.term.identify import unlist_if_idle


@dataclass
class Waiting:
    standing: Standing
    attempt: MarkedAttempt
    problem: Problem


def waiting_by_cause(standings: Standings) -> dict[Cause, list[Waiting]]:
    """The commonest cause first."""
    groups: dict[Cause, list[Waiting]] = defaultdict(list)
    for standing in standings.handed_in.values():
        if standing.excused:
            continue
        for attempt in filter(None, [standing.counted, *standing.rivals]):
            for problem in attempt.problems:
                groups[problem.cause].append(Waiting(standing, attempt, problem))
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def strangers(standings: Standings) -> list[Standing]:
    """Hand-ins under a name of which nothing else is known, in a class whose list says more about the others."""
    if not any(map(_is_described, standings.missing)):
        return []
    people = standings.people
    return [each for key, each in standings.handed_in.items() if key in people and not _is_described(each.student)]


def _is_described(student: Student) -> bool:
    return bool(student.email or student.lms_user_id or student.class_name)


def find_attempt(gradebook: Gradebook, assignment: str, student: Student, digest: str) -> Attempt:
    """By the digest of its files, since a late import can change the attempts' numbers."""
    for attempt in reversed(gradebook.ledger(assignment).dossier(student.id).attempts):
        if attempt.files.digest == digest:
            return attempt
    raise UserError(f"The hand-in of {student.label} has changed meanwhile. Look at it again.")


def choose_notebook(gradebook: Gradebook, assignment: str, student: Student, digest: str, chosen: str) -> None:
    """Of several versions of a notebook, this one is to be graded."""
    with gradebook.course.locked():
        submitted.take_in(gradebook, assignment)
        attempt = find_attempt(gradebook, assignment, student, digest)
        judged = gradebook.store.verdicts(assignment, "")(digest)
        problem = judged.verdict.problem if judged else None
        if problem is None or problem.cause != Cause.SEVERAL_NOTEBOOKS or chosen not in problem.subjects:
            raise UserError(f"{chosen!r} is not among the notebooks to choose from.")
        hand_in = history.read_kept(gradebook.course, attempt.files)
        passed_over = set(problem.subjects) - {chosen}
        if not passed_over <= hand_in.files.keys():
            hand_in = _out_of_its_zips(hand_in, gradebook)
            passed_over = set(map(_unzipped_name, passed_over))
        hand_in.files = {name: content for name, content in hand_in.files.items() if name not in passed_over}
        _repair(gradebook, assignment, student, attempt, hand_in)


def _out_of_its_zips(hand_in: HandIn, gradebook: Gradebook) -> HandIn:
    opened = unzipped(hand_in, gradebook.course.settings.limits)
    opened.files = {_unzipped_name(name): content for name, content in opened.files.items()}
    return opened


def _unzipped_name(name: str) -> str:
    return name.replace(".zip/", "-zip/")


def put_files(gradebook: Gradebook, assignment: str, student: Student, digest: str, files: dict[str, bytes]) -> None:
    """In the place of this attempt's files, which keeps its time. Without a digest, as a new attempt on time."""
    course = gradebook.course
    if sum(map(len, files.values())) > course.settings.limits.hand_in_mb * MEGABYTE:
        raise UserError(f"That is too large: a hand-in may hold {course.settings.limits.hand_in_mb:g} MB.")
    hand_in = storable(HandIn(student.id, files))
    if not hand_in.files:
        raise UserError("Choose the student's notebook, or a zip that holds it.")
    with course.locked():
        submitted.take_in(gradebook, assignment)
        if digest:
            _repair(gradebook, assignment, student, find_attempt(gradebook, assignment, student, digest), hand_in)
            return
        kept, receipt = history.keep(course, assignment, student.id, hand_in), uuid.uuid7().hex
        fact = HandedIn(assignment=assignment, student=student.id, receipt=receipt, files=kept, route=Route.FOLDER)
        gradebook.record(assignment, [fact], ())
        tidy_folders(gradebook, assignment, {student.id})


def _repair(gradebook: Gradebook, assignment: str, student: Student, attempt: Attempt, hand_in: HandIn) -> None:
    gradebook.record(assignment, [submitted.repair(gradebook.course, assignment, student.id, attempt, hand_in)], ())
    tidy_folders(gradebook, assignment, {student.id})


def reassignment(gradebook: Gradebook, assignment: str, sender: Student, owner: Student) -> Reassigned:
    """The fact that files all of the sender's work on this assignment under its owner."""
    if sender.id == owner.id:
        raise UserError(f"The hand-in is filed under {owner.label} already.")
    if not gradebook.ledger(assignment).dossier(sender.id).attempts:
        raise UserError(f"{sender.label} has no hand-in of {assignment}.")
    return Reassigned(assignment=assignment, student=sender.id, to=owner.id)


def reassign(gradebook: Gradebook, fact: Reassigned) -> None:
    """Moves the folders too. A name that was only made up for the sender leaves the class list."""
    with gradebook.course.locked():
        submitted.take_in(gradebook, fact.assignment)
        was_stranger = any(each.student.id == fact.student for each in strangers(gradebook.standings(fact.assignment)))
        gradebook.record(fact.assignment, [fact])
        tidy_folders(gradebook, fact.assignment, {fact.student, fact.to})
        if was_stranger:
            unlist_if_idle(gradebook, fact.student)
        apply(gradebook, fact.assignment)
