"""What the judge asks a student's process to run."""

from dataclasses import dataclass
from enum import Enum, auto


class Mode(Enum):
    WHOLE = auto()
    """As a kernel runs a cell: it ends at the first error."""
    TEST = auto()
    """The same, for a test cell. Its source may hold secrets."""
    STATEMENTS = auto()
    """Each statement by itself, so that one that fails does not take its neighbours along."""
    DEFINITIONS = auto()
    """Only what takes no time, and what the answers need."""
    DEMO = auto()
    """Only what the answers need."""


@dataclass(frozen=True)
class Step:
    source: str
    mode: Mode
    by_student: bool = True
    capture: bool = False
    """Whether the teacher needs its plots and its last value."""
    public_lines: frozenset[str] | None = None
    """For a test with a hidden region: the lines whose output the student may see."""


@dataclass(frozen=True)
class Script:
    """One notebook."""

    steps: list[Step]
    exercises: list[str]
    """The functions with hidden checks."""
    visible_tests: list[str]
    """The ordinary test cells as they were released."""
    asked_twice: frozenset[str]
    """Functions that several answer cells define in turn."""

    @property
    def has_only_hidden_checks(self) -> bool:
        """Whether its marks come from calling functions alone, and not from what its cells do."""
        return bool(self.exercises) and not self.visible_tests
