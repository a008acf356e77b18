"""Writes standings into nbgrader's tables."""

import sqlite3
from collections import defaultdict
from datetime import datetime

from autograder.model.people import Student
from autograder.model.scheme import Scheme, part_key
from autograder.record.standing import MarkedAttempt, Standing, Standings
from autograder.record.view.cells import add_missing_rows, assignment_id, sync_cells
from autograder.record.view.columns import ASSIGNMENT, CELL_ROWS, EPOCH, NEW_ID, as_stored
from autograder.record.view.shown import Shown, ShownPart, save_shown


def write_student(db: sqlite3.Connection, student: Student) -> None:
    values = (student.id, student.first_name, student.last_name, student.email, student.lms_user_id)
    db.execute(
        "INSERT OR REPLACE INTO student (id, first_name, last_name, email, lms_user_id) VALUES (?, ?, ?, ?, ?)",
        [value or None for value in values],
    )


def write_assignment(db: sqlite3.Connection, course_id: str, standings: Standings) -> bool:
    """The deadline, the cells and their points. Returns whether the cells or points have changed."""
    scheme, ledger = standings.scheme, standings.ledger
    assignment = assignment_id(db, course_id, scheme.assignment)
    db.execute("UPDATE assignment SET duedate = ? WHERE id = ?", [as_stored(ledger.deadline()), assignment])
    before = _cells(db, assignment)
    sync_cells(db, assignment, scheme.notebooks, ledger.dropped)
    db.executemany(
        """INSERT OR REPLACE INTO clusterlab_comment_cell SELECT c.id, ? FROM base_cell c JOIN notebook n
        ON n.id = c.notebook_id WHERE assignment_id = ? AND n.name = ? AND c.name = ? AND type != 'GradeCell'""",
        ([part.key, assignment, part.notebook, part.comment_cell] for part in scheme.parts),
    )
    return _cells(db, assignment) != before


def _cells(db: sqlite3.Connection, assignment: str) -> set[tuple[str, float | None, str | None]]:
    query = """SELECT c.id, coalesce(g.max_score, t.max_score), part FROM base_cell c
        JOIN notebook n ON n.id = c.notebook_id
        LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id
        LEFT JOIN clusterlab_comment_cell ON cell_id = c.id WHERE assignment_id = ?"""
    return set(db.execute(query, [assignment]))


def as_shown(standing: Standing, counted: MarkedAttempt, deadline: datetime | None) -> Shown:
    penalties: dict[str, float] = defaultdict(float)
    parts = {}
    for line in counted.lines:
        penalties[line.part.notebook] += (line.score or 0.0) * counted.late_share
        attempted = line.result.attempted if line.result else True
        comment = line.comment if line.part.comment_cell else ""
        parts[line.part.key] = ShownPart(
            line.answer, line.automatic, attempted, line.manual, line.extra or None, comment or None
        )
    # nbgrader has one deadline, so another class's is an extension too.
    extension = standing.due - deadline if standing.due and deadline else None
    return Shown(
        files=counted.attempt.files.digest,
        timestamp=as_stored(counted.attempt.time),
        extension=as_stored(EPOCH + extension) if extension else None,
        flagged=bool(standing.problems or standing.set_aside),
        penalties=dict(penalties),
        parts=parts,
    )


def write_submission(db: sqlite3.Connection, scheme: Scheme, student: str, new: Shown, old: Shown | None) -> None:
    (submission,) = db.execute(
        f"""INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp, extension)
        VALUES ({NEW_ID}, {ASSIGNMENT}, ?, ?, ?) ON CONFLICT (assignment_id, student_id)
        DO UPDATE SET timestamp = excluded.timestamp, extension = excluded.extension RETURNING id""",
        [scheme.assignment, student, new.timestamp, new.extension],
    ).fetchone()
    if old is None:
        add_missing_rows(db, "id", submission)
    # A flag that the teacher has set or cleared stays until there is something new to flag.
    if new.flagged != (old.flagged if old else False):
        db.execute("UPDATE submitted_notebook SET flagged = ? WHERE assignment_id = ?", [new.flagged, submission])
    db.executemany(
        """UPDATE submitted_notebook SET late_submission_penalty = ?
        WHERE assignment_id = ? AND (SELECT name FROM notebook WHERE id = notebook_id) = ?""",
        ([penalty or None, submission, notebook] for notebook, penalty in new.penalties.items()),
    )
    grades, comments = _row_ids(db, "grade", submission), _row_ids(db, "comment", submission)
    for part in scheme.parts:
        shown = new.parts[part.key]
        is_open = shown.automatic is None and shown.manual is None
        db.execute(
            "UPDATE grade SET auto_score = ?, manual_score = ?, extra_credit = ?, needs_manual_grade = ? WHERE id = ?",
            [shown.automatic, shown.manual, shown.extra, is_open, grades[part.key]],
        )
        db.execute(
            "UPDATE comment SET auto_comment = ?, manual_comment = ? WHERE id = ?",
            [
                None if shown.attempted else "No response.",
                shown.comment,
                comments.get(part_key(part.notebook, part.comment_cell)),
            ],
        )
    save_shown(db, submission, new)


def _row_ids(db: sqlite3.Connection, table: str, submission: str) -> dict[str, str]:
    rows = db.execute(f"SELECT n.name, c.name, t.id {CELL_ROWS.format(table=table)} WHERE s.id = ?", [submission])
    return {part_key(notebook, cell): row_id for notebook, cell, row_id in rows}


def delete_submission(db: sqlite3.Connection, assignment: str, student: str) -> None:
    submission = f"(SELECT id FROM submitted_assignment WHERE assignment_id = {ASSIGNMENT} AND student_id = ?)"
    notebooks = f"(SELECT id FROM submitted_notebook WHERE assignment_id = {submission})"
    for rows in (
        f"grade WHERE notebook_id IN {notebooks}",
        f"comment WHERE notebook_id IN {notebooks}",
        f"submitted_notebook WHERE assignment_id = {submission}",
        f"clusterlab_shown WHERE submission_id = {submission}",
        f"submitted_assignment WHERE id = {submission}",
    ):
        db.execute(f"DELETE FROM {rows}", [assignment, student])
