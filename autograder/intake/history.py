"""Keeps every version of a hand-in, so that handing in again loses nothing."""

import contextlib
import shutil

from autograder.intake.hand_in import HandIn
from autograder.model.course import Course


def keep_version(course: Course, assignment: str, hand_in: HandIn) -> None:
    version = course.history / hand_in.student / assignment / hand_in.digest[:12]
    if version.exists():
        return
    draft = version.with_name(".draft")
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(draft)
    draft.mkdir(parents=True)
    for name, content in (hand_in.files | hand_in.stamps).items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(content)
    draft.rename(version)
