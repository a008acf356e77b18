"""A hint claims only what was seen. test_marking.py has those that need the sandbox."""

import numpy as np
import pytest
from support import ROOT

from autograder.authoring.charged_once import run_cell
from autograder.checks.loading import Solutions
from autograder.judge import explain
from autograder.judge.local import LocalAnswers
from autograder.judge.marker import Marker
from autograder.selfcheck.calling import call
from autograder.selfcheck.compare import assert_close
from autograder.selfcheck.diagnose import KnownMistake, Trial, diagnose, known_mistake
from autograder.selfcheck.errors import in_plain_words
from autograder.selfcheck.names import Names
from autograder.selfcheck.patterns import find_pattern

X = np.arange(6.0).reshape(3, 2)


@pytest.mark.parametrize(
    ("code", "kind", "says"),
    [
        ("X + X.T", "shapes-do-not-fit", "(3,2) and (2,3)"),
        ("X @ X", "shapes-do-not-fit", "matrix product"),
        ("X[np.array([True])]", "shapes-do-not-fit", "mask"),
        ("np.array([[1], [1, 2]])", "shapes-do-not-fit", "different sizes"),
        ("X[0].sum(axis=1)", "no-such-axis", "`axis=1` of a 1-D array"),
        ("X[0][0, 1]", "too-many-indices", "2 indices on a 1-D array"),
        ("X[3]", "index-too-large", "position 3 along an axis of length 3"),
        ("X[X[0]]", "float-index", "indexes with floats"),
        ("X[4 / 2]", "float-index", "not an integer"),
        ("[1, 2][X[0, 0]]", "float-index", "floats"),
        ("range(4 / 2)", "float-index", "float"),
        ("range(X.shape)", "array-as-number", "several values"),
        ("float(X)", "array-as-number", "one number"),
        ("bool(X > 0)", "truth-of-an-array", "whole array"),
        ("X ^ 2", "caret-as-power", "`**`"),
        ("[1] - [2]", "list-as-array", "list"),
        ("X.append(1)", "array-as-list", "`.append`"),
        ("X.shape(0)", "not-a-function", "`tuple`"),
        ("X - X.mean", "not-called", "round brackets"),
        ("X.copy().sort()[0]", "none-used", "None"),
        ("len(X[0, 0])", "number-as-array", "single number"),
        ("X[X < 0].min()", "empty", "at least one value"),
        ("np.zeros(3, 2)", "wrong-arguments", "brackets"),
        ("np.squareroot(X)", "unknown-name", "`squareroot`"),
        ("{X}", "unhashable", "ndarray"),
    ],
)
def test_errors_are_said_in_plain_words(code, kind, says):
    found = in_plain_words(call(lambda: eval(code), ()))
    assert found[0] == kind and says in found[1]


def test_a_pattern_needs_evidence_and_no_contradiction():
    counts = [(3, 2), (5, 4), (8, 7)]
    assert find_pattern(counts)[0] == "off-by-one"
    assert find_pattern(counts, right=[(1, 1)]) is None
    assert find_pattern([(np.ones(4), np.zeros(4))]) is None


def test_a_mistake_that_gives_right_results_explains_nothing():
    made = call(lambda: 1.5, ())
    harmless = KnownMistake("few-restarts", "Restart more often.", lambda index: made)
    trials = [Trial(made, 1.5, wrong=True)]
    assert diagnose(trials, Names, lambda: known_mistake(trials, [harmless], assert_close), assert_close) is None
    harmless.fails_alike = lambda: True
    assert known_mistake(trials, [harmless], assert_close).mistake == "few-restarts"


def test_advice_is_kept_apart_and_never_stands_beside_an_error():
    marker = Marker(Solutions(ROOT / "solutions/01-distances"), "hints")
    wrong, broken = (
        marker.mark("manhattan", LocalAnswers(run_cell(f"def manhattan(a, b): return {result}", {})))
        for result in ("a[0] ** 3 + b[-1]", "a.size() + b")
    )
    assert wrong.advice and wrong.advice not in wrong.message
    assert broken.advice == "" and broken.mistake == "not-a-function"


@pytest.mark.parametrize("maker", ["diagnose", "side_by_side", "show"])
def test_a_fault_in_a_hint_or_picture_costs_nothing(maker, monkeypatch):
    marker = Marker(Solutions(ROOT / "solutions/01-distances"), "hints")
    code = "import numpy as np\ndef pairwise_distances(A, B): return np.linalg.norm(A[:, None] - B, axis=2).round(1)"
    answers = LocalAnswers(run_cell(code, {}))
    whole = marker.mark("pairwise_distances", answers)
    assert whole.hint and not marker.explainer.faults
    monkeypatch.setattr(explain, maker, lambda *args: 1 / 0)
    damaged = marker.mark("pairwise_distances", answers)
    assert damaged.share == whole.share and damaged.message and not damaged.waits
    assert "ZeroDivisionError" in marker.explainer.faults[0]
