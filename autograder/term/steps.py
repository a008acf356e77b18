"""The next thing to do in an assignment."""

from collections.abc import Collection
from enum import StrEnum, auto

from autograder.intake.hand_in import students_with_hand_in
from autograder.record.gradebook import Gradebook
from autograder.record.history import Placed
from autograder.record.ledger import Dossier
from autograder.record.standing import Standings
from autograder.record.store import View
from autograder.term.inbound import waiting_entries
from autograder.term.overview import Progress


class Step(StrEnum):
    RELEASE = auto()
    COLLECT = auto()
    GRADE = auto()
    ATTEND = auto()
    MARK = auto()
    HAND_BACK = auto()
    EXPORT = auto()


def uncollected(gradebook: Gradebook, standings: Standings) -> set[str]:
    """The students with a hand-in in the exchange or a new folder. It opens no file, so it overlooks an edited one."""
    assignment = standings.assignment
    entries, _ = waiting_entries(gradebook, assignment, standings.ledger)
    placed = gradebook.store.memos(View.SUBMITTED, assignment, Placed)
    folders = set(students_with_hand_in(gradebook.course, assignment))
    return {entry.student for entry in entries} | (folders - placed.keys())


def next_step(standings: Standings, progress: Progress, not_collected: Collection[str]) -> Step:
    """In the order in which they hold a mark back."""
    if not_collected or progress.to_grade:
        return Step.GRADE
    if not standings.handed_in:
        return Step.COLLECT if progress.released else Step.RELEASE
    if progress.attention:
        return Step.ATTEND
    if progress.to_mark:
        return Step.MARK
    with_feedback = [student for student, standing in standings.handed_in.items() if standing.final]
    if not all(_has_her_feedback(standings.ledger.dossier(student)) for student in with_feedback):
        return Step.HAND_BACK
    return Step.EXPORT


def _has_her_feedback(dossier: Dossier) -> bool:
    news = [mark.at for mark in dossier.marks] + [attempt.delivery.at for attempt in dossier.attempts]
    return dossier.handed_back is not None and dossier.handed_back >= max(news)
