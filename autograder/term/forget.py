"""Removes a student with all her data. It is the only verb that deletes facts."""

import glob
import os
import shutil
from pathlib import Path

from autograder.model.course import Course
from autograder.model.people import Route
from autograder.record.facts import Fact, Files, HandedIn, Reassigned, Repaired
from autograder.record.gradebook import Gradebook
from autograder.record.store import View
from autograder.record.view.rows import delete_submission
from autograder.term.exchange import Exchange
from autograder.term.hand_back import feedback_keys
from autograder.term.inbound import waiting_entries
from autograder.term.publish import publish


def forget_student(course: Course, student: str) -> None:
    """Files go first, so that a run that is killed can be repeated. Tables that were exported earlier stay."""
    with course.locked("grading"), course.locked(), Gradebook(course) as gradebook:
        assignments = sorted({*gradebook.store.assignments(), *course.assignments()})
        for assignment in assignments:
            _delete_files(gradebook, assignment, student)
        for folder in (course.submitted, course.autograded, course.feedback):
            _delete(folder / student)
        for backup in course.private.glob("gradebook-format-*.db"):
            backup.unlink()

        gradebook.db.execute("PRAGMA secure_delete = ON")
        with gradebook.transaction():
            for assignment in ["", *assignments]:
                _delete_records(gradebook, assignment, student)
            gradebook.db.execute("DELETE FROM student WHERE id = ?", [student])
        gradebook.db.execute("VACUUM")
        for assignment in course.assignments():
            if gradebook.ledger(assignment).dossiers:
                publish(gradebook, gradebook.record(assignment))


def _split(facts: list[Fact], student: str) -> tuple[list[Fact], list[Fact]]:
    """Her facts, also those filed under another ID before they were reassigned to her; and everybody else's."""
    hers: list[Fact] = []
    others: list[Fact] = []
    ids = {student}
    for fact in reversed(facts):
        if isinstance(fact, Reassigned):
            is_hers = fact.to in ids
            ids = ids | {fact.student} if is_hers else ids - {fact.student}
        else:
            is_hers = fact.student in ids
        (hers if is_hers else others).append(fact)
    return hers[::-1], others[::-1]


def _files(facts: list[Fact]) -> set[Files]:
    return {fact.files for fact in facts if isinstance(fact, HandedIn | Repaired)}


def _delete_files(gradebook: Gradebook, assignment: str, student: str) -> None:
    course, ledger = gradebook.course, gradebook.ledger(assignment)
    exchange, notebooks = Exchange(course), [master.stem for master in course.masters(assignment)]
    for attempt in ledger.dossier(student).attempts:
        for key in feedback_keys(course, assignment, attempt, notebooks):
            exchange.withdraw_feedback(key)
        if attempt.delivery.route == Route.EXCHANGE and attempt.delivery.reply_to:
            _delete(exchange.inbound / attempt.delivery.reply_to)
    for entry in waiting_entries(gradebook, assignment, ledger)[0]:
        if entry.student == student:
            _delete(entry.path)
    for path in exchange.inbound.glob(f"{glob.escape(student)}+*"):
        _delete(path)

    hers, others = _split(gradebook.store.facts(assignment), student)
    in_use = {course.history / files.folder for files in _files(others)}
    kept = {course.history / files.folder for files in _files(hers)} | set(
        (course.history / student / assignment).glob("*")
    )
    for folder in kept - in_use:
        _delete(folder)
    for parent in {folder.parent for folder in kept}:
        if parent.is_dir() and not any(parent.iterdir()):
            os.removedirs(parent)
    # These hold the whole class. `feedback` and `grade` write them again.
    for folder, pattern in ((course.outbox, "*-feedback*.zip"), (course.reports, "*.html")):
        for path in folder.glob(glob.escape(assignment) + pattern):
            path.unlink()


def _delete_records(gradebook: Gradebook, assignment: str, student: str) -> None:
    hers, others = _split(gradebook.store.facts(assignment), student)
    gone = {files.digest for files in _files(hers)} - {files.digest for files in _files(others)}
    gradebook.store.rewrite(assignment, others, gone)
    delete_submission(gradebook.db, assignment, student)
    for view in View:
        gradebook.store.save_memos(view, assignment, {student: None})


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
