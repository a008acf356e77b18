"""Reads `submitted/<student>/<assignment>/`. It is never changed, and links in it are never followed."""

import json
import os
import stat
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from dateutil import parser, tz

from autograder.model.course import Course
from autograder.model.files import digest
from autograder.model.notes import Cause
from autograder.model.settings import MEGABYTE, Limits

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"
"""nbgrader's exchange finds a student's feedback by it."""
REFUSED = "refused.txt"
"""Lists the entries of an LMS download that were not unpacked."""
MAX_FILES = 1000
MAX_DEPTH = 12
_CLUTTER = {"__MACOSX", "__pycache__", "selfcheck", "feedback", "Thumbs.db", "desktop.ini"}


class Refusal(msgspec.Struct, frozen=True):
    """An entry of a hand-in that was not read."""

    name: str
    reason: str
    """Continues the name: "is a link"."""
    cause: Cause = Cause.DAMAGED

    def __str__(self) -> str:
        return f"{self.name} {self.reason}" if self.name else self.reason

    @classmethod
    def too_large(cls, name: str, limits: Limits) -> Refusal:
        return cls(name, f"is too large: a hand-in may hold {limits.hand_in_mb:g} MB", Cause.TOO_LARGE)

    @classmethod
    def too_many(cls, name: str) -> Refusal:
        return cls(name, f"and what follows it: more than {MAX_FILES} files", Cause.TOO_LARGE)


@dataclass
class HandIn:
    student: str
    files: dict[str, bytes] = field(default_factory=dict)
    refused: list[Refusal] = field(default_factory=list)
    stamps: dict[str, bytes] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        parts = [part for pair in sorted((self.files | self.stamps).items()) for part in pair]
        return digest(*parts, *map(str, self.refused))

    @property
    def time(self) -> datetime | None:
        """Raises ValueError if there is a timestamp that cannot be read."""
        return parse_timestamp(self.stamps[TIMESTAMP].decode("utf-8-sig")) if TIMESTAMP in self.stamps else None


def parse_timestamp(text: str) -> datetime:
    """nbgrader's format: a date, a time, and a zone's name or offset. No zone means UTC."""
    *clock, last = text.split() or [""]
    zone = tz.gettz(last) if len(clock) == 2 and last[0].isalpha() else None
    try:
        moment = parser.parse(" ".join(clock) if zone else text)
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone or UTC)).astimezone(UTC)
    except OverflowError as error:
        raise ValueError(text) from error


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or (name.startswith(".") and name != ".") or name.endswith("-checkpoint.ipynb")


def students_with_hand_in(course: Course, assignment: str) -> list[str]:
    names = os.listdir(course.submitted) if course.submitted.is_dir() else []
    return sorted(
        name for name in names if not name.startswith(".") and (course.submitted / name / assignment).is_dir()
    )


def read_hand_in(course: Course, assignment: str, student: str) -> HandIn:
    return read_filed(course.submitted / student / assignment, student, course.settings.limits)


def refusal_file(refusals: list[Refusal]) -> bytes:
    """The content of `refused.txt`, which `read_filed` reads back."""
    return json.dumps(msgspec.to_builtins(refusals), indent=1).encode()


def _read_refusals(content: bytes) -> list[Refusal]:
    try:
        return msgspec.convert(json.loads(content), list[Refusal])
    except ValueError, RecursionError, msgspec.ValidationError:
        # Version 0.1 wrote one line for each: the name, a space and the reason.
        lines = [line.partition(".ipynb ") for line in content.decode(errors="replace").splitlines()]
        return [Refusal(f"{start}.ipynb", rest) if found else Refusal("", start) for start, found, rest in lines]


def read_filed(folder: Path, student: str, limits: Limits) -> HandIn:
    """A hand-in as the course keeps it, with its stamps and what was refused on its way in."""
    hand_in = read_folder(folder, student, limits)
    hand_in.refused += _read_refusals(hand_in.files.pop(REFUSED, b""))[:MAX_FILES]
    hand_in.stamps = {name: hand_in.files.pop(name) for name in (TIMESTAMP, SECRET) if name in hand_in.files}
    return hand_in


class _NotHers(Exception):
    pass


def read_own_folder(folder: Path, student: str, limits: Limits, owner: int) -> HandIn:
    """A folder that the student can still change. All that is read must belong to her account.

    That stops a hard link, and a link that she swaps in while the folder is being read.
    """
    try:
        return read_folder(folder, student, limits, owner)
    except _NotHers:
        return HandIn(student, refused=[Refusal("the hand-in", "holds a file of another account")])


def _require_owner(status: os.stat_result, owner: int | None) -> None:
    if owner is not None and status.st_uid != owner:
        raise _NotHers


def _read_file(path: Path, size: int, owner: int | None) -> bytes:
    # A pipe that took the file's place would otherwise keep `open` waiting.
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0))) as file:
        _require_owner(os.fstat(file.fileno()), owner)
        return file.read(size) or b""


def read_folder(folder: Path, student: str, limits: Limits, owner: int | None = None) -> HandIn:
    hand_in = HandIn(student)
    if folder.is_symlink():
        hand_in.refused.append(Refusal(folder.name, "is a link"))
        return hand_in
    room = limits.hand_in_mb * MEGABYTE
    waiting = [folder]
    for current in waiting:
        # Notebooks first, so that bulky extras cannot crowd them out.
        for path in sorted(current.iterdir(), key=lambda path: (path.suffix != ".ipynb", path.name)):
            name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
            if is_clutter(path.name):
                continue
            if len(hand_in.files) + len(hand_in.refused) + len(waiting) > MAX_FILES:
                hand_in.refused.append(Refusal.too_many(name))
                return hand_in
            try:
                status = path.lstat()
                _require_owner(status, owner)
                if stat.S_ISDIR(status.st_mode) and name.count("/") < MAX_DEPTH and os.access(path, os.R_OK | os.X_OK):
                    waiting.append(path)
                elif not stat.S_ISREG(status.st_mode):
                    hand_in.refused.append(
                        Refusal(name, "is a link" if path.is_symlink() else "is not an ordinary file")
                    )
                elif status.st_size > room:
                    hand_in.refused.append(Refusal.too_large(name, limits))
                else:
                    hand_in.files[name] = _read_file(path, status.st_size, owner)
                    room -= status.st_size
            except OSError as error:
                hand_in.refused.append(Refusal(name, f"cannot be read: {error.strerror}"))
    return hand_in
