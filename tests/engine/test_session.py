"""What the judge relies on in pytest. These fail when a new pytest changes its private parts."""

import re
from pathlib import Path

import pytest
from support import ROOT, lost

from autograder.checks.fixtures import Seat
from autograder.checks.loading import load_module
from autograder.judge.session import CheckSession
from autograder.model.errors import GraderFault

AWKWARD = "maths [2b]::$HOME"
CHECKS = '''
import pathlib
import pytest

pytestmark = pytest.mark.parametrize("size", [1, 2])
EVENTS = [pathlib.Path.cwd()]

@pytest.fixture(scope="module")
def shared():
    EVENTS.append("shared")

@pytest.fixture
def own():
    EVENTS.append("set up")
    yield
    EVENTS.append("torn down")

def test_size(shared, own, student, size):
    """Has the size

    Count again.
    """
    assert student == size, student

@pytest.mark.skip
def test_left_out(size):
    pass
'''


def checks_in(course, source):
    folder = course / "solutions" / "first"
    folder.mkdir(parents=True)
    (folder / "test_checks.py").write_text(source)
    return folder


@pytest.mark.parametrize("name", ["course", AWKWARD])
def test_a_collected_check_runs_again_for_each_student(tmp_path, name):
    folder = checks_in(tmp_path / name, CHECKS)
    session = CheckSession(folder)
    assert [(check.title, check.hint) for check in session.checks] == [
        ("Has the size (1)", "Count again."),
        ("Has the size (2)", "Count again."),
    ]
    errors = [session.run(session.checks[0], Seat(student, None, "")) for student in (1, 7, 1)]
    assert [repr(error) for error in errors] == ["None", "AssertionError(7)", "None"]
    assert [Path.cwd(), "shared", *["set up", "torn down"] * 3] == load_module(folder, "test_checks").EVENTS


def test_checks_that_cannot_be_imported_are_a_fault(tmp_path):
    with pytest.raises(GraderFault, match="solutions/first cannot be loaded: NameError"):
        CheckSession(checks_in(tmp_path, "misspelt"))


def test_one_file_imports_the_private_package():
    users = [file for file in (ROOT / "autograder").rglob("*.py") if re.search(r"\b_pytest\b", file.read_text())]
    assert users == [ROOT / "autograder/judge/session.py"]


@pytest.mark.slow
def test_a_course_in_an_awkward_folder(pristine, tmp_path):
    name = "01-distances"
    room = pristine.copy(tmp_path / AWKWARD, name)
    # A changed master is built again, in that folder.
    master = room.root / "source" / name / f"{name}.ipynb"
    master.write_text(master.read_text().replace("distance ", "distance  ", 1))
    room.clusterlab("release", name)
    room.hand_in("anna", name, room.solved(name, manhattan="def manhattan(a, b):\n    return -1.0"))
    assert lost(room.grade(name)["anna"]) == {"manhattan"}
    assert room.page("anna", name).exists()
    room.clusterlab("verify", name, "--seeds", "1")
