"""A gap is something that may work on the student's computer and does not work here."""

from enum import StrEnum, auto

from msgspec import Struct


class GapKind(StrEnum):
    LIBRARY = auto()
    VERSION = auto()
    SKIPPED = auto()
    """The subject is the setting whose limit made the grader leave a statement out."""
    LIMIT = auto()
    """The subject is the setting, if there is one."""
    NETWORK = auto()
    PROGRAM = auto()
    """A shell command, or another program."""
    WORKERS = auto()
    """Processes that share a calculation."""
    FILE = auto()
    SYSTEM_CALL = auto()
    DRAWING = auto()
    """Plots had to be drawn in a function, which may have used up its time."""


class Gap(Struct, frozen=True):
    kind: GapKind
    subject: str = ""
    """The library, the name, the setting or the path."""
