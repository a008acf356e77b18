"""Ordinary notebooks get the marks that stock nbgrader gives them, or the mark waits and says why."""

import pytest
from judging import verdicts
from nbgrader.api import Gradebook
from platforms import ordinary
from support import SCRIPTS, Classroom, run

from autograder.model.scoring import automatic_score

ASSIGNMENT = "ordinary"
QUICK = ordinary.AS_IN_A_KERNEL | ordinary.REFUSED

pytestmark = pytest.mark.slow


def make_room(root, exercises, timeout):
    ordinary.write_course(root, ASSIGNMENT, exercises)
    (root / "nbgrader_config.py").write_text(f"c = get_config()\nc.Execute.timeout = {timeout}\n")
    return Classroom(root)


def stock_scores(root, exercises, timeout, shared_file=""):
    room = make_room(root, exercises, timeout)
    room.nbgrader("generate_assignment", ASSIGNMENT)
    handed_in = ordinary.hand_in(room, ASSIGNMENT, exercises, shared_file)
    run([SCRIPTS / "nbgrader", "autograde", ASSIGNMENT], root, timeout=3600)
    scores = {}
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        for student, name in handed_in:
            grades = gradebook.find_submission_notebook(name, ASSIGNMENT, student).grades
            scores[student, name] = {grade.name: grade.auto_score for grade in grades}
    return scores


def our_verdicts(root, exercises, timeout, shared_file=""):
    room = make_room(root / "course", exercises, timeout)
    room.clusterlab("build", ASSIGNMENT)
    students = {student for student, _ in ordinary.hand_in(room, ASSIGNMENT, exercises, shared_file)}
    return verdicts(room, ASSIGNMENT, students, root)


@pytest.fixture(scope="module")
def shared_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("shared") / "data.txt"
    path.write_text("shared")
    return str(path)


@pytest.fixture(scope="module")
def stock(tmp_path_factory, shared_file):
    return stock_scores(tmp_path_factory.mktemp("stock"), QUICK, 300, shared_file)


@pytest.fixture(scope="module")
def ours(tmp_path_factory, shared_file):
    return our_verdicts(tmp_path_factory.mktemp("ours"), QUICK, 300, shared_file)


def results_of(ours, student, name):
    assert ours[student].problem is None
    return [result for result in ours[student].results if result.notebook == name]


def test_at_least_100_notebooks_are_compared(stock):
    assert len(stock) >= 100
    assert {0, 2.5, ordinary.POINTS} <= {score for scores in stock.values() for score in scores.values()}


def assert_agreement(stock, ours, name):
    theirs = {student: scores for (student, notebook), scores in stock.items() if notebook == name}
    found = {}
    for student in theirs:
        found[student] = {each.cell: automatic_score(each, ordinary.POINTS) for each in results_of(ours, student, name)}
    assert found == theirs


@pytest.mark.parametrize("name", ordinary.AS_IN_A_KERNEL)
def test_the_marks_agree(stock, ours, name):
    assert_agreement(stock, ours, name)


def test_the_marks_agree_after_a_timeout(tmp_path):
    stock = stock_scores(tmp_path / "stock", ordinary.TOO_SLOW, 5)
    assert_agreement(stock, our_verdicts(tmp_path, ordinary.TOO_SLOW, 5), "endless")


@pytest.mark.parametrize("name", ordinary.REFUSED)
def test_what_cannot_run_here_waits(stock, ours, name):
    for number in range(len(QUICK[name].answers)):
        (result,) = results_of(ours, f"student-{number}", name)
        assert result.waits and result.waits.remedy, result
        expected = 0 if name == "library" else ordinary.POINTS
        assert stock[f"student-{number}", name] == {result.cell: expected}
