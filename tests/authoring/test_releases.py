"""A release is made from its sources alone, and only when its own solution earns full marks."""

import json
import shutil
import stat

import pytest
from support import ROOT

from autograder.authoring import gate, new_course, public
from autograder.authoring.build import build
from autograder.authoring.gate import gated_release
from autograder.authoring.solution import write_solution
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import files_under
from autograder.model.master import Master, refuse_duplicate_masters

NAME = "sums"
SOLUTION = "def total(values):\n    ### BEGIN SOLUTION\n    return sum(values)\n    ### END SOLUTION"
FILES = {
    "datasets/numbers.csv": "1,2\n",
    "datasets/unused.csv": "3,4\n",
    f"source/{NAME}/helper.py": "SIZE = 3\n",
    "solutions/conftest.py": (ROOT / "solutions" / "conftest.py").read_text(),
    f"solutions/{NAME}/exercises.py": (
        "from autograder.checks import Exercise\nEXERCISES = {'total': Exercise(examples=[([1, 2],), ([5, 4, 3],)])}\n"
    ),
    f"solutions/{NAME}/mistakes.py": (
        "from autograder.checks import mistake\n"
        "@mistake('total', 'largest')\ndef largest(values):\n    'An old hint.'\n    return max(values)\n"
    ),
    f"solutions/{NAME}/test_checks.py": (
        "def test_total(student):\n    'Small sums'\n"
        "    assert student.total([2, 7]) == 9\n    assert student.total([1, 1, 1]) == 3\n"
    ),
}


def cell(source, grade_id, **flags):
    nbgrader = {"grade": False, "locked": False, "solution": False, "schema_version": 3, "grade_id": grade_id}
    made = {"cell_type": "code", "metadata": {"nbgrader": nbgrader | flags}, "source": source}
    return made | {"outputs": [], "execution_count": None}


def write_master(course, *cells, name=NAME):
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    (course.source / NAME / f"{name}.ipynb").write_text(json.dumps(notebook))


