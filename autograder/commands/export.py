"""The `export` command."""

from pathlib import Path

import click

from autograder.commands.common import open_course


@click.command()
@click.argument("assignment")
@click.option("--to", "target", type=click.Choice(["csv"]), default="csv")
@click.option("--output", "-o", type=click.Path(path_type=Path), required=True, metavar="FILE")
def export(assignment: str, target: str, output: Path) -> None:
    """Write the final marks as a table, ready to upload."""
    from autograder.commands.display import say
    from autograder.lms.marks import read_marks
    from autograder.lms.sheets import assignment_sheet
    from autograder.lms.tables import write_table
    from autograder.record.gradebook import Gradebook

    course = open_course()
    with course.locked(), Gradebook(course) as gradebook:
        marks = read_marks(course, gradebook, course.assignment(assignment))
    write_table(output, assignment_sheet(marks, course.settings.zone))
    for student, reason in marks.held.items():
        say(f"Left out: {marks.label(student)}: {reason}")
    say(f"Wrote {len(marks.final)} marks to {output}.")
