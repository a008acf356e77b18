"""Worked solutions, to hand out after the deadline."""

import json
import re
import zipfile
from pathlib import Path

from autograder.checks.sources import without_markers
from autograder.course import Course
from autograder.files import files_under

_TEACHER_ONLY = re.compile(r"^.*BEGIN (HIDDEN TESTS|MARK SCHEME)(?s:.*?)END \1.*\n?", re.MULTILINE)


def write_solution(course: Course, assignment: str) -> Path:
    """The release, with the master's solutions and model answers in its notebooks."""
    target = course.outbox / f"{assignment}-solution.zip"
    course.outbox.mkdir(mode=0o700, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files_under(course.release / assignment):
            name = file.relative_to(course.release / assignment)
            master = course.source / assignment / name
            content = _worked(master) if master in course.masters(assignment) else file.read_bytes()
            archive.writestr(f"{assignment}-solution/{name.as_posix()}", content)
    return target


def _worked(master: Path) -> bytes:
    notebook = json.loads(master.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = _TEACHER_ONLY.sub("", without_markers("".join(cell["source"]))).rstrip()
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(notebook, indent=1).encode()