def lesson(solution=SOLUTION):
    return [
        cell("PATH = 'data/numbers.csv'", "setup", locked=True),
        cell(solution, "total", solution=True),
        cell('check("total")', "check-total", grade=True, locked=True, points=2),
    ]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def released(course):
    return {file.name: file.read_text() for file in files_under(course.release / NAME)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("built")
    for path, text in FILES.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    write_master(Course(root), *lesson())
    gated_release(Course(root), NAME)
    return root


@pytest.fixture
def course(built, tmp_path):
    return Course(shutil.copytree(built, tmp_path / "course", symlinks=True))


@pytest.mark.parametrize(
    ("path", "old", "new", "file"),
    [
        (f"solutions/{NAME}/mistakes.py", "An old hint", "A new hint", "examples.json"),
        ("datasets/numbers.csv", "1,2", "8,9", "numbers.csv"),
        (f"source/{NAME}/helper.py", "3", "4", "helper.py"),
    ],
)
def test_a_changed_source_goes_out(course, path, old, new, file):
    edit(course.root / path, old, new)
    assert Master.load(course, NAME) is None
    gated_release(course, NAME, allow_failing=True)
    assert new in released(course)[file]


def test_running_and_saving_a_master_changes_nothing(course):
    before, [master] = Master.load(course, NAME), course.masters(NAME)
    notebook = json.loads(master.read_text())
    notebook["metadata"]["language_info"] = {"name": "python", "version": "3.15.1"}
    for each in notebook["cells"]:
        each["metadata"] |= {"tags": [], "editable": True, "scrolled": True, "execution": {"at": "noon"}}
        each["metadata"]["nbgrader"]["task"] = False
        each["source"] = each["source"].splitlines(keepends=True)
        each |= {"execution_count": 1, "outputs": [{"output_type": "stream", "name": "stdout", "text": "hello"}]}
    master.write_text(json.dumps(notebook, indent=2))
    master.with_suffix(".ipynb.bak").write_text("a backup")
    edit(course.datasets / "unused.csv", "3", "5")
    assert before is not None
    assert Master.load(course, NAME) == before


def test_edits_under_release_are_set_aside_and_never_go_out(course, capsys):
    before, release = released(course), course.release / NAME
    edit(release / f"{NAME}.ipynb", "raise NotImplementedError()", "return my_try")
    edit(release / "selfcheck" / "examples.json", "An old hint", "A wrong hint")
    (release / "notes.txt").write_text("my notes")
    gated_release(course, NAME)
    assert released(course) == before
    [kept] = course.private.glob("edited-releases/*/notes.txt")
    assert kept.read_text() == "my notes"
    assert kept.parent.name in capsys.readouterr().err


def test_a_pass_is_remembered_until_a_check_breaks(course, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(gate, "grade_locally", lambda *_: pytest.fail("the judge ran again"))
        gated_release(course, NAME)
    edit(course.solutions / NAME / "test_checks.py", "== 9", "== 10")
    with pytest.raises(UserError, match=r"full marks: .*total.*--allow-failing"):
        gated_release(course, NAME)
    assert gated_release(course, NAME, allow_failing=True).name == NAME


@pytest.mark.slow
@pytest.mark.parametrize(("test", "reason"), [("assert total([1]) == 2", "AssertionError"), ("1.5", "1.5 of 2 points")])
def test_an_ordinary_test_must_give_the_solution_all_its_points(course, test, reason):
    write_master(course, lesson()[1], cell(test, "ordinary", grade=True, locked=True, points=2))
    with pytest.raises(UserError, match=f"ordinary: .*{reason}"):
        gated_release(course, NAME)


@pytest.mark.parametrize(
    ("solution", "kind"),
    [
        ("class total:\n    pass", "a class"),
        ("total = lambda values: 1", "a lambda"),
        ("async def total(values):\n    pass", "an async function"),
        ("from math import fsum as total", "imported"),
        ("if True:\n    def total(values):\n        pass", "defined inside `if`"),
    ],
)
def test_a_solution_that_is_no_function_is_named(course, solution, kind):
    before = released(course)
    write_master(course, *lesson(solution))
    with pytest.raises(UserError, match=f"the solution `total` is {kind}"):
        build(course, NAME)
    assert released(course) == before


def test_the_reference_keeps_an_import_with_a_fallback(course):
    fallback = "try:\n    from math import fsum\nexcept ImportError:\n    fsum = sum\n"
    write_master(course, *lesson(fallback + SOLUTION.replace("sum(", "fsum(")))
    build(course, NAME)
    assert fallback in (course.solutions / NAME / "reference.py").read_text()


@pytest.mark.parametrize("name", [f"{NAME}-Copy1", "a version for next year"])
def test_a_duplicated_master_is_refused_by_name(course, name):
    write_master(course, *lesson(SOLUTION + "\n# edited since"), name=name)
    with pytest.raises(UserError, match=rf"{name}\.ipynb is a copy of {NAME}\.ipynb"):
        build(course, NAME)


def test_notebooks_may_share_ids_unless_they_are_the_same(course):
    def part(test):
        return cell("import math", "setup", locked=True), cell(test, "q1", grade=True, locked=True, points=1)

    write_master(course, *part("assert a == 1"))
    write_master(course, *part("assert b == 2"), name="second")
    refuse_duplicate_masters(course, NAME)
    write_master(course, *part("assert a == 1"), name="second")
    with pytest.raises(UserError, match=r"second\.ipynb is a copy"):
        refuse_duplicate_masters(course, NAME)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"schema_version": 3', '"schema_version": 1', "run `nbgrader update .`"),
        ('"schema_version": 3', '"schema_version": 9', "newer nbgrader"),
        ('"grade_id": "setup"', '"grade_id": "total"', "Duplicate grade id: total"),
        ('{"cells"', "<<<<<<<", r"sums\.ipynb is not a readable notebook"),
    ],
)
def test_a_master_that_cannot_be_read_gets_its_remedy(course, old, new, message):
    edit(course.masters(NAME)[0], old, new)
    with pytest.raises(UserError, match=message):
        build(course, NAME)


def test_only_included_files_go_out(course):
    (course.root / "nbgrader_config.py").write_text("c.CourseDirectory.include = ['*.txt']\n")
    (course.source / NAME / "texts").mkdir()
    (course.source / NAME / "texts" / "poem.txt").write_text("a poem")
    build(Course(course.root), NAME)
    assert {"poem.txt", "helper.py", f"{NAME}.ipynb"} & released(course).keys() == {"poem.txt", f"{NAME}.ipynb"}


def test_a_second_new_course_records_nothing_again(built, tmp_path, monkeypatch):
    paths = [*FILES, f"source/{NAME}/{NAME}.ipynb", f"solutions/{NAME}/reference.py"]
    monkeypatch.setattr(new_course, "bundled_files", lambda: {path: (built / path).read_bytes() for path in paths})
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    first = new_course.make_course(tmp_path / "first")
    monkeypatch.setattr(public, "record", lambda *_: pytest.fail("it was recorded again"))
    assert released(new_course.make_course(tmp_path / "second")) == released(first)


def test_the_solution_zip_is_private(course):
    course.outbox.mkdir(mode=0o755, exist_ok=True)
    assert stat.S_IMODE(write_solution(course, NAME).stat().st_mode) == 0o600
