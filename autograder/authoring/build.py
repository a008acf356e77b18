"""Master notebooks to `release/`, `reference.py` and the gradebook. A failure leaves the old release in place."""

import contextlib
import copy
import fnmatch
import logging
import os
import shutil
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import preprocessors
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from traitlets.utils.importstring import import_item

from autograder.authoring.public import write_selfcheck
from autograder.authoring.reference import exercise_names, reference_source
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import files_under, replace_folder, write_if_changed
from autograder.model.master import Master, MasterCell, MasterNotebook, source_digest
from autograder.record.gradebook import Gradebook

_QUIET = logging.Logger("nbgrader", logging.CRITICAL)


def build(course: Course, name: str) -> Master:
    with course.locked():
        draft = course.release / f".{name}.draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        try:
            notebooks = _write_release(course, name, draft)
            master = Master(name, source_digest(course, name), notebooks)
            with Gradebook(course) as gradebook:
                gradebook.sync_assignment(master)
            replace_folder(draft, course.release / name)
        except UserError, OSError:
            raise
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise UserError(f"{name} cannot be built: {type(error).__name__}: {cause}") from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        _link_helpers(course, name)
        master.save(course)
        return master


def _write_release(course: Course, name: str, draft: Path) -> list[MasterNotebook]:
    sources = {path: nbformat.read(path, as_version=4) for path in course.masters(name)}
    cells = [cell for notebook in sources.values() for cell in notebook.cells]
    _copy_files(course, name, draft, "\n".join(cell.source for cell in cells))
    exported = reference_source(name, cells) if exercise_names(cells) else ""
    notebooks = [_generate(course, path, notebook, draft) for path, notebook in sources.items()]
    if exported:
        write_if_changed(course.solutions / name / "reference.py", exported)
        write_selfcheck(course.solutions / name, draft / "selfcheck", course.release / name / "selfcheck")
    return notebooks


def _copy_files(course: Course, name: str, draft: Path, text: str) -> None:
    ignored = [*CourseDirectory(config=course.config).ignore, "*.ipynb"]
    copies = {}
    for file in files_under(course.source / name):
        relative = file.relative_to(course.source / name)
        hidden = any(fnmatch.fnmatch(part, pattern) for part in relative.parts for pattern in ignored)
        if not hidden and relative.parts[0] != "selfcheck":
            copies[relative] = file
    for file in files_under(course.datasets):
        if f"data/{file.name}" in text:
            credit = file.with_name(file.name.partition(".")[0] + ".LICENSE.txt")
            copies |= {Path("data", each.name): each for each in (file, credit) if each.exists()}
    for relative, file in copies.items():
        (draft / relative).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, draft / relative)


def _generate(course: Course, path: Path, notebook: Any, draft: Path) -> MasterNotebook:
    """nbgrader's own steps, except that the cells which it would save in the gradebook are returned."""
    _require_python(course, path, notebook)
    resources = {
        "nbgrader": {"assignment": path.parent.name, "notebook": path.stem, "student": "."},
        "metadata": {"path": str(path.parent), "name": path.stem},
    }
    graded = notebook
    converter = GenerateAssignment(coursedir=CourseDirectory(config=course.config), config=course.config)
    with contextlib.chdir(course.root):
        for step in converter.preprocessors:
            step = import_item(step) if isinstance(step, str) else step
            if step is preprocessors.SaveCells:
                graded = copy.deepcopy(notebook)
            elif step is not preprocessors.InstantiateTests or any("AUTOTEST" in c.source for c in notebook.cells):
                notebook, resources = step(config=course.config, log=_QUIET)(notebook, resources)
    (draft / path.name).write_text(nbformat.writes(notebook) + "\n", encoding="utf-8")
    cells = [
        MasterCell(
            cell.get("id", ""), cell.cell_type, cell.source, released.source, cell.metadata, cell.get("attachments", {})
        )
        for cell, released in zip(graded.cells, notebook.cells, strict=True)
    ]
    return MasterNotebook(path.stem, graded.metadata, cells)


def _require_python(course: Course, path: Path, notebook: Any) -> None:
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language != "python":
        raise UserError(f"{path.relative_to(course.root)} is a {language} notebook; clusterlab grades Python only.")


def _link_helpers(course: Course, name: str) -> None:
    """So that the master notebook runs in its own folder."""
    for helper in ("selfcheck", "data"):
        link, target = course.source / name / helper, course.release / name / helper
        if target.exists() and not os.path.lexists(link):
            # Windows allows links only in developer mode.
            with contextlib.suppress(OSError):
                link.symlink_to(os.path.relpath(target, link.parent), target_is_directory=True)
