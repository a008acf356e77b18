"""A course that was written for plain nbgrader moves in unchanged."""

import json

import pytest
from support import scores

HIDDEN = "hidden_marker"


def cell(grade_id, source, points=None):
    flags = {"grade_id": grade_id, "schema_version": 3, "grade": bool(points), "solution": not points}
    flags |= {"locked": True, "points": points} if points else {"locked": False}
    return {
        "id": grade_id,
        "cell_type": "code",
        "metadata": {"nbgrader": flags},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


def notebook(answer):
    hidden = f"### BEGIN HIDDEN TESTS\nassert double(4321) == 8642, '{HIDDEN}'\n### END HIDDEN TESTS"
    cells = [
        cell("double", answer),
        cell("visible", "assert double(1) == 2", 1),
        cell("hidden", f"assert double(2) == 4\n{hidden}", 2),
        cell("partial", "import numpy\nnumpy.float64(sum(double(n) == 2 * n for n in (1, 2, 3, 4)))", 4),
    ]
    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


ANSWERS = {
    "right": ("def double(n):\n    return n + n", (1, 2, 4)),
    "small-only": ("def double(n):\n    return min(2 * n, 6)", (1, 0, 3)),
    "noisy": ("import sys\ndef double(n):\n    print(n, file=sys.stderr)\n    return 2 * n", (1, 2, 4)),
    "quotes-input": (
        "def double(n):\n    if n > 9:\n        print(n)\n        raise ValueError(n)\n    return 2 * n",
        (1, 0, 4),
    ),
    "exits": ("import os\ndef double(n):\n    os._exit(0)", (0, 0, 0)),
    "raises-exit": ("def double(n):\n    raise SystemExit(0)", (0, 0, 0)),
    "nothing": ("", (0, 0, 0)),
}


@pytest.fixture(scope="module")
def room(example_course, tmp_path_factory):
    return example_course(tmp_path_factory.mktemp("example"))


@pytest.fixture(scope="module")
def results(room):
    master = room.root / "source" / "doubling" / "doubling.ipynb"
    master.parent.mkdir()
    solution = "def double(n):\n    ### BEGIN SOLUTION\n    return 2 * n\n    ### END SOLUTION"
    master.write_text(json.dumps(notebook(solution)))
    for student, (answer, _) in ANSWERS.items():
        handed_in = notebook(answer)
        handed_in["cells"][2]["source"] = "assert double(2) == 4"
        room.hand_in(student, "doubling", handed_in)
    return room.grade("doubling")


@pytest.mark.slow
def test_nbgraders_example_gets_nbgraders_scores(room):
    def files():
        return {p: p.read_bytes() for top in ("source", "submitted") for p in (room.root / top).rglob("*.*")}

    before = files()
    graded = room.grade("ps1")
    totals = {student: (each["status"], each["score"], each["max_score"]) for student, each in graded.items()}
    assert totals == {"bitdiddle": ("graded", 1.5, 13), "hacker": ("graded", 3.0, 13)}
    assert files() == before
    assert "BEGIN SOLUTION" not in (room.root / "release" / "ps1" / "problem1.ipynb").read_text()


@pytest.mark.parametrize("student", ANSWERS)
def test_ordinary_test_cells(results, student):
    assert scores(results[student]) == dict(zip(("visible", "hidden", "partial"), ANSWERS[student][1], strict=True))


@pytest.mark.parametrize("student", ANSWERS)
def test_hidden_region_reaches_no_student(room, results, student):
    page = room.page(student, "doubling").read_text()
    assert "partial" in page
    for text in (page, (room.root / "release" / "doubling" / "doubling.ipynb").read_text()):
        assert not [secret for secret in (HIDDEN, "4321", "8642") if secret in text]
