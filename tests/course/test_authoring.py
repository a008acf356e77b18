"""Writing a course: the authoring guide, `clusterlab new` and `clusterlab solution`."""

import json
import re
import shlex
import sys
import zipfile

import pytest
from support import ROOT, Classroom, lost, run, scores

from autograder.authoring import scaffold
from autograder.model.files import files_under

NEW = "11-übung"


def snapshot(root):
    return {path.relative_to(root): path.is_file() and path.read_bytes() for path in root.rglob("*")}


def cell(source, grade_id, cell_type="code", **flags):
    """As JupyterLab's Create Assignment panel saves it."""
    nbgrader = {"grade": False, "locked": False, "solution": False, "task": False, "schema_version": 3}
    metadata = {"nbgrader": {**nbgrader, "grade_id": grade_id, **flags}}
    run_state = {"execution_count": None, "outputs": []} if cell_type == "code" else {}
    return {"cell_type": cell_type, "id": f"added-{grade_id}", "metadata": metadata, "source": source, **run_state}


def add_cells(room, assignment, *cells):
    [master] = room.course.masters(assignment)
    notebook = json.loads(master.read_bytes())
    notebook["cells"] += cells
    master.write_text(json.dumps(notebook))


def bare_course(root):
    (root / "source").mkdir()
    return Classroom(root)


@pytest.mark.slow
@pytest.mark.parametrize("with_options", [False, True])
def test_following_the_guide_adds_an_exercise_that_is_graded(new_classroom, with_options):
    """The guide's options for `verify` take long, so the quick run leaves them out."""
    guide = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
    guide = guide.partition("## Add an exercise")[2].partition("\n## ")[0]
    name, assignment = re.search(r"adds `(\w+)` to `([\w-]+)`", guide).groups()
    answer, check, *additions, commands = re.findall(r"^\*\*\d\.(.*?)```\w+\n(.*?)```", guide, re.DOTALL | re.MULTILINE)
    room = new_classroom(assignment)

    check_id = re.search(r"ID `(.*?)`", check[0])[1]
    add_cells(
        room,
        assignment,
        cell(answer[1], name, solution=True),
        cell(check[1], check_id, grade=True, locked=True, points=2),
    )
    for text, code in additions:
        with (room.course.solutions / assignment / re.search(r"`(\w+\.py)`", text)[1]).open("a") as file:
            file.write(f"\n\n{code}")
    for program, *arguments in map(shlex.split, commands[1].splitlines()):
        assert program == "clusterlab"
        printed = room.clusterlab(*(arguments if with_options else arguments[:2])).stdout
    assert f"{assignment}: clean" in printed

    header = f"def {name}(a, b):\n    return "
    room.hand_in("right", assignment, room.solved(assignment, **{name: header + "np.linalg.norm(a - b, np.inf)"}))
    room.hand_in("wrong", assignment, room.solved(assignment, **{name: header + "max(a - b)"}))
    results = room.grade(assignment)
    assert scores(results["right"])[name] == 2
    wrong = results["wrong"]["exercises"][name]
    assert (wrong["score"], wrong["mistake"]) == (0, "no-absolute-value")
    assert lost(results["wrong"]) - lost(results["right"]) == {name}


@pytest.fixture(scope="module")
def scaffolded(tmp_path_factory):
    """A course that had nothing but an empty source folder, and the folders that `new` left in it."""
    room = bare_course(tmp_path_factory.mktemp("bare"))
    room.clusterlab("new", NEW)
    touched = {path.name for path in room.root.iterdir()}
    room.clusterlab("build", NEW)
    return room, touched


def test_new_touches_only_source_and_solutions(scaffolded):
    assert scaffolded[1] == {"source", "solutions"}


def test_new_writes_every_file_that_the_guide_lists(scaffolded):
    listed = re.findall(r"^\| `(\w+/NAME/.*?)`", (ROOT / "docs" / "authoring.md").read_text("utf-8"), re.MULTILINE)
    assert listed
    assert [path for path in listed if not (scaffolded[0].root / path.replace("NAME", NEW)).is_file()] == []


def test_a_new_assignment_verifies_clean(scaffolded):
    assert f"{NEW}: clean" in scaffolded[0].clusterlab("verify", NEW, "--seeds", 10, "--mutants").stdout


def test_plain_pytest_runs_a_new_assignments_checks(scaffolded):
    done = run([sys.executable, "-m", "pytest", "--disable-plugin-autoload", f"solutions/{NEW}"], scaffolded[0].root)
    assert "3 passed" in done.stdout


def test_a_new_assignment_is_graded(scaffolded):
    room, _ = scaffolded
    room.hand_in("right", NEW, room.solved(NEW))
    room.hand_in("wrong", NEW, room.solved(NEW, feature_ranges="def feature_ranges(X):\n    return np.max(X, 0)"))
    room.hand_in("blank", NEW, room.blank(NEW))
    results = room.grade(NEW)
    points = {student: scores(result)["feature_ranges"] for student, result in results.items()}
    assert points == {"right": 2, "wrong": 0, "blank": 0}
    assert results["wrong"]["exercises"]["feature_ranges"]["mistake"] == "largest-only"
    assert results["right"]["max_score"] == 5


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *((name, "cannot name") for name in ("", "../up", "a/b", "two words", ".hidden", "a+b", "a\n", "x" * 300)),
        ("NUL", "Windows"),
        ("taken", "source/taken exists"),
        ("Taken", "source/taken exists"),
        ("checks-only", "solutions/checks-only exists"),
    ],
    ids=lambda value: value[:12],
)
def test_new_refuses_a_name_and_changes_nothing(tmp_path, name, cause):
    room = bare_course(tmp_path)
    for folder in ("source/taken", "solutions/checks-only"):
        (tmp_path / folder).mkdir(parents=True)
    before = snapshot(tmp_path)
    [message] = room.clusterlab("new", name, ok=False).stderr.splitlines()
    assert cause in message
    assert snapshot(tmp_path) == before


