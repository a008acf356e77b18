"""Whatever a function returns, the grader does not fault, and only that exercise loses."""

import functools
import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from support import ASSIGNMENTS, ROOT

from autograder.authoring.charged_once import run_cell
from autograder.checks.loading import Solutions
from autograder.judge.local import LocalAnswers
from autograder.judge.marker import Marker
from autograder.selfcheck.tripwires import Tripwires


def partwise(spoil):
    return lambda right: tuple(map(spoil, right)) if isinstance(right, tuple) else spoil(right)


# Each makes junk from the right result.
SPOILERS = {
    "None": lambda right: None,
    "text": lambda right: "forty-two",
    "NaN": partwise(lambda right: np.full(np.shape(right), np.nan)),
    "infinity": partwise(lambda right: np.full(np.shape(right), -np.inf)),
    "twice": partwise(lambda right: np.stack([right, right])),
    "empty": partwise(lambda right: np.zeros((0, 2))),
    "generator": lambda right: (object() for _ in range(3)),
    "ragged": lambda right: [[1, 2], [3], None],
    "table": lambda right: pd.DataFrame({"a": ["x", None], 0: [[1], {}]}),
    "dict": lambda right: {"result": right},
    "huge": partwise(lambda right: np.full(np.shape(right), 10**400, dtype=object)),
}
ENDLESS = {"endless generator": lambda right: itertools.count()}
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.complex_numbers() | st.text(max_size=4)
ARRAYS = arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
VALUES = st.recursive(
    LEAVES | ARRAYS,
    lambda inner: st.lists(inner, max_size=4) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
    max_leaves=6,
)
JUNK = st.sampled_from([*SPOILERS.values(), *ENDLESS.values()]) | VALUES.map(lambda value: lambda right: value)


class Assignment:
    def __init__(self, name):
        self.solutions = Solutions(ROOT / "solutions" / name)
        self.marker = Marker(self.solutions, "junk")

    def mark(self, spoilers):
        notebook = run_cell((self.solutions.folder / "reference.py").read_text(), {"__name__": "__main__"})
        for name, spoil in spoilers.items():
            notebook[name] = self.spoiled(name, spoil)
        tripwires = Tripwires()
        tripwires.install(each for name in self.solutions.names for each in self.solutions.exercise(name).watch)
        try:
            results = self.marker.mark_all(LocalAnswers(notebook, tripwires), self.solutions.names)
        finally:
            tripwires.remove()
        assert self.marker.explainer.faults == []
        assert {each.name for each in results if each.share < 1} == set(spoilers)
        assert all(each.message for each in results if each.share < 1)

    def spoiled(self, name, spoil):
        # The shape of the first public result will do, and spares the reference's time.
        right = getattr(self.solutions.reference, name)(*self.solutions.exercise(name).examples[0])
        return lambda *args: spoil(right)


load = functools.cache(Assignment)


@pytest.mark.parametrize("name", ASSIGNMENTS)
@pytest.mark.parametrize("rounds", [1, pytest.param(len(SPOILERS), marks=pytest.mark.slow)])
def test_junk_from_every_exercise_at_once(name, rounds):
    assignment = load(name)
    for turn in range(rounds):
        spoilers = itertools.islice(itertools.cycle(SPOILERS.values()), turn + ASSIGNMENTS.index(name), None)
        assignment.mark(dict(zip(assignment.solutions.names, spoilers, strict=False)))


@pytest.mark.parametrize(
    ("name", "examples"),
    [("01-distances", 8), ("05-dbscan", 4), *(pytest.param(name, 12, marks=pytest.mark.slow) for name in ASSIGNMENTS)],
)
def test_junk_costs_only_the_exercises_that_return_it(name, examples):
    assignment = load(name)

    @settings(max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
    @given(st.dictionaries(st.sampled_from(assignment.solutions.names), JUNK, min_size=2))
    def holds(spoilers):
        assignment.mark(spoilers)

    holds()
