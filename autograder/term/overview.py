"""Where each assignment stands, in counts."""

from dataclasses import dataclass
from datetime import datetime

from autograder.record.standing import Hold, Standings


@dataclass
class Progress:
    assignment: str
    released: datetime | None
    due: datetime | None
    final: int
    to_grade: int
    to_mark: int
    attention: int
    missing: int


def progress_of(standings: Standings, class_name: str = "") -> Progress:
    ledger, held = standings.ledger, standings.held.values()
    released = ledger.released_to(class_name) if class_name else min(ledger.releases.values(), default=None)
    has_begun = released or standings.handed_in or held
    return Progress(
        standings.assignment,
        released,
        ledger.deadline(class_name),
        final=sum(each.final for each in standings.handed_in.values()),
        to_grade=sum(each.stale for each in held),
        to_mark=sum(each.hold == Hold.UNMARKED for each in held),
        attention=sum(each.hold == Hold.ATTENTION for each in held),
        missing=len(standings.missing) if has_begun else 0,
    )
