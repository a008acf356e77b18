"""Plays whole terms at random. After every step, each way out agrees with the model in term_model.py.

For a long run: CLUSTERLAB_TERMS=1000 pytest tests/term/test_whole_terms.py
"""

import contextlib
import copy
import csv
import json
import os
import re
import shutil
import sys
import tempfile
import warnings
from datetime import UTC, datetime, timedelta
from pathlib import Path

from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from lms.simulated import zipped
from term.small_course import BLANK, LAB, quick_grading, work
from term.term_model import CLASSES, Term, Upload

from autograder.cli import main
from autograder.record.facts import HumanMark
from autograder.record.gradebook import Gradebook

TERMS = int(os.environ.get("CLUSTERLAB_TERMS", 12))
STEPS = 20
students = st.sampled_from(sorted(CLASSES))
hours = st.sampled_from([0, 24, 48, 72])
shares = st.sampled_from([1, 0.5, 0, None])
handed_in = {"student": students, "x": st.integers(0, 4), "text": st.sampled_from(["One.", "Another.", None])}


def moment(hour):
    return f"{datetime(2027, 3, 1, 12, tzinfo=UTC) + timedelta(hours=hour):%Y-%m-%d %H:%M:%S}"


def number(value):
    return f"{round(value, 2):g}"


