"""Reads submissions back from the gradebook, with the teacher's marks and the late penalty."""

import json
import sqlite3
from collections import defaultdict
from datetime import datetime
from typing import Any

from autograder.model.settings import Settings
from autograder.record.columns import ASSIGNMENT, CELL_ROWS, as_interval, as_moment
from autograder.record.standing import Line, Standing, Student, late_share
from autograder.results import Result

_LATE_NOTE = "late: the LMS says so without giving the time, so it counts as one day"


def read_standings(
    db: sqlite3.Connection,
    settings: Settings,
    assignment: str,
    due: datetime | None,
    students: dict[str, Student],
    only: str | None,
) -> dict[str, Standing]:
    wanted = f"s.assignment_id = {ASSIGNMENT}" + (" AND s.student_id = ?" if only else "")
    values = [assignment, only] if only else [assignment]

    def cells(table: str, columns: str) -> dict[tuple[str, ...], tuple[Any, ...]]:
        query = f"SELECT s.id, n.name, c.name, {columns} {CELL_ROWS.format(table=table)} WHERE {wanted}"
        return {row[:3]: row[3:] for row in db.execute(query, values)}

    grades = cells("grade", "auto_score, manual_score, extra_credit")
    comments = cells("comment", "manual_comment")
    asides = _set_aside_notes(db, wanted, values)
    standings, penalties = {}, []
    for row in db.execute(
        f"""SELECT s.*, result,
            (SELECT max(late) FROM clusterlab_arrival a WHERE a.assignment = ? AND a.student_id = s.student_id) AS late
        FROM submitted_assignment s JOIN clusterlab_result ON submission_id = s.id
        WHERE {wanted} ORDER BY student_id""",
        [assignment, *values],
    ):
        result = Result.from_json(json.loads(row["result"]))
        standing = Standing(students[row["student_id"]], result.problem, result.notes + asides[row["id"]])
        standing.grader_fault = result.grader_fault
        _apply_deadline(standing, row, due, settings)
        by_notebook: dict[str, float] = defaultdict(float)
        for mark in result.marks:
            if (row["id"], mark.notebook, mark.cell) in grades:
                automatic, manual, extra = grades[row["id"], mark.notebook, mark.cell]
                score = automatic if manual is None else manual
                (comment,) = comments.get((row["id"], mark.notebook, mark.answer_cell), ("",))
                score = None if score is None else score + (extra or 0.0)
                standing.lines.append(Line(mark, score, manual is not None, comment or ""))
                by_notebook[mark.notebook] += (score or 0.0) * standing.late_share
                if manual is not None and manual > mark.max_score:
                    standing.notes.append(f"the manual mark {manual:g} on {mark.name} is above its maximum")
        penalties += [(penalty or None, row["id"], name) for name, penalty in by_notebook.items()]
        standings[row["student_id"]] = standing
    with db:
        db.executemany(
            """UPDATE submitted_notebook SET late_submission_penalty = ?1 WHERE assignment_id = ?2
            AND late_submission_penalty IS NOT ?1 AND (SELECT name FROM notebook WHERE id = notebook_id) = ?3""",
            penalties,
        )
    return standings


def _apply_deadline(standing: Standing, row: sqlite3.Row, due: datetime | None, settings: Settings) -> None:
    extension = as_interval(row["extension"])
    standing.handed_in = as_moment(row["timestamp"])
    standing.due = due + extension if due else None
    standing.late_share = late_share(settings, standing.seconds_late)
    if row["late"] and not standing.handed_in and not extension:
        standing.notes.append(_LATE_NOTE)
        standing.late_share = min(1.0, settings.late_percent_per_day / 100)


def _set_aside_notes(db: sqlite3.Connection, wanted: str, values: list[str]) -> dict[str, list[str]]:
    notes = defaultdict(list)
    query = f"SELECT a.* FROM submitted_assignment s JOIN clusterlab_set_aside a ON submission_id = s.id WHERE {wanted}"
    for row in db.execute(query, values):
        kinds = [name for name in ("score", "extra_credit", "comment") if row[name] is not None]
        parts = ", ".join(f"{name.replace('_', ' ')} {row[name]!r}" for name in kinds)
        notes[row["submission_id"]].append(f"set aside: manual {parts} on {row['cell']}; {row['reason']}")
    return notes
