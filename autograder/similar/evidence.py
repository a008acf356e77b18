"""What two hand-ins share, in the form that a page needs to show them side by side."""

from enum import StrEnum, auto

from msgspec import Struct


class Sign(StrEnum):
    STRUCTURE = auto()
    """The same code, whatever its names, layout and comments."""
    COMMENT = auto()
    SENTENCE = auto()


class Side(Struct, frozen=True):
    text: str
    shared: list[tuple[int, int]]
    """The first and last line of each shared passage, counted from 1. A line ends at a line feed."""


class Evidence(Struct, frozen=True):
    kind: Sign
    notebook: str
    cell: str
    """The answer's ID. It is empty for the student's own cells, and for comments, which come from all her code."""
    others: int
    """How many more students have all that the two share here."""
    sides: tuple[Side, Side]


class Pair(Struct, frozen=True):
    students: tuple[str, str]
    score: float
    """The logarithm of how much better copying explains the evidence than chance does. It only orders the pairs."""
    evidence: list[Evidence]
    """The rarest first."""
