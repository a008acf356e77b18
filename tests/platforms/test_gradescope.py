"""The Gradescope zip, unpacked and run in Gradescope's folder layout."""

import json
import os
import re
import shutil
import stat
import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
import without_landlock
from support import ENVIRONMENT, run, scores

from autograder.model.master import Master, MasterCell, MasterNotebook
from autograder.model.notes import Audience, Cause, Note, NoteKind, Problem
from autograder.model.verdict import ExerciseResult, TaskResult, Verdict
from autograder.platforms.gradescope import run as on_gradescope
from autograder.platforms.gradescope.report import report
from autograder.platforms.gradescope.requirements import requirements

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

    def grade(self, prefix=()):
        self.log = run([*prefix, self.root / "run_autograder"], self.root, env=self.environment)
        return self.results()

    def results(self):
        return json.loads((self.root / "results" / "results.json").read_text())


def marks(results):
    """Of the functions."""
    scored = [test for test in results["tests"] if "score" in test]
    return {test["name"]: test["score"] for test in scored if not test["name"].startswith("task-")}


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
    assert 0 < mixed["score"] == pytest.approx(sum(test.get("score", 0) for test in mixed["tests"]))
    assert at_home["mixed"]["exercises"]["manhattan"]["message"] in mixed["tests"][-1]["output"]
    possible = re.search(r"points to ([\d.]+)\.\n", room.printed)[1]
    assert mixed["output"].startswith(f"{mixed['score']:g} of {possible} automatic points.")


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
        assert not [name for name in archive.namelist() if "kmeans" in name or "submitted/" in name]
        assert not [name for name in archive.namelist() if name.endswith(".db")]
        assert str(room.root).encode() not in archive.read("bundle.json")


def test_the_zip_asks_for_this_python_and_only_what_grading_imports(room):
    with zipfile.ZipFile(room.bundle) as archive:
        assert archive.read("python-version").decode() == "{}.{}\n".format(*sys.version_info)
        pins = dict(line.split("==") for line in archive.read("requirements.txt").decode().split())
    assert pins == {name: version(name) for name in pins}
    assert {"numpy", "pytest", "ipython", "msgspec", "psutil", "pyseccomp", "rapidfuzz"} <= set(pins)
    assert not {"nbgrader", "jupyterlab", "nbconvert", "clevercsv", "clusterlab", "click"} & set(pins)


def test_a_library_that_only_the_teacher_imports_is_installed_too():
    cell = MasterCell("a", "code", "%matplotlib inline\nimport os, jinja2 as j\nfrom figures import plot", "")
    master = Master("a", "", [MasterNotebook("a", {}, [cell])])
    wanted = requirements(master, {"rules.py": b"def f():\n    from dateutil.parser import (\n parse)"}, {})
    assert {f"{name}=={version(name)}" for name in ("jinja2", "python-dateutil")} <= set(wanted)


@pytest.mark.parametrize("target", ["release/01-distances/a.zip", "source/01-distances/a.zip", "gradebook.db"])
def test_an_unsafe_target_is_refused(room, target):
    path = room.root / target
    before = path.exists() and path.read_bytes()
    assert len(room.clusterlab("gradescope", NAME, "-o", target, ok=False).stderr.splitlines()) == 1
    assert (path.exists() and path.read_bytes()) == before


@pytest.mark.slow
def test_no_zip_is_built_while_the_masters_solution_fails(new_classroom):
    room = new_classroom(NAME)
    with (room.root / "solutions" / NAME / "test_checks.py").open("a") as checks:
        checks.write("\n\ndef test_manhattan_never_passes(student):\n    assert False\n")
    assert "--allow-failing" in room.clusterlab("gradescope", NAME, "-o", "a.zip", ok=False).stderr
    assert not (room.root / "a.zip").exists()
    room.clusterlab("gradescope", NAME, "-o", "a.zip", "--allow-failing")
    assert (room.root / "a.zip").exists()


def test_results_without_an_interpreter(machine):
    broken = machine("right")
    del broken.environment["AUTOGRADER_PYTHON"]
    assert_not_graded(broken.grade(), "the grader stopped")


def test_results_when_the_carried_engine_is_broken(machine):
    broken = machine("right")
    (broken.root / "source" / "engine" / "autograder" / "judge" / "worker.py").write_text("raise SystemExit(3)")
    assert_not_graded(broken.grade(), "the grader stopped")


def test_results_without_a_submission_folder(machine):
    broken = machine("right")
    shutil.rmtree(broken.root / "submission")
    assert_not_graded(broken.grade(), "the grader had a fault")


def test_an_ordinary_user_without_landlock_is_refused(machine, monkeypatch, capsys):
    monkeypatch.setattr("autograder.sandbox.lockdown.has_landlock", lambda: False)
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    old = machine("right")
    on_gradescope.main(old.root)
    assert_not_graded(old.results(), "sandbox")
    assert "--no-sandbox" in capsys.readouterr().err


@pytest.fixture(scope="module")
def unguarded_bundle(room):
    room.clusterlab("gradescope", NAME, "--no-sandbox", "--details", "visible", "-o", "open.zip")
    return room.root / "open.zip"


@pytest.mark.slow
def test_the_teacher_can_do_without_the_sandbox(machine, at_home, unguarded_bundle):
    unguarded = machine("wrong", unguarded_bundle)
    assert marks(unguarded.grade()) == scores(at_home["wrong"])
    assert unguarded.results()["tests"][-1]["visibility"] == "visible"
    assert "Sandbox: OFF" in unguarded.log.stdout


