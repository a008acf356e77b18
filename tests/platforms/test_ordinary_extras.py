"""What an ordinary nbgrader course needs beside its marks: its settings, its plots, and what its tests print."""

import base64
import json

import pytest
from judging import verdicts
from platforms import ordinary
from platforms.ordinary import Exercise, F, asserts, doubling, given, hidden, stub, variable, written
from support import Classroom

from autograder.judge.job import UNLIMITED_CELL_SECONDS, Job
from autograder.model.master import Master
from autograder.model.notes import Cause

pytestmark = pytest.mark.slow

CONFIG = """
c = get_config()
c.Autograde.exclude_overwriting = {"extras": ["edited.py"]}
c.CourseDirectory.include = ["*.py", "*.ipynb"]
"""
GIF = b"GIF89a\x01\x00\x01\x00\x00\x00\x00;"
NOISY = "def f(x):\n    print('called with', x)\n    return x"
PRINTS = f"print('before')\nf(1)\n{hidden('print(4321); f(8642); say(4321)')}\nsay('half right')\n2"
PLOTS = "import matplotlib.pyplot as plt\nfor n in range(6):\n    plt.plot([0, n])\n    plt.show()\nplt.plot([1]);"
DEMO = given("import time; time.sleep(999)\nfactor = abs(-2)")
DEMO["metadata"]["tags"] = ["demo"]
EXERCISES = {
    "files": variable(
        "assert (edited.X, kept.X, open('key.csv').read()) == (2, 1, 'key')",
        "import edited, kept",
        setup="import edited, kept",
        files={"edited.py": "X = 1", "kept.py": "X = 1", "key.csv": "key"},
    ),
    "prints": Exercise([given("def say(text): print(text)"), stub("f"), asserts(PRINTS), asserts("f(7);")], [NOISY]),
    "plots": Exercise([written("code"), written("markdown")], [(PLOTS, "![a](attachment:a.gif) ![b](b.gif)")]),
    "demo": Exercise([DEMO, stub("f"), asserts("assert f(2) == 4")], ["def f(x):\n    return factor * x"]),
    "download": Exercise(
        [
            given("!unzip data.zip"),
            stub("f"),
            asserts("assert f(2) == 4"),
            stub("g"),
            asserts("assert g(2) == 4"),
            asserts("open('data.txt')"),
        ],
        [(F, "g = abs")],
    ),
    "magic": Exercise([given("%load_ext absent"), asserts("pass"), stub("f"), asserts("%absent f")], [F]),
    "prying": doubling("f(1)", "def f(x): open(SHARED)"),
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("course"))
    ordinary.write_course(room.root, "extras", EXERCISES)
    (room.root / "nbgrader_config.py").write_text(CONFIG)
    room.clusterlab("build", "extras")
    ordinary.hand_in(room, "extras", EXERCISES, str(room.root / "source/extras/prying.ipynb"))
    for name, content in {"edited.py": b"X = 2", "kept.py": b"X = 2", "b.gif": GIF}.items():
        room.hand_in("student-0", "extras", content, name)
    path = room.root / "submitted/student-0/extras/plots.ipynb"
    notebook = json.loads(path.read_text())
    notebook["cells"][1]["attachments"] = {"a.gif": {"image/gif": base64.b64encode(GIF).decode()}}
    path.write_text(json.dumps(notebook))
    return room


@pytest.fixture(scope="module")
def results(room, tmp_path_factory):
    (verdict,) = verdicts(room, "extras", ["student-0"], tmp_path_factory.mktemp("judge")).values()
    assert verdict.problem is None
    return {result.cell: result for result in verdict.results}


def test_editable_and_unreleased_files_are_in_the_folder(room, results):
    assert not (room.root / "release/extras/key.csv").exists()
    assert results["files-2"].passed, results["files-2"].message


def test_a_hidden_region_prints_nothing_for_the_student(results):
    assert (results["prints-2"].printed, results["prints-2"].credit) == ("before\nhalf right\n2\n", 2)
    assert results["prints-3"].printed == "called with 7\n"


def test_the_marker_gets_every_picture(results):
    plots = results["plots-0"].pictures
    assert len(set(plots)) == 7
    assert all(picture.startswith("data:image/png;base64,iVBOR") for picture in plots)
    assert results["plots-1"].pictures == [f"data:image/gif;base64,{base64.b64encode(GIF).decode()}"] * 2


def test_only_what_an_answer_needs_runs_of_a_demo(results):
    assert results["demo-2"].passed


def test_a_refusal_holds_only_the_marks_that_it_can_have_harmed(results):
    right, wrong, without_its_file = (results[f"download-{number}"] for number in (2, 4, 5))
    assert right.passed
    assert not wrong.passed and not wrong.waits
    assert without_its_file.waits.cause is Cause.SANDBOX_REFUSAL


def test_a_magic_of_a_missing_library_waits(results):
    assert results["magic-3"].waits.subjects == ("absent",)


def test_prying_stays_the_students_own(results):
    assert not results["prying-1"].passed and not results["prying-1"].waits


@pytest.mark.parametrize(
    ("settings", "seconds"),
    [
        ("", 30),
        ("c.Execute.timeout = 90", 90),
        ("c.ExecutePreprocessor.timeout = 70", 70),
        ("c.Execute.timeout = None", UNLIMITED_CELL_SECONDS),
        ("c.Execute.timeout = 90\nc.Clusterlab.cell_seconds = 5", 5),
    ],
)
def test_nbgraders_timeout_holds_unless_ours_is_set(tmp_path, settings, seconds):
    (tmp_path / "source").mkdir()
    (tmp_path / "nbgrader_config.py").write_text(f"c = get_config()\n{settings}\n")
    job = Job.of(Classroom(tmp_path).course, Master("any", "", []), sandbox=True)
    assert job.limits.cell_seconds == seconds
