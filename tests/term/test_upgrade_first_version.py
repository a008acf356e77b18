"""A course of the first version, with edits, hand-ins and manual marks, gets today's lessons."""

import json

import pytest
from lms.simulated import KMEANS, command, exported, grade
from term.old_course import unpack_old_course

from autograder.authoring.bundled import bundled_files, is_upgraded
from autograder.term import upgrade_plan

DBSCAN = "05-dbscan"
NEWS = {"cell_type": "markdown", "id": "news", "metadata": {}, "source": ["A sentence of the next version."]}
MINE = {"cell_type": "markdown", "id": "mine", "metadata": {}, "source": ["A remark for my own class."]}
MY_CHECK = '''

def test_a_lonely_point(student):
    """A point is its own neighbour"""
    assert list(student.region_query(np.array([[0.0, 0.0], [9.0, 9.0]]), 1, 0.5)) == [1]
'''


def master_path(name):
    return f"source/{name}/{name}.ipynb"


def by_grade_id(cells, grade_id):
    return next(cell for cell in cells if cell["metadata"].get("nbgrader", {}).get("grade_id") == grade_id)


@pytest.fixture
def new_version(monkeypatch):
    """Today's lessons, each with one more cell."""
    files = bundled_files()
    for path in map(master_path, (KMEANS, DBSCAN)):
        notebook = json.loads(files[path])
        notebook["cells"].insert(1, NEWS)
        files[path] = json.dumps(notebook).encode()
    monkeypatch.setattr(upgrade_plan, "bundled_files", lambda: files)
    return files


@pytest.fixture
def room(tmp_path):
    return unpack_old_course(tmp_path)


def files_of(room, name):
    paths = [path for top in ("source", "solutions") for path in (room.root / top / name).rglob("*") if path.is_file()]
    return {path.relative_to(room.root).as_posix(): path.read_bytes() for path in paths}


def test_an_unedited_course_of_the_first_version_has_no_conflict(room, new_version):
    plan = upgrade_plan.plan_upgrade(room.course, released=[KMEANS, DBSCAN])
    assert (plan.conflicts, plan.assignments) == ([], [KMEANS, DBSCAN])
    assert not plan.edited & {KMEANS, DBSCAN}


@pytest.mark.slow
def test_edits_and_marks_stay_and_the_unreleased_lesson_is_new(room, new_version):
    master, checks = room.root / master_path(DBSCAN), f"solutions/{DBSCAN}/test_checks.py"
    notebook = json.loads(master.read_bytes())
    notebook["cells"].insert(3, MINE)
    by_grade_id(notebook["cells"], "check-region_query")["metadata"]["nbgrader"]["points"] = 7
    by_grade_id(notebook["cells"], "setup")["source"].insert(0, "import fractions\n")
    master.write_text(json.dumps(notebook))
    (room.root / checks).write_text((room.root / checks).read_text() + MY_CHECK)
    old_kmeans, old_dbscan = files_of(room, KMEANS), files_of(room, DBSCAN)

    said = command(room, "upgrade", "--yes").output
    assert f"{KMEANS} stays as it is" in said and "Conflicts" not in said
    assert files_of(room, KMEANS) == old_kmeans
    scores = {row["student_id"]: row["score"] for row in exported(room, KMEANS)[0] if row["score"]}
    assert scores == {"anna": "23.5", "ben": "16", "cleo": "18.9"}

    now = files_of(room, DBSCAN)
    expected = json.loads(new_version[master_path(DBSCAN)])["cells"]
    by_grade_id(expected, "check-region_query")["metadata"]["nbgrader"]["points"] = 7
    by_grade_id(expected, "setup")["source"].insert(0, "import fractions\n")
    cells = json.loads(now.pop(master_path(DBSCAN)))["cells"]
    cells.remove(MINE)
    assert cells == expected
    assert MY_CHECK.encode() in now.pop(checks)
    assert all(content == new_version[path] for path, content in now.items() if is_upgraded(path))
    assert NEWS["source"][0] in (room.course.release / DBSCAN / master.name).read_text()

    command(room, "upgrade", "--undo")
    assert files_of(room, DBSCAN) == old_dbscan


@pytest.mark.slow
def test_a_released_lesson_is_upgraded_on_request_and_keeps_its_manual_marks(room, new_version):
    before = json.loads((room.root.parent / "results.json").read_text())["cleo"]["written"]
    command(room, "upgrade", "--yes", "--released", KMEANS)
    assert (room.root / master_path(KMEANS)).read_bytes() == new_version[master_path(KMEANS)]
    assert any(answer["score"] for answer in before.values())
    after = grade(room)["cleo"]["written"]
    assert {name: after[name]["score"] for name in before} == {name: each["score"] for name, each in before.items()}
