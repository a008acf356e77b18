"""Worked solutions, to hand out after the deadline."""

import io
import zipfile
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme
from nbgrader.utils import is_solution

from autograder.authoring.current import ensure_built
from autograder.checks.sources import without_markers
from autograder.model.course import Course
from autograder.model.files import files_under, write_atomically


def write_solution(course: Course, assignment: str) -> Path:
    """A zip of the release with its answer cells filled in. Nothing else comes from the master."""
    release, name = course.release / assignment, f"{assignment}-solution"
    packed = io.BytesIO()
    with course.locked(), zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        ensure_built(course, assignment)
        masters = {release / master.name: master for master in course.masters(assignment)}
        for file in files_under(release):
            content = _worked(file, _answers(course, masters[file])) if file in masters else file.read_bytes()
            archive.writestr(f"{name}/{file.relative_to(release).as_posix()}", content)
    course.outbox.mkdir(mode=0o700, exist_ok=True)
    target = course.outbox / f"{name}.zip"
    write_atomically(target, packed.getvalue())
    return target


def _answers(course: Course, master: Path) -> dict[str, str]:
    notebook: Any = nbformat.read(master, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if is_solution(cell)]
    # An answer may hold hidden tests or a mark scheme, between the course's own delimiters.
    for step in (
        ClearHiddenTests(config=course.config, enforce_metadata=False),
        ClearMarkScheme(config=course.config, enforce_metadata=False, check_attachment_leakage=False),
    ):
        notebook, _ = step.preprocess(notebook, {})
    return {cell.metadata.nbgrader.grade_id: without_markers(cell.source).rstrip() for cell in notebook.cells}


def _worked(released: Path, answers: dict[str, str]) -> bytes:
    notebook = nbformat.read(released, as_version=4)
    for cell in filter(is_solution, notebook.cells):
        cell.source = answers.get(cell.metadata.nbgrader.grade_id, cell.source)
    return nbformat.writes(notebook).encode()
