"""One request, as a screen sees it, and the replies that it can give."""

import contextlib
import math
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import quote, urlencode

from autograder.desk.jobs import Jobs
from autograder.desk.rendering import render
from autograder.intake.archives import MAX_NAME_BYTES
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import digest
from autograder.model.people import Student
from autograder.record.gradebook import Gradebook
from autograder.record.standing import Standings
from autograder.term.live import LiveRecord
from autograder.term.marking_queue import Leases
from autograder.term.students import class_names, find_class, find_student


class Role(StrEnum):
    TEACHER = auto()
    ASSISTANT = auto()


@dataclass(frozen=True)
class Download:
    name: str
    content: bytes


type Reply = str | dict[str, Any] | Download
"""A page, an answer to the page's script, or a file."""


@dataclass(frozen=True)
class Frame:
    """What every page shows or needs, whatever its screen."""

    root: str
    name: str
    role: Role
    links: list[tuple[str, str]]
    xsrf: str
    nonce: str

    @property
    def is_teacher(self) -> bool:
        return self.role == Role.TEACHER

    def url(self, *path: str, **query: object) -> str:
        """An address of the desk. Empty parameters are left out."""
        address = "/".join([self.root, *(quote(part, safe="") for part in path)])
        given = {name.rstrip("_"): value for name, value in query.items() if value}
        return f"{address}?{urlencode(given)}" if given else address


@dataclass
class Visit:
    frame: Frame
    record: LiveRecord
    jobs: Jobs
    leases: Leases
    assignment: str = ""
    fields: dict[str, list[str]] = field(default_factory=dict)
    uploads: dict[str, list[tuple[str, bytes]]] = field(default_factory=dict)
    body: bytes = b""

    @property
    def course(self) -> Course:
        return self.record.course

    @property
    def gradebook(self) -> Gradebook:
        return self.record.gradebook

    def text(self, name: str) -> str:
        """Empty if it was not sent."""
        return self.fields.get(name, [""])[-1]

    def number(self, name: str) -> float | None:
        """None if the field is empty."""
        return as_number(self.text(name))

    def student(self, name: str = "student") -> Student:
        """The one whom this field names."""
        return find_student(self.gradebook, self.text(name))

    def class_name(self) -> str:
        """Empty for the whole course."""
        return find_class(self.gradebook, self.text("class"))

    def standings(self) -> Standings:
        """Of the chosen class in this assignment."""
        return self.record.standings(self.assignment).of_class(self.class_name())

    def files(self, name: str) -> dict[str, bytes]:
        """The uploads of one field, under names that are safe in any folder."""
        files: dict[str, bytes] = {}
        for typed, content in self.uploads.get(name, []):
            plain = PureWindowsPath(typed).name
            if plain in ("", "..") or "\0" in plain or len(plain.encode(errors="replace")) > MAX_NAME_BYTES:
                raise UserError(f"{typed[:80]!r} cannot be a file's name. Rename the file.")
            if files.setdefault(plain, content) != content:
                raise UserError(f"Two files are called {plain}. Rename one.")
        return files

    @contextlib.contextmanager
    def saved(self, name: str) -> Iterator[Path | None]:
        """The file that was uploaded in this field, on disk for the time being."""
        with tempfile.TemporaryDirectory(dir=self.course.private_folder(), prefix="upload-") as folder:
            paths = self.save_in(Path(folder), name)
            yield paths[0] if paths else None

    def save_in(self, folder: Path, name: str) -> list[Path]:
        """Writes the uploads of one field."""
        files = self.files(name)
        folder.mkdir(exist_ok=True)
        for plain, content in files.items():
            (folder / plain).write_bytes(content)
        return [folder / plain for plain in files]

    def page(self, template: str, **values: Any) -> str:
        """A template, with what the frame around every screen needs."""
        return self.fragment(template, classes=class_names(self.gradebook), class_name=self.class_name(), **values)

    def fragment(self, template: str, **values: Any) -> str:
        """A template that the page's script puts in place."""
        return render(
            template, frame=self.frame, url=self.frame.url, course=self.course, assignment=self.assignment, **values
        )

    def question(self, title: str, changes: list[str], note: str = "") -> dict[str, Any] | None:
        """The reply that asks before a change. None once the teacher has agreed to exactly these changes."""
        consent = digest(title, note, *changes)
        if not (changes or note) or self.text("consent") == consent:
            return None
        return {"ask": self.fragment("ask.html", title=title, changes=changes, note=note), "consent": consent}


def as_number(text: str) -> float | None:
    """None for an empty text."""
    if not text.strip():
        return None
    with contextlib.suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    raise UserError(f"{text!r} is not a number.")


def done(*lines: str, go: str = "", download: str = "") -> dict[str, Any]:
    """The page loads again, or goes on to another, and shows these lines."""
    return {"notice": list(lines), "go": go, "download": download}
