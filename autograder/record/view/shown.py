"""What was last written into nbgrader's tables. Whatever differs from it there is somebody's edit."""

import sqlite3

import msgspec

from autograder.record.view.columns import ASSIGNMENT


class ShownPart(msgspec.Struct, array_like=True):
    answer: str
    automatic: float | None
    attempted: bool
    manual: float | None
    extra: float | None
    comment: str | None


class Shown(msgspec.Struct, array_like=True):
    """One student's rows."""

    files: str
    timestamp: str | None
    extension: str | None
    flagged: bool
    penalties: dict[str, float]
    """By notebook."""
    parts: dict[str, ShownPart]
    """By the part's key."""


_DECODER = msgspec.json.Decoder(Shown)


def read_shown(db: sqlite3.Connection, assignment: str) -> dict[str, Shown]:
    rows = db.execute(
        f"""SELECT student_id, state FROM submitted_assignment s JOIN clusterlab_shown ON submission_id = s.id
        WHERE assignment_id = {ASSIGNMENT}""",
        [assignment],
    )
    return {student: _DECODER.decode(state) for student, state in rows}


def save_shown(db: sqlite3.Connection, submission: str, shown: Shown) -> None:
    db.execute("INSERT OR REPLACE INTO clusterlab_shown VALUES (?, ?)", [submission, msgspec.json.encode(shown)])
