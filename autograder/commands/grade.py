"""The `grade` command."""

import functools
import json
from pathlib import Path

import click

from autograder.commands.common import jobs_option, open_course
from autograder.model.errors import UserError


@click.command()
@click.argument("assignment")
@click.argument("download", required=False, type=click.Path(path_type=Path), metavar="[ZIP_OR_FOLDER]")
@click.option(
    "--worksheet",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Moodle's grading worksheet, for e-mail addresses and times.",
)
@jobs_option
@click.option("--force", is_flag=True, help="Grade unchanged hand-ins too.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@click.option("--no-sandbox", is_flag=True, help="Run students' code unprotected, with all your rights.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on the workers of this Dask scheduler.")
def grade(
    assignment: str,
    download: Path | None,
    worksheet: Path | None,
    jobs: int | None,
    force: bool,
    as_json: bool,
    no_sandbox: bool,
    scheduler: str | None,
) -> None:
    """Collect and grade hand-ins; write feedback and a report."""
    from autograder.commands.display import progress_bar, say, show_summary
    from autograder.pages.as_json import standing_as_json
    from autograder.platforms.collect import collect_download
    from autograder.record.gradebook import Gradebook
    from autograder.term import grade as grading

    course = open_course()
    assignment = course.assignment(assignment)
    judges = None
    if scheduler:
        from autograder.platforms.dask import grade_on_cluster

        judges = functools.partial(grade_on_cluster, address=scheduler)
    for note in collect_download(course, assignment, download, worksheet):
        say(note, stderr=as_json)
    with Gradebook(course) as gradebook:
        if not any(dossier.attempts for dossier in gradebook.ledger(assignment).dossiers.values()):
            raise UserError(
                f"Nobody has handed in {assignment} yet. Name a zip or a folder of notebooks, "
                f"or put them in {course.submitted.name}/STUDENT/{assignment}/."
            )
    options = grading.Options(jobs, force, not no_sandbox, judges)
    summary = grading.grade(course, assignment, options, progress=progress_bar)
    show_summary(course, summary, stderr=as_json)
    if as_json:
        students = {student: standing_as_json(each) for student, each in summary.standings.handed_in.items()}
        click.echo(json.dumps({"assignment": assignment, "students": students}))
