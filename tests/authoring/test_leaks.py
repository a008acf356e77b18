"""No solution, hidden test or reference goes out, whatever its file is called or holds it in."""

import base64
import bz2
import gzip
import html
import importlib.util
import io
import json
import lzma
import marshal
import pickle
import re
import shutil
import tarfile
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pygments import highlight
from pygments.formatters import HtmlFormatter, LatexFormatter
from pygments.lexers import PythonLexer
from support import ASSIGNMENTS

from autograder.authoring.gate import gated_release
from autograder.authoring.leaks import refuse_leaks
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import files_under
from autograder.model.master import Master

NAME = "ps"
LONG = """def spread(points, centre):
    \"\"\"How far the points lie from the centre.\"\"\"
    ### BEGIN SOLUTION
    gaps = [abs(point - centre) for point in points if point is not None]
    if len(gaps) < 2:
        return 0.0
    return sum(gap**2 for gap in gaps) / (len(gaps) - 1)
    ### END SOLUTION"""
SHORT = "def double(n):\n    ### BEGIN SOLUTION\n    return 2 * n\n    ### END SOLUTION"
HIDDEN = "assert spread([1, 5, 12], 4) == 37.0"
PROSE = "Squaring makes a far point count much more than a near one, so that a single outlier can decide the result."
CHECK = """def test_spread_of_equal_points(student):
    for size in (2, 3, 8):
        assert student.spread([4.0] * size, 4.0) == 0, "Equal points have no spread."
"""
HELPER = '''"""Helpers."""

def triple(n):
    return 3 * n

def twice(n):
    return 2 * n

def mean(points):
    if len(points) < 2:
        return 0.0
    return sum(point for point in points) / len(points)
'''


def unmarked(source):
    return re.sub(r".*(BEGIN|END) SOLUTION\n?", "", source)


def cell(source, grade_id=None, kind="code", **flags):
    made = {"cell_type": kind, "metadata": {}, "source": source}
    if grade_id:
        off = {"grade": False, "locked": False, "solution": False}
        made["metadata"]["nbgrader"] = {**off, "schema_version": 3, "grade_id": grade_id, **flags}
    return made | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def notebook(*cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)


TESTS = f"assert double(1) == 2\n### BEGIN HIDDEN TESTS\n{HIDDEN}\n### END HIDDEN TESTS"
CELLS = [
    cell(LONG, "spread", solution=True),
    cell(SHORT, "double", solution=True),
    cell(TESTS, "tests", grade=True, locked=True, points=2),
    cell(PROSE, "why", "markdown", grade=True, solution=True, points=1),
]


def small_course(root):
    for path, text in {f"source/{NAME}/ps.ipynb": notebook(*CELLS), f"solutions/{NAME}/test_checks.py": CHECK}.items():
        (root / path).parent.mkdir(parents=True)
        (root / path).write_text(text)
    return Course(root)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("leaks"))


@pytest.fixture
def course(shared):
    yield shared
    shutil.rmtree(shared.source / NAME)
    (shared.source / NAME).mkdir()
    (shared.source / NAME / "ps.ipynb").write_text(notebook(*CELLS))


def release_with(course, name, content):
    """The names of the files that go out."""
    path = course.source / NAME / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    try:
        gated_release(course, NAME, allow_failing=True)
    finally:
        path.unlink()
    return [file.relative_to(course.release / NAME).as_posix() for file in files_under(course.release / NAME)]


