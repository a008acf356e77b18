"""`nbgrader export` with nbgrader's columns, in which a mark that is not final is empty and not 0."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin

from autograder.lms.marks import Marks, read_marks
from autograder.lms.tables import as_text, write_table
from autograder.model.course import Course
from autograder.record.gradebook import Gradebook

_COLUMNS = (
    "assignment duedate timestamp student_id last_name first_name email "
    "raw_score late_submission_penalty score max_score"
)


def export_final_marks(plugin: CsvExportPlugin, course: Course, assignments: list[Any]) -> None:
    """`assignments` are those of nbgrader's gradebook."""
    wanted, students = set(map(str, plugin.assignment)), set(map(str, plugin.student))
    rows = [_COLUMNS.split()]
    with course.locked(), Gradebook(course) as gradebook:
        for assignment in assignments:
            if not wanted or assignment.name in wanted:
                marks = read_marks(course, gradebook, assignment.name)
                chosen = [student for student in sorted(marks.students) if not students or student in students]
                rows += _rows(assignment, marks, chosen)
                for student in filter(marks.held.__contains__, chosen):
                    plugin.log.warning("Left out: %s: %s: %s", assignment.name, student, marks.held[student])
    # Programs read this file, and expect no byte order mark.
    write_table(Path(plugin.to or "grades.csv"), rows, for_excel=False)
    plugin.log.info("Wrote %s", plugin.to or "grades.csv")


def _rows(assignment: Any, marks: Marks, students: list[str]) -> Iterator[list[str]]:
    final, due, max_score = marks.final, assignment.duedate, assignment.max_score
    for student in students:
        who, standing = marks.students[student], marks.standings.get(student)
        handed_in = standing.handed_in.replace(tzinfo=None) if standing and standing.handed_in else None
        each = final.get(student)
        scores = (each.raw_score, each.late_penalty, each.score) if each else (None, None, None)
        cells = (assignment.name, due, handed_in, who.id, who.last_name, who.first_name, who.email, *scores, max_score)
        yield ["" if cell is None else as_text(str(cell)) for cell in cells]
