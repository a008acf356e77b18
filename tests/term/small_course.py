"""A course of one tiny assignment, with a judge that needs no sandbox, so that a whole term takes under a second.

`lab` has the test `big`, worth 4, which gives `x` points to a student who sets `x`; and the question `why`, worth 2.
"""

import contextlib
import csv
import json
import shutil
import sqlite3
import uuid
from unittest import mock

from lms.simulated import clock_in_names, command
from support import Classroom

from autograder.intake.find import Finder
from autograder.intake.repair import repair
from autograder.judge.autograded import unreadable
from autograder.judge.cells import mark_for_teacher
from autograder.judge.job import Graded
from autograder.model import verdict
from autograder.model.errors import Unreadable

LAB = "lab"
BLANK = "YOUR ANSWER HERE"


def _cell(cell_id, kind, source, **flags):
    off = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    cell = {"id": cell_id, "cell_type": kind, "metadata": {"nbgrader": off | flags} if flags else {}, "source": source}
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def lesson(wording=0, points=2, test_points=4, question_id="why", least=1, x=None, text=None):
    """The master; or, with `x` and `text`, a student's copy of it."""
    code = "### BEGIN SOLUTION\nx = 9\n### END SOLUTION" if x is None else f"x = {x}"
    intro = [
        "Clusters are groups of points that lie close together in some sense.",
        "Before you start, think of stars, of customers, and of anything else which comes in heaps.",
        "This short sheet has been rewritten from beginning to end by your teacher.",
    ][wording]
    cells = [
        _cell("intro", "markdown", intro),
        _cell("code", "code", code, solution=True, grade_id="x"),
        _cell("test", "code", f"assert x >= {least}\nx", grade=True, locked=True, grade_id="big", points=test_points),
        _cell("question", "markdown", "Why is that so?" + " Give at least one more good reason." * wording),
        _cell("answer", "markdown", text or "Because.", grade=True, solution=True, grade_id=question_id, points=points),
    ]
    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def work(x=4, text=BLANK, **edition):
    notebook = lesson(x=x, text=text, **edition)
    notebook["metadata"]["tag"] = uuid.uuid4().hex
    return json.dumps(notebook).encode()


def _judge(job, hand_in):
    """The real intake, and the test cell run right here."""
    try:
        found = Finder(job.master, [], job.limits, job.editions).find(hand_in)
    except Unreadable as error:
        return unreadable(job.master, verdict.Verdict(problem=error.problem))
    name = job.master.notebooks[0].name
    cells, notes = repair(job.master.notebooks[0], found.notebooks[name], job.editions)
    results, names = [], {}
    for position, cell in enumerate(cells):
        if cell.role == "written":
            results.append(mark_for_teacher(cells, position, cell.master, {}, {}))
        elif cell.role == "answer":
            exec(cell.source, names)
        elif cell.role == "test":
            results.append(verdict.TestResult(cell="big", answer=str(names["x"]), credit=float(names["x"])))
            with contextlib.suppress(AssertionError):
                exec(cell.source, names)
                results[-1].passed = True
    for result in results:
        result.notebook = name
    return Graded(verdict.Verdict(results, found.notes + notes), {f"{name}.ipynb": b"{}"})


@contextlib.contextmanager
def quick_grading():
    """Also takes the exchange's times from its entries' names, and lets any release through the gate."""

    def grade_locally(job, hand_ins, *_):
        return ((hand_in, _judge(job, hand_in)) for hand_in in hand_ins)

    def gated_release(course, assignment, *_):
        from autograder.authoring.current import ensure_built

        return ensure_built(course, assignment)

    with (
        clock_in_names(),
        mock.patch("autograder.term.grade.grade_locally", grade_locally),
        mock.patch("autograder.term.release.gated_release", gated_release),
    ):
        yield


class SmallCourse(Classroom):
    @classmethod
    def made_in(cls, root):
        room = cls(root)
        room.write_master()
        room.write_settings()
        (root / "class.csv").write_text("id,name,Klasse\nanna,Anna Gruber,4A\nben,Ben Meier,4A\ncleo,Cleo Ott,4B\n")
        room.do("students", "class.csv")
        room.do("release", LAB)
        return room

    def copy(self, target):
        shutil.copytree(self.root, target, symlinks=True)
        return SmallCourse(target)

    def write_master(self, name=LAB, **edition):
        path = self.root / "source" / name / f"{name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(lesson(**edition)))
        return path

    def write_settings(self, **settings):
        settings = {"timezone": "UTC", "late_percent_per_day": 25} | settings
        lines = [f"c.Clusterlab.{name} = {value!r}\n" for name, value in settings.items()]
        (self.root / "nbgrader_config.py").write_text("".join(["c = get_config()\n", *lines]))

    def do(self, *arguments, ok=True):
        return command(self, *arguments, ok=ok).output

    def results(self, *arguments):
        return json.loads(command(self, "grade", LAB, *arguments, "--json").stdout)["students"]

    def submit(self, login, time, content, assignment=LAB, secret=True):
        entry = self.root / "exchange" / "default_course" / "inbound" / f"{login}+{assignment}+{time} UTC+random"
        entry.mkdir(parents=True)
        (entry / f"{assignment}.ipynb").write_bytes(content)
        (entry / "timestamp.txt").write_text(f"{time} UTC")
        if secret:
            (entry / "submission_secret.txt").write_text(f"secret of {login} at {time}")
        return entry

    def table(self, *arguments):
        """What `export` writes, by student."""
        self.do("export", *(arguments or [LAB]), "-o", "out.csv")
        with (self.root / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def scores(self, *arguments):
        return {student: row["score"] for student, row in self.table(*arguments).items() if row["score"]}

    def sql(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.root / "gradebook.db")) as db, db:
            return db.execute(statement, values).fetchall()

    def mark(self, student, score, cell="why"):
        """As Formgrader does."""
        assert self.sql(
            """UPDATE grade SET manual_score = ?, needs_manual_grade = 0
            WHERE cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (
                SELECT n.id FROM submitted_notebook n JOIN submitted_assignment s ON s.id = n.assignment_id
                WHERE student_id = ?) RETURNING id""",
            score,
            cell,
            student,
        )

    def in_tables(self):
        """Each student's score after the penalty and her maximum, as nbgrader computes them."""
        rows = self.sql(
            """SELECT student_id, sum(coalesce(manual_score, auto_score, 0)) - coalesce(late_submission_penalty, 0),
                sum(max_score)
            FROM grade g JOIN grade_cells c ON c.id = g.cell_id JOIN submitted_notebook n ON n.id = g.notebook_id
            JOIN submitted_assignment s ON s.id = n.assignment_id GROUP BY n.id"""
        )
        return {student: (round(score, 6), maximum) for student, score, maximum in rows}
