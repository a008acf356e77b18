"""What Formgrader or nbgrader's API has put into the tables, as facts."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from autograder.model.people import Student
from autograder.model.scheme import part_key
from autograder.record.facts import Deadline, Enrolled, Extension, Fact, HumanMark, as_share
from autograder.record.ledger import Ledger
from autograder.record.view.columns import ASSIGNMENT, CELL_ROWS, as_interval, as_moment
from autograder.record.view.shown import Shown, ShownPart

NBGRADER = "nbgrader"
_UNSHOWN = ShownPart("", None, True, None, None, None)


@dataclass
class _Entered:
    """A person's entries for one part."""

    manual: float | None = None
    extra: float | None = None
    comment: str | None = None
    points: float = 0.0
    """Out of how many the mark was entered."""


def edited_students(db: sqlite3.Connection, known: dict[str, Student]) -> list[Enrolled]:
    rows = db.execute("SELECT id, first_name, last_name, email, lms_user_id FROM student")
    listed = {row[0]: [value or "" for value in row] for row in rows}
    edits = [Enrolled(student=student, details=None, by=NBGRADER) for student in known.keys() - listed.keys()]
    for student, (_, first_name, last_name, email, lms_user_id) in listed.items():
        class_name = known[student].class_name if student in known else ""
        details = Student(student, first_name, last_name, email, lms_user_id, class_name)
        if details != known.get(student):
            edits.append(Enrolled(student=student, details=details, by=NBGRADER))
    return edits


def edits_in(db: sqlite3.Connection, assignment: str, ledger: Ledger, shown: dict[str, Shown]) -> list[Fact]:
    """Rows from before clusterlab are left alone until their student has an attempt that they can belong to."""
    row = db.execute("SELECT duedate FROM assignment WHERE name = ?", [assignment]).fetchone()
    if row is None:
        return []
    edits: list[Fact] = []
    due = as_moment(row[0])
    if due != ledger.deadline():
        edits.append(Deadline(assignment=assignment, due=due, by=NBGRADER))
    edits += _extensions(db, assignment, due, shown)
    edits += _marks(db, assignment, ledger, shown)
    return [edit for edit in edits if not edit.student or ledger.dossier(edit.student).attempts]


def _extensions(db: sqlite3.Connection, assignment: str, due: datetime | None, shown: dict[str, Shown]) -> list[Fact]:
    query = f"SELECT student_id, extension FROM submitted_assignment WHERE assignment_id = {ASSIGNMENT}"
    edits: list[Fact] = []
    for student, stored in db.execute(query, [assignment]):
        before = shown[student].extension if student in shown else None
        if stored != before and as_interval(stored) != as_interval(before):
            until = due + as_interval(stored) if due and as_interval(stored) else None
            edits.append(Extension(assignment=assignment, student=student, until=until, by=NBGRADER))
    return edits


def _entries(db: sqlite3.Connection, assignment: str) -> dict[tuple[str, str], _Entered]:
    """By student and part."""
    entries: dict[tuple[str, str], _Entered] = defaultdict(_Entered)
    grades = f"""SELECT student_id, n.name, c.name, manual_score, extra_credit, coalesce(
            (SELECT max_score FROM grade_cells WHERE id = c.id), (SELECT max_score FROM task_cells WHERE id = c.id))
        {CELL_ROWS.format(table="grade")}
        WHERE s.assignment_id = {ASSIGNMENT} AND (manual_score IS NOT NULL OR extra_credit != 0)"""
    for student, notebook, cell, manual, extra, points in db.execute(grades, [assignment]):
        entries[student, part_key(notebook, cell)] = _Entered(manual, extra or None, None, points)
    comments = f"""SELECT student_id, part, manual_comment {CELL_ROWS.format(table="comment")}
        JOIN clusterlab_comment_cell ON clusterlab_comment_cell.cell_id = c.id
        WHERE s.assignment_id = {ASSIGNMENT} AND manual_comment != ''"""
    for student, part, comment in db.execute(comments, [assignment]):
        entries[student, part].comment = comment
    return entries


def _marks(db: sqlite3.Connection, assignment: str, ledger: Ledger, shown: dict[str, Shown]) -> list[Fact]:
    entries = _entries(db, assignment)
    for student, state in shown.items():
        for part, was in state.parts.items():
            if was.manual is not None or was.extra or was.comment:
                entries.setdefault((student, part), _Entered())

    edits: list[Fact] = []
    for (student, part), entered in entries.items():
        files = shown[student].files if student in shown else ""
        was = shown[student].parts.get(part, _UNSHOWN) if student in shown else _UNSHOWN
        if (entered.manual, entered.extra, entered.comment) == (was.manual, was.extra, was.comment):
            continue
        ticks = None
        share, extra = as_share(entered.manual, entered.extra or 0.0, entered.points)
        if entered.manual == was.manual and (earlier := _shown_mark(ledger, student, part, files, was.answer)):
            share, ticks = earlier.share, earlier.ticks
        edits.append(
            HumanMark(
                assignment=assignment,
                student=student,
                part=part,
                answer=was.answer,
                files=files,
                share=share,
                ticks=ticks,
                extra=extra,
                comment=entered.comment or "",
                by=NBGRADER,
            )
        )
    return edits


def _shown_mark(ledger: Ledger, student: str, part: str, files: str, answer: str) -> HumanMark | None:
    """A new comment must leave its share or its ticks as they are."""
    for mark in reversed(ledger.dossier(student).marks):
        if mark.part == part and (mark.files == files or (answer and mark.answer == answer)):
            return mark
    return None
