"""What a platform brings, and the facts that it adds to the record."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath

from autograder.intake.hand_in import REFUSED, SECRET, TIMESTAMP, HandIn, Refusal
from autograder.model.course import Course
from autograder.model.files import digest
from autograder.model.people import Sender
from autograder.record import history
from autograder.record.facts import HandedIn
from autograder.record.ledger import Dossier


@dataclass
class Delivery:
    sender: Sender
    read: Callable[[], HandIn]
    """Called when needed, so that a class is never in memory at once."""
    version: str = ""
    """Tells a fresh hand-in from an old one with the same content."""
    sequence: float | None = None
    time: datetime | None = None
    reply_to: str = ""
    late: bool = False


@dataclass
class Report:
    """What an LMS's table says about one sender's newest upload."""

    time: datetime | None = None
    draft: bool = False
    extended_until: datetime | None = None
    members: list[Sender] = field(default_factory=list)
    """If the sender is a group."""


@dataclass
class Batch:
    """One download. All its senders are on one platform."""

    deliveries: list[Delivery] = field(default_factory=list)
    reports: dict[Sender, Report] = field(default_factory=dict)


def receive(course: Course, assignment: str, student: str, delivery: Delivery, dossier: Dossier) -> HandedIn | None:
    """Keeps the files, unless this delivery has come before."""
    hand_in = storable(delivery.read())
    receipt = digest(hand_in.digest, delivery.version, delivery.reply_to)
    earlier = dossier.collected
    if earlier and (receipt in earlier.receipts or hand_in.digest == earlier.content):
        return None
    if any(receipt in attempt.receipts for attempt in dossier.attempts):
        return None
    return HandedIn(
        assignment=assignment,
        student=student,
        receipt=receipt,
        files=history.keep(course, assignment, student, hand_in),
        route=delivery.sender.route,
        time=delivery.time,
        sequence=delivery.sequence,
        late=delivery.late,
        reply_to=delivery.reply_to,
    )


def storable(hand_in: HandIn) -> HandIn:
    """Without the files that only the grader may write, and without names that no folder could hold."""
    folders = {str(parent).casefold() for name in hand_in.files for parent in PurePosixPath(name).parents}
    kept = HandIn(hand_in.student, {}, list(hand_in.refused))
    for name, content in hand_in.files.items():
        if name.casefold() in folders:
            kept.refused.append(Refusal(name, "is both a file and a folder"))
        elif name.partition("/")[0].casefold() not in (TIMESTAMP, SECRET, REFUSED):
            kept.files[name] = content
    return kept