def zipped(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner", data)
    return packed.getvalue()


def tarred(data):
    packed, entry = io.BytesIO(), tarfile.TarInfo("inner")
    entry.size = len(data)
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def as_pdf(text):
    from matplotlib.figure import Figure

    figure, packed = Figure(), io.BytesIO()
    figure.text(0, 0.5, text, size=5)
    figure.savefig(packed, format="pdf")
    return packed.getvalue()


def as_docx(text):
    runs = ("".join(f"<w:r><w:t>{html.escape(sign)}</w:t></w:r>" for sign in line) for line in text.splitlines())
    return zipped("".join(f"<w:p>{each}</w:p>" for each in runs).encode())


RENAMED = re.sub(r"\b(spread|gaps?|points?|centre)\b", r"my_\1", unmarked(LONG))
SECRETS = [LONG, unmarked(LONG), unmarked(LONG).split('"""')[2], RENAMED, unmarked(SHORT), HIDDEN, PROSE, CHECK]
LAYOUTS = {
    "as it is": lambda text: text,
    "tabs and CRLF": lambda text: text.replace("    ", "\t").replace("\n", "\r\n"),
    "reformatted": lambda text: text.replace("(", "(\n        ").replace(" - ", "-").replace('"', "'"),
    "commented out": lambda text: "".join(f"# {line}\n" for line in text.splitlines()),
    "with remarks": lambda text: text.replace("\n", "  # a remark\n"),
    "among other code": lambda text: f"{HELPER}\n{text}\n{HELPER}",
}
FORMATS = {
    "UTF-8": str.encode,
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows": lambda text: f"# Lösung\n{text}".encode("cp1252"),
    "notebook": lambda text: notebook(cell(text.splitlines(keepends=True))).encode(),
    "Markdown": lambda text: f"# Notes\n\n```python\n{text}\n```\n".encode(),
    "HTML": lambda text: highlight(text, PythonLexer(), HtmlFormatter()).encode(),
    "LaTeX": lambda text: highlight(text, PythonLexer(), LatexFormatter(commandprefix="PY")).encode(),
    "Word": as_docx,
    "pickle": lambda text: pickle.dumps({"code": text}),
}
PACKINGS = [zipped, tarred, gzip.compress, bz2.compress, lzma.compress]
NAMES = st.builds(
    "".join,
    st.tuples(
        st.sampled_from(["", "data/", "old copies/", ".ipynb_checkpoints/"]),
        st.text("abcXYZ019 _-ü", min_size=1, max_size=8),
        st.sampled_from(["", ".py", ".txt", ".csv", ".png", ".html", ".zip", ".ipynb.txt", ".IPYNB", ".bak", ".py~"]),
    ),
)


@pytest.mark.parametrize("examples", [30, pytest.param(600, marks=pytest.mark.slow)])
def test_no_secret_goes_out_under_any_name_or_format(course, examples):
    @settings(max_examples=examples, deadline=None, derandomize=True, database=None)
    @given(
        secret=st.sampled_from(SECRETS),
        layout=st.sampled_from(list(LAYOUTS)),
        form=st.sampled_from(list(FORMATS)),
        packings=st.lists(st.sampled_from(PACKINGS), max_size=2),
        name=NAMES,
    )
    def check(secret, layout, form, packings, name):
        content = FORMATS[form](LAYOUTS[layout](secret))
        for pack in packings:
            content = pack(content)
        try:
            assert release_with(course, name, content) == ["ps.ipynb"]
        except UserError as refusal:
            assert f"{name} holds" in str(refusal)

    check()


BYTECODE = importlib.util.MAGIC_NUMBER + bytes(12)


@pytest.mark.parametrize(
    ("make", "finding"),
    [
        (lambda: as_pdf(unmarked(LONG)), "the solution `spread`"),
        (lambda: BYTECODE + marshal.dumps(compile(SHORT, "", "exec")), "compiled code of the solution `double`"),
        (lambda: b"data:text/plain;base64," + base64.b64encode(unmarked(LONG).encode()), "the solution `spread`"),
        (lambda: "def old():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION\n", "a marked solution"),
        (lambda: "def double(value):\n    return 2 * value\n" + unmarked(LONG).replace("gap", "g"), "`spread`"),
        (lambda: b"7z\xbc\xaf\x27\x1c" + bytes(30), "7z archive and cannot be searched"),
        (lambda: zipped(LONG.encode())[:-30], "is damaged"),
    ],
)
def test_other_forms_are_refused(course, make, finding):
    with pytest.raises(UserError, match=f"notes.dat .*{finding}"):
        release_with(course, "notes.dat", make())


@pytest.mark.parametrize("target", [f"solutions/{NAME}/test_checks.py", f"source/{NAME}/ps.ipynb", ".clusterlab/seed"])
def test_a_link_to_a_secret_is_refused(course, target):
    assert course.seed
    (course.source / NAME / "helper.txt").symlink_to(course.root / target)
    with pytest.raises(UserError, match=r"helper\.txt"):
        gated_release(course, NAME, allow_failing=True)


def test_ordinary_files_go_out(course):
    files = {
        "helpers.py": HELPER,
        "helpers.zip": zipped(BYTECODE + marshal.dumps(compile(HELPER, "", "exec"))),
        "README.md": "Teachers write between BEGIN SOLUTION and END SOLUTION.\nCall `spread(points, centre)`.",
        "starter.py": "def double(n):\n    # YOUR CODE HERE\n    raise NotImplementedError()\n",
        "sheet.pdf": as_pdf("Write spread and double."),
    }
    for name, content in files.items():
        (course.source / NAME / name).write_bytes(content.encode() if isinstance(content, str) else content)
    assert release_with(course, "ps.ipynb.bak", notebook(*CELLS)) == sorted([*files, "ps.ipynb"])


@pytest.mark.parametrize(
    "extra",
    [
        cell(unmarked(SHORT)),
        cell(f"```python\n{unmarked(LONG)}\n```", kind="markdown"),
        cell(HIDDEN),
        cell(PROSE, kind="markdown"),
        cell("### begin hidden tests\nassert double(7) == 14\n### end hidden tests", "typo", grade=True, points=1),
        cell("x = 1") | {"metadata": {"note": unmarked(LONG)}},
    ],
)
def test_a_secret_in_another_cell_is_refused(course, extra):
    with pytest.raises(UserError, match=r"cell 5 of ps\.ipynb holds"):
        release_with(course, "ps.ipynb", notebook(*CELLS, extra))


def test_a_solution_tagged_public_may_be_shown(course):
    public = CELLS[1] | {"metadata": CELLS[1]["metadata"] | {"tags": ["public"]}}
    assert release_with(course, "ps.ipynb", notebook(public, cell(unmarked(SHORT)))) == ["ps.ipynb"]


def test_outputs_widget_state_and_an_answers_pictures_stay_behind(course):
    printed = cell("show()") | {"outputs": [{"output_type": "stream", "name": "stdout", "text": unmarked(LONG)}]}
    drawn = CELLS[3] | {"source": "![](attachment:a.png)", "attachments": {"a.png": {"image/png": "UElDVFVSRQ=="}}}
    master = json.loads(notebook(CELLS[0], printed, drawn)) | {"metadata": {"widgets": {"state": unmarked(LONG)}}}
    release_with(course, "ps.ipynb", json.dumps(master))
    assert not re.search("gaps|UElDVFVSRQ", (course.release / NAME / "ps.ipynb").read_text())


def test_outputs_that_the_settings_keep_are_searched(tmp_path):
    small_course(tmp_path)
    (tmp_path / "nbgrader_config.py").write_text("c.ClearOutput.enabled = False\n")
    printed = cell("show()") | {"outputs": [{"output_type": "stream", "name": "stdout", "text": unmarked(LONG)}]}
    with pytest.raises(UserError, match="the output or metadata of cell 5"):
        release_with(Course(tmp_path), "ps.ipynb", notebook(*CELLS, printed))


def test_a_librarys_own_kmeans_is_no_alarm(new_classroom):
    course, name = new_classroom("03-kmeans").course, "03-kmeans"
    library = distribution("scikit-learn").locate_file("sklearn/cluster/_kmeans.py")
    shutil.copyfile(library, course.release / name / "library.py")
    refuse_leaks(course, Master.load(course, name), course.release / name)


def test_the_courses_own_secrets_are_found(new_classroom, tmp_path):
    course, name, other = new_classroom("03-kmeans", "05-dbscan").course, "03-kmeans", "05-dbscan"
    release = shutil.copytree(course.release / name, tmp_path / name)
    (release / "try.py").write_text("def inertia(X, labels, centroids):\n    return my_own_way(X)\n")
    for number, path in enumerate([f"{name}/reference.py", f"{name}/test_checks.py", f"{name}/alternatives.py"]):
        shutil.copyfile(course.solutions / path, release / f"{number}.txt")
    shutil.copyfile(course.solutions / other / "reference.py", release / "3.txt")
    expected = f"0.txt holds the solution .*1.txt holds the hidden test .*2.txt holds .*3.txt .* of {other}; try.py"
    with pytest.raises(UserError, match=expected):
        refuse_leaks(course, Master.load(course, name), release)


@pytest.mark.slow
@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_every_lesson_passes_the_gate(new_classroom, name):
    assert gated_release(new_classroom().course, name).name == name


@pytest.mark.slow
def test_nbgraders_example_passes_the_gate(tmp_path):
    guide = Path(distribution("nbgrader").locate_file("nbgrader/docs/source/user_guide"))
    shutil.copytree(guide / "source" / "ps1", tmp_path / "source" / "ps1")
    assert [each.name for each in gated_release(Course(tmp_path), "ps1").notebooks] == ["problem1", "problem2"]
