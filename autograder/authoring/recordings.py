"""Recording a self-check's outputs is the slow part of a build, so the last recording is kept."""

import shutil
from pathlib import Path

from autograder.authoring.public import write_selfcheck
from autograder.model.course import Course
from autograder.model.files import write_if_changed
from autograder.model.sources import selfcheck_digest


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
