"""A person's marks. Each names the mark that it replaces, so that nobody overwrites another's unseen."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec
from msgspec import Struct

from autograder.model.errors import UserError
from autograder.model.files import digest
from autograder.model.rubric import Rubrics, read_rubrics
from autograder.model.scheme import Part
from autograder.record.facts import HumanMark, as_share
from autograder.record.standing import Line, MarkedAttempt, Standing, Standings
from autograder.term.live import LiveRecord

MAX_COMMENT_CHARACTERS = 10_000


class Conflict(UserError):
    """The mark, its answer or its rubric is no longer what the marker saw."""


@dataclass
class Answer:
    """One student's work on one part."""

    id: str
    """It names no student, and it changes with the answer."""
    standing: Standing
    attempt: MarkedAttempt
    line: Line

    @property
    def version(self) -> str:
        return version_of(self.line.mark)

    @property
    def text(self) -> str:
        return self.line.result.answer if self.line.result else ""

    @property
    def is_open(self) -> bool:
        return self.line.score is None


class Mark(Struct, frozen=True):
    """With neither points nor ticks, the automatic mark stands. No ticks at all, `()`, are no points."""

    points: float | None = None
    ticks: tuple[str, ...] | None = None
    comment: str = ""
    extra: float | None = None
    """Points on top. None keeps them as they are."""


class Entry(Struct, frozen=True):
    """One answer's new mark."""

    part: str
    answer: str
    seen: str
    """The version of the mark that the marker had before her."""
    mark: Mark | str
    """A version stands for an earlier mark that comes back, with the name of whoever gave it."""


def version_of(mark: HumanMark | None) -> str:
    """Tells marks apart by what they say and who gave them. Empty for no mark."""
    if mark is None or (mark.share is None and mark.ticks is None and not mark.extra and not mark.comment):
        return ""
    share = None if mark.share is None else float(mark.share)
    return digest(repr((share, mark.ticks, float(mark.extra), mark.comment, mark.by)))[:12]


def answer_of(standing: Standing, attempt: MarkedAttempt, line: Line) -> Answer:
    """A hand-in that could not be read has no answers, so its files stand for them."""
    content = line.answer or attempt.attempt.files.digest
    return Answer(digest(standing.student.id, line.part.key, content)[:16], standing, attempt, line)


def answers_to(standings: Standings, part: Part) -> dict[str, Answer]:
    """By ID, each different answer that bears on a student's mark."""
    position = standings.scheme.parts.index(part)
    found: dict[str, Answer] = {}
    for standing in standings.handed_in.values():
        for attempt in filter(None, [standing.counted, *standing.rivals]):
            answer = answer_of(standing, attempt, attempt.lines[position])
            found.setdefault(answer.id, answer)
    return found


def give(record: LiveRecord, assignment: str, entries: Sequence[Entry], by: str) -> list[Entry]:
    """Records all of the marks or none. Returns the entries that undo them."""
    with record.gradebook.transaction():
        standings = record.standings(assignment)
        rubrics = read_rubrics(record.course, assignment)
        facts, undo = [], []
        for entry, answer in _with_answers(standings, entries):
            fact = _fact(standings, rubrics, entry, answer, by)
            # A save whose reply was lost is sent again, and finds its own mark.
            if version_of(fact) != answer.version:
                _refuse_if_changed(entry, answer)
                facts.append(fact)
            if version_of(fact) != entry.seen:
                undo.append(Entry(entry.part, entry.answer, version_of(fact), entry.seen))
        if not facts:
            return undo
        changed = record.gradebook.record(assignment, facts, {fact.student for fact in facts})
    record.update(changed)
    return undo


def _with_answers(standings: Standings, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Answer]]:
    parts = {key: standings.scheme.part(key) for key in {entry.part for entry in entries}}
    answers = {key: in_any_attempt(standings, part) for key, part in parts.items()}
    for entry in entries:
        if entry.answer not in answers[entry.part]:
            raise Conflict("This answer is no longer among the student's hand-ins.")
        yield entry, answers[entry.part][entry.answer]


def in_any_attempt(standings: Standings, part: Part) -> dict[str, Answer]:
    """Also the answers that do not count. A mark can take its own attempt out of the running, and stay in view."""
    position = standings.scheme.parts.index(part)
    others = [
        answer_of(standing, attempt, attempt.lines[position])
        for standing in standings.handed_in.values()
        for attempt in standing.attempts
        if attempt is not standing.counted
    ]
    return {answer.id: answer for answer in others} | answers_to(standings, part)


def _refuse_if_changed(entry: Entry, answer: Answer) -> None:
    if answer.version != entry.seen:
        who = answer.line.mark.by if answer.line.mark else "Somebody"
        raise Conflict(f"{who} has changed the mark on {answer.line.part.name} meanwhile.")


def _fact(standings: Standings, rubrics: Rubrics, entry: Entry, answer: Answer, by: str) -> HumanMark:
    student, line = answer.standing.student.id, answer.line
    unmarked = HumanMark(
        assignment=standings.assignment,
        student=student,
        part=line.part.key,
        answer=line.answer,
        files=answer.attempt.attempt.files.digest,
        by=by,
    )
    if isinstance(entry.mark, str):
        return _earlier(standings.ledger.dossier(student).marks, unmarked, entry.mark)

    mark = entry.mark
    _check(mark, line, rubrics)
    kept_extra = line.mark.extra if line.mark else 0.0
    share, extra = as_share(mark.points, kept_extra if mark.extra is None else mark.extra, line.points)
    return msgspec.structs.replace(unmarked, share=share, ticks=mark.ticks, extra=extra, comment=mark.comment.strip())


def _earlier(history: list[HumanMark], unmarked: HumanMark, version: str) -> HumanMark:
    if not version:
        return unmarked
    for mark in history:
        if mark.part == unmarked.part and version_of(mark) == version:
            return msgspec.structs.replace(
                mark, student=unmarked.student, answer=unmarked.answer, files=unmarked.files, at=datetime.now(UTC)
            )
    raise Conflict("The earlier mark is no longer on record.")


def _check(mark: Mark, line: Line, rubrics: Rubrics) -> None:
    name = line.part.name
    if line.dropped:
        raise Conflict(f"{name} has been dropped, and counts for nobody.")
    # nbgrader accepts more than the maximum, and such a mark may stay.
    if mark.points is not None and mark.points != line.manual and not 0 <= mark.points <= line.points:
        raise UserError(f"{name} takes 0 to {line.points:g} points, not {mark.points:g}.")
    if mark.extra is not None and not math.isfinite(mark.extra):
        raise UserError(f"The extra credit on {name} must be a number.")
    if len(mark.comment) > MAX_COMMENT_CHARACTERS:
        raise UserError(f"A comment may have {MAX_COMMENT_CHARACTERS:,} characters.")
    if set(mark.ticks or ()) - {item.id for item in rubrics.get(name, [])}:
        raise Conflict(f"An item has been removed from the rubric of {name}.")


def with_points(line: Line, points: float | None, comment: str, extra: float | None = None) -> Mark:
    """For a form that shows only points and a comment. As long as the points stay, so do the ticks behind them."""
    if line.mark is None or line.manual is None or points is None or round(points, 2) != round(line.manual, 2):
        return Mark(points, None, comment, extra)
    ticks = None if line.mark.ticks is None else tuple(item.id for item in line.ticked)
    return Mark(None if line.mark.share is None else line.manual, ticks, comment, extra)
