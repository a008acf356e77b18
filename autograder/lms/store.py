"""Puts what has arrived into `submitted/`. What it replaces is kept in `history/`."""

import contextlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import PurePosixPath

from autograder.intake.hand_in import REFUSED, SECRET, TIMESTAMP, HandIn, read_hand_in
from autograder.intake.history import keep_version
from autograder.model.course import Course
from autograder.model.files import digest, replace_folder, write_atomically
from autograder.record.arrivals import Arrival, Sender


@dataclass
class Delivery:
    sender: Sender
    read: Callable[[], HandIn]
    """Called when needed, so that a class is never in memory at once."""
    version: str = ""
    """Tells a fresh hand-in from an old one with the same content."""
    time: datetime | None = None
    reply_to: str = ""
    late: bool = False


def _stamp(time: datetime) -> bytes:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC".encode()


def store(course: Course, assignment: str, delivery: Delivery, arrival: Arrival) -> None:
    """What has arrived before is passed over, so a teacher's repair is not undone."""
    folder = course.submitted / arrival.student / assignment
    new = _storable(delivery.read())
    content, receipt = new.digest, digest(new.digest, delivery.version, delivery.reply_to)
    if receipt not in arrival.receipts:
        arrival.receipts.append(receipt)
    elif folder.exists():
        return
    repeated = folder.exists() and content == arrival.content
    arrival.content, arrival.reply_to, arrival.late = content, delivery.reply_to, delivery.late
    if repeated:
        if delivery.time:
            write_atomically(folder / TIMESTAMP, _stamp(delivery.time))
        return
    if delivery.time:
        new.stamps[TIMESTAMP] = _stamp(delivery.time)
    if folder.is_dir():
        old = read_hand_in(course, assignment, arrival.student)
        with contextlib.suppress(ValueError):
            if old.time and delivery.time and old.time > delivery.time:
                return
        if old.digest == new.digest:
            return
        keep_version(course, assignment, old)
    draft = folder.with_name(f".{assignment}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    refusals = {REFUSED: "\n".join(new.refused).encode(errors="replace")} if new.refused else {}
    for name, data in (new.files | new.stamps | refusals).items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(data)
    replace_folder(draft, folder)


def add_time(course: Course, assignment: str, student: str, time: datetime) -> None:
    """A time that is already known stays: a later one belongs to a hand-in that has not arrived yet."""
    file = course.submitted / student / assignment / TIMESTAMP
    if file.parent.is_dir() and not file.exists():
        write_atomically(file, _stamp(time))


def _storable(hand_in: HandIn) -> HandIn:
    """Without the files that only the grader may write, and without names that no folder could hold."""
    folders = {str(parent).casefold() for name in hand_in.files for parent in PurePosixPath(name).parents}
    kept = HandIn(hand_in.student, {}, [" ".join(each.split()) for each in hand_in.refused], dict(hand_in.stamps))
    for name, content in hand_in.files.items():
        if name.casefold() in folders:
            kept.refused.append(f"{name!r} is both a file and a folder")
        elif name.partition("/")[0].casefold() not in (TIMESTAMP, SECRET, REFUSED):
            kept.files[name] = content
    return kept
