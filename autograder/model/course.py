"""A course folder: where things are, and its settings."""

import contextlib
import difflib
import functools
import os
import secrets
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from autograder.model.errors import UserError
from autograder.model.files import write_atomically
from autograder.model.settings import Settings

CONFIG_FILE = "nbgrader_config.py"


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

    def private_folder(self) -> Path:
        self.private.mkdir(mode=0o770 if self.config.CourseDirectory.get("groupshared") else 0o700, exist_ok=True)
        return self.private

    @functools.cached_property
    def seed(self) -> str:
        file = self.private_folder() / "seed"
        if not file.exists():
            write_atomically(file, secrets.token_hex(32) + "\n")
        return file.read_text().strip()

    @functools.cached_property
    def _lock(self) -> FileLock:
        return FileLock(self.private_folder() / "lock")

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """One command at a time changes a course."""
        try:
            self._lock.acquire(timeout=2)
        except Timeout:
            print("Waiting for another clusterlab command in this course to finish...", file=sys.stderr)
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()


_STRUCTURE = os.path.join("{nbgrader_step}", "{student_id}", "{assignment_id}")


def _read_config(root: Path) -> Config:
    if not (root / CONFIG_FILE).is_file():
        return Config()
    try:
        return PyFileConfigLoader(CONFIG_FILE, path=str(root)).load_config()
    except Exception as error:
        raise UserError(f"{CONFIG_FILE} cannot be read: {type(error).__name__}: {error}") from None
