"""Worked solutions, to hand out after the deadline."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions
from nbgrader.utils import is_solution

from autograder.authoring.build import build
from autograder.authoring.leaks import refuse_leaks
from autograder.model.course import Course
from autograder.model.files import files_under, write_atomically
from autograder.selfcheck.personal import NAME_VARIABLE


def write_solution(course: Course, assignment: str) -> Path:
    """A zip of the release with its answer cells filled in. Nothing else comes from the master."""
    release, name = course.release / assignment, f"{assignment}-solution"
    packed = io.BytesIO()
    with course.locked(), zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        refuse_leaks(course, build(course, assignment), release)
        files = {file.relative_to(release).as_posix(): file.read_bytes() for file in files_under(release)}
        for file, content in (files | worked_notebooks(course, assignment)).items():
            archive.writestr(f"{name}/{file}", content)
    target = course.closed_folder(course.outbox) / f"{name}.zip"
    write_atomically(target, packed.getvalue(), mode=course.private_mode & 0o666)
    return target


def worked_notebooks(course: Course, assignment: str, signed_as: str = "") -> dict[str, bytes]:
    """The built release's notebooks by file name, with the master's answers filled in."""
    release = course.release / assignment
    masters = course.masters(assignment)
    return {each.name: _worked(release / each.name, _answers(course, each), signed_as) for each in masters}


def _answers(course: Course, master: Path) -> dict[str, str]:
    notebook: Any = nbformat.read(master, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if is_solution(cell)]
    # An answer may hold hidden tests or a mark scheme, between the course's own delimiters.
    for step in (
        ClearHiddenTests(config=course.config, enforce_metadata=False),
        ClearMarkScheme(config=course.config, enforce_metadata=False, check_attachment_leakage=False),
    ):
        notebook, _ = step.preprocess(notebook, {})
    marks = ClearSolutions(config=course.config)
    begin, end = re.escape(marks.begin_solution_delimeter), re.escape(marks.end_solution_delimeter)
    marker = re.compile(rf"^.*({begin}|{end}).*\n?", re.MULTILINE)
    return {cell.metadata.nbgrader.grade_id: marker.sub("", cell.source).rstrip() for cell in notebook.cells}


def _worked(released: Path, answers: dict[str, str], signed_as: str) -> bytes:
    notebook = nbformat.read(released, as_version=4)
    for cell in filter(is_solution, notebook.cells):
        cell.source = answers.get(cell.metadata.nbgrader.grade_id, cell.source)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = cell.source.replace(f'{NAME_VARIABLE} = ""', f'{NAME_VARIABLE} = "{signed_as}"')
    return nbformat.writes(notebook).encode()
