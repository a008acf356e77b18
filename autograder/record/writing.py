"""Writes a result into the gradebook. The teacher's marks stay, unless the answer has changed under them."""

import json
import sqlite3
from datetime import datetime
from typing import Any

from autograder.model.files import digest
from autograder.record.cells import NEW_ID, add_missing_rows, set_aside
from autograder.record.columns import CELL_ROWS, as_stored
from autograder.results import Result


def record_result(
    db: sqlite3.Connection, assignment: str, result: Result, handed_in: datetime | None, hand_in: str, rules: str
) -> list[str]:
    """Stores one submission in one transaction. Returns the automatic marks that new rules have changed."""
    with db:
        db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [result.student])
        (submission,) = db.execute(
            f"""INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp, extension)
            SELECT {NEW_ID}, a.id, :student, :time,
                (SELECT extension FROM clusterlab_extension WHERE assignment_id = a.id AND student_id = :student)
            FROM assignment a WHERE name = :assignment
            ON CONFLICT (assignment_id, student_id) DO UPDATE SET timestamp = excluded.timestamp RETURNING id""",
            {"assignment": assignment, "student": result.student, "time": as_stored(handed_in)},
        ).fetchone()
        add_missing_rows(db, "id", submission)
        before = db.execute("SELECT * FROM clusterlab_result WHERE submission_id = ?", [submission]).fetchone()
        old: dict[str, Any] = json.loads(before["result"]) if before else {"problem": "", "marks": []}
        if bool(result.problem) != bool(old["problem"]):
            _flag(db, submission, bool(result.problem))
        answers = _write_marks(db, submission, result, hand_in, json.loads(before["answers"]) if before else {})
        stored = json.dumps(result, default=vars)
        db.execute(
            "INSERT OR REPLACE INTO clusterlab_result VALUES (?, ?, ?, ?, ?, '')",
            [submission, hand_in, "" if result.grader_fault else rules, stored, json.dumps(answers)],
        )
    return [] if result.problem or old["problem"] or not before else _changes(old["marks"], result)


def _flag(db: sqlite3.Connection, submission: str, flagged: bool) -> None:
    db.execute("UPDATE submitted_notebook SET flagged = ? WHERE assignment_id = ?", [flagged, submission])


def _row_ids(db: sqlite3.Connection, table: str, submission: str) -> dict[tuple[str, str], str]:
    rows = db.execute(f"SELECT n.name, c.name, t.id {CELL_ROWS.format(table=table)} WHERE s.id = ?", [submission])
    return {(notebook, cell): row_id for notebook, cell, row_id in rows}


def _write_marks(
    db: sqlite3.Connection, submission: str, result: Result, hand_in: str, seen: dict[str, Any]
) -> dict[str, Any]:
    """`seen` holds, for each cell, the hand-in and the answer that the teacher's mark was given for."""
    grades, comments = _row_ids(db, "grade", submission), _row_ids(db, "comment", submission)
    answers = dict(seen)
    for mark in result.marks:
        grade, comment = grades[mark.notebook, mark.cell], comments.get((mark.notebook, mark.answer_cell), "")
        key, now = f"{mark.notebook}/{mark.cell}", [hand_in, "" if result.problem else digest(*mark.answer.split())]
        # An unreadable hand-in says nothing about the answers that were read before it.
        if not result.problem or key not in seen or not seen[key][1]:
            answers[key] = now
            changed = key in seen and seen[key][0] != now[0] and (seen[key][1] != now[1] or not now[1])
            reason = "the answer changed in a later hand-in"
            if changed and set_aside(db, mark.name, reason, "id IN (?, ?)", [grade, comment]):
                _flag(db, submission, True)
        db.execute(
            """UPDATE grade SET auto_score = ?1, needs_manual_grade = (?1 IS NULL AND manual_score IS NULL)
            WHERE id = ?2""",
            [mark.score, grade],
        )
        automatic = None if mark.attempted or result.problem else "No response."
        db.execute("UPDATE comment SET auto_comment = ? WHERE id = ?", [automatic, comment])
    return answers


def _changes(old_marks: list[dict[str, Any]], result: Result) -> list[str]:
    before = {mark["name"]: mark["score"] for mark in old_marks if mark["kind"] != "written"}
    after = {mark.name: mark.score for mark in result.marks if mark.kind != "written"}

    def shown(score: float | None) -> str:
        return "none" if score is None else f"{score:g}"

    names = [name for name in before | after if before.get(name) != after.get(name)]
    return [f"{name} {shown(before.get(name))} -> {shown(after.get(name))}" for name in names]
