"""The record for a program that stays up. An assignment's standings are kept until anything behind them changes."""

import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from autograder.model.course import CONFIG_FILE, Course
from autograder.model.files import digest, files_under
from autograder.model.people import Student
from autograder.record.gradebook import Gradebook
from autograder.record.ledger import Ledger
from autograder.record.standing import Standings


@dataclass
class _Kept:
    commits: int
    files: str
    inputs: tuple[dict[str, Student], int]
    """The class list and the newest verdict. The rest is in the standings' ledger."""
    standings: Standings


class LiveRecord:
    """For one thread. What is written through its own gradebook must be followed by `update` or `forget`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._settings = _stamp([folder / CONFIG_FILE])
        self.gradebook = Gradebook(Course(folder))
        self._kept: dict[str, _Kept] = {}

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
        # SQLite counts what other connections have committed.
        (commits,) = self.gradebook.db.execute("PRAGMA data_version").fetchone()
        files, kept = self._files(assignment), self._kept.get(assignment)
        if kept and (kept.commits, kept.files) == (commits, files):
            return kept.standings

        # Most commits concern another assignment, and finding that out is far quicker than computing.
        inputs = self.gradebook.students(), self.gradebook.store.newest_verdict(assignment)
        is_same = kept and (kept.files, kept.inputs) == (files, inputs)
        if kept and is_same and _say_the_same(kept.standings.ledger, self.gradebook.ledger(assignment)):
            standings = kept.standings
        else:
            standings = self.gradebook.standings(assignment)
        self._kept[assignment] = _Kept(commits, files, inputs, standings)
        return standings

    def term(self) -> list[Standings]:
        """The assignments that anybody has handed in."""
        on_record = self.gradebook.store.assignments()
        everything = [self.standings(name) for name in self.course.assignments() if name in on_record]
        return [standings for standings in everything if standings.handed_in]

    def update(self, changed: Standings) -> None:
        """Takes the new standings of some students."""
        kept = self._kept.pop(changed.assignment)
        everyone = kept.standings.everyone
        # The members of a group change with it.
        if not any(standing.group for standing in everyone.values()):
            kept.standings = copy.replace(changed, everyone=everyone | changed.everyone)
            self._kept[changed.assignment] = kept

    def forget(self, assignment: str) -> None:
        """Computes its standings anew when they are next asked for."""
        self._kept.pop(assignment, None)

    def _files(self, assignment: str) -> str:
        folders = [self.course.source / assignment, self.course.solutions / assignment, self.course.datasets]
        return _stamp([path for folder in folders for path in files_under(folder)])


def _say_the_same(one: Ledger, other: Ledger) -> bool:
    """The default rules for practice bear the time at which the ledger was read."""
    return one == copy.replace(other, practice=copy.replace(other.practice, at=one.practice.at))


def _stamp(paths: list[Path]) -> str:
    found = [(path, path.stat()) for path in paths if path.exists()]
    return digest(*(f"{path} {status.st_mtime_ns} {status.st_size}" for path, status in found))
