"""Seeds whose inputs come close to hiding a catalogued mistake, or to making it look like another."""

import pytest
from support import ROOT

from autograder.checks.loading import Solutions
from autograder.judge.local import LocalAnswers
from autograder.judge.marker import Marker

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("assignment", "function", "seed"),
    [
        ("03-kmeans", "plus_plus_fourth_power", "1"),
        ("03-kmeans", "plus_plus_with_unfilled_rows", "4"),
        ("03-kmeans", "plus_plus_by_manhattan", "28"),
        ("05-dbscan", "k_distances_in_float32", "4"),
        ("06-hierarchical", "closest_pair_rounded", "13"),
        ("07-pca", "explained_variance_ratio_in_float32", "5"),
        ("07-pca", "principal_components_in_float32", "5"),
    ],
)
def test_the_mistake_loses_marks_and_is_named(assignment, function, seed):
    solutions = Solutions(ROOT / "solutions" / assignment)
    (mistake,) = (each for each in solutions.mistakes if each.function.__name__ == function)
    result = Marker(solutions, seed).mark(mistake.exercise, LocalAnswers({mistake.exercise: mistake.function}))
    assert result.share < 1 and result.mistake == mistake.mistake
