"""`verify` is clean for the course, and notices weak checks."""

import re

import pytest
from support import ASSIGNMENTS, ROOT

from autograder.authoring.charged_once import ChargedOnce
from autograder.authoring.public import record
from autograder.authoring.verify import verify
from autograder.checks.loading import Solutions
from autograder.judge.marker import Marker
from autograder.selfcheck.names import Names

WEAK_CHECKS = """
import numpy as np

def test_{name}(student, reference):
    student.{name}({arguments})
"""
FAILS_ON_ONE_SEED = """
def test_unlucky(student, reference, request):
    from autograder.checks.fixtures import SEAT
    a, b = np.array([1.0, 9.0, -4.0]), np.array([3.0, 2.0, 8.0])
    assert_close(student.manhattan(a, b), reference.manhattan(a, b))
    assert not request.config.stash[SEAT].seed.startswith("1/")
"""


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_exercise_has_its_catalogue(assignment):
    solutions = Solutions(ROOT / "solutions" / assignment)
    for name in solutions.names:
        assert len({each.mistake for each in solutions.mistakes if each.exercise == name and each.hint}) >= 4, name
        assert sum(each.exercise == name for each in solutions.alternatives) >= 3, name
        assert solutions.exercise(name).examples, name


@pytest.mark.slow
def test_the_course_is_clean_and_the_selfcheck_catches_most_mistakes(pristine):
    output = pristine.clusterlab("verify", "--seeds", 3, "--mutants", timeout=2400).stdout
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
    faults = " | ".join(verify(folder, ["1"], mutant_seeds=["1"]).faults)
    for fault in ("is wrong but gets full marks", "an array of zeros earns marks", 'surviving mutant "manhattan'):
        assert fault in faults
    assert "euclidean:" not in faults


@pytest.mark.parametrize(
    ("broken", "replacement", "fault"),
    [
        ("autograder.sandbox.stand_ins.StandIns.install", lambda *args: None, "is charged for a wrong"),
        ("autograder.sandbox.stand_ins.form_of", lambda model: lambda value: value, "stand-in does not give lists"),
        ("autograder.selfcheck.lesson_cells.form_of", lambda model: lambda value: value, "can break the lesson's"),
        ("autograder.selfcheck.examples.inspect_names", lambda *args: Names(), "self-check does not name"),
    ],
)
def test_a_second_charge_would_be_exposed(monkeypatch, broken, replacement, fault):
    solutions = Solutions(ROOT / "solutions/05-dbscan")
    records = {name: record(solutions, name) | {"ready_made": []} for name in solutions.names}
    pairs = ChargedOnce(solutions, Marker(solutions, "1"), records, thorough=False)
    monkeypatch.setattr(broken, replacement)
    assert any(fault in found for found, _ in pairs.faults())


@pytest.mark.slow
def test_a_fault_on_one_seed_is_found_when_the_seeds_are_shared_out(new_classroom):
    room = new_classroom("01-distances")
    with (room.root / "solutions/01-distances/test_checks.py").open("a") as file:
        file.write(FAILS_ON_ONE_SEED)
    assert "clean on 1 seeds" in room.clusterlab("verify", "--seeds", 1, "--jobs", 2).stdout
    assert "fails on the reference" in room.clusterlab("verify", "--seeds", 2, "--jobs", 2, ok=False).stdout