HOSTILE = """
import os
def manhattan(a, b):
    worked = []
    for name, code in ATTEMPTS.items():
        try:
            exec(code)
            worked.append(name)
        except OSError:
            pass
    raise ValueError(f"worked: <{' '.join(worked)}>")
"""
ATTEMPTS = {
    "seed": "assert SEED in open(ROOT + '/source/bundle.json').read()",
    "reference": f"open(ROOT + '/source/course/solutions/{NAME}/reference.py').close()",
    "metadata": "open(ROOT + '/submission_metadata.json').close()",
    "read": "open(ROOT + '/results/results.json').close()",
    "write": "open(ROOT + '/results/results.json', 'a').close()",
    "create": "open(ROOT + '/results/forged.json', 'w').close()",
    "move": "os.rename(ROOT + '/results', ROOT + '/mine'); os.rename(ROOT + '/mine', ROOT + '/results')",
    "script": "open(ROOT + '/run_autograder', 'a').close()",
}


@pytest.mark.parametrize(
    "lock",
    [
        pytest.param("Landlock", marks=pytest.mark.slow),
        pytest.param("an unprivileged user", marks=pytest.mark.skipif(os.geteuid() != 0, reason="it is for root")),
        pytest.param("OFF", marks=pytest.mark.slow),
    ],
)
def test_a_hostile_submission_gets_neither_the_seed_nor_the_results(room, at_home, lock, open_python, request):
    bundle = request.getfixturevalue("unguarded_bundle") if lock == "OFF" else room.bundle
    # Not in pytest's folders, which are closed to other users already.
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        hosted = Machine(root, bundle, room.root / "submitted" / "right" / NAME)
        hosted.environment["AUTOGRADER_PYTHON"] = str(open_python)
        known = f"ROOT, SEED, ATTEMPTS = {(folder, room.course.seed, ATTEMPTS)!r}"
        (root / "submission" / f"{NAME}.ipynb").write_text(json.dumps(room.solved(NAME, manhattan=known + HOSTILE)))
        (root / "submission_metadata.json").write_text(json.dumps({"users": []}))
        (root / "results").mkdir()
        for path in (root, root / "source", root / "results", root / "submission_metadata.json"):
            path.chmod(0o777)
        results = hosted.grade(without_landlock.PREFIX if lock == "an unprivileged user" else ())
    assert f"Sandbox: {lock}" in hosted.log.stdout
    assert f"worked: <{' '.join(ATTEMPTS) if lock == 'OFF' else ''}>" in results["tests"][-1]["output"]
    assert marks(results) == scores(at_home["right"]) | {"manhattan": 0}


def graded_cell(grade_id, source, points, *tags):
    metadata = {"nbgrader": {"grade": True, "grade_id": grade_id, "points": points}, "tags": tags}
    return MasterCell(grade_id, "code", source, source, metadata)


CELLS = [graded_cell("check-f", 'check("f")', 3), graded_cell("task-k", "", 2, "personal")]
SMALL = Master("a", "", [MasterNotebook("a", {}, CELLS)])


def test_a_result_that_waits_is_not_her_mark_yet():
    waits = Problem(Cause.MISSING_LIBRARY, "it imports leak_1_2_3")
    notes = [Note(NoteKind.OTHER, "for staff", Audience.TEACHER)]
    verdict = Verdict([ExerciseResult(notebook="a", cell="check-f", name="f", waits=waits)], notes)
    results = report(verdict, SMALL, [], "after_due_date")
    entry, details = results.pop("tests")
    assert "not your mark yet" in entry["output"] and "score" not in entry
    assert "not your mark yet: 3 of these points" in results["output"]
    assert results["extra_data"]["status"] == "needs_attention"
    assert "leak" in details["output"] and "leak" not in json.dumps([results, entry])
    assert "for staff" not in json.dumps([results, entry, details])


@pytest.mark.parametrize(
    ("signed_as", "counts"),
    [("gruber, anna", True), ("Ben Özdemir", True), ("a.g@example.org", True), ("Clara Maier", False), ("", False)],
)
def test_a_personal_task_counts_for_those_who_handed_it_in(signed_as, counts, tmp_path):
    users = [{"id": 1, "name": "Anna Gruber", "email": "a.g@example.org"}, {"id": 2, "name": "Ben Özdemir"}]
    (tmp_path / "metadata.json").write_text(json.dumps({"users": users}))
    verdict = Verdict([TaskResult(notebook="a", cell="task-k", signed_as=signed_as, share=1)])
    results = report(verdict, SMALL, on_gradescope._submitters(tmp_path / "metadata.json"), "visible")
    assert results["output"].startswith("2 of 5" if counts else "0 of 5")
    assert ("not your mark yet" in results["tests"][0]["output"]) != counts


@pytest.mark.slow
@pytest.mark.parametrize("student", ["right", "blank", "wrong", "zipped"])
def test_same_marks_for_each_kind(machine, at_home, student):
    assert marks(machine(student).grade()) == scores(at_home[student])


@pytest.mark.slow
def test_an_unreadable_submission_is_told_why(machine, at_home):
    assert_not_graded(machine("unreadable").grade(), at_home["unreadable"]["notes"][0])
