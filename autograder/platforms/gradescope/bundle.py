"""Builds the zip: two scripts, the engine, and a course that holds one assignment."""

import io
import json
import re
import shutil
import stat
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path

from autograder.authoring.current import ensure_built
from autograder.lms.exchange import Exchange
from autograder.model.course import CONFIG_FILE, Course
from autograder.model.errors import UserError
from autograder.model.files import files_under, write_atomically
from autograder.model.master import Master, source_digest
from autograder.record.gradebook import Gradebook

SCRIPTS = ("setup.sh", "run_autograder")
_HERE = Path(__file__).resolve().parent


def write_bundle(course: Course, assignment: str, target: Path, sandbox: bool, details: str) -> float:
    """Returns the points that the autograder can give."""
    _check_target(course, target)
    with course.locked(), tempfile.TemporaryDirectory() as folder:
        master = ensure_built(course, assignment)
        files = {f"course/{name}": content for name, content in _course_files(course, master, Path(folder))}
    files |= {f"engine/{name}": content for name, content in _engine_files()}
    # Read as text, because a checkout on Windows may have given them CRLF.
    files |= {name: (_HERE / name).read_text("utf-8").encode() for name in SCRIPTS}
    files["requirements.txt"] = "".join(f"{line}\n" for line in _requirements()).encode()
    files["python-version"] = f"{sys.version_info.major}.{sys.version_info.minor}\n".encode()
    files["bundle.json"] = json.dumps({"assignment": assignment, "sandbox": sandbox, "details": details}).encode()

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode would be ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    _write_privately(target, content.getvalue())
    return sum(cell.points for each in master.notebooks for cell in each.cells if cell.role in ("check", "test"))


def _check_target(course: Course, target: Path) -> None:
    if target.is_dir() or target.suffix.lower() != ".zip":
        raise UserError(f"{target} is not the name of a zip file. Give one like autograder.zip.")
    exchange = Exchange(course).root
    if any(target.resolve().is_relative_to(folder.resolve()) for folder in (course.source, course.release, exchange)):
        raise UserError(f"Students would get {target}, and it holds the solutions. Choose another folder.")


def _write_privately(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as private:
        draft = Path(private, target.name)
        draft.write_bytes(content)
        draft.chmod(0o600)
        draft.replace(target)


def _course_files(course: Course, master: Master, folder: Path) -> Iterator[tuple[str, bytes]]:
    """Already built, and with the limits as its only settings: the others name places on this machine."""
    name = master.name
    (folder / "source" / name).mkdir(parents=True)
    (folder / CONFIG_FILE).write_text(
        "c = get_config()\n"
        + "".join(f"c.Clusterlab.{key} = {value!r}\n" for key, value in asdict(course.settings.limits).items())
    )
    copy = Course(folder)
    for origin, place in (
        (course.release / name, copy.release / name),
        (course.solutions / name, copy.solutions / name),
        (course.datasets, copy.datasets),
    ):
        for file in files_under(origin):
            write_atomically(place / file.relative_to(origin), file.read_bytes())
    for notebook in course.masters(name):
        shutil.copyfile(notebook, copy.source / name / notebook.name)
    write_atomically(copy.private_folder() / "seed", course.seed + "\n")
    replace(master, built_from=source_digest(copy, name)).save(copy)
    with Gradebook(copy) as gradebook:
        gradebook.sync_assignment(master)
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            yield file.relative_to(folder).as_posix(), file.read_bytes()


def _engine_files() -> Iterator[tuple[str, bytes]]:
    package = _HERE.parents[1]
    for file in files_under(package):
        if file.name != "course.zip":
            yield file.relative_to(package.parent).as_posix(), file.read_bytes()
    version = metadata.version("clusterlab")
    description = f"Metadata-Version: 2.1\nName: clusterlab\nVersion: {version}\n"
    yield f"clusterlab-{version}.dist-info/METADATA", description.encode()


def _requirements() -> Iterator[str]:
    """At the versions installed here, so that Gradescope computes what this machine does."""
    for requirement in metadata.requires("clusterlab") or []:
        if "extra ==" not in requirement:
            name = re.split(r"[^\w.-]", requirement)[0]
            try:
                yield f"{name}=={metadata.version(name).partition('+')[0]}"
            except metadata.PackageNotFoundError:
                yield requirement
