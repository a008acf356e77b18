"""What a judge needs in order to grade one assignment, and what it gives back."""

import copy
import fnmatch
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from traitlets.config.loader import LazyConfigValue

from autograder.model.course import CONFIG_FILE, Course
from autograder.model.errors import UserError
from autograder.model.files import files_under
from autograder.model.master import Master
from autograder.model.settings import Limits
from autograder.model.sources import is_backup
from autograder.model.verdict import Verdict

UNLIMITED_CELL_SECONDS = 600
"""For a course that sets no limit, so that one endless loop cannot hold up the class."""


@dataclass(frozen=True)
class Job:
    master: Master
    solutions: Path
    """This assignment's folder. The generators lie in `datasets/`, beside its parent."""
    release: Path
    """The folder of all releases."""
    secrets: list[Path]
    seed: str
    limits: Limits
    sandbox: bool
    cache: Path
    editions: list[Master] = field(default_factory=list)
    """Earlier versions of the master, from which students may have worked."""
    practice: bool = False
    """For early feedback: inputs that decide nothing."""
    editable_files: list[str] = field(default_factory=list)
    """The teacher's files that a student's own version replaces."""
    unreleased_files: dict[str, bytes] = field(default_factory=dict)
    """What `CourseDirectory.include` keeps from students. As in nbgrader, tests can still use it."""

    @classmethod
    def of(cls, course: Course, master: Master, sandbox: bool) -> Job:
        """The job for an assignment that has been built."""
        secrets = [course.root, course.source, course.submitted, course.autograded, course.feedback, course.gradebook]
        secrets += [course.history, course.exchange / course.id / "inbound"]
        return cls(
            master,
            course.solutions / master.name,
            course.release,
            secrets,
            course.seed,
            _limits(course),
            sandbox,
            cache=course.private_folder() / "fonts",
            editable_files=list(_setting(course, "Autograde", "exclude_overwriting", {}).get(master.name, [])),
            unreleased_files=_unreleased_files(course, master),
        )

    @property
    def check_files(self) -> list[Path]:
        """The hidden checks, and the data that they may use."""
        return [*files_under(self.solutions), *files_under(self.solutions.parents[1] / "datasets")]


def _setting(course: Course, section: str, name: str, default: Any) -> Any:
    value = course.config[section].get(name, default)
    # A list or a dictionary that the settings only extend is a lazy object.
    return value.get_value(default) if isinstance(value, LazyConfigValue) else value


def _limits(course: Course) -> Limits:
    """nbgrader's limit on a cell holds unless the course sets ours."""
    limits = course.settings.limits
    if "cell_seconds" in course.config.Clusterlab:
        return limits
    inherited = _setting(course, "ExecutePreprocessor", "timeout", limits.cell_seconds)
    timeout = _setting(course, "Execute", "timeout", inherited)
    if not isinstance(timeout, int | float | None):
        raise UserError(f"{CONFIG_FILE}: Execute.timeout must be a number of seconds or None, not {timeout!r}.")
    return copy.replace(limits, cell_seconds=timeout if timeout and timeout > 0 else UNLIMITED_CELL_SECONDS)


def _unreleased_files(course: Course, master: Master) -> dict[str, bytes]:
    if not any(cell.role == "test" for notebook in master.notebooks for cell in notebook.cells):
        return {}
    included = _setting(course, "CourseDirectory", "include", ["*"]) or ["*"]
    ignored = [*_setting(course, "CourseDirectory", "ignore", ["*.pyc", "feedback"]), "*.ipynb"]
    files = {}
    for path in files_under(course.source / master.name):
        name = path.relative_to(course.source / master.name)
        is_ignored = is_backup(path) or any(fnmatch.filter(name.parts, pattern) for pattern in ignored)
        if not is_ignored and not any(fnmatch.fnmatch(name.name, pattern) for pattern in included):
            files[name.as_posix()] = path.read_bytes()
    return files


@dataclass
class Graded:
    verdict: Verdict
    files: dict[str, bytes] = field(default_factory=dict)
    """For `autograded/`: the notebooks as they ran, and the pictures that they show."""
