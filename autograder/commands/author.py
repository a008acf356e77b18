"""Commands for writing a course."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.commands.common import chosen, jobs_option, open_course
from autograder.model.errors import UserError

if TYPE_CHECKING:
    from autograder.authoring.verify import Findings

MUTANT_SEEDS = 3


@click.command()
@click.argument("assignments", nargs=-1, metavar="[ASSIGNMENT...]")
def build(assignments: tuple[str, ...]) -> None:
    """Turn master notebooks into releases."""
    course = open_course()
    names = chosen(course, assignments)
    from autograder.authoring.build import build as build_one

    for name in names:
        build_one(course, name)
        click.echo(f"Built {course.release.name}/{name}")


@click.command()
@click.argument("assignments", nargs=-1, metavar="[ASSIGNMENT...]")
@click.option("--seeds", type=click.IntRange(min=1), default=3, show_default=True, metavar="N", help="Seeds to try.")
@click.option("--mutants", is_flag=True, help="Also try small automatic changes to the references.")
@jobs_option
def verify(assignments: tuple[str, ...], seeds: int, mutants: bool, jobs: int | None) -> None:
    """Test the hidden checks, personal tasks and hints."""
    from autograder.authoring.current import ensure_built
    from autograder.authoring.hints import verify_hints
    from autograder.authoring.tasks import verify_tasks

    course = open_course()
    masters = [ensure_built(course, name) for name in chosen(course, assignments)]
    folders = [course.solutions / each.name for each in masters if any(nb.exercises for nb in each.notebooks)]
    # The first is the one that this course grades with.
    tried = [course.seed, *map(str, range(1, seeds))]
    faults = 0
    for found in _findings(folders, tried, tried[:MUTANT_SEEDS] if mutants else [], jobs):
        summary, task_faults = verify_tasks(course, found.assignment)
        found.faults |= task_faults | verify_hints(course, found.assignment)
        mutated = f", {found.mutants} mutants ({found.equivalent} equivalent)" if mutants else ""
        click.echo(
            f"{found.assignment}: {'FAULTS' if found.faults else 'clean'} on {seeds} seeds: "
            f"{found.exercises} exercises, {found.alternatives} other right answers, {found.mistakes} mistakes "
            f"({found.caught_by_selfcheck} caught by the self-check){mutated}"
        )
        if found.missed_by_selfcheck:
            click.echo(f"  only hidden checks catch: {', '.join(found.missed_by_selfcheck)}")
        for line in summary:
            click.echo(f"  {line}")
        for fault, details in found.faults.items():
            click.echo(f"  {fault}\n    {details.replace(course.seed, 'of the course')}")
        faults += len(found.faults)
    if faults:
        raise UserError(f"The checks have {faults} faults, listed above.")


def _findings(folders: list[Path], seeds: list[str], mutant_seeds: list[str], jobs: int | None) -> Iterator[Findings]:
    """With more cores than assignments, the seeds are shared out."""
    from autograder.sandbox.processes import core_count, map_in_processes

    cores = jobs or core_count()
    shares = max(1, min(len(seeds), cores // max(1, len(folders))))
    tasks = [(folder, seeds[n::shares], [] if n else mutant_seeds) for folder in folders for n in range(shares)]
    results = map_in_processes("autograder.authoring.verify:verify", tasks, cores)
    for found in results:
        for other in itertools.islice(results, shares - 1):
            found.faults = other.faults | found.faults
        yield found


@click.command()
@click.argument("assignments", nargs=-1, metavar="[ASSIGNMENT...]")
def pictures(assignments: tuple[str, ...]) -> None:
    """Draw the pictures that a release shows before it is run."""
    course = open_course()
    names = chosen(course, assignments)
    from autograder.authoring.build import build as build_one
    from autograder.authoring.pictures import draw_pictures

    for name in names:
        # The master needs the release's self-check in order to run.
        build_one(course, name)
        drawn = draw_pictures(course, name)
        build_one(course, name)
        kilobytes = sum(file.stat().st_size for file in drawn) / 1000
        click.echo(f"Built {course.release.name}/{name} with {len(drawn)} pictures ({kilobytes:.0f} kB)")


@click.command()
@click.argument("name")
def new(name: str) -> None:
    """Start an assignment, with one exercise to imitate."""
    from autograder.authoring.scaffold import scaffold

    course = open_course()
    for file in scaffold(course, name):
        click.echo(f"Wrote {os.path.relpath(file)}")
    click.echo(f"Next, so that the notebook runs: clusterlab build {name}")


@click.command()
@click.argument("assignment")
def solution(assignment: str) -> None:
    """Write worked solutions, to hand out after the deadline."""
    course = open_course()
    name = course.assignment(assignment)
    from autograder.authoring.solution import write_solution

    target = write_solution(course, name)
    click.echo(f"Wrote {os.path.relpath(target)}. Hand it out only after the deadline and all extensions have passed.")
