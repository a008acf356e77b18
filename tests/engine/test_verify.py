"""`verify` is clean for the course, and notices weak checks."""

import re

import pytest
from support import ASSIGNMENTS, ROOT

from autograder.authoring.verify import verify
from autograder.checks.loading import Solutions

WEAK_CHECKS = """
import numpy as np

def test_{name}(student, reference):
    student.{name}({arguments})
"""


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_exercise_has_its_catalogue(assignment):
    solutions = Solutions(ROOT / "solutions" / assignment)
    for name in solutions.names:
        assert len({each.mistake for each in solutions.mistakes if each.exercise == name and each.hint}) >= 4, name
        assert sum(each.exercise == name for each in solutions.alternatives) >= 3, name
        assert solutions.exercise(name).examples, name


@pytest.mark.parametrize("options", [["--seeds", 1], pytest.param(["--seeds", 4, "--mutants"], marks=pytest.mark.slow)])
def test_the_course_is_clean_and_the_selfcheck_catches_most_mistakes(pristine, options):
    output = pristine.clusterlab("verify", *options).stdout
    counts = [tuple(map(int, pair)) for pair in re.findall(r"clean on .* (\d+) mistakes \((\d+) caught", output)]
    assert len(counts) == len(ASSIGNMENTS)
    assert all(caught >= 0.8 * mistakes for mistakes, caught in counts)


def test_a_check_that_compares_nothing_is_exposed(new_classroom):
    folder = new_classroom("01-distances").root / "solutions/01-distances"
    checks = (folder / "test_checks.py").read_text()
    kept = [part for part in re.split(r"(?m)^(?=def test_)", checks) if "student.manhattan" not in part]
    (folder / "test_checks.py").write_text(
        "".join(kept) + WEAK_CHECKS.format(name="manhattan", arguments="np.ones(2), np.ones(2)")
    )
    faults = " | ".join(verify(folder, ["1"], with_mutants=True).faults)
    for fault in ("is wrong but gets full marks", "an array of zeros earns marks", 'surviving mutant "manhattan'):
        assert fault in faults
    assert "euclidean:" not in faults
