"""Everything that can happen in a term. These structs are the stored schema of format 2.

A fact is never changed: a later one of the same kind takes its place. A new field needs a default, and any other
change a migration.
"""

import getpass
import math
from datetime import UTC, datetime
from enum import StrEnum, auto

from msgspec import Struct, field

from autograder.model.people import Route, Sender, Student


def account() -> str:
    """Whoever runs this process."""
    try:
        return getpass.getuser()
    except OSError:
        return "unknown"


class Files(Struct, frozen=True):
    """One version of a student's files."""

    digest: str
    folder: str
    """Where they are kept, under `history/`."""


class _Fact(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    assignment: str = ""
    student: str = ""
    by: str = field(default_factory=account)
    at: datetime = field(default_factory=lambda: datetime.now(UTC))


class Enrolled(_Fact, frozen=True, kw_only=True):
    details: Student | None
    """None takes the student off the list."""


class Released(_Fact, frozen=True, kw_only=True):
    edition: str
    class_name: str = ""
    """Empty for the whole course."""


class HandedBack(_Fact, frozen=True, kw_only=True):
    """The teacher has given this student her feedback."""


class Deadline(_Fact, frozen=True, kw_only=True):
    due: datetime | None
    class_name: str = ""


class Dropped(_Fact, frozen=True, kw_only=True):
    """A part counts for nobody."""

    part: str
    dropped: bool = True


class EarlyFeedback(StrEnum):
    EVERYTHING = auto()
    SCORES = auto()
    NOTHING = auto()


class Practice(_Fact, frozen=True, kw_only=True):
    """How students may try again before the deadline."""

    shown: EarlyFeedback = EarlyFeedback.EVERYTHING
    attempts: int | None = None
    """How many count, from the first on. None for all."""
    pause_minutes: float = 0


class Extension(_Fact, frozen=True, kw_only=True):
    until: datetime | None


class Excused(_Fact, frozen=True, kw_only=True):
    excused: bool = True


class Recognised(_Fact, frozen=True, kw_only=True):
    """On one platform, this sender is this student."""

    sender: Sender


class Grouped(_Fact, frozen=True, kw_only=True):
    """The student's work is the hand-in of a group, which is filed like a student."""

    group: str


class HandedIn(_Fact, frozen=True, kw_only=True):
    receipt: str
    """Names this delivery, so that the same one is never taken twice."""
    files: Files
    route: Route
    time: datetime | None = None
    """By a clock that the student cannot set."""
    sequence: float | None = None
    """Orders the deliveries of one route that come without a time."""
    late: bool = False
    """The LMS says so, without saying by how much."""
    bad_stamp: bool = False
    """It came with a time that cannot be read."""
    reply_to: str = ""
    """The name by which the platform recognises the feedback."""
    secret: bytes = b""
    """nbgrader's exchange finds a student's feedback by it."""
    competes: bool = True
    """False for a version that format 1 had replaced. It counts only if the teacher picks it."""


class Collected(_Fact, frozen=True, kw_only=True):
    """What format 1 had already taken from this student, so that none of it comes back as a new attempt."""

    receipts: list[str]
    content: str
    """The digest of the last download, which the teacher may have repaired since."""
    until: datetime | None
    """Of the exchange, it took only the newest entry."""


class Timed(_Fact, frozen=True, kw_only=True):
    """An attempt's time has become known."""

    receipt: str
    time: datetime


class Drafted(_Fact, frozen=True, kw_only=True):
    """The LMS says whether an upload is only a draft. A draft counts only if the teacher picks it."""

    receipt: str
    draft: bool


class Repaired(_Fact, frozen=True, kw_only=True):
    """The teacher put other files in the place of the student's. It applies whenever those are handed in."""

    original: str
    files: Files
    cut_from: tuple[str, ...] = ()
    """Earlier versions from which files were only removed."""


class Picked(_Fact, frozen=True, kw_only=True):
    receipt: str | None
    """None leaves the choice of the attempt to the policy again."""


class Reassigned(_Fact, frozen=True, kw_only=True):
    """All that is known so far about this student's work on the assignment belongs to another."""

    to: str


class NameJudged(_Fact, frozen=True, kw_only=True):
    """Whether the name that the personal tasks were made for is this student's."""

    signed_as: str
    accepted: bool


class HumanMark(_Fact, frozen=True, kw_only=True):
    """All that a person says about one answer. With neither a share nor ticks, the automatic mark stands."""

    part: str
    answer: str
    """The answer's digest; empty if the hand-in could not be read."""
    files: str
    """The digest of the hand-in that the marker saw; empty for a mark from before clusterlab."""
    share: float | None = None
    ticks: tuple[str, ...] | None = None
    """Rubric items. A share goes before them."""
    extra: float = 0
    """Points on top."""
    comment: str = ""


def as_share(score: float | None, extra: float, points: float) -> tuple[float | None, float]:
    """A score out of these points as a share, and the points on top. No share can say "1 out of 0"."""
    if score is None or not math.isfinite(score):
        return None, extra
    return (score / points, extra) if points else (0.0, extra + score)


type Fact = (
    Enrolled
    | Released
    | HandedBack
    | Deadline
    | Dropped
    | Practice
    | Extension
    | Excused
    | Recognised
    | Grouped
    | HandedIn
    | Collected
    | Timed
    | Drafted
    | Repaired
    | Picked
    | Reassigned
    | NameJudged
    | HumanMark
)
