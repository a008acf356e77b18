"""Puts hand-ins on record: from `submitted/`, from the exchange, and from a platform's download."""

import shutil
from collections.abc import Iterator

from autograder.model.course import Course
from autograder.model.people import Sender
from autograder.record.facts import Drafted, Extension, Fact, Grouped, Timed
from autograder.record.gradebook import Gradebook
from autograder.record.history import Placed
from autograder.record.ledger import Dossier
from autograder.record.store import View
from autograder.term import submitted
from autograder.term.deliveries import Batch, Report, receive
from autograder.term.identify import identify
from autograder.term.inbound import receive_entry, waiting_entries


def collect(course: Course, assignment: str, batch: Batch | None = None) -> list[str]:
    """Returns what the teacher should know."""
    with course.locked(), Gradebook(course) as gradebook:
        submitted.take_in(gradebook, assignment)
        entries, notes = waiting_entries(gradebook, assignment, gradebook.ledger(assignment))
        senders = {entry.student for entry in entries}
        if entries:
            gradebook.record(assignment, [receive_entry(course, assignment, entry) for entry in entries], ())
        if batch and (batch.deliveries or batch.reports):
            students, remarks = _collect_batch(gradebook, assignment, batch)
            senders.update(students)
            notes += remarks
        tidy_folders(gradebook, assignment, senders)
    return notes


def tidy_folders(gradebook: Gradebook, assignment: str, students: set[str]) -> None:
    """Shows these students' newest attempts in `submitted/`, and clears the folders of work that has moved."""
    course, ledger = gradebook.course, gradebook.ledger(assignment)
    placed = gradebook.store.memos(View.SUBMITTED, assignment, Placed).keys()
    with_work = {student for student, dossier in ledger.dossiers.items() if dossier.attempts}
    for student in placed - with_work:
        for folder in (course.autograded, course.feedback):
            shutil.rmtree(folder / student / assignment, ignore_errors=True)
    submitted.show_newest(gradebook, assignment, (students & with_work) | (placed ^ with_work))
    for student in placed - with_work:
        for folder in (course.submitted, course.autograded, course.feedback):
            if (folder / student).is_dir() and not any((folder / student).iterdir()):
                (folder / student).rmdir()


def _collect_batch(gradebook: Gradebook, assignment: str, batch: Batch) -> tuple[set[str], list[str]]:
    """Returns the students, and what the teacher should know."""
    uploads = dict.fromkeys(batch.reports) | {each.sender: each.sequence for each in batch.deliveries}
    students, notes = identify(gradebook, assignment, uploads)
    ledger = gradebook.ledger(assignment)
    received = []
    for delivery in batch.deliveries:
        student = students[delivery.sender]
        received.append(receive(gradebook.course, assignment, student, delivery, ledger.dossier(student)))
    if any(received):
        gradebook.record(assignment, list(filter(None, received)), ())

    ledger = gradebook.ledger(assignment)
    facts: list[Fact] = []
    for sender, report in batch.reports.items():
        student = students[sender]
        facts += _reported(assignment, student, sender, report, ledger.dossier(student))
        members = [students[member] for member in report.members]
        facts += [
            Grouped(assignment=assignment, student=member, group=student)
            for member in members
            if ledger.dossier(member).group != student
        ]
    if facts:
        gradebook.record(assignment, facts, ())
    return set(students.values()), notes


def _reported(assignment: str, student: str, sender: Sender, report: Report, dossier: Dossier) -> Iterator[Fact]:
    """What is news in an LMS's row."""
    lms = sender.route.value
    granted = dossier.extension.until if dossier.extension else None
    if report.extended_until and (granted is None or granted < report.extended_until):
        yield Extension(assignment=assignment, student=student, until=report.extended_until, by=lms)

    attempts = [each for each in dossier.attempts if each.delivery.route == sender.route]
    if not attempts:
        return
    newest, receipt = attempts[-1], attempts[-1].receipts[-1]
    # A time that is known stays. A later one belongs to an upload that has not arrived, and an earlier one to an
    # old table.
    is_about_newest = newest.time is None and all(
        report.time is None or each.time is None or each.time < report.time for each in attempts
    )
    if is_about_newest and report.draft != newest.draft:
        yield Drafted(assignment=assignment, student=student, receipt=receipt, draft=report.draft, by=lms)
    if is_about_newest and report.time and not report.draft:
        yield Timed(assignment=assignment, student=student, receipt=receipt, time=report.time, by=lms)
