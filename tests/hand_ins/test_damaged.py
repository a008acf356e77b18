"""One class in which every hand-in is damaged in another way."""

import json

import pytest
from hand_ins.cases import ASSIGNMENT, NOTEBOOK
from hand_ins.damaged import ANSWERS, ATTENTION, CASES, ELSEWHERE, PICTURED, SENTENCE, UNTOUCHED

SOUND = ["undamaged", "untouched", "bom", "crlf", "other-kernel", "vs-code", "with-pdf", "points-as-text"]
SOUND += ["indented-scratch", "indented-scratch-below-branches", "jotting-below-answer", "nbformat-4.0", "old-schema"]


@pytest.fixture(scope="module")
def room(new_classroom):
    return new_classroom(ASSIGNMENT)


@pytest.fixture(scope="module")
def originals(room):
    return {path: data for student, case in CASES.items() for path, data in case.hand_in(room, student).items()}


@pytest.fixture(scope="module")
def results(room, originals):
    return room.grade(ASSIGNMENT)


def graded_cells(room, student):
    cells = json.loads((room.root / "autograded" / student / ASSIGNMENT / NOTEBOOK).read_bytes())["cells"]
    return [(cell["metadata"].get("nbgrader", {}).get("grade_id"), cell) for cell in cells]


@pytest.mark.parametrize("student", CASES)
def test_outcome_is_fair(room, results, student):
    result = results[student]
    CASES[student].assert_fair(result)
    assert result["max_score"] == results["undamaged"]["max_score"] > 0
    # Formgrader needs each of the teacher's cells exactly once.
    grade_ids = [sorted(name for name, _ in graded_cells(room, each) if name) for each in (student, "undamaged")]
    assert grade_ids[0] == grade_ids[1]
    if student in ATTENTION:
        return
    cells = dict(graded_cells(room, student))
    first, second = (cells[name] for name in ANSWERS)
    assert second["source"] == ANSWERS["why-scale"]
    assert result["written"]["why-scale"]["score"] is None
    assert result["written"]["cosine-is-no-distance"]["score"] == (0 if student in UNTOUCHED else None)
    if student in PICTURED:
        assert f"{SENTENCE}\n![plot](attachment:{next(iter(first['attachments']))})" == first["source"]
    elif student not in UNTOUCHED | ELSEWHERE:
        assert first["source"] == SENTENCE


@pytest.mark.parametrize("student", SOUND)
def test_sound_notebook_gets_no_note(results, student):
    assert results[student]["notes"] == []


def test_originals_are_unchanged(room, originals, results):
    assert {path: path.read_bytes() for path in (room.root / "submitted").rglob("*") if path.is_file()} == originals


def test_nothing_escapes_from_a_zip(room, results):
    assert not list(room.root.parent.rglob("x.py"))
