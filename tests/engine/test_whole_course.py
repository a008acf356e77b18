"""All 62 exercises through `clusterlab grade`."""

import sys

import pytest
from support import ASSIGNMENTS, ROOT, lost, run, scores


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_reference_gets_full_marks_and_the_blank_nothing(new_classroom, assignment):
    room = new_classroom(assignment)
    room.hand_in("reference", assignment, room.solved(assignment))
    room.hand_in("blank", assignment, room.blank(assignment))
    results = room.grade(assignment, "--jobs", 1)
    assert lost(results["reference"]) == set() and results["reference"]["notes"] == []
    assert all(answer["score"] is None for answer in results["reference"]["written"].values())
    assert set(scores(results["blank"]).values()) == {0} and len(scores(results["blank"])) >= 5
    assert results["blank"]["score"] == 0 and results["blank"]["final"]


@pytest.mark.slow
@pytest.mark.parametrize("answers", sorted((ROOT / "benchmarks/blind").iterdir()), ids=lambda path: path.name)
def test_answers_written_blind_are_marked_as_labelled(answers):
    output = run([sys.executable, "benchmarks/blind.py", answers], ROOT, timeout=1800).stdout
    assert "right answers with full marks" in output
    assert [line for line in output.splitlines() if line.startswith("!!")] == []
