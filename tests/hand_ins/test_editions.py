"""Whatever the teacher changes after a student fetched the notebook, the same work is read from her hand-in."""

import copy
import random
from dataclasses import replace

import pytest

from autograder.authoring.current import ensure_built
from autograder.intake.parse import Cell
from autograder.intake.repair import repair
from autograder.judge.cells import mark_for_teacher
from autograder.model.master import Master, MasterCell, MasterNotebook
from autograder.model.notes import NoteKind

ASSIGNMENT = "01-distances"
WORDS = "the a point distance is not far near because scale feature each mass bill vector same explain why".split()  # noqa: SIM905
LOST_METADATA = "cells had lost their metadata, and were recognised by content and position"


@pytest.fixture(scope="module")
def lesson(pristine):
    return ensure_built(pristine.course, ASSIGNMENT).notebooks[0].cells


def sentence(rng):
    return " ".join(rng.choices(WORDS, k=rng.randint(7, 14))).capitalize() + "."


def master_cell(name, source, cell_type="markdown", **flags):
    return MasterCell(name, cell_type, source, source, {"nbgrader": {"grade_id": name, **flags}} if flags else {})


def as_master(cells):
    return Master(ASSIGNMENT, "", [MasterNotebook(ASSIGNMENT, {}, cells)])


def as_fetched(cells):
    return [Cell(c.cell_type, c.released, c.id, c.grade_id, c.nbgrader.get("points")) for c in cells]


def read(editions, hand_in):
    *earlier, current = map(as_master, editions)
    return repair(current.notebooks[0], hand_in, earlier)


def rewrite(cell, source):
    cell.source = cell.released = source


def edited_by_teacher(cells, rng):
    """Each cell keeps its `attachments`, by which the test follows it."""
    cells = copy.deepcopy(cells)
    for _ in range(rng.randint(1, 4)):
        written = rng.choice([index for index, cell in enumerate(cells) if cell.role == "written"])
        texts = [index for index, cell in enumerate(cells) if cell.role == "text"]
        # Edits beside a written answer are the dangerous ones.
        index = rng.choice([index for index in texts if abs(index - written) <= 2 or rng.random() < 0.05] or texts)
        text, graded = cells[index], rng.choice([cell for cell in cells if cell.grade_id])
        words, new_id = text.source.split(" "), f"new-{rng.randrange(10**9)}"
        cut = rng.randint(1, max(1, len(words) - 1))
        match rng.choice("shorten lengthen reword add remove split move placeholder setup points id".split()):  # noqa: SIM905
            case "shorten":
                rewrite(text, " ".join(words[:cut] + words[cut + rng.randint(1, 30) :]))
            case "lengthen":
                rewrite(text, " ".join([*words[:cut], sentence(rng), *words[cut:]]))
            case "reword":
                rewrite(text, sentence(rng))
            case "add":
                cells.insert(written + rng.randint(0, 1), master_cell(new_id, sentence(rng)))
            case "remove":
                del cells[index]
            case "split" if len(words) > 1:
                rewrite(text, " ".join(words[:cut]))
                cells.insert(index + 1, master_cell(new_id, " ".join(words[cut:])))
            case "move":
                cells.insert(rng.randrange(len(cells)), cells.pop(index))
            case "placeholder":
                for cell in cells:
                    if cell.role == "written":
                        rewrite(cell, f"Type here ({new_id})")
            case "setup":
                setup = next(cell for cell in cells if cell.role == "locked")
                rewrite(setup, f"import math as m{cut}\n" + setup.source.partition("\n")[2])
            case "points" if graded.points:
                graded.nbgrader["points"] = graded.points + 1
            case "id" if graded.role in ("written", "answer", "locked"):
                graded.nbgrader["grade_id"] = new_id
    return cells


