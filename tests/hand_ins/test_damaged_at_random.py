"""Seeded random damage: no crash, no hang, no gained mark, and full marks whenever the definitions survive."""

import ast
import contextlib
import copy
import itertools
import json
import random

import pytest
from hand_ins.cases import ASSIGNMENT, NOTEBOOK
from hand_ins.damaged import ANSWERS, FUNCTIONS, LOOP, E, solved
from hand_ins.edits import Notebook, cell, zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lost

from autograder.authoring.current import ensure_built
from autograder.intake.find import Finder
from autograder.intake.hand_in import HandIn
from autograder.intake.repair import repair
from autograder.model.errors import Unreadable
from autograder.model.settings import Limits
from autograder.sandbox import statements

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()) | st.sampled_from(FUNCTIONS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)
FIELDS = ["source", "cell_type", "id", "outputs", "attachments", "metadata", "metadata.custom", "metadata.nbgrader"]
FIELDS += [f"metadata.nbgrader.{name}" for name in ("grade_id", "points", "solution", "schema_version")]


@pytest.fixture(scope="module")
def room(new_classroom):
    return new_classroom(ASSIGNMENT)


@pytest.fixture(scope="module")
def master(room):
    return ensure_built(room.course, ASSIGNMENT)


@pytest.fixture(scope="module")
def sound(room):
    return solved(room)


@pytest.fixture(scope="module")
def intake(master):
    finder = Finder(master, [], Limits())

    def intake(content, name=NOTEBOOK):
        cells, notes = repair(
            master.notebooks[0], finder.find(HandIn("anna", {name: content})).notebooks[ASSIGNMENT], []
        )
        # Whatever came in, each of the teacher's cells is there once, with the teacher's text.
        assert sorted(each.master.id for each in cells if each.master) == sorted(
            c.id for c in master.notebooks[0].cells
        )
        assert all(each.source == each.master.source for each in cells if each.role in ("check", "locked", "demo"))
        return cells, notes

    return intake


def definitions(sources):
    """The last real definition of each exercise, as the student's process would find it."""
    found = {}
    for source in sources:
        for statement in statements.split(source, str) if "def " in source else []:
            if isinstance(statement, ast.FunctionDef) and not statements.is_blank(statement):
                found[statement.name] = ast.dump(statement)
    return found


def what_runs(cells):
    return definitions(each.additions or each.source for each in cells if each.cell_type == "code")


def damaged(sound, seed):
    """A notebook with one wrong answer, damaged; and the answers that are still in it, wrong or right."""
    rng, notebook = random.Random(seed), Notebook(sound.data)
    wrong = rng.choice(FUNCTIONS)
    notebook.write(f"answer-{wrong}", f"def {wrong}(*arguments):\n    return 'wrong'")
    for _ in range(rng.randint(1, 25)):
        name, place = (rng.choice(notebook.cells)["id"] for _ in range(2))
        match rng.choice(["drop", "copy", "move", "retype", "strip", "scratch"]):
            case "drop":
                notebook.drop(name)
            case "copy":
                notebook.copy(name, place, id=str(rng.random()))
            case "move" if name != place:
                notebook.move(name, place)
            case "retype":
                notebook.change(name, cell_type=rng.choice(["code", "markdown", "raw"]))
            case "strip":
                notebook.change(name, metadata={}, id=str(rng.random()))
            case "scratch":
                notebook.insert(
                    place, cell(rng.choice(["", "    x = 1", "* todo", "%whos"])) | {"id": str(rng.random())}
                )
    surviving = definitions(each["source"] for each in notebook.cells if each["source"].startswith("def "))
    for _ in range(rng.choice([0, 0, 3])):
        first, second = rng.choice(list(itertools.pairwise(notebook.cells)))
        # Indented scratch code would become part of the function.
        if not second["source"].startswith(" "):
            notebook.merge(first["id"], rng.random() < 0.5)
    return (notebook.stripped() if rng.random() < 0.25 else notebook), surviving, wrong


def test_exactly_the_surviving_definitions_run(sound, intake):
    for seed in range(400):
        notebook, surviving, _ = damaged(sound, seed)
        cells, _ = intake(notebook.saved())
        assert what_runs(cells) == surviving, seed
        written = "\n".join(each.source for each in cells if each.role == "written")
        for name, text in ANSWERS.items():
            if any(each["metadata"].get("nbgrader", {}).get("grade_id") == name for each in notebook.cells):
                assert text in written, seed


