"""What the commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from autograder.model.course import Course

jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Processes to use.  [default: all cores]"
)


def open_course() -> Course:
    from autograder.model.course import Course

    return Course(Path.cwd())


def chosen(course: Course, typed: tuple[str, ...]) -> list[str]:
    return [course.assignment(name) for name in typed] or course.assignments()
