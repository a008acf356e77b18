"""`submitted/` shows each student's newest attempt. What someone puts there is a new attempt, or a repair."""

import shutil
import uuid
from collections.abc import Iterable
from datetime import datetime

from autograder.intake.hand_in import SECRET, TIMESTAMP, HandIn, read_hand_in, students_with_hand_in
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import write_folder
from autograder.model.people import Route
from autograder.record import history
from autograder.record.attempts import Attempt
from autograder.record.facts import Fact, HandedIn, Repaired, Timed
from autograder.record.gradebook import Gradebook
from autograder.record.history import Placed
from autograder.record.ledger import Dossier
from autograder.record.store import View


def changed_folders(gradebook: Gradebook, assignment: str) -> dict[str, bool]:
    """The students whose folder holds something that is not on record, and whether an earlier state of it is."""
    course, placed = gradebook.course, gradebook.store.memos(View.SUBMITTED, assignment, Placed)
    return {
        student: student in placed
        for student in students_with_hand_in(course, assignment)
        if student not in placed or placed[student].digest != read_hand_in(course, assignment, student).digest
    }


def take_in(gradebook: Gradebook, assignment: str) -> None:
    course, ledger = gradebook.course, gradebook.ledger(assignment)
    placed = gradebook.store.memos(View.SUBMITTED, assignment, Placed)
    facts: list[Fact] = []
    now_placed = {}
    for student in students_with_hand_in(course, assignment):
        if student != student.encode(errors="replace").decode():
            raise UserError(f"The name of the folder {student!r} in {course.submitted.name}/ is not UTF-8. Rename it.")
        hand_in, dossier = read_hand_in(course, assignment, student), ledger.dossier(student)
        before = placed.get(student)
        shown = next((each for each in dossier.attempts if before and before.receipt in each.receipts), None)
        if before and before.digest == hand_in.digest:
            if shown and not history.is_kept(course, shown.files):
                history.keep(course, assignment, student, hand_in)
            continue
        receipt, new = _facts_for(course, assignment, hand_in, dossier, shown)
        facts += new
        now_placed[student] = Placed(hand_in.digest, receipt)
    if now_placed:
        with gradebook.transaction():
            gradebook.record(assignment, facts, now_placed)
            gradebook.store.save_memos(View.SUBMITTED, assignment, now_placed)


def _facts_for(
    course: Course, assignment: str, hand_in: HandIn, dossier: Dossier, shown: Attempt | None
) -> tuple[str, list[Fact]]:
    """The receipt of the attempt that the folder now holds, and what is new about it."""
    student, time, bad_stamp = hand_in.student, None, False
    try:
        time = hand_in.time
    except ValueError:
        bad_stamp = True
    files = history.keep(course, assignment, student, hand_in)
    # A run that was killed may have written the folder, and not the memo.
    if dossier.attempts and (dossier.attempts[-1].files.digest, dossier.attempts[-1].time) == (files.digest, time):
        return dossier.attempts[-1].receipts[0], []
    if shown and time in (None, shown.time):
        return shown.receipts[0], [repair(course, assignment, student, shown, hand_in)]
    if shown and time and shown.time is None and shown.files.digest == files.digest:
        return shown.receipts[0], [Timed(assignment=assignment, student=student, receipt=shown.receipts[0], time=time)]
    delivery = HandedIn(
        assignment=assignment,
        student=student,
        receipt=uuid.uuid7().hex,
        files=files,
        route=Route.FOLDER,
        time=time,
        bad_stamp=bad_stamp,
        secret=hand_in.stamps.get(SECRET, b""),
    )
    return delivery.receipt, [delivery]


def repair(course: Course, assignment: str, student: str, attempt: Attempt, repaired: HandIn) -> Repaired:
    """Keeps the teacher's files, and returns the fact that puts them in the place of this attempt's."""
    before = history.read_kept(course, attempt.files)
    only_removed = set(repaired.files.values()) <= set(before.files.values())
    return Repaired(
        assignment=assignment,
        student=student,
        original=attempt.delivery.files.digest,
        files=history.keep(course, assignment, student, repaired),
        cut_from=(*attempt.cut_from, attempt.files.digest) if only_removed else (),
    )


def show_newest(gradebook: Gradebook, assignment: str, students: Iterable[str]) -> None:
    """Call `take_in` first, or a teacher's repair could be overwritten."""
    course, ledger = gradebook.course, gradebook.ledger(assignment)
    placed = gradebook.store.memos(View.SUBMITTED, assignment, Placed)
    now_placed: dict[str, Placed | None] = {}
    for student in students:
        folder, attempts = course.submitted / student / assignment, ledger.dossier(student).attempts
        if not attempts:
            shutil.rmtree(folder, ignore_errors=True)
            now_placed[student] = None
            continue
        hand_in = history.read_kept(course, attempts[-1].files)
        hand_in.stamps = stamps_of(attempts[-1].time, attempts[-1].delivery.secret)
        wanted = Placed(hand_in.digest, attempts[-1].receipts[0])
        if placed.get(student) != wanted or not folder.is_dir():
            course.closed_folder(course.submitted)
            write_folder(folder, history.as_folder(hand_in))
            now_placed[student] = wanted
    gradebook.store.save_memos(View.SUBMITTED, assignment, now_placed)


def stamps_of(time: datetime | None, secret: bytes) -> dict[str, bytes]:
    """The files that nbgrader keeps beside a hand-in."""
    stamps = {TIMESTAMP: history.stamp(time) if time else b"", SECRET: secret}
    return {name: content for name, content in stamps.items() if content}
