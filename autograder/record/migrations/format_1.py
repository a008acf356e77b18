"""Turns format 1, which stored marks, into the facts that give the same marks."""

import contextlib
import json
import sqlite3
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from autograder.intake.hand_in import SECRET, TIMESTAMP, HandIn, read_filed
from autograder.model.master import Master
from autograder.model.people import Route, Sender
from autograder.model.scheme import Scheme, part_key, read_scheme
from autograder.model.verdict import Verdict
from autograder.record import facts, history
from autograder.record.gradebook import Gradebook
from autograder.record.migrations.format_1_results import rules_as_digested, verdict_of
from autograder.record.standing import answer_digest
from autograder.record.store import View
from autograder.record.view.columns import CELL_ROWS, as_interval, as_moment

BY = "format 1"
_TABLES = ("clusterlab_result", "clusterlab_set_aside", "clusterlab_extension", "clusterlab_arrival")


class Format1:
    def __init__(self, gradebook: Gradebook) -> None:
        self._gradebook, self._course, self._store = gradebook, gradebook.course, gradebook.store

    def migrate(self) -> None:
        self._gradebook.save_students([])
        for assignment in self._rows("SELECT * FROM assignment"):
            self._migrate_assignment(assignment)
        for table in _TABLES:
            self._gradebook.db.execute(f"DROP TABLE {table}")

    def _rows(self, query: str, *values: str) -> list[sqlite3.Row]:
        cursor = self._gradebook.db.cursor()
        cursor.row_factory = sqlite3.Row
        return cursor.execute(query, values).fetchall()

    def _add[F: facts.Fact](self, kind: type[F], student: str = "", **details: Any) -> None:
        self._store.add([kind(assignment=self._name, student=student, by=BY, **details)])

    def _migrate_assignment(self, assignment: sqlite3.Row) -> None:
        self._name, course = assignment["name"], self._course
        scheme = read_scheme(course, self._name)
        old_rules = self._migrate_build()
        if due := as_moment(assignment["duedate"]):
            self._add(facts.Deadline, due=due)
            self._migrate_extensions(assignment["id"], due)

        arrivals: dict[str, list[dict[str, Any]]] = {}
        for row in self._rows("SELECT details FROM clusterlab_arrival WHERE assignment = ? ORDER BY rowid", self._name):
            arrival = json.loads(row["details"])
            self._add(facts.Recognised, arrival["student"], sender=msgspec.convert(arrival["sender"], Sender))
            if arrival["receipts"]:
                arrivals.setdefault(arrival["student"], []).append(arrival)
        graded = """SELECT * FROM submitted_assignment s JOIN clusterlab_result ON submission_id = s.id
            WHERE assignment_id = ?"""
        for row in self._rows(graded, assignment["id"]):
            student = row["student_id"]
            files = self._migrate_attempts(student, row["hand_in"], arrivals.pop(student, []))
            verdict = verdict_of(json.loads(row["result"]))
            rules = scheme.rules if row["rules"] in (old_rules, "") else row["rules"]
            self._store.save_verdict(self._name, files.digest, rules, verdict, self._notebooks_as_run(student))
            self._migrate_marks(row, files, verdict, scheme)
        for student, own in arrivals.items():
            self._migrate_attempts(student, None, own)
        if scheme.notebooks:
            self._gradebook.untold_changes(self._gradebook.record(self._name))

    def _migrate_build(self) -> str | None:
        """Returns the rules under which a verdict is still good."""
        course, edition = self._course, ""
        path = course.private / "built" / f"{self._name}.json"
        built = json.loads(path.read_bytes()) if path.exists() else None
        if built:
            edition = self._store.save_edition(msgspec.convert(built, Master))
        outbound = course.exchange / course.id / "outbound" / self._name
        if outbound.is_dir():
            self._add(facts.Released, edition=edition, at=datetime.fromtimestamp(outbound.stat().st_mtime).astimezone())
        return rules_as_digested(course, built) if built else None

    def _migrate_extensions(self, assignment: str, due: datetime) -> None:
        extensions = {}
        for table in ("clusterlab_extension", "submitted_assignment"):
            for row in self._rows(f"SELECT student_id, extension FROM {table} WHERE assignment_id = ?", assignment):
                extensions[row["student_id"]] = as_interval(row["extension"])
        for student, extension in extensions.items():
            if extension:
                self._add(facts.Extension, student, until=due + extension)

    def _migrate_attempts(self, student: str, graded: str | None, arrivals: list[dict[str, Any]]) -> facts.Files:
        """Every version is an attempt, but only the one that format 1 counted competes. Returns that one's files."""
        course = self._course
        kept = sorted((course.history / student / self._name).glob("[!.]*/"), key=lambda path: path.stat().st_mtime)
        versions = {folder.name: self._read(folder, student) for folder in kept}
        in_submitted = self._read(course.submitted / student / self._name, student)
        graded = graded or in_submitted.digest
        counted = versions.pop(graded[:12], HandIn(student))
        counted = in_submitted if in_submitted.digest == graded else counted

        # The platform that the counted version came from, if it is known.
        arrival = max(
            arrivals, key=lambda each: (each["sender"]["route"] == "exchange") == (SECRET in counted.stamps), default={}
        )
        route = Route(arrival["sender"]["route"]) if arrival else Route.FOLDER
        # Versions that differ in their stamps alone are one, and so are those that a killed migration has kept.
        earlier: dict[str, HandIn] = {}
        for version in versions.values():
            earlier.setdefault(history.without_stamps(version).digest, version)
        earlier.pop(history.without_stamps(counted).digest, None)
        for digest, version in earlier.items():
            self._add_attempt(student, version, receipt=digest, route=route, competes=False)
        delivered = arrival.get("content", "")
        files = self._add_attempt(
            student,
            counted,
            receipt=graded,
            route=route,
            late=any(each["late"] for each in arrivals),
            reply_to=next((each["reply_to"] for each in arrivals if each["reply_to"]), ""),
        )
        receipts = [receipt for each in arrivals for receipt in each["receipts"]]
        self._add(facts.Collected, student, receipts=receipts, content=delivered, until=_time(counted))
        self._store.save_memos(View.SUBMITTED, self._name, {student: history.Placed(graded, graded)})
        return files

    def _read(self, folder: Path, student: str) -> HandIn:
        return read_filed(folder, student, self._course.settings.limits) if folder.is_dir() else HandIn(student)

    def _add_attempt(self, student: str, hand_in: HandIn, **details: Any) -> facts.Files:
        files = history.keep(self._course, self._name, student, hand_in)
        time, secret = _time(hand_in), hand_in.stamps.get(SECRET, b"")
        self._add(facts.HandedIn, student, files=files, time=time, secret=secret, **details)
        return files

    def _notebooks_as_run(self, student: str) -> dict[str, bytes]:
        paths = (self._course.autograded / student / self._name).glob("[!.]*")
        own = [path for path in paths if path.is_file() and not path.is_symlink()]
        return {path.name: path.read_bytes() for path in own if path.name not in (TIMESTAMP, SECRET)}

    def _migrate_marks(self, submission: sqlite3.Row, files: facts.Files, verdict: Verdict, scheme: Scheme) -> None:
        """The rows are emptied as they are read. The view then writes them again, from the facts."""
        student, db = submission["student_id"], self._gradebook.db
        answers = {part_key(each.notebook, each.cell): answer_digest(each) for each in verdict.results}
        old_marks = json.loads(submission["result"])["marks"]
        points = {part_key(mark["notebook"], mark["cell"]): mark["max_score"] for mark in old_marks}
        for row in self._rows("SELECT * FROM clusterlab_set_aside WHERE submission_id = ?", submission["id"]):
            self._migrate_set_aside(student, row, scheme, points)

        def cells(table: str) -> dict[str, sqlite3.Row]:
            query = f"SELECT n.name AS nb, c.name AS cell, t.* {CELL_ROWS.format(table=table)} WHERE s.id = ?"
            return {part_key(row["nb"], row["cell"]): row for row in self._rows(query, submission["id"])}

        comments = {key: row["manual_comment"] for key, row in cells("comment").items()}
        comment_cells = {
            part_key(m["notebook"], m["cell"]): part_key(m["notebook"], m["answer_cell"]) for m in old_marks
        }
        for key, row in cells("grade").items():
            manual, extra = row["manual_score"], row["extra_credit"] or 0.0
            comment = comments.pop(comment_cells.get(key, key), None) or ""
            if manual is None and not extra and not comment:
                continue
            share, extra = facts.as_share(manual, extra, points.get(key, 0))
            seen = {"answer": answers.get(key, ""), "files": files.digest}
            self._add(facts.HumanMark, student, part=key, share=share, extra=extra, comment=comment, **seen)

        notebooks = "notebook_id IN (SELECT id FROM submitted_notebook WHERE assignment_id = ?)"
        db.execute(f"UPDATE grade SET manual_score = NULL, extra_credit = NULL WHERE {notebooks}", [submission["id"]])
        db.execute(f"UPDATE comment SET manual_comment = NULL WHERE {notebooks}", [submission["id"]])
        db.execute("UPDATE submitted_assignment SET extension = NULL WHERE id = ?", [submission["id"]])

    def _migrate_set_aside(self, student: str, row: sqlite3.Row, scheme: Scheme, points: dict[str, float]) -> None:
        """Format 1 did not keep the answer that it was given for, so it stays set aside."""
        key = next((part.key for part in scheme.parts if row["cell"] in (part.name, part.cell)), row["cell"])
        earlier = [mark for mark in self._gradebook.ledger(self._name).dossier(student).marks if mark.part == key]
        share, extra = facts.as_share(row["score"], row["extra_credit"] or 0.0, points.get(key, 0))
        # Its score and its comment were stored in two rows.
        if earlier and row["comment"]:
            share, extra = earlier[-1].share, earlier[-1].extra
        self._add(
            facts.HumanMark,
            student,
            part=key,
            answer=BY,
            files=BY,
            share=share,
            extra=extra,
            comment=row["comment"] or "",
        )


def _time(hand_in: HandIn) -> datetime | None:
    with contextlib.suppress(ValueError):
        return hand_in.time
    return None
