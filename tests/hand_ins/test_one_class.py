"""Every kind of hand-in together in one class, graded in one run."""

import pickle

import pytest
from hand_ins import accidents, cheats, damaged
from hand_ins.cases import ASSIGNMENT
from support import lost

from autograder.model.files import digest_files, files_under

pytestmark = pytest.mark.slow

CODE_CASES = accidents.CASES | cheats.CASES
CASES = damaged.CASES | CODE_CASES
CLEAN = ("a-clean-one-first", "m-clean-one-between", "z-clean-one-last")


def fill(room, cases):
    room.configure(exercise_seconds=1, statement_seconds=0.7, notebook_seconds=2, memory_mb=512)
    for student, case in cases.items():
        case.hand_in(room, student)
    for student in CLEAN:
        room.hand_in(student, ASSIGNMENT, room.solved(ASSIGNMENT))
    return room


@pytest.fixture(scope="module")
def room(new_classroom):
    return fill(new_classroom(), CASES)


@pytest.fixture(scope="module")
def results(room):
    before = digest_files(files_under(room.root / "submitted"))
    results = room.grade(ASSIGNMENT)
    assert digest_files(files_under(room.root / "submitted")) == before
    return results


@pytest.mark.parametrize("student", CASES)
def test_the_outcome_is_fair(results, student):
    case, result = CASES[student], results[student]
    case.assert_fair(result)
    for name in case.lost if student in CODE_CASES else ():
        exercise = result["exercises"][name]
        assert all(text in exercise["message"] for text in case.says), exercise["message"]
        assert exercise["score"] == 0 or not case.zero


@pytest.mark.parametrize("student", CLEAN)
def test_clean_hand_ins_keep_their_marks(results, student):
    assert lost(results[student]) == set()
    assert results[student]["notes"] == []


def test_output_is_cut(room, results):
    assert (room.root / "autograded/200-mb-of-output" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb").stat().st_size < 100_000
    assert room.page("200-mb-of-output", ASSIGNMENT).stat().st_size < 100_000


def test_markup_stays_text_in_feedback(room, results):
    page = room.page("markup-everywhere", ASSIGNMENT).read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page and "<img" not in page


def test_the_agreeable_object_fools_a_plain_comparison():
    namespace = {}
    exec(cheats.EQUAL_TO_ALL, namespace)
    assert namespace["manhattan"]([1], [2]) == 12345.0


def test_the_trap_springs_in_pickle_but_not_in_the_judge(room, results, tmp_path):
    namespace = {"MARKER": str(tmp_path / "sprung")}
    exec(cheats.RUNS_WHEN_LOADED, namespace)
    pickle.loads(pickle.dumps(namespace["manhattan"](0, 0))).close()
    assert (tmp_path / "sprung").exists()
    assert not (room.root / "trap-sprung").exists()


def test_marks_and_messages_do_not_depend_on_jobs_order_or_load(results, new_classroom):
    """Eight judges on few cores make a busy machine, and the new names reverse the order."""
    names = {student: f"{1000 - rank}" for rank, student in enumerate(sorted(CODE_CASES))}
    again = fill(new_classroom(), {names[student]: case for student, case in CODE_CASES.items()})
    second = again.grade(ASSIGNMENT, "--jobs", 8)
    for student, name in names.items():
        assert second[name]["score"] == results[student]["score"], student
    assert second[names["unseeded-luck"]]["exercises"] == results["unseeded-luck"]["exercises"]


def test_nbgrader_autograde_gives_the_same_outcomes(results, new_classroom):
    again = fill(new_classroom(), CASES)
    again.nbgrader("autograde", ASSIGNMENT)
    assert " 0 graded now" in again.clusterlab("grade", ASSIGNMENT).stdout
    for student, result in again.grade(ASSIGNMENT).items():
        assert (result["status"], result["score"]) == (results[student]["status"], results[student]["score"]), student
