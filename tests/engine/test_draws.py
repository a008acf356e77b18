"""A random function makes few draws only if they are the same as a model's."""

import numpy as np
import pytest

from autograder.judge.draws import OPENING_DRAWS, call_sparingly
from autograder.selfcheck.calling import call

DRAWS = 300


def fair(rng):
    return [int(rng.random() < 0.5)]


def fair_as_floats(rng):
    return np.array([rng.random() < 0.5], dtype=float)


def fair_in_another_way(rng):
    return [int(rng.integers(2))]


def biased(rng):
    return [int(rng.random() < 0.7)]


def draws_of(function, seed):
    """Her results, and how many she was asked for."""
    asked = []

    def caller(name, args, repeat):
        asked.append(repeat)
        return call(function, args, repeat)

    made = call_sparingly(caller, [fair], "f", (np.random.default_rng(seed),), DRAWS)
    assert made.repeat == DRAWS
    return np.ravel(made.value).tolist(), sum(asked)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (fair, OPENING_DRAWS),
        (fair_as_floats, OPENING_DRAWS),
        (fair_in_another_way, OPENING_DRAWS + DRAWS),
        (biased, OPENING_DRAWS + DRAWS),
    ],
)
def test_the_result_is_what_her_function_would_draw(function, expected):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        assert draws_of(function, seed) == ([function(rng)[0] for _ in range(DRAWS)], expected)
