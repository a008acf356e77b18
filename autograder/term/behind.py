"""Who is falling behind over the term. Only points that are known count, so an unmarked answer harms nobody."""

import statistics
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from autograder.model.people import Student
from autograder.record.standing import Standing, Standings

RECENT = 3
LOW_SHARE = 0.5
DROP = 0.2
"""Of the points, measured against the class's median, so that a hard assignment alarms nobody."""


class Sign(StrEnum):
    MISSING = auto()
    LOW = auto()
    DROPPING = auto()


@dataclass
class Behind:
    student: Student
    signs: list[Sign]
    shares: dict[str, float | None]
    """By assignment, of the points that are known. None for one that she has missed."""


def known_share(standing: Standing) -> float | None:
    """Before any late penalty, and without the parts that wait for a mark."""
    known = [line for line in standing.lines if line.score is not None]
    possible = sum(line.points for line in known)
    if not standing.has_score or not possible:
        return None
    return sum(line.score or 0 for line in known) / possible


def falling_behind(term: list[Standings], now: datetime) -> list[Behind]:
    """Those with the most signs first. `term` is in the course's order."""
    students: dict[str, Student] = {}
    shares: dict[str, dict[str, float | None]] = defaultdict(dict)
    medians = {}
    for standings in term:
        expected = [each for each in standings.people.values() if each.expected and not each.excused]
        known = {each.student.id: known_share(each) for each in expected}
        medians[standings.assignment] = statistics.median([each for each in known.values() if each is not None] or [0])
        most_have_handed_in = 2 * sum(bool(each.counted) for each in expected) > len(expected)
        for each in expected:
            is_over = each.due < now if each.due else most_have_handed_in
            is_missed = each.counted is None and is_over
            # Before its deadline, an attempt is work in progress.
            is_settled = known[each.student.id] is not None and (is_over or not each.due)
            if is_missed or is_settled:
                students[each.student.id] = each.student
                shares[each.student.id][standings.assignment] = known[each.student.id]
    everyone = [Behind(students[key], _signs(own, medians), own) for key, own in shares.items()]
    return sorted((each for each in everyone if each.signs), key=lambda each: (-len(each.signs), each.student.name))


def _signs(shares: dict[str, float | None], medians: dict[str, float]) -> list[Sign]:
    recent = list(shares.values())[-RECENT:]
    recent_known = [share for share in recent if share is not None]
    leads = [share - medians[name] for name, share in shares.items() if share is not None]
    signs = []
    if recent[-1] is None or recent.count(None) > 1:
        signs.append(Sign.MISSING)
    if recent_known and statistics.mean(recent_known) < LOW_SHARE:
        signs.append(Sign.LOW)
    if len(leads) > 2 and max(leads[-2:]) <= statistics.mean(leads[:-2]) - DROP:
        signs.append(Sign.DROPPING)
    return signs