def test_new_keeps_the_courses_own_conftest(tmp_path):
    room = bare_course(tmp_path)
    room.course.solutions.mkdir()
    (room.course.solutions / "conftest.py").write_text("# mine\n")
    scaffold.scaffold(room.course, NEW)
    assert (room.course.solutions / "conftest.py").read_text() == "# mine\n"


def test_new_leaves_no_half_assignment_on_a_full_disk(tmp_path, monkeypatch):
    write = scaffold.write_atomically

    def fill_up(path, content):
        if path.name == "rules.py":
            raise OSError("No space left on device")
        write(path, content)

    monkeypatch.setattr(scaffold, "write_atomically", fill_up)
    with pytest.raises(OSError, match="No space"):
        scaffold.scaffold(bare_course(tmp_path).course, NEW)
    assert list(tmp_path.glob("*/*")) == []


@pytest.fixture(scope="module")
def worked(tmp_path_factory):
    """The solutions of an unbuilt assignment that holds every kind of secret: the course, and the zip's files."""
    room = bare_course(tmp_path_factory.mktemp("worked"))
    (room.root / "nbgrader_config.py").write_text(
        'c.ClearHiddenTests.begin_test_delimeter = "BEGIN PRIVATE"\n'
        'c.ClearHiddenTests.end_test_delimeter = "END PRIVATE"\n'
    )
    scaffold.scaffold(room.course, NEW)
    hidden = "### BEGIN PRIVATE\nassert 'TOP-SECRET'\n### END PRIVATE"
    scheme = "=== BEGIN MARK SCHEME ===\nTOP-SECRET\n=== END MARK SCHEME ==="
    output = {"output_type": "stream", "name": "stdout", "text": "TOP-SECRET"}
    add_cells(
        room,
        NEW,
        cell(f"### BEGIN SOLUTION\nside = 4\n{hidden}\n### END SOLUTION", "side", solution=True),
        cell(f"assert side > 0\n{hidden}", "side-test", grade=True, points=1) | {"outputs": [output]},
        cell(f"Draw it.\n{scheme}", "drawing", "markdown", task=True, points=1),
        cell(f"It is a square.\n{scheme}", "shape", "markdown", grade=True, solution=True, points=1),
    )
    assert f"{NEW}-solution.zip" in room.clusterlab("solution", f"source/{NEW}/").stdout
    with zipfile.ZipFile(room.course.outbox / f"{NEW}-solution.zip") as archive:
        return room, {name.removeprefix(f"{NEW}-solution/"): archive.read(name) for name in archive.namelist()}


def test_solution_fills_in_code_and_written_answers(worked):
    sources = ["".join(each["source"]) for each in json.loads(worked[1][f"{NEW}.ipynb"])["cells"]]
    assert sources[-4:] == ["side = 4", "assert side > 0", "Draw it.", "It is a square."]
    text = "\n".join(sources)
    assert '"""\n    return X.max(axis=0) - X.min(axis=0)\n' in text
    assert "a single outlier decides it" in text
    assert not re.search("SOLUTION|YOUR (CODE|ANSWER) HERE", text)


def test_solution_holds_no_hidden_test_or_mark_scheme(worked):
    assert [name for name, content in worked[1].items() if b"TOP-SECRET" in content] == []


def test_solution_is_the_release_apart_from_its_notebook(worked):
    room, files = worked
    release = room.course.release / NEW
    released = {path.relative_to(release).as_posix(): path.read_bytes() for path in files_under(release)}
    assert files.keys() == released.keys()
    assert [name for name in files if files[name] != released[name]] == [f"{NEW}.ipynb"]
    assert b"X.max(axis=0)" not in released[f"{NEW}.ipynb"]


def test_solution_refuses_an_unknown_assignment(worked):
    assert f"Did you mean {NEW}?" in worked[0].clusterlab("solution", "11", ok=False).stderr


@pytest.mark.slow
def test_worked_solutions_run_and_pass_the_self_check(worked, tmp_path):
    with zipfile.ZipFile(worked[0].course.outbox / f"{NEW}-solution.zip") as archive:
        archive.extractall(tmp_path)
    notebook = tmp_path / f"{NEW}-solution" / f"{NEW}.ipynb"
    run([sys.executable, "-m", "jupyter", "execute", "--inplace", notebook], tmp_path)
    outputs = [output for each in json.loads(notebook.read_bytes())["cells"] for output in each.get("outputs", [])]
    # The kernel may send one line in several pieces.
    printed = "".join("".join(output.get("text", "")) for output in outputs)
    assert "`feature_ranges` passes" in printed
    assert "With one outlier: [39.  5.]" in printed
