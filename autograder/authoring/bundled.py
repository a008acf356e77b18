"""The course that comes with clusterlab, and a course's record of the version that it took from there."""

import zipfile
from pathlib import Path

import msgspec

from autograder.authoring.parts import FilePrint, fingerprint
from autograder.model.course import CONFIG_FILE, Course
from autograder.model.errors import UserError
from autograder.model.files import files_under

PACKAGE = Path(__file__).resolve().parents[1]
COURSE_FOLDERS = ("source", "solutions", "datasets")
BASE_FILE = ".clusterlab-base.json"
"""Beside the lessons, so that it follows them into git."""
_FIRST_BASE = Path(__file__).with_name("first_base.json")
"""For the courses of the first version, which kept no record."""

type Base = dict[str, FilePrint]


def bundled_files() -> dict[str, bytes]:
    """By their paths in a course: from the wheel's archive, or else from the checkout."""
    if (PACKAGE / "course.zip").exists():
        with zipfile.ZipFile(PACKAGE / "course.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    checkout = PACKAGE.parent
    files = [*checkout.glob("nbgrader_config.*"), *(f for name in COURSE_FOLDERS for f in files_under(checkout / name))]
    return {file.relative_to(checkout).as_posix(): file.read_bytes() for file in files}


def is_upgraded(path: str) -> bool:
    """The settings are the teacher's alone, and the build writes the references."""
    return path != CONFIG_FILE and not path.endswith("/reference.py")


def base_of(files: dict[str, bytes]) -> Base:
    """The record of a course that holds just these files."""
    return {path: fingerprint(path, content) for path, content in files.items() if is_upgraded(path)}


def encode_base(base: Base) -> bytes:
    """One line for each file, so that git can show what an upgrade changed."""
    lines = [msgspec.json.encode(path) + b":" + msgspec.json.encode(base[path]) for path in sorted(base)]
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def read_base(course: Course) -> Base:
    """What the course's files were when `init` or the last upgrade wrote them."""
    file = course.root / BASE_FILE
    try:
        return msgspec.json.decode((file if file.exists() else _FIRST_BASE).read_bytes(), type=dict[str, FilePrint])
    except msgspec.DecodeError as error:
        raise UserError(f"{BASE_FILE} cannot be read: {error}. Restore it from git or from a backup.") from None