@pytest.mark.slow
def test_marks_follow_the_surviving_definitions(room, sound):
    expected = {}
    for seed in range(1000, 1030):
        notebook, surviving, wrong = damaged(sound, seed)
        room.hand_in(str(seed), ASSIGNMENT, notebook.saved())
        expected[str(seed)] = set(FUNCTIONS) - set(surviving) | {wrong}
    assert {student: lost(result) for student, result in room.grade(ASSIGNMENT).items()} == expected


@pytest.mark.parametrize("copy_metadata", [True, False])
def test_function_split_at_any_line(sound, intake, copy_metadata):
    notebook = Notebook(sound.data).write(E, LOOP)
    whole = what_runs(intake(notebook.saved())[0])
    for name in (f"answer-{each}" for each in FUNCTIONS):
        source = notebook.source(name)
        starts = [offset + 1 for offset, character in enumerate(source) if character == "\n"]
        indented = [len(source) - len(source[start:].lstrip()) for start in starts]
        for cursors in [*([each] for each in starts + indented), starts]:
            split = Notebook(notebook.data).split(name, *cursors, copy_metadata=copy_metadata)
            cells, notes = intake(split.saved())
            assert what_runs(cells) == whole, (name, cursors)
            joined = f"joined the cells that {name.removeprefix('answer-')} was split into"
            assert [note.details for note in notes] == [joined]


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(changes=st.lists(st.tuples(st.integers(0, 200), st.sampled_from(FIELDS), JSON), max_size=6), top=JSON)
def test_any_json_in_any_field(sound, intake, changes, top):
    data = copy.deepcopy(sound.data) | {"metadata": top, "nbformat": top, "nbformat_minor": top}
    for position, path, value in changes:
        *parents, key = path.split(".")
        target = data["cells"][position % len(data["cells"])]
        for parent in parents:
            target[parent] = target[parent] if isinstance(target.get(parent), dict) else {}
            target = target[parent]
        target[key] = copy.deepcopy(value)
    whole = definitions(each["source"] for each in sound.cells)
    if all(path != "source" for _, path, _ in changes):
        assert what_runs(intake(json.dumps(data).encode())[0]) == whole
    else:
        with contextlib.suppress(Unreadable):
            assert what_runs(intake(json.dumps(data).encode())[0]).items() <= whole.items()


def test_zip_with_random_bytes_changed_is_whole_or_refused(sound, intake):
    archive, whole, refused = zipped({f"a/{NOTEBOOK}": sound.saved()}), what_runs(intake(sound.saved())[0]), 0
    for seed in range(300):
        rng, content = random.Random(seed), bytearray(archive)
        for _ in range(2):
            # The headers are at both ends.
            content[rng.randrange(-90, 50)] = rng.choice([0, 255, rng.randrange(256)])
        try:
            assert what_runs(intake(bytes(content), "a.zip")[0]) == whole
        except Unreadable:
            refused += 1
    assert 0 < refused < 300


HUGE = {
    "spaces": lambda n: [cell("x" + " " * 999_000 + "x", kind) for kind in ("code", "markdown")],
    "blank lines": lambda n: [cell("def f():" + " \n" * 490_000 + "x"), cell("\n" * 999_000 + " x")],
    "one long word": lambda n: [cell("a" * 999_000 + "1")],
    "stubs": lambda n: [cell("def f():\n    raise NotImplementedError\n" * 25_000)],
    "brackets": lambda n: [cell("def f():\n    " + "(" * 9000), cell("    -" * 1000 + "1")] * 100,
    "halves": lambda n: [cell("def f(:\n" + "    x = 1\n" * 40), cell("    x = 1")] * 950,
    "copies": lambda n: [each for each in n.cells if "grade_id" in str(each["metadata"])] * 80,
    "near copies": lambda n: [cell(f"{i}{n.source('question')}", "markdown") for i in range(1900)],
}


@pytest.mark.parametrize("kind", HUGE)
def test_notebook_at_the_limits(sound, intake, kind):
    """Any step that is quadratic in these takes hours."""
    notebook = Notebook(sound.data).drop("other-text", "last-demo").insert("question", *HUGE[kind](sound))
    cells, _ = intake(notebook.saved())
    kept = [each.source for each in cells if each.role == "answer"]
    answers = [each for each in sound.cells if each["cell_type"] == "code" and each["id"].startswith("answer-")]
    assert len(answers) >= len(FUNCTIONS)
    assert sorted(kept) == sorted("".join(each["source"]) for each in answers)
