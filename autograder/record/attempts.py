"""A student's deliveries, put in order as her attempts."""

from dataclasses import dataclass
from datetime import datetime

from autograder.record.facts import Files, HandedIn, Repaired


@dataclass
class Attempt:
    delivery: HandedIn
    """The latest one that brought it."""
    receipts: list[str]
    time: datetime | None
    files: Files
    """With the teacher's repair, if there is one."""
    cut_from: tuple[str, ...] = ()
    draft: bool = False
    number: int = 0
    """From 1, oldest first."""

    @property
    def repaired(self) -> bool:
        return self.files.digest != self.delivery.files.digest


def attempts_of(deliveries: list[HandedIn], times: dict[str, datetime], repairs: dict[str, Repaired]) -> list[Attempt]:
    """Oldest first. The order in which the teacher imported them matters only where nothing else is known."""
    ordered: list[Attempt] = []
    for delivery in deliveries:
        attempt = Attempt(delivery, [delivery.receipt], times.get(delivery.receipt, delivery.time), delivery.files)
        later = (position for position, other in enumerate(ordered) if _is_later(other, attempt))
        ordered.insert(next(later, len(ordered)), attempt)

    attempts: list[Attempt] = []
    for attempt in ordered:
        if attempts and _is_downloaded_again(attempts[-1], attempt):
            first = attempts.pop()
            attempt.receipts, attempt.time = first.receipts + attempt.receipts, first.time or attempt.time
        if repair := repairs.get(attempt.files.digest):
            attempt.files, attempt.cut_from = repair.files, repair.cut_from
        attempt.number = len(attempts) + 1
        attempts.append(attempt)
    return attempts


def _is_later(one: Attempt, other: Attempt) -> bool:
    if one.time and other.time and one.time != other.time:
        return one.time > other.time
    first, second = one.delivery, other.delivery
    if first.route != second.route or first.sequence is None or second.sequence is None:
        return False
    return first.sequence > second.sequence


def _is_downloaded_again(earlier: Attempt, later: Attempt) -> bool:
    first, second = earlier.delivery, later.delivery
    if (first.route, first.files.digest) != (second.route, second.files.digest):
        return False
    if earlier.time and later.time and earlier.time != later.time:
        return False
    # The same file, uploaded again after the deadline, is another attempt.
    return first.late == second.late or first.sequence == second.sequence
