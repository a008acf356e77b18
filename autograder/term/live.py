"""The record for a program that stays up. An assignment's standings are kept until anything behind them changes."""

import copy
from pathlib import Path
from typing import Self

from autograder.model.course import CONFIG_FILE, Course
from autograder.model.files import digest, files_under
from autograder.record.gradebook import Gradebook
from autograder.record.standing import Standings


class LiveRecord:
    """For one thread. What is written through its own gradebook must be followed by `update` or `forget`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._settings = _stamp([folder / CONFIG_FILE])
        self.gradebook = Gradebook(Course(folder))
        self._kept: dict[str, tuple[str, Standings]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.gradebook.db.close()

    @property
    def course(self) -> Course:
        return self.gradebook.course

    def follow_settings(self) -> None:
        """Reads the course's settings again if they were edited."""
        settings = _stamp([self._folder / CONFIG_FILE])
        if settings != self._settings:
            gradebook = Gradebook(Course(self._folder))
            self.gradebook.db.close()
            self.gradebook, self._settings, self._kept = gradebook, settings, {}

    def standings(self, assignment: str) -> Standings:
        """Everyone's, without the work that has not been collected yet."""
        version = self._version(assignment)
        if assignment not in self._kept or self._kept[assignment][0] != version:
            self._kept[assignment] = version, self.gradebook.standings(assignment)
        return self._kept[assignment][1]

    def term(self) -> list[Standings]:
        """The assignments that anybody has handed in."""
        on_record = self.gradebook.store.assignments()
        everything = [self.standings(name) for name in self.course.assignments() if name in on_record]
        return [standings for standings in everything if standings.handed_in]

    def update(self, changed: Standings) -> None:
        """Takes the new standings of some students."""
        version, kept = self._kept.pop(changed.assignment)
        # The members of a group change with it.
        if not any(standing.group for standing in kept.everyone.values()):
            merged = copy.replace(changed, everyone=kept.everyone | changed.everyone)
            self._kept[changed.assignment] = version, merged

    def forget(self, assignment: str) -> None:
        """Computes its standings anew when they are next asked for."""
        self._kept.pop(assignment, None)

    def _version(self, assignment: str) -> str:
        # SQLite counts what other connections have committed.
        (commits,) = self.gradebook.db.execute("PRAGMA data_version").fetchone()
        folders = [self.course.source / assignment, self.course.solutions / assignment, self.course.datasets]
        return digest(str(commits), _stamp([path for folder in folders for path in files_under(folder)]))


def _stamp(paths: list[Path]) -> str:
    found = [(path, path.stat()) for path in paths if path.exists()]
    return digest(*(f"{path} {status.st_mtime_ns} {status.st_size}" for path, status in found))