def worked_in(cells, rng):
    """The hand-in, its written answers, its code, and whether the student put everything in its place."""
    hand_in, prose, code, tidy = [], {}, [], True
    for cell, fetched in zip(cells, as_fetched(cells), strict=True):
        hand_in.append(fetched)
        if cell.role == "answer" and "raise NotImplementedError()" in cell.released and rng.random() < 0.7:
            code.append(cell.released.replace("raise NotImplementedError()", f"return {rng.random()}"))
            hand_in[-1] = replace(fetched, source=code[-1])
        if cell.role != "written":
            continue
        text, way = sentence(rng), rng.choice(["blank", "blank", "in place", "in place", "below", "in the question"])
        if way == "below":
            hand_in.append(Cell("markdown", text))
        elif way == "in the question" and cells[cells.index(cell) - 1].role == "text":
            hand_in[-2] = replace(hand_in[-2], source=f"{hand_in[-2].source} {text}")
        elif way != "blank":
            hand_in[-1] = replace(fetched, source=text)
        prose[cell.attachments["was"]] = "" if way == "blank" else text
        tidy &= way in ("blank", "in place")
    if rng.random() < 0.5:
        hand_in = [Cell(cell.cell_type, cell.source) for cell in hand_in]
    return hand_in, prose, code, tidy


def test_no_edit_by_the_teacher_changes_what_is_read(lesson):
    start = next(index for index, cell in enumerate(lesson) if cell.role == "written")
    # All that can be answered, and only the texts near it, which keeps the test quick.
    near = {index + step for index, cell in enumerate(lesson) if cell.role == "written" for step in range(-3, 4)}
    first = [
        replace(cell, attachments={"was": cell.id})
        for index, cell in enumerate(lesson)
        if index in near or cell.role == "locked" or (cell.role in ("answer", "check") and index < start)
    ]
    for seed in range(450):
        rng = random.Random(seed)
        editions = [first]
        for _ in range(rng.randint(1, 3)):
            editions.append(edited_by_teacher(editions[-1], rng))
        fetched = rng.randrange(len(editions))
        hand_in, prose, code, tidy = worked_in(editions[fetched], rng)

        cells, notes = read(editions, hand_in)

        marks = {
            cell.master.attachments["was"]: mark_for_teacher(cells, position, cell.master, {}, {})
            for position, cell in enumerate(cells)
            if cell.role == "written"
        }
        assert {was: mark.answer for was, mark in marks.items()} == prose, seed
        assert {was: mark.attempted for was, mark in marks.items()} == {k: bool(v) for k, v in prose.items()}, seed
        assert [cell.master for cell in cells if cell.master] == editions[-1], seed
        runs = [cell.source for cell in cells if cell.cell_type == "code" and not cell.untouched]
        assert [source for source in runs if source not in [cell.source for cell in editions[-1]]] == code, seed
        assert all(cell.source == cell.master.source for cell in cells if cell.role in ("locked", "text", "check"))
        assert not [cell for cell in cells if cell.master is None or cell.additions], seed
        if tidy:
            assert {note.details for note in notes} <= {LOST_METADATA}, seed


def question(number, text):
    return [master_cell(f"text-{text}", text), master_cell(f"q{number}", "YOUR ANSWER HERE", solution=True, grade=True)]


def exercise(name):
    stub = f"def {name}():\n    raise NotImplementedError()"
    test = master_cell(f"test-{name}", f"assert {name}()", "code", grade=True, locked=True)
    return [master_cell(f"text-{name}", f"Write {name}."), master_cell(name, stub, "code", solution=True), test]


def filled(cells, **sources):
    return [replace(cell, source=sources.get(cell.id, cell.source)) for cell in as_fetched(cells)]


def sources(cells, *roles):
    return [cell.source for cell in cells if cell.role in roles]


