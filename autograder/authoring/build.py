"""Master notebooks to `release/`, `reference.py` and the gradebook. A failure leaves the old release in place."""

import contextlib
import copy
import fnmatch
import json
import logging
import os
import shutil
import sys
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbgrader import preprocessors
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.nbgraderformat import SchemaTooNewError, SchemaTooOldError, ValidationError
from traitlets.utils.importstring import import_item

from autograder.authoring import pictures
from autograder.authoring.recordings import write_selfcheck_for
from autograder.authoring.reference import exercise_names, reference_source
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import digest, files_under, replace_folder, write_atomically
from autograder.model.master import Master, MasterCell, MasterNotebook, refuse_duplicate_masters
from autograder.model.sources import (
    is_backup,
    lasting_metadata,
    named_datasets,
    read_notebook,
    source_digest,
)
from autograder.record.gradebook import Gradebook

_QUIET = logging.Logger("nbgrader", logging.CRITICAL)


def build(course: Course, name: str) -> Master:
    """Replaces the assignment's release with one made from its sources alone."""
    with course.locked():
        draft = course.release / f".{name}.draft"
        shutil.rmtree(draft, ignore_errors=True)
        try:
            master = write_release(course, name, draft)
            with Gradebook(course) as gradebook:
                gradebook.sync_assignment(master)
            _replace_release(course, name, draft)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        _link_helpers(course, name)
        master.save(course)
        return master


def write_release(course: Course, name: str, folder: Path) -> Master:
    """Writes what students get into a new folder, and records nothing in the gradebook."""
    refuse_duplicate_masters(course, name)
    folder.mkdir(parents=True)
    try:
        sources = {path: _read_master(path) for path in course.masters(name)}
        cells = [cell for notebook in sources.values() for cell in notebook.cells]
        _copy_files(course, name, folder, "\n".join(cell.source for cell in cells))
        exported = reference_source(name, cells) if exercise_names(cells) else ""
        notebooks = [_generate(course, path, notebook, folder) for path, notebook in sources.items()]
        if exported:
            write_selfcheck_for(course, name, exported, folder / "selfcheck")
    except UserError, OSError:
        raise
    except Exception as error:
        raise UserError(f"{name} cannot be built: {_cause(error)}") from error
    return Master(name, source_digest(course, name), notebooks)


def _cause(error: BaseException) -> str:
    if isinstance(error, SchemaTooOldError):
        return "it has an old version of nbgrader's metadata. Back up the course, then run `nbgrader update .` in it."
    if isinstance(error, SchemaTooNewError):
        return "it was written with a newer nbgrader than this one. Install the latest clusterlab and nbgrader."
    if isinstance(error, ValidationError):
        # nbgrader hides the reason behind a general sentence.
        error = error.__context__ or error
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


def _read_master(path: Path) -> Any:
    """Without the traces of editing and running it. Widgets' saved state holds outputs."""
    read_notebook(path)  # names a damaged file
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.pop("widgets", None)
    if "name" in notebook.metadata.get("language_info", {}):
        notebook.metadata.language_info = {"name": notebook.metadata.language_info.name}
    for cell in notebook.cells:
        cell.metadata = nbformat.from_dict(lasting_metadata(cell.metadata))
    return notebook


def _copy_files(course: Course, name: str, draft: Path, text: str) -> None:
    layout = CourseDirectory(config=course.config)
    copies = {}
    for file in files_under(course.source / name):
        relative = file.relative_to(course.source / name)
        if _is_given(relative, layout):
            copies[relative] = file
    copies |= {Path("data", file.name): file for file in named_datasets(course, text)}
    for relative, file in copies.items():
        (draft / relative).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, draft / relative)


def _is_given(file: Path, layout: CourseDirectory) -> bool:
    """As in nbgrader, `ignore` also applies to folders, and `include` to files alone."""
    if file.parts[0] in ("selfcheck", pictures.FOLDER) or is_backup(file):
        return False
    if any(fnmatch.filter(file.parts, pattern) for pattern in [*layout.ignore, "*.ipynb"]):
        return False
    return any(fnmatch.fnmatch(file.name, pattern) for pattern in layout.include or ["*"])


