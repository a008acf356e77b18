"""Where a student stands in one assignment. `record/compute.py` makes these; every way out shows them."""

import functools
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto

from autograder.model.files import digest
from autograder.model.notes import Cause, Problem
from autograder.model.people import Student
from autograder.model.rubric import RubricItem
from autograder.model.scheme import Kind, Part, Scheme
from autograder.model.verdict import Result, Verdict, WrittenAnswer
from autograder.record.attempts import Attempt
from autograder.record.facts import HumanMark
from autograder.record.ledger import Ledger


class Hold(StrEnum):
    """Why a mark may not leave the course."""

    NOT_GRADED = auto()
    HAND_IN_CHANGED = auto()
    IN_EXCHANGE = auto()
    RULES_CHANGED = auto()
    ATTENTION = auto()
    UNMARKED = auto()
    EXCUSED = auto()
    MISSING = auto()


STALE = (Hold.NOT_GRADED, Hold.HAND_IN_CHANGED, Hold.IN_EXCHANGE, Hold.RULES_CHANGED)
"""`grade` lifts these."""

_DRAFT = Problem(
    Cause.DRAFT,
    "it is only a draft in the LMS, and was never submitted",
    remedy="To count a draft all the same, run `clusterlab attempts ASSIGNMENT STUDENT --pick NUMBER`.",
)


class Choice(StrEnum):
    """Why an attempt is the one that counts."""

    NEWEST = auto()
    NEWEST_ON_TIME = auto()
    BEST = auto()
    PICKED = auto()


@dataclass(frozen=True)
class Judged:
    id: int
    verdict: Verdict
    current: bool
    """False if the rules have changed since."""


def answer_digest(result: Result) -> str:
    """White space is no part of an answer. Pasted pictures are, and plots are not, since they follow from the code."""
    pasted = result.pictures if isinstance(result, WrittenAnswer) and "attachment:" in result.answer else []
    return digest(" ".join(result.answer.split()), *pasted)


@dataclass
class Line:
    """One part of one attempt."""

    part: Part
    result: Result | None
    points: float
    """0 if the part is dropped."""
    dropped: bool = False
    automatic: float | None = None
    waits: Problem | None = None
    borrowed_name: bool = False
    """A personal task was solved for a name that is not hers."""
    mark: HumanMark | None = None
    ticked: list[RubricItem] = field(default_factory=list)
    manual: float | None = None

    @functools.cached_property
    def answer(self) -> str:
        """The answer's digest; empty if it was not read."""
        return answer_digest(self.result) if self.result else ""

    @property
    def by_teacher(self) -> bool:
        return self.manual is not None

    @property
    def comment(self) -> str:
        return self.mark.comment if self.mark else ""

    @property
    def extra(self) -> float:
        return self.mark.extra if self.mark and not self.dropped else 0.0

    @property
    def score(self) -> float | None:
        """None while it waits for the teacher."""
        base = self.automatic if self.manual is None else self.manual
        return None if base is None else base + self.extra


@dataclass
class MarkedAttempt:
    attempt: Attempt
    judged: Judged | None
    lines: list[Line]
    seconds_late: float = 0.0
    late_by_lms: bool = False
    """The LMS calls it late, and gives no time."""
    on_time: bool = True
    is_draft: bool = False
    """The LMS calls it a draft, and the teacher has not picked it."""
    late_share: float = 0.0
    raw_score: float = 0.0
    """What is known so far."""

    @property
    def open_lines(self) -> list[Line]:
        return [line for line in self.lines if line.score is None]

    @property
    def unreadable(self) -> Problem | None:
        """Marking every part by hand settles it."""
        return self.judged.verdict.problem if self.judged and self.open_lines else None

    @property
    def problems(self) -> list[Problem]:
        """All that the teacher has to settle, other than by marking written answers."""
        if self.is_draft:
            return [_DRAFT]
        if self.unreadable:
            return [self.unreadable]
        return list(dict.fromkeys(line.waits for line in self.open_lines if line.waits))

    @property
    def late_penalty(self) -> float:
        return round(self.raw_score * self.late_share, 6)

    @property
    def score(self) -> float:
        return round(self.raw_score - self.late_penalty, 6)

    @property
    def highest_possible(self) -> float:
        return round(self.score + sum(line.points for line in self.open_lines) * (1 - self.late_share), 6)


