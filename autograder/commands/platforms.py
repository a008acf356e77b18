"""Commands that take the course to JupyterLab, Gradescope and Dask."""

import shlex
from pathlib import Path

import click

from autograder.commands.common import open_course


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="[default: the first free one from 8888]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def lab(port: int | None, no_browser: bool) -> None:
    """Open the teacher's desk, and JupyterLab, for this course."""
    from autograder.platforms.nbgrader.lab import start_lab

    start_lab(open_course(), port, not no_browser)


@click.command()
@click.argument("assignment")
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="[default: outbox/ASSIGNMENT-gradescope.zip]",
)
@click.option(
    "--details",
    type=click.Choice(["after_due_date", "after_published", "visible"]),
    default="after_due_date",
    show_default=True,
    help="When students see the inputs of the checks that they failed.",
)
@click.option("--no-sandbox", is_flag=True, help="Run students' code unprotected: it can read the solutions and seed.")
@click.option("--allow-failing", is_flag=True, help="Build it although the master's solution loses points.")
def gradescope(assignment: str, output: Path | None, details: str, no_sandbox: bool, allow_failing: bool) -> None:
    """Build the autograder zip for Gradescope."""
    from autograder.platforms.gradescope.bundle import write_bundle

    course = open_course()
    assignment = course.assignment(assignment)
    output = output or course.outbox / f"{assignment}-gradescope.zip"
    points = write_bundle(course, assignment, output, not no_sandbox, details, allow_failing)
    click.echo(f"Wrote {output}. It holds the solutions and the seed: upload it to Gradescope only.")
    click.echo(f"Set the autograder's points to {points:g}.")
    if no_sandbox:
        click.echo("Without the sandbox, a submission can read both, and can write its own mark.")


@click.command()
@click.argument("host")
@click.option("--port", type=click.IntRange(1, 65535), default=8786, show_default=True, metavar="N")
@click.option("--renew", is_flag=True, help="Replace the key. A key lasts a year.")
def dask(host: str, port: int, renew: bool) -> None:
    """Set up grading on several machines, with the scheduler on HOST."""
    from autograder.platforms import dask_tls

    course = open_course()
    course.private_folder()
    key = dask_tls.key_file(course.root)
    scheduler, worker, address = dask_tls.commands(key, host, port)
    if renew or not key.exists():
        dask_tls.write_key(key)
    click.echo(f"The cluster's key is {key}")
    click.echo("Whoever has it can read the solutions. Copy it to each machine with `scp -p`, and run beside it:")
    click.echo(f"\nOn {host}:\n  {scheduler}\nOn each machine that grades:\n  {worker}")
    click.echo(f"Then, in the course folder:\n  clusterlab grade ASSIGNMENT --scheduler {shlex.quote(address)}")