def _generate(course: Course, path: Path, notebook: Any, draft: Path) -> MasterNotebook:
    """nbgrader's own steps, except that the cells which it would save in the gradebook are returned."""
    _require_python(course, path, notebook)
    resources = {
        "nbgrader": {"assignment": path.parent.name, "notebook": path.stem, "student": "."},
        "metadata": {"path": str(path.parent), "name": path.stem},
    }
    written = [(cell, cell.source) for cell in notebook.cells]
    graded = notebook
    converter = GenerateAssignment(coursedir=CourseDirectory(config=course.config), config=course.config)
    with contextlib.chdir(course.root):
        for step in converter.preprocessors:
            step = import_item(step) if isinstance(step, str) else step
            if step is preprocessors.SaveCells:
                graded = copy.deepcopy(notebook)
            elif step is not preprocessors.InstantiateTests or any("AUTOTEST" in c.source for c in notebook.cells):
                notebook, resources = step(config=course.config, log=_QUIET)(notebook, resources)
    for cell, source in written:
        if cell.source != source:
            _drop_hidden_pictures(cell)
    pictures.show_pictures(notebook, path)
    (draft / path.name).write_text(nbformat.writes(notebook) + "\n", encoding="utf-8")
    cells = [
        MasterCell(
            id=cell.get("id", ""),
            cell_type=cell.cell_type,
            source=cell.source,
            released=released.source,
            metadata=cell.metadata,
            attachments=released.get("attachments", {}),
        )
        for cell, released in zip(graded.cells, notebook.cells, strict=True)
    ]
    return MasterNotebook(path.stem, graded.metadata, cells)


def _drop_hidden_pictures(cell: Any) -> None:
    """nbgrader takes a model answer's text out of its cell, but leaves the pictures that were pasted into it."""
    for name in list(cell.get("attachments", {})):
        if name not in unquote(cell.source):
            del cell.attachments[name]


def _require_python(course: Course, path: Path, notebook: Any) -> None:
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language != "python":
        raise UserError(f"{path.relative_to(course.root)} is a {language} notebook; clusterlab grades Python only.")


def _replace_release(course: Course, name: str, draft: Path) -> None:
    """Files that someone has edited or added in the old release are set aside, not lost."""
    release = course.release / name
    listing = course.private_folder() / "built" / name / "files.json"
    built = _file_digests(draft)
    if listing.exists():
        untouched = [*json.loads(listing.read_text()).items(), *built.items()]
        edited = [file for file, content in _file_digests(release).items() if (file, content) not in untouched]
        aside = course.private / "edited-releases" / f"{name}-{datetime.now():%Y%m%d-%H%M%S}"
        for file in edited:
            write_atomically(aside / file, (release / file).read_bytes())
        if edited:
            print(
                f"{course.release.name}/{name} is built from {course.source.name}/{name}, so edits to it do not go "
                f"out. {', '.join(edited[:3])}: your version is in {aside.relative_to(course.root)}.",
                file=sys.stderr,
            )
    replace_folder(draft, release)
    write_atomically(listing, json.dumps(built))


def _file_digests(folder: Path) -> dict[str, str]:
    return {file.relative_to(folder).as_posix(): digest(file.read_bytes()) for file in files_under(folder)}


def _link_helpers(course: Course, name: str) -> None:
    """So that the master notebook runs in its own folder."""
    for helper in ("selfcheck", "data"):
        link, target = course.source / name / helper, course.release / name / helper
        if target.exists() and not os.path.lexists(link):
            # Windows allows links only in developer mode.
            with contextlib.suppress(OSError):
                link.symlink_to(os.path.relpath(target, link.parent), target_is_directory=True)
        elif link.is_symlink() and link.resolve() == target.resolve() and not target.exists():
            link.unlink()
