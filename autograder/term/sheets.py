"""Marks as plain tables: one assignment, or the whole term."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.model.dates import shown
from autograder.model.people import Student
from autograder.model.settings import Settings
from autograder.pages.states import hold_text
from autograder.record.standing import Standing, Standings
from autograder.record.totals import TermStanding
from autograder.term.tables import as_text, points

_WHO = ["student_id", "last_name", "first_name", "email"]


@dataclass
class Sheet:
    rows: list[list[str]]
    written: set[str] = field(default_factory=set)
    """The students whose marks are in the rows."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why a mark that is final is not."""
    notes: list[str] = field(default_factory=list)


def _who(student: Student) -> list[str]:
    return [as_text(each) for each in (student.id, student.last_name, student.first_name, student.email)]


def assignment_sheet(standings: Standings, settings: Settings, with_parts: bool = False) -> Sheet:
    """Later columns follow the remark, so that the first ones keep their places."""
    header = ["assignment", *_WHO, "handed_in", "raw_score", "late_penalty", "score", "max_score", "remark"]
    header += ["class", "attempt", "grade"]
    parts = [part.name for part in standings.scheme.parts] if with_parts else []
    sheet = Sheet([[*header, *map(as_text, parts)]], standings.final.keys() & standings.people.keys())
    for standing in standings.people.values():
        marks, attempt, by_part = [""] * 5, "", [""] * len(parts)
        if standing.final and standing.counted:
            numbers = (standing.raw_score, standing.late_penalty, standing.score, standing.max_score)
            marks = [shown(standing.handed_in, settings.zone), *map(points, numbers)]
            attempt = str(standing.counted.attempt.number)
            by_part = ["" if line.dropped else points(line.score or 0) for line in standing.lines[: len(parts)]]
        student = standing.student
        row = [as_text(standings.assignment), *_who(student), *marks, as_text(_remark(standing))]
        sheet.rows.append([*row, as_text(student.class_name), attempt, as_text(standing.grade), *by_part])
    return sheet


def term_sheet(term: list[Standings], totals: list[TermStanding]) -> Iterator[list[str]]:
    """A total is given only where none of the student's marks is held back."""
    names = [standings.assignment for standings in term]
    yield [*_WHO, *map(as_text, names), "total", "max_total", "remark", "class", "percent", "grade"]
    for each in totals:
        own = each.assignments
        scores = [points(own[name].score) if name in own and own[name].final else "" for name in names]
        remarks = [f"{name}: {_remark(standing)}" for name, standing in own.items() if _remark(standing)]
        total, percent = ("" if value is None else points(value) for value in (each.total, each.percent))
        row = [*_who(each.student), *scores, total, points(each.max_total), as_text("; ".join(remarks))]
        yield [*row, as_text(each.student.class_name), percent, as_text(each.grade)]


def _remark(standing: Standing) -> str:
    return "" if standing.final else hold_text(standing)
