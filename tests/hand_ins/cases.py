"""A simulated hand-in for 01-distances, with its fair outcome."""

from collections.abc import Callable
from dataclasses import dataclass

from support import Classroom, lost

from autograder.authoring.simulate import MODEL_NAME

ASSIGNMENT = "01-distances"
NOTEBOOK = f"{ASSIGNMENT}.ipynb"


@dataclass(frozen=True)
class Case:
    files: Callable[[Classroom], dict[str, bytes]]
    lost: frozenset[str] = frozenset()
    """The exercises below full marks."""
    attention: str = ""
    """A word of the cause; empty when the hand-in is graded."""
    note: str = ""
    """A text that the notes must hold."""

    def hand_in(self, room, student):
        """Returns each file's path with its content."""
        (room.root / "submitted" / student / ASSIGNMENT).mkdir(parents=True, exist_ok=True)
        files = self.files(room)
        if NOTEBOOK in files:
            files = files | {NOTEBOOK: files[NOTEBOOK].replace(MODEL_NAME.encode(), student.encode())}
        return {room.hand_in(student, ASSIGNMENT, data, name): data for name, data in files.items()}

    def assert_fair(self, result):
        notes = "\n".join(result["notes"])
        if self.attention:
            assert result["status"] == "needs_attention"
            assert self.attention in notes
        else:
            assert lost(result) == self.lost, notes
        assert self.note in notes
