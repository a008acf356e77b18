"""Several files are the same notebook: only a true ambiguity waits for the teacher."""

import copy
import json

import pytest
from hand_ins.cases import ASSIGNMENT, NOTEBOOK
from hand_ins.damaged import FIRST, PLACEHOLDER, RIGHT, SENTENCE, STUB, WRONG, E, M, solved
from hand_ins.edits import Notebook, cell, zipped

from autograder.authoring.current import ensure_built
from autograder.intake.find import Finder
from autograder.intake.hand_in import REFUSED, HandIn, Refusal, read_filed, refusal_file
from autograder.intake.parse import parse_notebook
from autograder.model.errors import Unreadable
from autograder.model.notes import Cause
from autograder.model.settings import Limits

COPY = "01-distances-Copy1.ipynb"


@pytest.fixture(scope="module")
def master(pristine):
    return ensure_built(pristine.course, ASSIGNMENT)


@pytest.fixture(scope="module")
def states(pristine):
    whole, blank = solved(pristine).data, pristine.blank(ASSIGNMENT)
    notebooks = {
        "whole": Notebook(whole),
        "blank": Notebook(blank),
        "signed": Notebook(blank).insert(None, cell("Anna, 4B", "markdown")),
        "begun": Notebook(blank).write(E, Notebook(whole).source(E)),
        "begun wrongly": Notebook(blank).write(E, WRONG),
        "one wrong": Notebook(whole).write(E, WRONG),
        "one unfinished": Notebook(whole).write(E, "def euclidean(a, b):\n    gaps = a - b"),
        "half a sentence": Notebook(whole).write(FIRST, SENTENCE[:20]),
        "no euclidean": Notebook(whole).write(E, STUB),
        "no manhattan": Notebook(whole).write(M, ""),
        "no sentence, one wrong": Notebook(whole).write(FIRST, PLACEHOLDER).write(E, WRONG),
        "scratch": Notebook({"cells": [cell("print(1)")]}),
        "experiment": Notebook({"cells": [cell("import numpy as np"), cell(RIGHT)]}),
    }
    saved = {name: notebook.saved() for name, notebook in notebooks.items()}
    return saved | {"cut off": saved["whole"][:-99], "huge": json.dumps({"cells": [cell("")] * 3000}).encode()}


def find(master, files, editions=()):
    return Finder(master, [], Limits(), editions).find(HandIn("anna", files))


@pytest.mark.parametrize(
    ("proper", "other", "graded"),
    [
        *((("whole", other, NOTEBOOK)) for other in ("one wrong", "begun", "scratch", "experiment", "cut off")),
        ("one wrong", "whole", NOTEBOOK),
        ("no euclidean", "experiment", NOTEBOOK),
        *((proper, "whole", COPY) for proper in ("blank", "signed", "begun", "begun wrongly", "no euclidean")),
        *((proper, "whole", COPY) for proper in ("one unfinished", "half a sentence", "scratch")),
        ("signed", "experiment", COPY),
    ],
)
def test_the_file_with_the_work_is_graded_and_the_other_is_named(master, states, proper, other, graded):
    files = {NOTEBOOK: states[proper], COPY: states[other]}
    found = find(master, files)
    assert found.notebooks[ASSIGNMENT] == parse_notebook(graded, files[graded], Limits())
    assert any(COPY in note.details for note in found.notes)


@pytest.mark.parametrize(
    ("files", "cause", "subjects"),
    [
        ({NOTEBOOK: "no euclidean", COPY: "no manhattan"}, Cause.SEVERAL_NOTEBOOKS, {NOTEBOOK, COPY}),
        ({NOTEBOOK: "no sentence, one wrong", COPY: "whole"}, Cause.SEVERAL_NOTEBOOKS, {NOTEBOOK, COPY}),
        (
            {NOTEBOOK: "blank", COPY: "whole", "b.ipynb": "one wrong"},
            Cause.SEVERAL_NOTEBOOKS,
            {COPY, "b.ipynb"},
        ),
        ({NOTEBOOK: "blank", COPY: "cut off"}, Cause.DAMAGED, {COPY}),
        ({NOTEBOOK: "huge", COPY: "whole"}, Cause.TOO_LARGE, {NOTEBOOK}),
        ({"a.ipynb": "scratch"}, Cause.OTHER_COURSE, {"a.ipynb"}),
    ],
)
def test_doubt_waits_with_its_cause_and_files(master, states, files, cause, subjects):
    with pytest.raises(Unreadable) as raised:
        find(master, {name: states[state] for name, state in files.items()})
    assert (raised.value.problem.cause, set(raised.value.problem.subjects)) == (cause, subjects)


def test_notebook_that_a_zip_cannot_give_up_holds_the_mark(master, states):
    with pytest.raises(Unreadable, match="older copy"):
        find(master, {"a.zip": zipped({f"../{NOTEBOOK}": states["whole"]}), COPY: states["begun"]})


def test_refusals_are_read_back_in_both_formats(tmp_path):
    refusals = [Refusal("my work.ipynb", "is a link"), Refusal("", "data.csv is a link")]
    for content in (refusal_file(refusals), b"my work.ipynb is a link\ndata.csv is a link"):
        (tmp_path / REFUSED).write_bytes(content)
        assert read_filed(tmp_path, "anna", Limits()).refused == refusals


def test_blank_of_an_earlier_edition_is_no_work(master, states):
    current = copy.deepcopy(master)
    current.notebooks[0].cells[0].released = "A new title"
    with pytest.raises(Unreadable, match="holds no answers"):
        find(current, {NOTEBOOK: states["blank"], COPY: states["cut off"]}, [master])
