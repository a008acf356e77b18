"""The Gradescope zip, unpacked and run in Gradescope's folder layout."""

import json
import shutil
import stat
import sys
import zipfile
from importlib.metadata import version

import pytest
from support import ENVIRONMENT, run, scores

from autograder.platforms.gradescope import run as on_gradescope

NAME = "01-distances"
LEAK = "def euclidean(a, b):\n    raise ValueError(f'leak{len(a)}leak {a}')"


class Machine:
    def __init__(self, root, bundle, submission):
        self.root = root
        with zipfile.ZipFile(bundle) as archive:
            for entry in archive.infolist():
                archive.extract(entry, root / "source")
                (root / "source" / entry.filename).chmod(stat.S_IMODE(entry.external_attr >> 16))
        shutil.copy(root / "source" / "run_autograder", root)
        shutil.copytree(submission, root / "submission")
        self.environment = {**ENVIRONMENT, "AUTOGRADER_ROOT": str(root), "AUTOGRADER_PYTHON": sys.executable}

    def grade(self):
        self.log = run([self.root / "run_autograder"], self.root, env=self.environment)
        return self.results()

    def results(self):
        return json.loads((self.root / "results" / "results.json").read_text())


def marks(results):
    return {test["name"]: test["score"] for test in results["tests"] if "score" in test}


def assert_not_graded(results, cause):
    assert results["score"] == 0 and "tests" not in results
    assert cause in results["output"] and "not your mark" in results["output"]


@pytest.fixture(scope="module")
def room(new_classroom, mixed_class):
    room = new_classroom(NAME, "03-kmeans")
    mixed_class(room)
    # Its share of the points depends on the seed's data.
    lucky = "def manhattan(a, b):\n    return float(np.abs(a - b).sum()) + (a[0] > b[0])"
    room.hand_in("mixed", NAME, room.solved(NAME, euclidean=LEAK, manhattan=lucky, standardize=""), "Untitled.ipynb")
    room.printed = room.clusterlab("gradescope", NAME).stdout
    room.bundle = room.root / "outbox" / f"{NAME}-gradescope.zip"
    return room


@pytest.fixture(scope="module")
def at_home(room):
    return room.grade(NAME)


@pytest.fixture(scope="module")
def machine(room, tmp_path_factory):
    def make(student, bundle=room.bundle):
        return Machine(tmp_path_factory.mktemp("auto grader"), bundle, room.root / "submitted" / student / NAME)

    return make


@pytest.fixture(scope="module")
def mixed(machine):
    return machine("mixed").grade()


def test_same_marks_on_the_same_data(room, mixed, at_home):
    assert marks(mixed) == scores(at_home["mixed"])
    assert 0 < mixed["score"] == at_home["mixed"]["score"]
    assert at_home["mixed"]["exercises"]["manhattan"]["message"] in mixed["tests"][-1]["output"]
    assert f"points to {sum(test.get('max_score', 0) for test in mixed['tests']):g}." in room.printed


def test_hidden_inputs_wait_for_the_deadline(mixed):
    *visible, details = mixed["tests"]
    assert details["visibility"] == "after_due_date" and mixed["stdout_visibility"] == "hidden"
    for text in ("leak", "Called with"):
        assert text in details["output"]
        assert text not in json.dumps({**mixed, "tests": visible})
    assert "graded Untitled.ipynb" in mixed["output"]


def test_the_zip_is_private_and_holds_one_assignment_and_no_student(room):
    assert stat.S_IMODE(room.bundle.stat().st_mode) == 0o600
    with zipfile.ZipFile(room.bundle) as archive:
        assert not [name for name in archive.namelist() if "kmeans" in name or "submitted" in name]
        assert f"numpy=={version('numpy')}" in archive.read("requirements.txt").decode().split()


@pytest.mark.parametrize("target", ["release/01-distances/a.zip", "source/01-distances/a.zip", "gradebook.db"])
def test_an_unsafe_target_is_refused(room, target):
    path = room.root / target
    before = path.exists() and path.read_bytes()
    assert len(room.clusterlab("gradescope", NAME, "-o", target, ok=False).stderr.splitlines()) == 1
    assert (path.exists() and path.read_bytes()) == before


def test_results_without_an_interpreter(machine):
    broken = machine("right")
    del broken.environment["AUTOGRADER_PYTHON"]
    assert_not_graded(broken.grade(), "the grader stopped")


def test_results_when_the_carried_engine_is_broken(machine):
    broken = machine("right")
    (broken.root / "source" / "engine" / "autograder" / "grading.py").write_text("raise SystemExit(3)")
    assert_not_graded(broken.grade(), "the grader stopped")


def test_results_without_a_submission_folder(machine):
    broken = machine("right")
    shutil.rmtree(broken.root / "submission")
    assert_not_graded(broken.grade(), "the grader had a fault")


@pytest.fixture
def no_landlock(monkeypatch):
    def missing():
        raise OSError("Function not implemented")

    monkeypatch.setattr("py_landlock.get_abi_version", missing)


@pytest.mark.slow
def test_the_teacher_can_do_without_the_sandbox(room, machine, at_home, no_landlock, capsys):
    room.clusterlab("gradescope", NAME, "--no-sandbox", "--details", "visible", "-o", "open.zip")
    old = machine("wrong", room.root / "open.zip")
    on_gradescope.main(old.root)
    assert marks(old.results()) == scores(at_home["wrong"])
    assert old.results()["tests"][-1]["visibility"] == "visible"
    assert "Sandbox: OFF" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("student", ["right", "blank", "wrong", "zipped"])
def test_same_marks_for_each_kind(machine, at_home, student):
    assert marks(machine(student).grade()) == scores(at_home[student])


@pytest.mark.slow
def test_an_unreadable_submission_is_told_why(machine, at_home):
    assert_not_graded(machine("unreadable").grade(), at_home["unreadable"]["notes"][0])


@pytest.mark.slow
def test_a_submission_cannot_read_the_bundle(room, machine, at_home):
    guarded = machine("reader")
    notebook = guarded.root / "submission" / f"{NAME}.ipynb"
    assert str(room.root) in notebook.read_text()
    notebook.write_text(notebook.read_text().replace(str(room.root), str(guarded.root / "source" / "course")))
    assert marks(guarded.grade()) == scores(at_home["right"])
