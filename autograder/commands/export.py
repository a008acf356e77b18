"""The `export` command."""

from pathlib import Path

import click

from autograder.commands.common import class_option, open_course
from autograder.model.errors import UserError

_FILE = click.Path(path_type=Path)


@click.command()
@click.argument("assignment", required=False)
@click.option("--all", "whole_term", is_flag=True, help="One table of all assignments.")
@click.option(
    "--to",
    "target",
    type=click.Choice(["csv", "exercises", "moodle", "canvas"], case_sensitive=False),
    default="csv",
    help="`exercises` is the CSV with a column for each exercise.",
)
@click.option("--worksheet", type=_FILE, metavar="FILE", help="Moodle's grading worksheet, or Canvas's gradebook.")
@click.option("--column", metavar="TITLE", help="The assignment's title in Canvas, if it is another.")
@class_option
@click.option("--output", "-o", type=_FILE, required=True, metavar="FILE", help="The CSV file to write.")
def export(
    assignment: str | None,
    whole_term: bool,
    target: str,
    worksheet: Path | None,
    column: str | None,
    class_name: str,
    output: Path,
) -> None:
    """Write the final marks as a table, ready to upload."""
    if whole_term == bool(assignment) or (whole_term and target != "csv"):
        raise UserError("Name one assignment, or give `--all --to csv` for a table of the whole term.")
    from autograder.commands.display import say
    from autograder.platforms.export import Target, export_assignment, export_term

    course = open_course()
    if assignment is None:
        done = export_term(course, output, class_name)
        result = ", ".join(done.assignments)
    else:
        name = course.assignment(assignment)
        done = export_assignment(course, name, Target(target), output, worksheet, column, class_name)
        result = f"{done.written} with a mark, {len(done.left_out)} left out"
    for line in [*done.notes, *(f"Left out: {reason}" for reason in done.left_out), f"Wrote {output}: {result}."]:
        say(line)