@dataclass
class Standing:
    student: Student
    max_score: float
    due: datetime | None
    """Her own deadline, with any extension."""
    expected: bool = True
    """False if the assignment went only to other classes."""
    excused: bool = False
    attempts: list[MarkedAttempt] = field(default_factory=list)
    counted: MarkedAttempt | None = None
    choice: Choice = Choice.NEWEST
    rivals: list[MarkedAttempt] = field(default_factory=list)
    """Other attempts that would count if their open lines were marked high enough."""
    set_aside: list[HumanMark] = field(default_factory=list)
    """Human marks whose answer or part is gone."""
    group: Student | None = None
    """The group whose hand-in is hers."""
    hold: Hold | None = None
    grade: str = ""

    @property
    def lines(self) -> list[Line]:
        return self.counted.lines if self.counted else []

    @property
    def problems(self) -> list[Problem]:
        return [problem for each in [self.counted, *self.rivals] if each for problem in each.problems]

    @property
    def needs_attention(self) -> bool:
        """A name in doubt only keeps the personal tasks open, like an answer that is still to mark."""
        return any(problem.cause != Cause.UNKNOWN_NAME for problem in self.counted.problems) if self.counted else False

    @property
    def has_score(self) -> bool:
        return bool(self.counted and self.counted.judged) and not self.needs_attention

    @property
    def written_lines(self) -> list[tuple[MarkedAttempt, Line]]:
        """Each different written answer that bears on her mark, marked or not."""
        found: dict[tuple[str, str], tuple[MarkedAttempt, Line]] = {}
        for attempt in filter(None, [self.counted, *self.rivals]):
            for line in attempt.lines:
                if line.part.kind == Kind.WRITTEN and line.result and not line.dropped:
                    found.setdefault((line.part.key, line.answer), (attempt, line))
        return list(found.values())

    @property
    def final(self) -> bool:
        return self.hold is None

    @property
    def stale(self) -> bool:
        return self.hold in STALE

    @property
    def score(self) -> float:
        """What is known so far."""
        return self.counted.score if self.counted else 0.0

    @property
    def raw_score(self) -> float:
        return self.counted.raw_score if self.counted else 0.0

    @property
    def late_penalty(self) -> float:
        return self.counted.late_penalty if self.counted else 0.0

    @property
    def handed_in(self) -> datetime | None:
        return self.counted.attempt.time if self.counted else None

    def score_out_of(self, maximum: float) -> float:
        return self.score * maximum / self.max_score if self.max_score else 0.0


@dataclass
class Standings:
    """A class in one assignment."""

    scheme: Scheme
    ledger: Ledger
    max_score: float
    everyone: dict[str, Standing]

    @property
    def assignment(self) -> str:
        return self.scheme.assignment

    @property
    def handed_in(self) -> dict[str, Standing]:
        """Those with a hand-in of their own on record. A group is among them, and its members are not."""
        return {student: each for student, each in self.everyone.items() if each.counted and not each.group}

    @property
    def people(self) -> dict[str, Standing]:
        """Everyone, with the members of a group in its place."""
        groups = {each.group.id for each in self.everyone.values() if each.group}
        return {student: each for student, each in self.everyone.items() if student not in groups}

    @property
    def final(self) -> dict[str, Standing]:
        return {student: each for student, each in self.everyone.items() if each.final}

    @property
    def held(self) -> dict[str, Standing]:
        """Those who have handed in, and whose mark may not leave the course."""
        return {
            student: each
            for student, each in self.everyone.items()
            if (each.counted or each.stale) and not each.final and not each.group
        }

    @property
    def missing(self) -> list[Student]:
        return [each.student for each in self.everyone.values() if each.hold == Hold.MISSING and each.expected]

    def of_class(self, class_name: str) -> Standings:
        """The empty name stands for the whole course."""
        members = [each for each in self.everyone.values() if class_name in ("", each.student.class_name)]
        chosen = {each.student.id for each in members} | {each.group.id for each in members if each.group}
        everyone = {student: each for student, each in self.everyone.items() if student in chosen}
        return Standings(self.scheme, self.ledger, self.max_score, everyone)
