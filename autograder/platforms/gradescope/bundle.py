"""Builds the zip: two scripts, the engine, and the judge's job for one assignment."""

import io
import stat
import sys
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

from autograder.authoring.gate import gated_release
from autograder.judge.job import Job
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import files_under
from autograder.platforms import parcel
from autograder.platforms.gradescope import manifest
from autograder.platforms.gradescope.report import automatic_points
from autograder.platforms.gradescope.requirements import requirements

SCRIPTS = ("setup.sh", "run_autograder")
_HERE = Path(__file__).resolve().parent


def write_bundle(
    course: Course, assignment: str, target: Path, sandbox: bool, details: str, allow_failing: bool
) -> float:
    """Returns the points that the autograder can give."""
    _check_target(course, target)
    with course.locked():
        master = gated_release(course, assignment, allow_failing, sandbox)
        job = Job.of(course, master, sandbox)
        course_files = parcel.files_of(job)
    engine_files = _engine_files()
    files = {f"course/{name}": content for name, content in course_files.items()}
    files |= {f"engine/{name}": content for name, content in engine_files.items()}
    # Read as text, because a checkout on Windows may have given them CRLF.
    files |= {name: (_HERE / name).read_text("utf-8").encode() for name in SCRIPTS}
    files["requirements.txt"] = "\n".join([*requirements(master, course_files, engine_files), ""]).encode()
    files["python-version"] = f"{sys.version_info.major}.{sys.version_info.minor}\n".encode()
    files[manifest.FILE] = manifest.Manifest(parcel.moved(job, Path("course"), []), details).encode()
    _write_privately(target, _zipped(files))
    return automatic_points(master)


def _zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode would be ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _check_target(course: Course, target: Path) -> None:
    if target.is_dir() or target.suffix.lower() != ".zip":
        raise UserError(f"{target} is not the name of a zip file. Give one like autograder.zip.")
    for_students = (course.source, course.release, course.exchange)
    if any(target.resolve().is_relative_to(folder.resolve()) for folder in for_students):
        raise UserError(f"Students would get {target}, and it holds the solutions. Choose another folder.")


def _write_privately(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as private:
        draft = Path(private, target.name)
        draft.write_bytes(content)
        draft.chmod(0o600)
        draft.replace(target)


def _engine_files() -> dict[str, bytes]:
    package = _HERE.parents[1]
    wanted = [file for file in files_under(package) if file.name != "course.zip"]
    files = {file.relative_to(package.parent).as_posix(): file.read_bytes() for file in wanted}
    version = metadata.version("clusterlab")
    description = f"Metadata-Version: 2.1\nName: clusterlab\nVersion: {version}\n"
    return files | {f"clusterlab-{version}.dist-info/METADATA": description.encode()}
