"""Possible copies in a small simulated class."""

import json
import random

import msgspec
import pytest

from autograder.intake.hand_in import HandIn
from autograder.model.master import Master, MasterCell, MasterNotebook
from autograder.model.settings import Limits
from autograder.similar.evidence import Sign
from autograder.similar.pairs import possible_copies

FUNCTIONS = ["first", "second", "third", "fourth"]
USUAL = ["return np.sqrt(((a - b) ** 2).sum())", "return float(np.linalg.norm(a - b, axis=0))"]
ODD = [
    "gaps = [abs(x - y) for x, y in zip(a, b)]\n    return max(gaps) - 1",
    "gaps = 0\n    while gaps < len(a):\n        gaps += 2\n    return gaps",
    "gaps = {x: b[x] for x in range(3)}\n    return sorted(gaps.values())[-1]",
    "gaps = a.copy()\n    gaps[gaps > 7] = b.mean()\n    return gaps.T @ gaps",
]
SENTENCE = "Heavy penguins drown out every other feature since grams come in thousands while bills barely reach sixty."
OLD_QUESTION = "Tell us in your own words why the mass of a penguin decides which of all the others is nearest to it."


def master(question="Why?"):
    def cell(name, cell_type, source, **flags):
        return MasterCell(name, cell_type, source, source, {"nbgrader": {"grade_id": name, **flags}})

    cells = [cell(n, "code", f"def {n}(a, b):\n    raise NotImplementedError()", solution=True) for n in FUNCTIONS]
    cells += [cell("question", "markdown", question), cell("why", "markdown", "HERE", solution=True, grade=True)]
    return Master("one", "", [MasterNotebook("one", {}, cells)])


def hand_in(student, bodies=None, why="The mass is the largest number."):
    bodies = bodies or random.Random(student).choices(USUAL, k=4)
    answers = {name: f"def {name}(a, b):\n    {body}" for name, body in zip(FUNCTIONS, bodies, strict=True)}
    cells = [
        {"cell_type": c.cell_type, "metadata": c.metadata, "source": (answers | {"why": why}).get(c.id, c.released)}
        for c in master().notebooks[0].cells
    ]
    return HandIn(student, {"one.ipynb": json.dumps({"cells": cells}).encode()})


def pairs(*hand_ins, honest=30, editions=()):
    everyone = [*hand_ins, *(hand_in(f"honest-{number}") for number in range(honest))]
    return possible_copies(everyone, master(), editions, Limits())


def test_common_answers_that_coincide_are_no_copies():
    assert pairs(hand_in("anna", ODD)) == []


def test_copy_is_found_through_new_names_layout_and_comments():
    disguised = ["# mine\n    " + each.replace("gaps", "d").replace(", ", ",").replace(" = ", "=") for each in ODD]
    (pair,) = pairs(hand_in("anna", ODD), hand_in("ben", disguised))
    assert pair.students == ("anna", "ben")
    assert [(each.kind, each.cell, each.others) for each in pair.evidence] == [
        (Sign.STRUCTURE, name, 0) for name in sorted(FUNCTIONS)
    ]
    assert [side.shared for side in pair.evidence[0].sides] == [[(2, 3)], [(3, 4)]]
    assert json.loads(msgspec.json.encode(pair))["students"] == ["anna", "ben"]


def test_temporary_variables_and_dead_code_hide_nothing():
    disguised = ["unused = 0\n    " + each.replace("return ", "result = ") + "\n    return result" for each in ODD]
    assert pairs(hand_in("anna", ODD), hand_in("ben", disguised))[0].score == pytest.approx(
        pairs(hand_in("anna", ODD), hand_in("ben", ODD))[0].score
    )


def test_code_that_does_not_parse_is_compared_too():
    broken = [f"{each} (" for each in ODD]
    assert [pair.students for pair in pairs(hand_in("anna", broken), hand_in("ben", broken))] == [("anna", "ben")]


def test_one_rare_sentence_is_enough_and_its_line_is_marked():
    found = pairs(hand_in("anna", why=SENTENCE), hand_in("ben", why=f"I think so.\n\n{SENTENCE.upper()}"))
    assert [pair.students for pair in found] == [("anna", "ben")]
    assert found[0].evidence[0].kind is Sign.SENTENCE
    assert [side.shared for side in found[0].evidence[0].sides] == [[(1, 1)], [(3, 3)]]


def test_same_odd_comment_is_evidence():
    found = pairs(*(hand_in(name, [f"# {SENTENCE}\n    {USUAL[0]}", *USUAL, USUAL[0]]) for name in ("anna", "ben")))
    assert [(pair.students, pair.evidence[0].kind) for pair in found] == [(("anna", "ben"), Sign.COMMENT)]


def test_teachers_words_of_any_edition_count_for_nothing():
    quoting = [hand_in(name, why=OLD_QUESTION) for name in ("anna", "ben")]
    assert len(pairs(*quoting)) == 1
    assert pairs(*quoting, editions=[master(OLD_QUESTION)]) == []


def test_empty_tiny_and_unreadable_classes_have_no_pairs():
    broken = HandIn("cleo", {"one.ipynb": b"{"})
    assert pairs(honest=0) == pairs(broken, honest=1) == pairs(broken, honest=2) == []


def test_reworded_sentence_is_found():
    reworded = (
        "Since grams come in thousands, while the bills barely reach 60, heavy penguins drown every other feature."
    )
    found = pairs(hand_in("anna", why=SENTENCE), hand_in("ben", why=reworded))
    assert [pair.students for pair in found] == [("anna", "ben")]
