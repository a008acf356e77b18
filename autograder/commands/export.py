"""The `export` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.commands.common import open_course
from autograder.model.errors import UserError

if TYPE_CHECKING:
    from autograder.lms.marks import Export, Marks
    from autograder.model.course import Course
    from autograder.record.gradebook import Gradebook

_FILE = click.Path(path_type=Path)


@click.command()
@click.argument("assignment", required=False)
@click.option("--all", "whole_term", is_flag=True, help="One table of all assignments.")
@click.option("--to", "target", type=click.Choice(["csv", "moodle", "canvas"], case_sensitive=False), default="csv")
@click.option("--worksheet", type=_FILE, metavar="FILE", help="Moodle's grading worksheet, or Canvas's gradebook.")
@click.option("--column", metavar="TITLE", help="The assignment's title in Canvas, if it is another.")
@click.option("--output", "-o", type=_FILE, required=True, metavar="FILE", help="The CSV file to write.")
def export(
    assignment: str | None, whole_term: bool, target: str, worksheet: Path | None, column: str | None, output: Path
) -> None:
    """Write the final marks as a table, ready to upload."""
    if whole_term == bool(assignment) or (whole_term and target != "csv"):
        raise UserError("Name one assignment, or give `--all --to csv` for a table of the whole term.")
    if target == "moodle" and not worksheet:
        raise UserError("Moodle takes marks in its grading worksheet. Download it, and add `--worksheet FILE`.")
    if target == "csv" and worksheet:
        raise UserError("A worksheet is an LMS's own table. Add `--to moodle` or `--to canvas`.")
    if output.exists() and (not output.is_file() or output.suffix.lower() not in (".csv", ".txt", "")):
        raise UserError(f"{output} exists and is not a CSV file. Choose another name, like marks.csv.")
    from autograder.commands.display import say
    from autograder.lms.marks import read_marks
    from autograder.lms.tables import write_table
    from autograder.record.gradebook import Gradebook

    course = open_course()
    with course.locked(), Gradebook(course) as gradebook:
        if assignment is None:
            return _export_term(course, gradebook, output)
        marks = read_marks(course, gradebook, course.assignment(assignment))
        if marks.standings.keys() <= marks.stale.keys():
            raise marks.out_of_date()
        table = _table(course, gradebook, marks, target, worksheet, column)
    unmatched = dict.fromkeys(sorted(marks.final.keys() - table.written), "no row is theirs beyond doubt")
    if worksheet and marks.final and not table.written and not table.left_out:
        raise UserError(
            f"{worksheet.name} lists none of the students with a final mark. Check that it is this class's."
        )
    write_table(output, table.rows)
    left_out = marks.held | unmatched | table.left_out
    for line in [*table.notes, *(f"Left out: {marks.label(each)}: {why}" for each, why in left_out.items())]:
        say(line)
    say(f"Wrote {output}: {len(table.written)} with a mark, {len(left_out)} left out.")


def _table(
    course: Course, gradebook: Gradebook, marks: Marks, target: str, worksheet: Path | None, column: str | None
) -> Export:
    from autograder.lms import canvas, moodle, sheets
    from autograder.lms.worksheet import Worksheet

    if target == "csv":
        return sheets.assignment_sheet(marks, course.settings.zone)
    if worksheet is None:
        return canvas.new_gradebook(marks, column or marks.assignment)
    if target == "canvas":
        return canvas.fill_gradebook(worksheet, marks, column, course.assignments())
    sheet = Worksheet(worksheet, course.settings.zone)
    return moodle.fill_worksheet(sheet, marks, gradebook.arrivals(marks.assignment), course.settings)


def _export_term(course: Course, gradebook: Gradebook, output: Path) -> None:
    from autograder.commands.display import say
    from autograder.lms.marks import read_marks
    from autograder.lms.sheets import term_sheet
    from autograder.lms.tables import write_table

    everything = (read_marks(course, gradebook, name) for name in course.assignments())
    term = [marks for marks in everything if marks.standings or marks.held]
    if not term:
        raise UserError("Nothing is graded yet. Run `clusterlab grade ASSIGNMENT` first.")
    write_table(output, term_sheet(term))
    for marks in term:
        for student, why in marks.held.items():
            say(f"Left out: {marks.assignment}: {marks.label(student)}: {why}")
    say(f"Wrote {output}: {', '.join(marks.assignment for marks in term)}.")
