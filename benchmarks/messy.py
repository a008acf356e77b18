"""Grades whole, messy notebooks that were written without sight of the checks, and counts the outcomes.

python benchmarks/messy.py benchmarks/messy [--hints]
"""

import json
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from autograder.authoring.new_course import make_course
from autograder.authoring.simulate import answered
from autograder.model.course import Course
from autograder.model.files import write_atomically
from autograder.model.verdict import ExerciseResult
from autograder.record.standing import Line
from autograder.term.grade import Options, grade

type Cell = dict[str, Any]


def as_notebook(course: Course, assignment: str, written: list[Cell]) -> dict[str, Any]:
    """The release, with the answers filled in and the scratch cells put where the student had them."""
    notebook = answered(course, assignment, {each["exercise"]: each["code"] for each in written if "exercise" in each})
    cells = notebook["cells"]
    for scratch in (each for each in written if "before" in each):
        ids = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in cells]
        position = ids.index(scratch["before"]) if scratch["before"] else len(cells)
        cells.insert(position, {"cell_type": "code", "metadata": {}, "source": scratch["code"], "outputs": []})
    return notebook


def graded(course: Course, file: Path) -> Iterator[tuple[str, Cell, Line]]:
    """Each answer with its student, and its line of her standing."""
    assignment, notebooks = file.stem, tomllib.loads(file.read_text(encoding="utf-8"))["notebook"]
    students = {f"messy-{number}": each["cell"] for number, each in enumerate(notebooks, 1)}
    for student, written in students.items():
        path = course.submitted / student / assignment / f"{assignment}.ipynb"
        write_atomically(path, json.dumps(as_notebook(course, assignment, written)))
    standings = grade(course, assignment, Options(jobs=1)).standings.everyone
    for student, written in students.items():
        lines = {line.part.name: line for line in standings[student].lines}
        for cell in (each for each in written if "exercise" in each):
            yield f"{assignment}/{student}/{cell['exercise']}", cell, lines[cell["exercise"]]


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--hints", is_flag=True, help="Print each wrong answer's fault beside the hint that it got.")
def main(folder: Path, hints: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        course = make_course(Path(scratch, "course"))
        write_atomically(course.private / "seed", "blind\n")
        answers = [each for file in sorted(folder.glob("*.toml")) for each in graded(Course(course.root), file)]
    for name, cell, line in answers:
        result = line.result if isinstance(line.result, ExerciseResult) else ExerciseResult(name="")
        # The first labels stay; `allowed` and `mislabelled` say why one of them does not hold.
        is_right = cell["right"] != ("allowed" in cell or "mislabelled" in cell)
        if line.score is None:
            click.echo(f"?? {name} waits: {line.waits}")
        elif is_right != (line.score == line.points):
            click.echo(f"!! {name}: {cell.get('fault', 'right')}, but {line.score} of {line.points}. {result.message}")
        elif hints and not is_right:
            click.echo(f"{name}: {cell.get('fault')} => [{result.mistake}] {result.hint or result.message}")
    for label, wanted in (("right", True), ("wrong", False)):
        lines = [line for _, cell, line in answers if cell["right"] == wanted]
        full, waiting = sum(line.score == line.points for line in lines), sum(line.score is None for line in lines)
        click.echo(f"labelled {label}: {len(lines)}, of which {full} have full marks and {waiting} wait")


if __name__ == "__main__":
    main()
