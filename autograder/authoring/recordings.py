"""Recording a self-check's outputs is the slow part of a build, so the last recording is kept."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import platformdirs

from autograder.authoring.public import write_selfcheck
from autograder.model.course import Course
from autograder.model.files import digest, write_atomically, write_if_changed
from autograder.model.sources import selfcheck_digest

RECORDING = "examples.json"
MAX_CACHED = 100


def recordings_folder(course: Course, name: str) -> Path:
    """Holds the last self-check under the digest of its sources. The one in `release/` may have been edited."""
    return course.private_folder() / "built" / name / "selfcheck"


def write_selfcheck_for(course: Course, name: str, reference: str, target: Path) -> None:
    """Writes `reference.py`, and the self-check that follows from it."""
    write_if_changed(course.solutions / name / "reference.py", reference)
    recordings = recordings_folder(course, name)
    current = recordings / selfcheck_digest(course, name)
    write_selfcheck(course.solutions / name, target, current)
    if not current.exists():
        shutil.rmtree(recordings, ignore_errors=True)
        shutil.copytree(target, recordings / "draft").rename(current)


@contextlib.contextmanager
def cached_recording(course: Course, name: str) -> Iterator[None]:
    """Around a bundled lesson's first build: every new course of this user would record the same outputs."""
    sources = selfcheck_digest(course, name)
    recording = recordings_folder(course, name) / sources / RECORDING
    versions = [version(package) for package in ("clusterlab", "numpy", "scipy", "scikit-learn", "pandas")]
    cached = platformdirs.user_cache_path("clusterlab") / "recordings" / f"{digest(sources, *versions)}.json"
    with contextlib.suppress(OSError):
        write_atomically(recording, cached.read_bytes())
    yield
    # A home folder may be read-only.
    with contextlib.suppress(OSError):
        if not cached.exists():
            _add_to_cache(recording, cached)


def _add_to_cache(recording: Path, cached: Path) -> None:
    cached.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
        recording.copy_into(scratch).replace(cached)
    for old in sorted(cached.parent.glob("*.json"), key=lambda path: path.stat().st_mtime)[:-MAX_CACHED]:
        old.unlink()
