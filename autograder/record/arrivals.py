"""Where each hand-in came from, so that marks and feedback find their way back."""

from dataclasses import dataclass, field
from typing import Literal

type Route = Literal["exchange", "moodle", "canvas", "folder"]


@dataclass(frozen=True)
class Sender:
    """A student, as an LMS, the exchange or a file name describes them."""

    route: Route
    key: str
    """Moodle's participant number, Canvas's user or anonymous ID, a login, or a file's name."""
    name: str = ""
    email: str = ""
    anonymous: bool = False


@dataclass
class Arrival:
    student: str
    sender: Sender
    reply_to: str = ""
    """The name by which the LMS recognises a feedback file."""
    late: bool = False
    """The LMS says so, without saying by how much."""
    content: str = ""
    """A digest of what arrived last."""
    receipts: list[str] = field(default_factory=list)
    """One for each version that has arrived."""