def test_answers_stay_with_their_questions_when_these_are_renumbered():
    old = [*question(1, "Why is the sky blue?"), *question(2, "How do penguins keep warm?")]
    new = [
        *question(1, "Name a metric."),
        *question(2, "Why is the sky blue?"),
        *question(3, "How do penguins keep warm?"),
    ]
    for cell in old + new:
        cell.id = ""
    hand_in = as_fetched(old)
    hand_in[1], hand_in[3] = replace(hand_in[1], source="Scattering."), replace(hand_in[3], source="Fat.")
    cells, notes = read([old, new], hand_in)
    assert sources(cells, "written") == ["YOUR ANSWER HERE", "Scattering.", "Fat."]
    assert [(note.kind, note.details.split()[:3]) for note in notes] == [(NoteKind.OTHER, ["q1", "was", "added"])]


def test_answer_to_a_removed_question_goes_to_no_other():
    old = [*question(1, "Why is the sky blue?"), *question(2, "How do penguins keep warm?")]
    cells, notes = read([old, old[2:]], filled(old, q1="Because the short waves are scattered the most."))
    assert ([cell.source for cell in cells], notes) == (["How do penguins keep warm?", "YOUR ANSWER HERE"], [])


def test_helper_moves_with_its_exercise():
    old = [*exercise("first"), *exercise("second"), *exercise("third")]
    hand_in = filled(old, third="def third():\n    return HELP")
    hand_in.insert(7, Cell("code", "HELP = 1"))
    cells, notes = read([old, old[6:] + old[:6]], hand_in)
    assert [cell.source for cell in cells[1:4]] == ["HELP = 1", "def third():\n    return HELP", "assert third()"]
    assert notes == []


@pytest.mark.parametrize(
    ("handed_in", "runs"), [("n = 1\nk = 1", "n = 2\nk = 1"), ("n = 1\nk = 5", "n = 2\nk = 1\nk = 5")]
)
def test_unlocked_code_is_the_current_one_with_the_students_changes(handed_in, runs):
    old, new = ([master_cell("data", f"n = {n}\nk = 1", "code"), *exercise("first")] for n in (1, 2))
    for each in (old, new):
        each[0].metadata = {"nbgrader": {"grade_id": "data"}}
    assert sources(read([old, new], filled(old, data=handed_in))[0], "code") == [runs]


def test_name_that_two_exercises_define_in_turn():
    again = [replace(cell, id=f"{cell.id}-again", metadata=copy.deepcopy(cell.metadata)) for cell in exercise("f")[1:]]
    for cell in again:
        cell.nbgrader["grade_id"] = cell.id
    cells = [*exercise("f"), *again]
    answers = {"f": "def f():\n    return 1", "f-again": "def f():\n    return 2"}
    graded, notes = read([cells], filled(cells, **answers))
    assert ([cell.source for cell in graded], notes) == ([cell.source for cell in filled(cells, **answers)], [])


def test_cell_pasted_from_a_later_edition_is_the_teachers():
    old = [*exercise("first"), *question(1, "Why is the sky blue?"), master_cell("end", "That is all.")]
    hint = "A hint for everybody: think about the length of the waves."
    new = [*old[:3], master_cell("other", "Say why."), master_cell("hint", hint), old[4], master_cell("end", "Bye.")]
    hand_in = as_fetched(old)
    hand_in.insert(4, Cell("markdown", hint))
    cells, notes = read([old, new], hand_in)
    assert (sources(cells, "written", "scratch"), notes) == (["YOUR ANSWER HERE"], [])


def test_answer_that_the_teacher_prints_later_stays_the_students():
    old = [*question(1, "Why is the sky blue?"), master_cell("end", "That is all.")]
    cells, _ = read([old, [*old, master_cell("model", "Scattering.")]], filled(old, q1="Scattering."))
    assert sources(cells, "written") == ["Scattering."]


def test_answer_to_a_task_does_not_grow_when_the_text_below_it_goes():
    task = master_cell("task", "Draw something.", task=True)
    old = [task, master_cell("between", "Now play."), master_cell("end", "That is all.")]
    hand_in = as_fetched(old)
    hand_in[1:2] = [Cell("code", "draw()"), hand_in[1], Cell("code", "play()")]
    cells, _ = read([old, [task, old[2]]], hand_in)
    assert mark_for_teacher(cells, 0, task, {}, {}).answer == "````\ndraw()\n````"
