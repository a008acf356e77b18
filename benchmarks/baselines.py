"""Stock nbgrader and Otter on the same notebooks. Both run only the public examples, and skip the demo cells."""

import json
import shutil
from pathlib import Path

from timing import seconds, timed

from autograder.model.course import Course

STOCK_CONFIG = 'c = get_config()\nc.Execute.skip_cells_with_tag = "demo"\n'
STOCK_TIMEOUT = 30
OTTER_TEST = """from otter.test_files import test_case
OK_FORMAT = False
name = "{name}"

@test_case(points=1)
def test(env):
    exec("assert ready('{name}')", env)
"""


def _students(course: Course, sample: int) -> list[Path]:
    return sorted(course.submitted.iterdir())[:sample]


def stock_nbgrader(course: Course, assignment: str, sample: int, folder: Path, processes: int = 1) -> float:
    """Seconds for `autograde` plus `generate_feedback`, with default preprocessors."""
    shutil.copytree(course.source / assignment, folder / "source" / assignment)
    for number, student in enumerate(_students(course, sample)):
        shutil.copytree(student / assignment, folder / "submitted" / f"{number % processes}-{number}" / assignment)
    (folder / "nbgrader_config.py").write_text(STOCK_CONFIG)
    seconds(folder, f"nbgrader generate_assignment {assignment}")
    total = 0.0
    for step in ("autograde", "generate_feedback"):
        commands = (["nbgrader", step, assignment, "--student", f"{part}-*"] for part in range(processes))
        total += timed(folder, *commands).seconds
    graded = [path.read_text() for path in folder.glob(f"autograded/*/{assignment}/*.ipynb")]
    if len(list(folder.glob("feedback/*/*/*.html"))) != sample or not any("✓" in each for each in graded):
        raise RuntimeError("stock nbgrader did not really run the notebooks")
    # One endless loop in a small sample would be scaled up to dozens, so stock's wait for it is not counted.
    timeouts = sum(each.count('"ename": "CellTimeoutError"') for each in graded)
    return total - STOCK_TIMEOUT * timeouts / processes


def otter(course: Course, assignment: str, sample: int, folder: Path) -> float:
    """Seconds for `otter run` on each notebook: no containers and no PDF."""
    shutil.copytree(course.release / assignment, folder, ignore=shutil.ignore_patterns("*.ipynb"))
    files = " ".join(path.name for path in folder.iterdir())
    (folder / "tests").mkdir()
    for name in json.loads((folder / "selfcheck/examples.json").read_text())["exercises"]:
        (folder / "tests" / f"{name}.py").write_text(OTTER_TEST.format(name=name))
    seconds(folder, f"otter generate -o autograder.zip {files}")
    total = points = 0.0
    for student in _students(course, sample):
        notebook = json.loads((student / assignment / f"{assignment}.ipynb").read_text())
        is_test = (cell["metadata"].get("nbgrader", {}).get("grade") for cell in notebook["cells"])
        pairs = zip(notebook["cells"], is_test, strict=True)
        notebook["cells"] = [
            cell for cell, test in pairs if not test and "demo" not in cell["metadata"].get("tags", ())
        ]
        (folder / "work.ipynb").write_text(json.dumps(notebook))
        total += seconds(folder, "otter run -a autograder.zip work.ipynb")
        points += sum(test.get("score", 0) for test in json.loads((folder / "results.json").read_text())["tests"])
    if not points:
        raise RuntimeError("Otter did not really run the notebooks")
    return total
