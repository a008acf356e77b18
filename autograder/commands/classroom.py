"""Commands about the class and its deadlines."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.commands.common import open_course
from autograder.model.errors import UserError

if TYPE_CHECKING:
    from autograder.record.standing import Standing, Student


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
def students(file: Path | None) -> None:
    """Read a class list from a CSV file, or show the class."""
    from autograder.commands.display import say, show_table
    from autograder.lms.class_list import enrol, read_class_list
    from autograder.lms.identify import open_roster
    from autograder.record.gradebook import Gradebook

    course = open_course()
    with course.locked(), Gradebook(course) as gradebook:
        before = gradebook.students()
        listed = enrol(open_roster(course, gradebook), read_class_list(file)) if file else list(before.values())
        gradebook.save_students(listed)
    show_table(
        ["ID", "First name", "Last name", "E-mail"], ([s.id, s.first_name, s.last_name, s.email] for s in listed)
    )
    say(f"{len(listed)} listed" + (f", {sum(each.id not in before for each in listed)} of them new." if file else "."))


@click.command()
@click.argument("assignment", required=False)
def status(assignment: str | None) -> None:
    """Show what is handed in, graded and still to do."""
    from autograder.commands.display import say, show_table
    from autograder.lms import overview
    from autograder.record.gradebook import Gradebook

    course = open_course()
    with course.locked(), Gradebook(course) as gradebook:
        if assignment is None:
            return show_table(*overview.of_term(course, gradebook))
        header, rows, lines = overview.of_assignment(course, gradebook, course.assignment(assignment))
    if rows:
        show_table(header, rows)
    for line in lines:
        say(line)


@click.command()
@click.argument("assignment")
@click.argument("when")
def due(assignment: str, when: str) -> None:
    """Set or move a deadline; 'none' removes it."""
    from autograder.authoring.current import ensure_built
    from autograder.lms.dates import read_deadline, shown
    from autograder.record.gradebook import Gradebook

    course = open_course()
    assignment, zone = course.assignment(assignment), course.settings.zone
    deadline = None if when.lower() == "none" else read_deadline(when, zone)
    with course.locked(), Gradebook(course) as gradebook:
        if not gradebook.has_assignment(assignment):
            gradebook.sync_assignment(ensure_built(course, assignment))
        before = gradebook.standings(assignment)
        gradebook.move_deadline(assignment, deadline)
        _show_changes(before, gradebook.standings(assignment))
    click.echo(f"{assignment} is due {shown(deadline, zone)}." if deadline else f"{assignment} has no deadline.")


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.argument("when")
def extend(assignment: str, student: str, when: str) -> None:
    """Give one student a later deadline; 'none' takes it back."""
    from autograder.commands.display import say
    from autograder.lms.dates import read_deadline, shown
    from autograder.lms.identify import open_roster
    from autograder.record.gradebook import Gradebook

    course = open_course()
    assignment, zone = course.assignment(assignment), course.settings.zone
    with course.locked(), Gradebook(course) as gradebook:
        deadline = gradebook.due(assignment)
        if deadline is None:
            raise UserError(f"{assignment} has no deadline to extend. Set one with `clusterlab due {assignment} WHEN`.")
        until = deadline if when.lower() == "none" else read_deadline(when, zone)
        if until < deadline:
            raise UserError(f"{when} is before the class's deadline, {shown(deadline, zone)}. Name a later time.")
        chosen = _one_student(list(open_roster(course, gradebook).students.values()), student)
        before = gradebook.standings(assignment, chosen.id)
        gradebook.extend(assignment, chosen.id, until - deadline)
        _show_changes(before, gradebook.standings(assignment, chosen.id))
    say(f"For {chosen.label}, {assignment} is due {shown(until, zone)}.")


def _one_student(known: list[Student], typed: str) -> Student:
    import difflib

    from autograder.model.names import name_key

    found = [each for each in known if each.id == typed]
    found = found or [
        each for each in known if name_key(typed) in {*map(name_key, (each.name, each.email, each.id))} - {""}
    ]
    if len(found) > 1:
        raise UserError(f"Several students are called {typed!r}. Name one by ID: {', '.join(s.id for s in found)}.")
    if not found:
        nearest = difflib.get_close_matches(typed, [each.id for each in known], n=1)
        advice = f"Did you mean {nearest[0]}?" if nearest else "Add the class with `clusterlab students FILE`."
        raise UserError(f"There is no student {typed!r}. {advice}")
    return found[0]


def _show_changes(before: dict[str, Standing], after: dict[str, Standing]) -> None:
    from autograder.commands.display import say

    for student, now in after.items():
        if now.score != before[student].score:
            say(f"Changed: {now.student.label}: {before[student].score:g} -> {now.score:g}")
