"""`nbgrader export` with nbgrader's columns, in which a mark that is not final is empty and not 0."""

from datetime import UTC, datetime
from pathlib import Path

from nbgrader.plugins import CsvExportPlugin

from autograder.model.course import Course
from autograder.pages.states import hold_text
from autograder.record.gradebook import Gradebook
from autograder.record.standing import Standing, Standings
from autograder.term.standings import read_standings
from autograder.term.tables import as_text, write_table

_COLUMNS = (
    "assignment duedate timestamp student_id last_name first_name email "
    "raw_score late_submission_penalty score max_score"
)


def export_final_marks(plugin: CsvExportPlugin, course: Course) -> None:
    wanted, students = set(map(str, plugin.assignment)), set(map(str, plugin.student))
    rows = [_COLUMNS.split()]
    with Gradebook(course) as gradebook:
        for assignment in course.assignments():
            if wanted and assignment not in wanted:
                continue
            standings = read_standings(gradebook, assignment)
            rows += [
                _row(standings, each)
                for student, each in standings.people.items()
                if student in (students or [student])
            ]
            for student, standing in standings.held.items():
                if not students or student in students:
                    plugin.log.warning("Left out: %s: %s: %s", assignment, student, hold_text(standing))
    # Programs read this file, and expect no byte order mark.
    write_table(course, Path(plugin.to or "grades.csv"), rows, for_excel=False)
    plugin.log.info("Wrote %s", plugin.to or "grades.csv")


def _row(standings: Standings, standing: Standing) -> list[str]:
    who = standing.student
    due, handed_in = map(in_utc, (standings.ledger.deadline(who.class_name), standing.handed_in))
    scores = (standing.raw_score, standing.late_penalty, standing.score) if standing.final else (None, None, None)
    cells = (standings.assignment, due, handed_in, who.id, who.last_name, who.first_name, who.email, *scores)
    return ["" if cell is None else as_text(str(cell)) for cell in (*cells, standings.max_score)]


def in_utc(moment: datetime | None) -> datetime | None:
    """nbgrader's times have no zone."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment else None
