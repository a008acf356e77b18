"""One question's answers, in the order in which they are marked, and who has which of them open."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from autograder.model.scheme import Kind, Part
from autograder.model.verdict import WrittenAnswer
from autograder.record.standing import Standings
from autograder.term.marking import Answer, answers_to

NEAR = 0.8
"""The share of their words that near-equal answers have in common, in the same order."""
MAX_NEAR = 8
MAX_COMPARED_WORDS = 2000
LEASE_SECONDS = 180


@dataclass
class Pile:
    """An answer, and those that can be marked with it."""

    lead: Answer
    equal: list[Answer]
    """With the same words, pictures and mark."""
    near: list[list[Answer]]
    """The nearest first. Those in one list are equal to each other."""

    @property
    def answers(self) -> list[Answer]:
        return [answer for answers in [[self.lead], self.equal, *self.near] for answer in answers]


def questions(standings: Standings) -> list[Part]:
    """The parts that a person marks."""
    parts = standings.scheme.parts
    return [part for part in parts if part.kind == Kind.WRITTEN and part.key not in standings.ledger.dropped]


class Queue:
    """The commonest answers come first. The rest are in an order that says nothing about who wrote them."""

    def __init__(self, standings: Standings, question: Part) -> None:
        answers = [each for each in answers_to(standings, question).values() if _is_for_a_person(each)]
        counts = Counter(map(_content, answers))
        firsts: dict[tuple[str, ...], str] = {}
        for answer in sorted(answers, key=lambda answer: answer.id):
            firsts.setdefault(_content(answer), answer.id)
        self.answers = sorted(answers, key=lambda each: (-counts[_content(each)], firsts[_content(each)], each.id))

    @property
    def open(self) -> int:
        return sum(answer.is_open for answer in self.answers)

    def pile(self, lead: Answer, taken: Collection[str] = ()) -> Pile:
        """Without the answers that other markers have open."""
        groups: dict[tuple[tuple[str, ...], str], list[Answer]] = defaultdict(list)
        for answer in self.answers:
            if answer.id != lead.id and answer.id not in taken:
                groups[_content(answer), answer.version].append(answer)
        equal = groups.pop((_content(lead), lead.version), [])
        words = _words(lead)
        likeness = [(Indel.normalized_similarity(words, _words(each[0])), each) for each in groups.values()]
        near = [each for share, each in sorted(likeness, key=lambda pair: -pair[0]) if share >= NEAR]
        return Pile(lead, equal, near[:MAX_NEAR])

    def next_open(self, after: Answer | None, taken: Collection[str] = ()) -> Answer | None:
        """After a marked answer come those like it. An answer that was skipped comes round again at the end."""
        if after is None:
            candidates = self.answers
        elif after.is_open:
            candidates = self._round_from(after)
        else:
            candidates = [answers[0] for answers in self.pile(after, taken).near] + self._round_from(after)
        return next((answer for answer in candidates if answer.is_open and answer.id not in taken), None)

    def neighbour(self, answer: Answer, step: int) -> Answer:
        """The next different answer, marked or not; the one before it if `step` is -1."""
        others = self._round_from(answer)[::step]
        is_different = (each for each in others if (_content(each), each.version) != (_content(answer), answer.version))
        return next(is_different, answer)

    def _round_from(self, answer: Answer) -> list[Answer]:
        """Once round the queue. The answers that are equal to this one come last."""
        positions = [position for position, each in enumerate(self.answers) if _content(each) == _content(answer)]
        start = positions[-1] + 1 if positions else 0
        return self.answers[start:] + self.answers[:start]


def _is_for_a_person(answer: Answer) -> bool:
    result = answer.line.result
    return result is not None and not answer.standing.excused and (result.attempted or bool(answer.version))


def _content(answer: Answer) -> tuple[str, ...]:
    result = answer.line.result
    return (answer.line.answer, *(result.pictures if isinstance(result, WrittenAnswer) else []))


def _words(answer: Answer) -> list[str]:
    return answer.text.casefold().split()[:MAX_COMPARED_WORDS]


def differences(lead: Answer, other: Answer) -> list[tuple[str, str]]:
    """The other's text in runs of words, each as "equal", "insert" or "delete"."""
    ours, theirs = lead.text.split(), other.text.split()
    runs = []
    for run in Indel.opcodes(ours, theirs):
        words = ours[run.src_start : run.src_end] if run.tag == "delete" else theirs[run.dest_start : run.dest_end]
        runs.append((run.tag, " ".join(words)))
    return runs


@dataclass
class _Lease:
    marker: str
    answers: set[str]
    until: float


class Leases:
    """Keeps markers apart. A seat is one open page. No mark depends on a lease, so they need not outlive a server."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._seats: dict[str, _Lease] = {}
        self._left: set[str] = set()

    def hold(self, seat: str, marker: str, answers: Iterable[str]) -> None:
        """In place of what this seat held. What another seat holds stays its own."""
        if seat not in self._left:
            free = set(answers) - self.taken(seat).keys()
            self._seats[seat] = _Lease(marker, free, self._clock() + LEASE_SECONDS)

    def leave(self, seat: str) -> None:
        """For good, because a closed page's earlier requests may still be on their way."""
        self._left.add(seat)
        self._seats.pop(seat, None)

    def taken(self, seat: str) -> dict[str, str]:
        """The answers that other seats hold, each with the marker's name."""
        now = self._clock()
        self._seats = {key: lease for key, lease in self._seats.items() if lease.until > now}
        others = [lease for key, lease in self._seats.items() if key != seat]
        return {answer: lease.marker for lease in others for answer in lease.answers}
