"""Writes the final marks as a table: a plain one, or the one that an LMS takes back."""

from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.pages.states import hold_text, out_of_date
from autograder.platforms.canvas.gradebook import fill_gradebook, new_gradebook
from autograder.platforms.moodle.export import fill_worksheet
from autograder.platforms.moodle.worksheet import Worksheet
from autograder.record.gradebook import Gradebook
from autograder.record.standing import Standings
from autograder.term.sheets import Sheet, assignment_sheet, term_sheet
from autograder.term.standings import read_standings, read_term
from autograder.term.tables import write_table


class Target(StrEnum):
    CSV = auto()
    EXERCISES = auto()
    MOODLE = auto()
    CANVAS = auto()


@dataclass
class Exported:
    assignments: list[str]
    written: int
    """How many students have a mark in the table."""
    left_out: list[str]
    """Who has none, and why."""
    notes: list[str]


def export_assignment(
    course: Course,
    assignment: str,
    target: Target,
    output: Path,
    worksheet: Path | None = None,
    column: str | None = None,
    class_name: str = "",
) -> Exported:
    if target == Target.MOODLE and not worksheet:
        raise UserError("Moodle takes marks in its grading worksheet. Download it, and add `--worksheet FILE`.")
    if target in (Target.CSV, Target.EXERCISES) and worksheet:
        raise UserError("A worksheet is an LMS's own table. Add `--to moodle` or `--to canvas`.")
    if column and not worksheet:
        raise UserError(
            "To fill a column that Canvas has, its points are needed. Add `--worksheet` with its gradebook."
        )
    with Gradebook(course) as gradebook:
        standings = read_standings(gradebook, assignment, class_name)
    if all(each.stale for each in standings.handed_in.values()):
        raise out_of_date(standings)

    sheet = _sheet(course, standings, target, worksheet, column)
    people = standings.people
    unmatched = [student for student in standings.final if student in people and student not in sheet.written]
    if worksheet and standings.final and not sheet.written and not sheet.left_out:
        raise UserError(
            f"{worksheet.name} lists none of the students with a final mark. Check that it is this class's."
        )
    write_table(course, output, sheet.rows)
    left_out = {student: hold_text(standing) for student, standing in standings.held.items()}
    left_out |= dict.fromkeys(unmatched, "no row is theirs beyond doubt") | sheet.left_out
    reasons = [f"{standings.everyone[student].student.label}: {why}" for student, why in left_out.items()]
    return Exported([assignment], len(sheet.written), reasons, sheet.notes)


def _sheet(course: Course, standings: Standings, target: Target, worksheet: Path | None, column: str | None) -> Sheet:
    if worksheet and target == Target.MOODLE:
        return fill_worksheet(Worksheet(worksheet, course.settings.zone), standings, course.settings)
    if worksheet:
        return fill_gradebook(worksheet, standings, column)
    if target == Target.CANVAS:
        return new_gradebook(standings)
    return assignment_sheet(standings, course.settings, with_parts=target == Target.EXERCISES)


def export_term(course: Course, output: Path, class_name: str = "") -> Exported:
    with Gradebook(course) as gradebook:
        term, totals = read_term(gradebook, class_name)
    if not term:
        raise UserError("Nothing is graded yet. Run `clusterlab grade ASSIGNMENT` first.")
    write_table(course, output, term_sheet(term, totals))
    left_out = [
        f"{standings.assignment}: {standing.student.label}: {hold_text(standing)}"
        for standings in term
        for standing in standings.held.values()
    ]
    return Exported([each.assignment for each in term], sum(each.total is not None for each in totals), left_out, [])
