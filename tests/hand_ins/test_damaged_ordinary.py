"""An ordinary nbgrader assignment: assert cells, two notebooks that share their cell IDs, and an awkward name."""

import json

import pytest
from hand_ins.edits import Notebook, cell, zipped
from support import lost

NAME = """Übung [1] "Jörg's" *"""
ONE, TWO = "Teil [1]", "Teil 'zwei' ü"


def master_cell(name, source, cell_type="code", **flags):
    nbgrader = {"grade_id": name, "schema_version": 3, "grade": False, "solution": False, "locked": False, **flags}
    outputs = {"outputs": [], "execution_count": None} if cell_type == "code" else {}
    return cell(source, cell_type) | outputs | {"id": name, "metadata": {"nbgrader": nbgrader} if flags else {}}


def answer(name, source):
    return master_cell(name, source, solution=True)


def asserts(name, visible, hidden="pass"):
    source = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return master_cell(name, source, grade=True, locked=True, points=2)


MASTERS = {
    ONE: [
        master_cell("title", "# Squares and sums", "markdown"),
        master_cell("imports", "import math"),
        answer("a1", "def square(x):\n    ### BEGIN SOLUTION\n    return math.pow(x, 2)\n    ### END SOLUTION"),
        asserts("t1", "assert square(2) == 4", "assert square(3) == 9"),
        master_cell("data", "import zipfile\nnumbers = list(zipfile.ZipFile('n.zip').read('n'))", locked=True),
        master_cell("question", "Add up the squares, and call the result `x`.", "markdown"),
        answer("a2", "### BEGIN SOLUTION\nx = sum(map(square, numbers))\n### END SOLUTION"),
        asserts("t2", "assert x > 0", "assert x == 14"),
        answer("a3", "### BEGIN SOLUTION\nx = max(numbers)\n### END SOLUTION"),
        asserts("t3", "assert x < 9", "assert x == 3"),
    ],
    TWO: [
        master_cell("title", "# Greetings", "markdown"),
        answer("a1", "def greet(name):\n    ### BEGIN SOLUTION\n    return 'Hi ' + name\n    ### END SOLUTION"),
        asserts("greeting", "assert greet('A') == 'Hi A'"),
        master_cell("partly", "1.5 if greet('') == 'Hi' else 2", grade=True, locked=True, points=2),
    ],
}
SQUARE, TOTAL = "def square(x):\n    y = math.pow(x, 2)\n    return y", "x = sum(map(square, numbers))"
GREET = "def greet(name):\n    return 'Hi ' + name"
DATA = zipped({"n": bytes([1, 2, 3])})

EDITS = {
    "undamaged": (lambda n: n, ()),
    "wrong": (lambda n: n.write("a2", "x = 1"), ["t2"]),
    "wrong, and test edited": (lambda n: n.write("a2", "x = 1").write("t2", "assert True"), ["t2"]),
    "wrong, and test deleted": (lambda n: n.write("a2", "x = 1").drop("t2"), ["t2"]),
    "wrong, and metadata gone": (lambda n: n.write("a2", "x = 1").stripped(), ["t2"]),
    "metadata gone": (Notebook.stripped, ()),
    "answer pasted at the end": (lambda n: n.copy("a1", None), ()),
    "answer corrected at the end": (lambda n: n.write("a2", "x = 1").copy("a2", None, source=TOTAL), ()),
    "function written at the end": (lambda n: n.write("a1", "").insert(None, cell(SQUARE)), ()),
    "answer moved to the top": (lambda n: n.move("a2", "title"), ()),
    "answer moved to the end": (lambda n: n.move("a2", None), ()),
    "answer deleted and retyped": (lambda n: n.drop("a2").insert("question", cell(TOTAL)), ()),
    "answer below its stub": (lambda n: n.write("a2", "raise NotImplementedError()").insert("a2", cell(TOTAL)), ()),
    "answer as markdown": (lambda n: n.change("a2", cell_type="markdown"), ()),
    "answer split": (lambda n: n.split("a1", "    return"), ()),
    "answer merged into test": (lambda n: n.merge("a2", into_next=True), ()),
    "answer merged into data": (lambda n: n.drop("question").merge("data"), ()),
    "answer typed into test": (lambda n: n.write("a2", "").write("t2", f"{TOTAL}\n{n.source('t2')}"), ()),
    "test moved to the top": (lambda n: n.move("t3", "title"), ()),
    "data edited": (lambda n: n.write("data", "numbers = [5]"), ()),
    "data deleted": (lambda n: n.drop("data", "imports"), ()),
    "imports as markdown": (lambda n: n.change("imports", cell_type="markdown"), ()),
}


@pytest.fixture(scope="module")
def results(new_classroom):
    room = new_classroom("01-distances")
    source = room.root / "source" / NAME
    source.mkdir()
    (source / "n.zip").write_bytes(DATA)
    for name, cells in MASTERS.items():
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        (source / f"{name}.ipynb").write_text(json.dumps(notebook))
    room.clusterlab("build", NAME)
    one, two = (Notebook(json.loads((room.root / "release" / NAME / f"{n}.ipynb").read_bytes())) for n in MASTERS)
    one.write("a1", SQUARE).write("a2", TOTAL).write("a3", "x = max(numbers)")
    first, second = one.saved(), two.write("a1", GREET).saved()
    classwork = {student: {ONE: edit(Notebook(one.data)).saved(), TWO: second} for student, (edit, _) in EDITS.items()}
    classwork["names swapped"] = {ONE: second, TWO: first}
    classwork["one missing"] = {ONE: first}
    classwork["one cut off"] = {ONE: first, TWO: second[:-50]}
    classwork["partial credit"] = {ONE: first, TWO: two.replace("a1", " + name", " + name if name else 'Hi'").saved()}
    for student, notebooks in classwork.items():
        room.hand_in(student, NAME, DATA, "n.zip")
        for name, content in notebooks.items():
            room.hand_in(student, NAME, content, f"{name}.ipynb")
    results = room.grade(NAME)
    assert (room.root / "feedback" / "undamaged" / NAME / f"{TWO}.html").exists()
    return results


@pytest.mark.parametrize("student", EDITS)
def test_outcome_is_fair(results, student):
    assert lost(results[student]) == set(EDITS[student][1])
    assert bool(results[student]["notes"]) == (student not in ("undamaged", "wrong", "answer below its stub"))


def test_notebooks_are_told_apart_by_content(results):
    assert results["names swapped"]["score"] == 10
    assert f"repaired: graded {ONE}.ipynb as {TWO}.ipynb" in results["names swapped"]["notes"]


def test_missing_notebook_is_named(results):
    assert lost(results["one missing"]) == {"greeting", "partly"}
    assert results["one missing"]["notes"] == [f"{TWO}.ipynb was not handed in, so it earns nothing"]


def test_one_unreadable_notebook_needs_attention(results):
    assert results["one cut off"]["status"] == "needs_attention"
    assert f"{TWO}.ipynb is cut off" in results["one cut off"]["notes"][0]


def test_partial_credit(results):
    assert results["partial credit"]["exercises"]["partly"]["score"] == 1.5
