"""nbgrader's own commands run on the same engine."""

import csv
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from support import lost, run

pytestmark = pytest.mark.slow

NAME = "01-distances"


def cell_scores(room):
    with closing(sqlite3.connect(room.root / "gradebook.db")) as db:
        return sorted(
            db.execute(
                """SELECT s.student_id, c.name, g.auto_score FROM grade g JOIN base_cell c ON c.id = g.cell_id
                JOIN submitted_notebook n ON n.id = g.notebook_id
                JOIN submitted_assignment s ON s.id = n.assignment_id"""
            )
        )


@pytest.fixture(scope="module")
def ours(new_classroom, mixed_class):
    room = new_classroom(NAME)
    mixed_class(room)
    room.results = room.grade(NAME)
    return room


@pytest.fixture(scope="module")
def theirs(new_classroom, mixed_class):
    room = new_classroom(NAME)
    mixed_class(room)
    room.log = room.nbgrader("autograde", NAME).stderr
    return room


def test_autograde_gives_the_same_marks_with_the_sandbox_on(ours, theirs):
    for student in ("right", "renamed", "zipped", "reader"):
        assert not lost(ours.results[student])
    assert lost(ours.results["wrong"]) == {"manhattan"}
    assert ours.results["blank"]["score"] == 0
    assert len(cell_scores(ours)) == 7 * 10
    assert cell_scores(theirs) == cell_scores(ours)
    assert "unreadable needs attention" in theirs.log


def test_export_gives_final_marks_and_leaves_the_others_empty(ours, theirs, tmp_path):
    room = theirs.copy(tmp_path / "course")
    with closing(sqlite3.connect(room.root / "gradebook.db")) as db, db:
        db.execute("UPDATE student SET last_name = '=A1, Jr.' WHERE id = 'right'")
        db.execute(
            """UPDATE grade SET manual_score = 1 WHERE auto_score IS NULL AND notebook_id IN (
            SELECT n.id FROM submitted_notebook n JOIN submitted_assignment s ON s.id = n.assignment_id
            WHERE s.student_id = 'right')"""
        )
    log = room.nbgrader("export").stderr
    with (room.root / "grades.csv").open() as file:
        exported = {row["student_id"]: row for row in csv.DictReader(file) if row["assignment"] == NAME}
    assert exported.keys() == ours.results.keys()
    assert float(exported["right"]["score"]) == ours.results["right"]["score"] + 2
    for student, result in ours.results.items():
        assert float(exported[student]["max_score"]) == result["max_score"]
    assert exported["right"]["last_name"] == "'=A1, Jr."
    assert float(exported["blank"]["score"]) == 0
    assert exported["unreadable"]["score"] == exported["zipped"]["score"] == ""
    assert "unreadable: needs attention" in log and "zipped: still to mark" in log


def test_generate_feedback_writes_the_same_pages(ours, theirs):
    shutil.rmtree(theirs.root / "feedback")
    theirs.nbgrader("generate_feedback", NAME)
    for student in ours.results.keys() - {"reader"}:
        assert theirs.page(student, NAME).read_text() == ours.page(student, NAME).read_text()


def test_generate_assignment_writes_the_same_release_after_hand_ins(ours, theirs):
    def release(room):
        folder = room.root / "release"
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*.*") if p.suffix != ".pyc"}

    shutil.rmtree(theirs.root / "release" / NAME)
    theirs.nbgrader("generate_assignment", NAME)
    assert release(theirs) == release(ours)
    assert cell_scores(theirs) == cell_scores(ours)


def test_autograde_takes_one_student_and_names_a_mistyped_assignment(new_classroom, mixed_class):
    room = new_classroom(NAME)
    mixed_class(room)
    assert f"Did you mean {NAME}?" in room.nbgrader("autograde", "distances", ok=False).stderr
    room.nbgrader("autograde", NAME, "--student", "zipped")
    assert {row[0] for row in cell_scores(room)} == {"zipped"}


@pytest.mark.parametrize(
    "line, cause",
    [("c.Clusterlab.timezone = Vienna", "cannot be read"), ("c.Clusterlab.timezone = 'Vienna", "must run")],
)
def test_a_failing_settings_file_does_not_bring_back_unprotected_grading(new_classroom, mixed_class, line, cause):
    room = new_classroom(NAME)
    mixed_class(room)
    with (room.root / "nbgrader_config.py").open("a") as file:
        file.write(f"{line}\n")
    assert f"nbgrader_config.py {cause}" in room.nbgrader("autograde", NAME, ok=False).stderr
    assert not (room.root / "autograded").exists()


@pytest.mark.parametrize("exporter", ["nbgrader.plugins.CsvExportPlugin", "own_plugin.Own"])
def test_export_charges_the_late_penalty_on_manual_marks_too(new_classroom, exporter):
    room = new_classroom(NAME)
    (room.root / "own_plugin.py").write_text("from nbgrader import plugins\nclass Own(plugins.CsvExportPlugin): pass")
    room.configure(late_percent_per_day=50)
    room.hand_in("late", NAME, room.solved(NAME))
    room.hand_in("late", NAME, b"2026-03-01 13:00:00 UTC", "timestamp.txt")
    room.clusterlab("due", NAME, "2026-03-01 12:00 UTC")
    full = room.grade(NAME)["late"]["max_score"]
    with closing(sqlite3.connect(room.root / "gradebook.db")) as db, db:
        db.execute("UPDATE grade SET manual_score = 2, needs_manual_grade = 0 WHERE auto_score IS NULL")
    run([sys.executable, "-m", "nbgrader", "export", "--assignment", NAME, "--exporter", exporter], room.root)
    with (room.root / "grades.csv").open() as file:
        assert [float(row["score"]) for row in csv.DictReader(file)] == [full / 2]
