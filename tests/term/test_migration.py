"""A course in format 1 opens with the same marks."""

import contextlib
import csv
import json
import os
import signal
import sqlite3
import sys

import pytest
from lms.simulated import KMEANS, command, exported, grade, nbgrader_book
from support import run
from term.old_course import unpack_old_course


@pytest.fixture
def room(tmp_path):
    return unpack_old_course(tmp_path)


def assert_same_export(room):
    with (room.root.parent / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        before = list(csv.DictReader(file))
    after, _ = exported(room, KMEANS)
    assert [{column: row[column] for column in before[0]} for row in after] == before
    assert {row["student_id"]: row["score"] for row in before if row["score"]} == {
        "anna": "23.5",
        "ben": "16",
        "cleo": "18.9",
    }


def dump(path):
    with contextlib.closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def test_the_marks_stay_with_no_grading_and_there_is_a_backup(room):
    before = dump(room.course.gradebook)
    assert_same_export(room)
    assert dump(room.course.private / "gradebook-format-1.db") == before
    assert "Extension: nora, until 2026-11-25 23:59" in command(room, "status", KMEANS).output
    with nbgrader_book(room) as book:
        assert book.find_grade("why-scale", KMEANS, KMEANS, "cleo").extra_credit == 0.5
        assert book.find_comment("inertia", KMEANS, KMEANS, "cleo").manual_comment == "Square them"
        assert book.find_submission(KMEANS, "cleo").extension.days == 1


def test_nothing_that_was_collected_comes_back_as_new(room):
    said = command(room, "grade", KMEANS, "../moodle.zip").output
    assert "0 graded now, 5 unchanged" in said and "Changed" not in said
    assert_same_export(room)
    before, after = json.loads((room.root.parent / "results.json").read_text()), grade(room)
    for student in before.keys() - {"dora"}:
        assert [after[student][key] for key in ("score", "exercises", "written")] == [
            before[student][key] for key in ("score", "exercises", "written")
        ]
    assert "Square them" in room.page("cleo", KMEANS).read_text()


@pytest.mark.slow
def test_grading_again_on_todays_libraries_keeps_the_marks_and_an_old_version_can_be_picked(room):
    assert "5 graded now" in command(room, "grade", KMEANS, "--force").output
    assert_same_export(room)
    command(room, "attempts", KMEANS, "ben", "--pick", 1)
    assert grade(room)["ben"]["score"] == 20


KILLED = """
import os, signal, sys
from autograder.cli import main
from autograder.record.store import Store

add, left = Store.add, [int(sys.argv.pop())]
def add_until_killed(store, facts):
    add(store, facts)
    left[0] -= 1
    if not left[0]:
        os.kill(os.getpid(), signal.SIGKILL)
Store.add = add_until_killed
main(["status"])
"""


@pytest.mark.parametrize("facts", [18, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 5, 10, 14, 22, 27))])
def test_a_kill_in_the_middle_loses_nothing(room, facts):
    before = dump(room.course.gradebook)
    assert run([sys.executable, "-c", KILLED, facts], room.root, ok=False).returncode == -signal.SIGKILL
    assert dump(room.course.gradebook) == before
    assert_same_export(room)
    assert "Attempt 2 of 2 counts" in command(room, "attempts", KMEANS, "ben").output


def test_its_folders_are_closed_to_other_accounts(room):
    command(room, "status")
    readable = {path.name for path in [room.root, *room.root.iterdir()] if os.stat(path).st_mode & 0o044}
    assert readable == {"exchange"}
