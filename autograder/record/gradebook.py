"""Reads and writes nbgrader's gradebook in plain SQL: importing its own API takes longer than grading a class."""

import json
from collections.abc import Iterable
from dataclasses import asdict, astuple
from datetime import datetime, timedelta
from typing import Self

from autograder.model.course import Course
from autograder.model.master import Master
from autograder.record.arrivals import Arrival, Sender
from autograder.record.cells import sync_cells
from autograder.record.columns import ASSIGNMENT, EPOCH, as_interval, as_moment, as_stored
from autograder.record.reading import read_standings
from autograder.record.schema import connect
from autograder.record.standing import Standing, Student
from autograder.record.writing import record_result
from autograder.results import Result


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
        return bool(self._db.execute(f"SELECT {ASSIGNMENT}", [assignment]).fetchone()[0])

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

    def reassign(self, assignment: str, old: str, new: str) -> None:
        """Gives a submission, with its marks, to another student. A stand-in who is left with nothing is removed."""
        with self._db:
            for table in ("submitted_assignment", "clusterlab_extension"):
                theirs = f"student_id = ? AND assignment_id = {ASSIGNMENT}"
                self._db.execute(f"UPDATE OR REPLACE {table} SET student_id = ? WHERE {theirs}", [new, old, assignment])
            self._db.execute(
                "DELETE FROM clusterlab_arrival WHERE assignment = ? AND student_id = ?", [assignment, old]
            )
            self._db.execute(
                """DELETE FROM student WHERE id = ?1 AND email IS NULL AND lms_user_id IS NULL
                AND ?1 NOT IN (SELECT student_id FROM submitted_assignment)
                AND ?1 NOT IN (SELECT student_id FROM clusterlab_arrival)""",
                [old],
            )

    def due(self, assignment: str) -> datetime | None:
        row = self._db.execute("SELECT duedate FROM assignment WHERE name = ?", [assignment]).fetchone()
        return as_moment(row[0]) if row else None

    def set_due(self, assignment: str, due: datetime | None) -> None:
        with self._db:
            self._db.execute("UPDATE assignment SET duedate = ? WHERE name = ?", [as_stored(due), assignment])

    def extensions(self, assignment: str) -> dict[str, timedelta]:
        query = f"SELECT student_id, extension FROM {{}} WHERE assignment_id = {ASSIGNMENT}"
        tables = ("clusterlab_extension", "submitted_assignment")
        stored = {row[0]: row[1] for table in tables for row in self._db.execute(query.format(table), [assignment])}
        return {student: as_interval(value) for student, value in stored.items() if as_interval(value)}

    def move_deadline(self, assignment: str, due: datetime | None) -> None:
        """A student with an extension keeps their date, unless the new deadline is later still."""
        old = self.due(assignment)
        if old and due:
            for student, extension in self.extensions(assignment).items():
                self.extend(assignment, student, max(timedelta(0), old + extension - due))
        self.set_due(assignment, due)

    def extend(self, assignment: str, student: str, extension: timedelta) -> None:
        """nbgrader keeps an extension on the submission, so one that is given earlier waits in a table of ours."""
        values = [as_stored(EPOCH + extension), assignment, student]
        with self._db:
            update = (
                f"UPDATE submitted_assignment SET extension = ? WHERE assignment_id = {ASSIGNMENT} AND student_id = ?"
            )
            if not self._db.execute(update, values).rowcount:
                self._db.execute(
                    f"""INSERT OR REPLACE INTO clusterlab_extension (extension, assignment_id, student_id)
                    VALUES (?, {ASSIGNMENT}, ?)""",
                    values,
                )

    def hand_in_times(self, assignment: str) -> dict[str, datetime | None]:
        query = f"SELECT student_id, timestamp FROM submitted_assignment WHERE assignment_id = {ASSIGNMENT}"
        return {student: as_moment(time) for student, time in self._db.execute(query, [assignment])}

    def fingerprints(self, assignment: str) -> dict[str, tuple[str, str, str]]:
        """For each student, digests of the hand-in, of the rules that it was graded by, and of its last page."""
        rows = self._db.execute(
            f"""SELECT student_id, hand_in, rules, page FROM submitted_assignment s
            JOIN clusterlab_result ON submission_id = s.id WHERE assignment_id = {ASSIGNMENT}""",
            [assignment],
        )
        return {row[0]: (row[1], row[2], row[3]) for row in rows}

    def save_page_digests(self, assignment: str, pages: dict[str, str]) -> None:
        with self._db:
            self._db.executemany(
                f"""UPDATE clusterlab_result SET page = ? WHERE submission_id =
                (SELECT id FROM submitted_assignment WHERE assignment_id = {ASSIGNMENT} AND student_id = ?)""",
                ([page, assignment, student] for student, page in pages.items()),
            )

    def record(
        self, assignment: str, result: Result, handed_in: datetime | None, hand_in: str, rules: str
    ) -> list[str]:
        return record_result(self._db, assignment, result, handed_in, hand_in, rules)

    def standings(self, assignment: str, student: str | None = None) -> dict[str, Standing]:
        """Every recorded submission, or one student's. Brings the stored late penalties up to date on the way."""
        due, students = self.due(assignment), self.students(student)
        return read_standings(self._db, self._course.settings, assignment, due, students, student)
