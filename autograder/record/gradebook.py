"""Reads and writes nbgrader's gradebook in plain SQL: importing its own API takes longer than grading a class."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, astuple
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from autograder.course import Course
from autograder.files import digest
from autograder.master import Master
from autograder.record.arrivals import Arrival, Sender
from autograder.record.cells import NEW_ID, add_missing_rows, set_aside, sync_cells
from autograder.record.schema import connect
from autograder.record.standing import Line, Standing, Student, late_share
from autograder.results import Result

# SQLAlchemy stores an interval as this moment plus the interval.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ASSIGNMENT = "(SELECT id FROM assignment WHERE name = ?)"
_CELL_ROWS = """FROM submitted_assignment s JOIN submitted_notebook sn ON sn.assignment_id = s.id
    JOIN notebook n ON n.id = sn.notebook_id JOIN {table} t ON t.notebook_id = sn.id
    JOIN base_cell c ON c.id = t.cell_id"""


def _stored(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f") if moment else None


def _moment(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored).replace(tzinfo=UTC) if stored else None


class Gradebook:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._db = connect(course)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def sync_assignment(self, master: Master) -> None:
        with self._db:
            sync_cells(self._db, self._course.id, master)

    def has_assignment(self, assignment: str) -> bool:
        return bool(self._db.execute(f"SELECT {_ASSIGNMENT}", [assignment]).fetchone()[0])

    def students(self, only: str | None = None) -> dict[str, Student]:
        query = "SELECT id, first_name, last_name, email, lms_user_id FROM student"
        rows = self._db.execute(f"{query} WHERE id = ?", [only]) if only else self._db.execute(f"{query} ORDER BY id")
        return {row[0]: Student(*(value or "" for value in row)) for row in rows}

    def save_students(self, students: Iterable[Student]) -> None:
        """An empty field keeps what the gradebook knows."""
        fields = ("first_name", "last_name", "email", "lms_user_id")
        with self._db:
            self._db.executemany(
                f"""INSERT INTO student (id, {", ".join(fields)}) VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
                {", ".join(f"{name} = coalesce(excluded.{name}, {name})" for name in fields)}""",
                ([value or None for value in astuple(student)] for student in students),
            )

    def arrivals(self, assignment: str) -> list[Arrival]:
        rows = self._db.execute("SELECT details FROM clusterlab_arrival WHERE assignment = ?", [assignment])
        stored = (json.loads(details) for (details,) in rows)
        return [Arrival(**each | {"sender": Sender(**each["sender"])}) for each in stored]

    def save_arrivals(self, assignment: str, arrivals: Iterable[Arrival]) -> None:
        with self._db:
            self._db.executemany(
                "INSERT OR REPLACE INTO clusterlab_arrival VALUES (?, ?, ?, ?, ?)",
                ([assignment, a.student, a.sender.route, a.late, json.dumps(asdict(a))] for a in arrivals),
            )

    def due(self, assignment: str) -> datetime | None:
        row = self._db.execute("SELECT duedate FROM assignment WHERE name = ?", [assignment]).fetchone()
        return _moment(row[0]) if row else None

    def set_due(self, assignment: str, due: datetime | None) -> None:
        with self._db:
            self._db.execute("UPDATE assignment SET duedate = ? WHERE name = ?", [_stored(due), assignment])

    def extend(self, assignment: str, student: str, extension: timedelta) -> None:
        """nbgrader keeps an extension on the submission, so one that is given earlier waits in a table of ours."""
        values = [_stored(_EPOCH + extension), assignment, student]
        with self._db:
            update = (
                f"UPDATE submitted_assignment SET extension = ? WHERE assignment_id = {_ASSIGNMENT} AND student_id = ?"
            )
            if not self._db.execute(update, values).rowcount:
                self._db.execute(
                    f"""INSERT OR REPLACE INTO clusterlab_extension (extension, assignment_id, student_id)
                    VALUES (?, {_ASSIGNMENT}, ?)""",
                    values,
                )

    def hand_in_times(self, assignment: str) -> dict[str, datetime | None]:
        query = f"SELECT student_id, timestamp FROM submitted_assignment WHERE assignment_id = {_ASSIGNMENT}"
        return {student: _moment(time) for student, time in self._db.execute(query, [assignment])}

    def fingerprints(self, assignment: str) -> dict[str, tuple[str, str, str]]:
        """For each student, digests of the hand-in, of the rules that it was graded by, and of its last page."""
        rows = self._db.execute(
            f"""SELECT student_id, hand_in, rules, page FROM submitted_assignment s
            JOIN clusterlab_result ON submission_id = s.id WHERE assignment_id = {_ASSIGNMENT}""",
            [assignment],
        )
        return {row[0]: (row[1], row[2], row[3]) for row in rows}

    def save_page_digests(self, assignment: str, pages: dict[str, str]) -> None:
        with self._db:
            self._db.executemany(
                f"""UPDATE clusterlab_result SET page = ? WHERE submission_id =
                (SELECT id FROM submitted_assignment WHERE assignment_id = {_ASSIGNMENT} AND student_id = ?)""",
                ([page, assignment, student] for student, page in pages.items()),
            )

    def record(
        self, assignment: str, result: Result, handed_in: datetime | None, hand_in: str, rules: str
    ) -> list[str]:
        """Stores one submission in one transaction. Returns the automatic marks that new rules have changed."""
        db = self._db
        with db:
            db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [result.student])
            (submission,) = db.execute(
                f"""INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp, extension)
                SELECT {NEW_ID}, a.id, :student, :time,
                    (SELECT extension FROM clusterlab_extension WHERE assignment_id = a.id AND student_id = :student)
                FROM assignment a WHERE name = :assignment
                ON CONFLICT (assignment_id, student_id) DO UPDATE SET timestamp = excluded.timestamp RETURNING id""",
                {"assignment": assignment, "student": result.student, "time": _stored(handed_in)},
            ).fetchone()
            add_missing_rows(db, "id", submission)
            before = db.execute("SELECT * FROM clusterlab_result WHERE submission_id = ?", [submission]).fetchone()
            old: dict[str, Any] = json.loads(before["result"]) if before else {"problem": "", "marks": []}
            answers = self._write_marks(submission, result, hand_in, json.loads(before["answers"]) if before else {})
            if bool(result.problem) != bool(old["problem"]):
                self._flag(submission, bool(result.problem))
            stored = json.dumps(result, default=vars)
            db.execute(
                "INSERT OR REPLACE INTO clusterlab_result VALUES (?, ?, ?, ?, ?, '')",
                [submission, hand_in, "" if result.retry else rules, stored, json.dumps(answers)],
            )
        return [] if result.problem or old["problem"] or not before else _changes(old["marks"], result)

    def _flag(self, submission: str, flagged: bool) -> None:
        self._db.execute("UPDATE submitted_notebook SET flagged = ? WHERE assignment_id = ?", [flagged, submission])

    def _row_ids(self, table: str, submission: str) -> dict[tuple[str, str], str]:
        rows = self._db.execute(
            f"SELECT n.name, c.name, t.id {_CELL_ROWS.format(table=table)} WHERE s.id = ?", [submission]
        )
        return {(notebook, cell): row_id for notebook, cell, row_id in rows}

    def _write_marks(self, submission: str, result: Result, hand_in: str, seen: dict[str, Any]) -> dict[str, Any]:
        """`seen` holds, for each cell, the hand-in and the answer that the teacher's mark was given for."""
        grades, comments = self._row_ids("grade", submission), self._row_ids("comment", submission)
        answers = dict(seen)
        for mark in result.marks:
            grade, comment = grades[mark.notebook, mark.cell], comments.get((mark.notebook, mark.answer_cell), "")
            key, now = f"{mark.notebook}/{mark.cell}", [hand_in, digest(*mark.answer.split())]
            if not result.problem:
                answers[key] = now
                changed = key in seen and seen[key][0] != now[0] and seen[key][1] != now[1]
                reason = "the answer changed in a later hand-in"
                if changed and set_aside(self._db, mark.name, reason, "id IN (?, ?)", [grade, comment]):
                    self._flag(submission, True)
            self._db.execute(
                """UPDATE grade SET auto_score = ?1, needs_manual_grade = (?1 IS NULL AND manual_score IS NULL)
                WHERE id = ?2""",
                [mark.score, grade],
            )
            automatic = None if mark.attempted or result.problem else "No response."
            self._db.execute("UPDATE comment SET auto_comment = ? WHERE id = ?", [automatic, comment])
        return answers

    def standings(self, assignment: str, student: str | None = None) -> dict[str, Standing]:
        """Every recorded submission, or one student's. Brings the stored late penalties up to date on the way."""
        wanted = f"s.assignment_id = {_ASSIGNMENT}" + (" AND s.student_id = ?" if student else "")
        values = [assignment, student] if student else [assignment]

        def cells(table: str, columns: str) -> dict[tuple[str, ...], tuple[Any, ...]]:
            query = f"SELECT s.id, n.name, c.name, {columns} {_CELL_ROWS.format(table=table)} WHERE {wanted}"
            return {row[:3]: row[3:] for row in self._db.execute(query, values)}

        grades = cells("grade", "auto_score, manual_score, extra_credit")
        comments = cells("comment", "manual_comment")
        asides = self._set_aside_notes()
        students, due = self.students(student), self.due(assignment)
        standings, penalties = {}, []
        for row in self._db.execute(
            f"""SELECT s.*, result FROM submitted_assignment s JOIN clusterlab_result ON submission_id = s.id
            WHERE {wanted} ORDER BY student_id""",
            values,
        ):
            result = Result.from_json(json.loads(row["result"]))
            standing = Standing(students[row["student_id"]], result.problem, result.notes + asides[row["id"]])
            standing.handed_in = _moment(row["timestamp"])
            standing.due = due + ((_moment(row["extension"]) or _EPOCH) - _EPOCH) if due else None
            standing.late_share = late_share(self._course.settings, standing.seconds_late)
            by_notebook: dict[str, float] = defaultdict(float)
            for mark in result.marks:
                if (row["id"], mark.notebook, mark.cell) in grades:
                    automatic, manual, extra = grades[row["id"], mark.notebook, mark.cell]
                    score = automatic if manual is None else manual
                    (comment,) = comments.get((row["id"], mark.notebook, mark.answer_cell), ("",))
                    score = None if score is None else score + (extra or 0.0)
                    standing.lines.append(Line(mark, score, manual is not None, comment or ""))
                    by_notebook[mark.notebook] += (score or 0.0) * standing.late_share
            penalties += [(penalty or None, row["id"], name) for name, penalty in by_notebook.items()]
            standings[row["student_id"]] = standing
        with self._db:
            self._db.executemany(
                """UPDATE submitted_notebook SET late_submission_penalty = ?1 WHERE assignment_id = ?2
                AND late_submission_penalty IS NOT ?1 AND (SELECT name FROM notebook WHERE id = notebook_id) = ?3""",
                penalties,
            )
        return standings

    def _set_aside_notes(self) -> dict[str, list[str]]:
        notes = defaultdict(list)
        for row in self._db.execute("SELECT * FROM clusterlab_set_aside"):
            parts = [
                f"{name.replace('_', ' ')} {row[name]!r}"
                for name in ("score", "extra_credit", "comment")
                if row[name] is not None
            ]
            notes[row["submission_id"]].append(
                f"set aside: manual {', '.join(parts)} on {row['cell']}; {row['reason']}"
            )
        return notes


def _changes(old_marks: list[dict[str, Any]], result: Result) -> list[str]:
    before = {mark["name"]: mark["score"] for mark in old_marks if mark["kind"] != "written"}
    after = {mark.name: mark.score for mark in result.marks if mark.kind != "written"}

    def shown(score: float | None) -> str:
        return "none" if score is None else f"{score:g}"

    names = [name for name in before | after if before.get(name) != after.get(name)]
    return [f"{name} {shown(before.get(name))} -> {shown(after.get(name))}" for name in names]