class WholeTerm(RuleBasedStateMachine):
    def __init__(self, template):
        super().__init__()
        self.room = template.copy(Path(tempfile.mkdtemp(dir=template.root.parent)) / "course")
        self.model = Term()
        self.clock = 0
        self.fetched = [dict(self.model.master)]
        self.on_lms, self.zips = {}, []
        self.masters_before = []
        self.written()

    def teardown(self):
        shutil.rmtree(self.room.root.parent)

    def upload(self, student, x, text, edition, wait):
        self.clock += wait
        return Upload(student, self.clock, x, text, work(x, text or BLANK, **self.fetched[edition % len(self.fetched)]))

    def written(self, pages=True):
        """A command has written the views, which now show this state of the term."""
        self.in_tables = copy.deepcopy(self.model)
        self.tables_settled, self.pages_settled = True, pages

    def decide(self, *arguments):
        self.room.do(*arguments)
        self.written()

    @initialize(first=st.lists(st.fixed_dictionaries(handed_in), min_size=1, max_size=3), deadline=hours)
    def begin(self, first, deadline):
        self.set_deadline(deadline, "")
        for each in first:
            self.submit(**each, edition=0, wait=7)
        self.grade(None, None)

    @rule(**handed_in, edition=st.integers(0, 3), wait=st.sampled_from([1, 7, 20]))
    def submit(self, student, x, text, edition, wait):
        upload = self.upload(student, x, text, edition, wait)
        self.room.submit(student, moment(upload.hour), upload.content)
        self.model.in_exchange.add(upload)

    @rule(**handed_in, wait=st.sampled_from([1, 7, 20]))
    def upload_and_download(self, student, x, text, wait):
        """The zip holds each student's newest upload. The teacher may grade it at any later time, or never."""
        self.on_lms[student] = self.upload(student, x, text, 0, wait)
        entries = {f"{name}/{LAB}/{LAB}.ipynb": each.content for name, each in self.on_lms.items()}
        entries |= {f"{name}/{LAB}/timestamp.txt": moment(each.hour) for name, each in self.on_lms.items()}
        path = zipped(self.room.root.parent / f"{len(self.zips)}.zip", entries, day=len(self.zips) + 1)
        self.zips.append((path, set(self.on_lms.values())))

    @rule(download=st.none() | st.integers(0, 5), killed_after=st.none() | st.integers(1, 400))
    def grade(self, download, killed_after):
        path, uploads = self.zips[download % len(self.zips)] if self.zips and download is not None else (None, set())
        arguments = ["grade", LAB, *([str(path)] if path else [])]
        if killed_after:
            self.run_until_killed(arguments, killed_after)
        results = self.room.results(*arguments[2:])
        self.model.collected |= uploads
        self.model.grade()
        self.fetched.append(dict(self.model.master))
        self.written()
        for student, result in results.items():
            expected = self.model.expected(student)
            assert (result["score"], result["final"]) == (expected.score, expected.final)
            assert not [note for note in result["notes"] if note.startswith("repaired")]

    def run_until_killed(self, arguments, calls):
        """A copy of this process dies at once, with no clearing up, before one of its writes."""

        def count(frame, event, function):
            nonlocal calls
            if event == "c_call" and function.__name__ in ("execute", "executemany", "rename", "replace", "rmdir"):
                calls -= type(function.__self__) is not str
                if not calls:
                    os._exit(0)

        with warnings.catch_warnings(action="ignore"):
            child = os.fork()
        if not child:
            try:
                sys.setprofile(count)
                self.room.do(*arguments)
            finally:
                os._exit(0)
        os.waitpid(child, 0)

    @rule(student=students, share=shares)
    def mark_in_formgrader(self, student, share):
        """On what the tables show, which may be behind the master."""
        shown, question = self.in_tables.expected(student), self.in_tables.master["question_id"]
        if shown and not shown.stale:
            self.room.mark(student, None if share is None else share * self.in_tables.master["points"], question)
            for term in (self.model, self.in_tables):
                term.shares[student, question, shown.upload.text] = share
            self.tables_settled = self.pages_settled = False

    @rule(share=st.sampled_from([1, 0.5, 0]))
    def mark_all_that_is_open(self, share):
        with Gradebook(self.room.course) as gradebook:
            for student, standing in gradebook.standings(LAB).handed_in.items():
                expected = self.model.expected(student)
                if expected.stale:
                    continue
                still_open = [(marked, line) for marked, line in standing.written_lines if line.score is None]
                assert {line.result.answer for _, line in still_open} == expected.open_texts
                for marked, line in still_open:
                    seen = {"part": line.part.key, "answer": line.answer, "files": marked.attempt.files.digest}
                    gradebook.record(LAB, [HumanMark(assignment=LAB, student=student, share=share, **seen)])
                    self.model.shares[student, line.part.cell, line.result.answer] = share
                    self.written(pages=False)

    @rule(
        change=st.sampled_from(
            [{"wording": 1}, {"wording": 2}, {"points": 4}, {"points": 1}, {"question_id": "wh"}, {"least": 3}]
        )
    )
    def edit_master(self, change):
        self.masters_before.append(dict(self.model.master))
        self.model.master |= change
        self.room.write_master(**self.model.master)

    @precondition(lambda self: self.masters_before)
    @rule()
    def undo_edit(self):
        self.model.master = self.masters_before.pop()
        self.room.write_master(**self.model.master)

    @rule()
    def open_and_save_master(self):
        path = self.room.course.masters(LAB)[0]
        notebook = json.loads(path.read_bytes())
        notebook["metadata"]["language_info"] = {"name": "python", "version": "3.99"}
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).splitlines(keepends=True)
            cell["metadata"] |= {"tags": [], "editable": True}
        path.write_text(json.dumps(notebook, indent=1))

    @rule(hour=hours | st.none(), class_name=st.sampled_from(["", "4B"]))
    def set_deadline(self, hour, class_name):
        self.model.deadlines[class_name] = hour
        if hour is None and not class_name:
            self.model.deadlines.clear()
        self.decide("due", LAB, "none" if hour is None else moment(hour), "--class", class_name)

    @rule(hour=hours)
    def move_deadline_in_formgrader(self, hour):
        self.room.sql("UPDATE assignment SET duedate = ?", moment(hour) + ".000000")
        self.model.deadlines[""] = hour
        self.tables_settled = self.pages_settled = False

    @rule(student=students, hour=st.sampled_from([None, 72, 96]))
    def extend(self, student, hour):
        if self.model.deadline(student) is not None:
            self.model.extensions[student] = hour
            self.decide("extend", LAB, student, "none" if hour is None else moment(hour))

    @rule(student=students, choice=st.none() | st.integers(0, 3))
    def pick(self, student, choice):
        if uploads := self.model.uploads(student):
            position = None if choice is None else choice % len(uploads)
            self.model.picks[student] = None if position is None else uploads[position]
            self.decide("attempts", LAB, student, "--pick", "none" if position is None else position + 1)

    @rule(student=students)
    def excuse_or_undo(self, student):
        self.model.excused ^= {student}
        self.decide("excuse", LAB, student, *([] if student in self.model.excused else ["--undo"]))

    @rule()
    def drop_or_undo(self):
        self.model.test_dropped = not self.model.test_dropped
        self.decide("drop", LAB, "big", *([] if self.model.test_dropped else ["--undo"]))

    @rule(counting=st.sampled_from(["on-time", "best", "last"]))
    def change_policy(self, counting):
        self.model.counting = counting
        self.room.write_settings(counting_attempt=counting)

    @invariant()
    def terminal_and_export_agree_and_write_nothing(self):
        expected = {student: self.model.expected(student) for student in CLASSES}
        final = {student: number(each.score) for student, each in expected.items() if each and each.final}
        before = self.room.course.gradebook.read_bytes()
        rows = re.findall(r"\((\w+)\) .*? (\S+) / (\S+) +final", self.room.do("status", LAB))
        assert rows == [(student, score, number(self.model.maximum)) for student, score in final.items()]
        with contextlib.chdir(self.room.root):
            refused = CliRunner().invoke(main, ["export", LAB, "-o", "out.csv"], catch_exceptions=False).exit_code
        if refused:
            assert not final
        else:
            with (self.room.root / "out.csv").open(encoding="utf-8-sig") as file:
                assert {row["student_id"]: row["score"] for row in csv.DictReader(file) if row["score"]} == final
        assert self.room.course.gradebook.read_bytes() == before

    @invariant()
    def tables_and_pages_agree(self):
        """They are files, so they show the term as it stood at the last command that writes."""
        tables = self.room.in_tables() if self.tables_settled else {}
        for student in CLASSES:
            shown = self.in_tables.expected(student)
            if shown and not shown.stale and self.tables_settled:
                assert tables[student] == (shown.score, self.in_tables.maximum)
            if shown and not shown.stale and self.pages_settled:
                total = f'class="total">{number(shown.score)} / {number(self.in_tables.maximum)}<'
                assert total in self.room.page(student, LAB).read_text()


def test_every_way_out_agrees_with_the_model(small_course):
    options = settings(
        max_examples=TERMS,
        stateful_step_count=STEPS,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    with quick_grading():
        run_state_machine_as_test(lambda: WholeTerm(small_course), settings=options)
