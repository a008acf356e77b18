"""One assignment's facts, folded into what holds now."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from autograder.model.people import Route, Sender, Student
from autograder.record import facts
from autograder.record.attempts import Attempt, attempts_of


@dataclass
class Dossier:
    """One student's work on one assignment."""

    attempts: list[Attempt] = field(default_factory=list)
    marks: list[facts.HumanMark] = field(default_factory=list)
    """Oldest first."""
    senders: dict[Route, Sender] = field(default_factory=dict)
    names: dict[str, bool] = field(default_factory=dict)
    """The teacher's word on each name that she signed with."""
    extension: facts.Extension | None = None
    collected: facts.Collected | None = None
    picked: str | None = None
    excused: bool = False
    handed_back: datetime | None = None
    group: str = ""


@dataclass
class Ledger:
    dossiers: dict[str, Dossier] = field(default_factory=dict)
    releases: dict[str, datetime] = field(default_factory=dict)
    """When each class first got the assignment. The empty name stands for the whole course."""
    deadlines: dict[str, datetime | None] = field(default_factory=dict)
    """By class, in the same way."""
    deadline_was_set: bool = False
    """Tells a deadline that was removed from one that only the LMS has."""
    dropped: set[str] = field(default_factory=set)
    practice: facts.Practice = field(default_factory=facts.Practice)

    def dossier(self, student: str) -> Dossier:
        return self.dossiers.get(student) or Dossier()

    def deadline(self, class_name: str = "") -> datetime | None:
        return self.deadlines.get(class_name, self.deadlines.get(""))

    def due(self, student: Student) -> datetime | None:
        """An extension names a moment, so it stays put when the deadline moves."""
        deadline, extension = self.deadline(student.class_name), self.dossier(student.id).extension
        if deadline and extension and extension.until:
            return max(deadline, extension.until)
        return deadline

    def released_to(self, class_name: str = "") -> datetime | None:
        return min(filter(None, (self.releases.get(""), self.releases.get(class_name))), default=None)


def fold(history: Iterable[facts.Fact]) -> Ledger:
    """`history` is in the order in which it was recorded."""
    ledger = Ledger()
    personal: dict[str, list[tuple[int, facts.Fact]]] = defaultdict(list)
    for position, fact in enumerate(history):
        match fact:
            case facts.Released():
                ledger.releases.setdefault(fact.class_name, fact.at)
            case facts.Deadline(due=None, class_name=""):
                ledger.deadlines, ledger.deadline_was_set = {}, True
            case facts.Deadline():
                ledger.deadlines[fact.class_name] = fact.due
                ledger.deadline_was_set = True
            case facts.Dropped(dropped=True):
                ledger.dropped.add(fact.part)
            case facts.Dropped():
                ledger.dropped.discard(fact.part)
            case facts.Practice():
                ledger.practice = fact
            case facts.Reassigned():
                moved = personal.pop(fact.student, [])
                personal[fact.to] = sorted(personal[fact.to] + moved, key=lambda entry: entry[0])
            case _:
                personal[fact.student].append((position, fact))
    ledger.dossiers = {student: _dossier(fact for _, fact in entries) for student, entries in personal.items()}
    return ledger


def _dossier(history: Iterable[facts.Fact]) -> Dossier:
    dossier = Dossier()
    deliveries: list[facts.HandedIn] = []
    times: dict[str, datetime] = {}
    repairs: dict[str, facts.Repaired] = {}
    drafts: list[facts.Drafted] = []
    for fact in history:
        match fact:
            case facts.HumanMark():
                dossier.marks.append(fact)
            case facts.HandedIn():
                deliveries.append(fact)
            case facts.Recognised():
                dossier.senders[fact.sender.route] = fact.sender
            case facts.Timed():
                times[fact.receipt] = fact.time
            case facts.Drafted():
                drafts.append(fact)
            case facts.HandedBack():
                dossier.handed_back = fact.at
            case facts.Repaired():
                repairs[fact.original] = fact
            case facts.Extension():
                dossier.extension = fact
            case facts.Collected():
                dossier.collected = fact
            case facts.Picked():
                dossier.picked = fact.receipt
            case facts.Excused():
                dossier.excused = fact.excused
            case facts.NameJudged():
                dossier.names[fact.signed_as] = fact.accepted
            case facts.Grouped():
                dossier.group = fact.group
    dossier.attempts = attempts_of(deliveries, times, repairs)
    for word in drafts:
        for attempt in dossier.attempts:
            if word.receipt in attempt.receipts:
                attempt.draft = word.draft
    return dossier
