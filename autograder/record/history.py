"""`history/`: the files of every attempt and every repair. Nothing there is ever changed."""

import shutil
from datetime import UTC, datetime

from msgspec import Struct

from autograder.intake.hand_in import REFUSED, HandIn, read_filed, refusal_file
from autograder.model.course import Course
from autograder.model.files import write_folder
from autograder.record.facts import Files


def without_stamps(hand_in: HandIn) -> HandIn:
    return HandIn(hand_in.student, hand_in.files, hand_in.refused)


def as_folder(hand_in: HandIn) -> dict[str, bytes]:
    refusals = {REFUSED: refusal_file(hand_in.refused)} if hand_in.refused else {}
    return hand_in.files | hand_in.stamps | refusals


def stamp(time: datetime) -> bytes:
    """As nbgrader writes `timestamp.txt`."""
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC".encode()


def keep(course: Course, assignment: str, student: str, hand_in: HandIn) -> Files:
    """The digest is that of the files as they are read back, so it is the same wherever they came from."""
    parent = course.closed_folder(course.history) / student / assignment
    incoming = parent / ".incoming"
    write_folder(incoming, as_folder(without_stamps(hand_in)))
    digest = read_filed(incoming, student, course.settings.limits).digest
    folder = parent / digest[:12]
    if folder.exists():
        shutil.rmtree(incoming)
    else:
        incoming.rename(folder)
    return Files(digest, folder.relative_to(course.history).as_posix())


def is_kept(course: Course, files: Files) -> bool:
    return (course.history / files.folder).is_dir()


def read_kept(course: Course, files: Files) -> HandIn:
    """It is named by its digest, since a verdict does not depend on whose the files are."""
    if not is_kept(course, files):
        return HandIn(files.digest)
    return without_stamps(read_filed(course.history / files.folder, files.digest, course.settings.limits))


class Placed(Struct, array_like=True):
    """What a student's folder in `submitted/` held when it was last read or written."""

    digest: str
    receipt: str
