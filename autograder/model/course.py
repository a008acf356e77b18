"""A course folder: where things are, and its settings."""

import contextlib
import difflib
import functools
import glob
import os
import secrets
import stat
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from autograder.model.errors import UserError
from autograder.model.files import write_atomically
from autograder.model.settings import Settings

CONFIG_FILE = "nbgrader_config.py"
STUDENT_VIEW = "student-view"


class Course:
    def __init__(self, root: Path, config: Config | None = None) -> None:
        self.config = _read_config(root) if config is None else config
        layout = self.config.CourseDirectory
        self.root = (root / layout.get("root", "")).resolve()
        self.id: str = layout.get("course_id", "") or "default_course"
        self.source, self.release, self.submitted, self.autograded, self.feedback = (
            self.root / str(layout.get(f"{step}_directory", step))
            for step in ("source", "release", "submitted", "autograded", "feedback")
        )
        self.solutions = self.root / "solutions"
        self.datasets = self.root / "datasets"
        self.reports = self.root / "reports"
        self.history = self.root / "history"
        self.outbox = self.root / "outbox"
        self.private = self.root / ".clusterlab"
        self.exchange: Path = self.root / self.config.Exchange.get("root", "exchange")
        self.private_mode = 0o770 if layout.get("groupshared") else 0o700
        if not self.source.is_dir():
            raise UserError(f"{root} is not a course folder. Change into one, or make one with `clusterlab init DIR`.")
        if Path(layout.get("directory_structure", _STRUCTURE)) != Path(_STRUCTURE):
            raise UserError(f"{CONFIG_FILE}: clusterlab needs nbgrader's default CourseDirectory.directory_structure.")
        database = layout.get("db_url", "") or "sqlite:///gradebook.db"
        if not database.startswith("sqlite:///"):
            raise UserError(
                f"{CONFIG_FILE}: clusterlab needs a SQLite gradebook; CourseDirectory.db_url names another."
            )
        self.gradebook = self.root / str(database).removeprefix("sqlite:///")
        self._locks: dict[str, BaseFileLock] = {}
        self.settings = Settings.from_section(self.config.Clusterlab)
        if self.config.LateSubmissionPlugin.get("penalty_method") == "zero":
            self.settings = replace(self.settings, late_percent_per_day=100)

    def assignments(self) -> list[str]:
        return sorted(folder.name for folder in self.source.iterdir() if self.masters(folder.name))

    def masters(self, assignment: str) -> list[Path]:
        found = [] if assignment.startswith(".") else (self.source / assignment).glob("*.ipynb")
        return sorted(path for path in found if not path.name.startswith("."))

    def assignment(self, typed: str) -> str:
        """The assignment that the teacher named; tab completion may have added a folder or a slash."""
        known = self.assignments()
        name = Path(typed).name
        if name in known:
            return name
        if not known:
            raise UserError("This course has no assignment yet. Make one with `clusterlab new NAME`.")
        containing = [each for each in known if name.lower() in each.lower()]
        nearest = containing or difflib.get_close_matches(name, known, n=1)
        advice = f"Did you mean {nearest[0]}?" if nearest else f"This course has: {', '.join(known)}."
        raise UserError(f"There is no assignment {typed!r}. {advice}")

    def closed_folder(self, folder: Path) -> Path:
        """Makes one of the course's folders, so that no other account can enter it."""
        folder.mkdir(mode=self.private_mode, parents=True, exist_ok=True)
        return folder

    def private_folder(self) -> Path:
        return self.closed_folder(self.private)

    def close_to_others(self) -> None:
        """Other accounts may pass through the course to an exchange inside it, and read nothing on the way."""
        made = [self.release, self.autograded, self.feedback, self.reports, self.outbox, self.root / STUDENT_VIEW]
        kept = [self.source, self.solutions, self.datasets, self.submitted, self.history, self.private]
        patterns = ("*.csv", "*.zip", ".git", ".gitignore", ".clusterlab*", "nbgrader_config.*")
        files = [path for pattern in patterns for path in self.root.glob(pattern)]
        files += self.gradebook.parent.glob(glob.escape(self.gradebook.name) + "*")
        for path in [*made, *kept, *files]:
            if not self.exchange.is_relative_to(path):
                _restrict(path, self.private_mode)
        _restrict(self.root, self.private_mode | 0o011)

    @functools.cached_property
    def seed(self) -> str:
        file = self.private_folder() / "seed"
        if not file.exists():
            write_atomically(file, secrets.token_hex(32) + "\n")
        return file.read_text().strip()

    @contextlib.contextmanager
    def locked(self, purpose: str = "lock") -> Iterator[None]:
        """One command at a time changes a course's files. Grading has a lock of its own, which is taken first."""
        if purpose not in self._locks:
            self._locks[purpose] = FileLock(self.private_folder() / purpose)
            self.close_to_others()
        lock = self._locks[purpose]
        try:
            lock.acquire(timeout=2)
        except Timeout:
            print("Waiting for another clusterlab command in this course to finish...", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


def _restrict(path: Path, allowed: int) -> None:
    # A colleague's file is hers to manage, and so is one on a disk that has no modes.
    with contextlib.suppress(OSError):
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & 0o777 & ~allowed:
            path.chmod(mode & (allowed | 0o7000))


_STRUCTURE = os.path.join("{nbgrader_step}", "{student_id}", "{assignment_id}")


def _read_config(root: Path) -> Config:
    if not (root / CONFIG_FILE).is_file():
        return Config()
    # As in nbgrader, the file may import a module that lies beside it.
    sys.path.insert(0, str(root.absolute()))
    try:
        return PyFileConfigLoader(str((root / CONFIG_FILE).absolute())).load_config()
    except Exception as error:
        raise UserError(f"{CONFIG_FILE} cannot be read: {type(error).__name__}: {error}") from None
    finally:
        sys.path.remove(str(root.absolute()))
