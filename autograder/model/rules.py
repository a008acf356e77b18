"""What an assignment's verdicts depend on. Prose, points, outputs and an editor's metadata are no part of it."""

import json
from dataclasses import asdict
from pathlib import Path

from autograder.model.course import Course
from autograder.model.files import digest, digest_files, files_under
from autograder.model.master import MasterCell, MasterNotebook
from autograder.model.settings import Limits
from autograder.model.sources import is_backup

_NBGRADER_SETTINGS = (
    ("Autograde", "exclude_overwriting"),
    ("CourseDirectory", "ignore"),
    ("CourseDirectory", "include"),
    ("Execute", "timeout"),
    ("ExecutePreprocessor", "timeout"),
)
# Guides and rubrics are for people, and the reference is exported from the master's cells.
_UNJUDGED = ("*.md", "*.toml", "reference.py")


def rules_digest(course: Course, assignment: str, notebooks: list[MasterNotebook]) -> str:
    """Changes whenever the judge could find something else in the same hand-in.

    clusterlab's own version is left out on purpose: installing a newer one changes no mark unasked.
    """
    cells = {notebook.name: list(filter(None, map(_meaning, notebook.cells))) for notebook in notebooks}
    given = _without(files_under(course.source / assignment), ("*.ipynb",))
    checks = _without(files_under(course.solutions / assignment), _UNJUDGED)
    code = [cell.source for notebook in notebooks for cell in notebook.cells if cell.role != "text"]
    code += [path.read_text("utf-8", "replace") for path in checks if path.suffix == ".py"]
    files = digest_files([*given, *checks, *_datasets_in_use(course, "\n".join(code))])
    return digest(json.dumps(cells), files, course.seed, repr(_settings(course)))


def _without(paths: list[Path], patterns: tuple[str, ...]) -> list[Path]:
    return [path for path in paths if not is_backup(path) and not any(map(path.match, patterns))]


def _meaning(cell: MasterCell) -> list[str]:
    """Empty for a cell that neither runs nor carries points."""
    lines = [line.rstrip() for line in cell.source.splitlines() if line.strip()]
    if cell.role in ("written", "task"):
        return [cell.role, cell.grade_id, cell.cell_type]
    if cell.role == "text":
        return []
    if cell.role == "demo":
        return [line for line in lines if line.startswith(("import ", "from "))]
    if cell.role in ("code", "locked"):
        return lines
    return [cell.role, cell.grade_id, *lines]


def _datasets_in_use(course: Course, code: str) -> list[Path]:
    files = _without(files_under(course.datasets), ("*.md", "*.LICENSE.txt"))
    modules = [path for path in files if path.suffix == ".py"]
    code += "".join(path.read_text("utf-8", "replace") for path in modules)
    return [path for path in files if path in modules or path.stem in code]


def _settings(course: Course) -> dict[str, object]:
    """Only those that the course sets, so that a limit which a later version adds changes nothing."""
    defaults = asdict(Limits())
    settings = {name: float(value) for name, value in asdict(course.settings.limits).items() if value != defaults[name]}
    for section, name in _NBGRADER_SETTINGS:
        if name in course.config[section]:
            value = course.config[section][name]
            # A list that the settings only extend is a lazy object.
            settings[f"{section}.{name}"] = value.to_dict() if hasattr(value, "to_dict") else value
    return dict(settings)
