"""What the commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from autograder.model.course import Course

jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Processes to use.  [default: all cores]"
)
class_option = click.option(
    "--class", "class_name", default="", metavar="NAME", help="Only this class of the class list."
)


def open_course() -> Course:
    from autograder.model.course import Course

    course = Course(Path.cwd())
    course.close_to_others()
    return course


def chosen(course: Course, typed: tuple[str, ...]) -> list[str]:
    return [course.assignment(name) for name in typed] or course.assignments()
