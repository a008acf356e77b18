"""Marks as plain tables: one assignment, or the whole term."""

from collections.abc import Iterator
from datetime import tzinfo

from autograder.lms.dates import shown
from autograder.lms.marks import Export, Marks
from autograder.lms.tables import as_text, points
from autograder.record.standing import Student

_WHO = ["student_id", "last_name", "first_name", "email"]


def _who(student: Student) -> list[str]:
    return [as_text(each) for each in (student.id, student.last_name, student.first_name, student.email)]


def assignment_sheet(marks: Marks, zone: tzinfo) -> Export:
    final = marks.final
    rows = [["assignment", *_WHO, "handed_in", "raw_score", "late_penalty", "score", "max_score", "remark"]]
    for student in marks.students.values():
        cells = [""] * 5
        if each := final.get(student.id):
            numbers = (each.raw_score, each.late_penalty, each.score, each.max_score)
            cells = [shown(each.handed_in, zone), *map(points, numbers)]
        rows.append([as_text(marks.assignment), *_who(student), *cells, marks.remark(student.id)])
    return Export(rows, set(final))


def term_sheet(term: list[Marks]) -> Iterator[list[str]]:
    """A total is given only where none of the student's marks is held back."""
    finals = [marks.final for marks in term]
    possible = sum(max((each.max_score for each in marks.standings.values()), default=0) for marks in term)
    yield [*_WHO, *(as_text(marks.assignment) for marks in term), "total", "max_total", "remark"]
    for student in {key: each for marks in term for key, each in marks.students.items()}.values():
        scores = [final[student.id].score if student.id in final else None for final in finals]
        held = any(student.id in marks.held for marks in term)
        total = "" if held else points(sum(score or 0 for score in scores))
        remarks = [f"{marks.assignment}: {remark}" for marks in term if (remark := marks.remark(student.id))]
        cells = ["" if score is None else points(score) for score in scores]
        yield [*_who(student), *cells, total, points(possible), as_text("; ".join(remarks))]
