"""Remarks on a hand-in. Code looks at the kind or the cause; `pages/sentences.py` makes the sentence."""

from enum import StrEnum, auto

from msgspec import Struct


class Audience(StrEnum):
    EVERYONE = auto()
    TEACHER = auto()


class NoteKind(StrEnum):
    REPAIRED = auto()
    REFUSED = auto()
    """A file of the hand-in was not read."""
    BLOCKED = auto()
    """Code crashed, reached a limit, or tried what the sandbox forbids."""
    LATE = auto()
    SET_ASIDE = auto()
    """A human mark was given for another answer."""
    OTHER = auto()


class Note(Struct, frozen=True):
    kind: NoteKind
    details: str
    audience: Audience = Audience.EVERYONE


class Cause(StrEnum):
    """Why a mark waits for the teacher."""

    NO_NOTEBOOK = auto()
    DAMAGED = auto()
    TOO_LARGE = auto()
    SEVERAL_NOTEBOOKS = auto()
    OTHER_ASSIGNMENT = auto()
    OTHER_COURSE = auto()
    DRAFT = auto()
    CANNOT_RUN = auto()
    MISSING_LIBRARY = auto()
    OTHER_VERSION = auto()
    """The code was written for another Python, or another version of a library."""
    SKIPPED_CODE = auto()
    SANDBOX_REFUSAL = auto()
    UNKNOWN_NAME = auto()
    """The personal tasks were made for a name that is not clearly the student's."""
    GRADER_FAULT = auto()
    """The student is not shown the details."""


class Problem(Struct, frozen=True):
    cause: Cause
    details: str
    """What was seen in this hand-in."""
    subjects: tuple[str, ...] = ()
    """What a remedy needs: the notebooks to choose from, the other assignment, or the library."""
    remedy: str = ""
    """For the teacher. It is the same for everyone with this problem, and is told once."""
