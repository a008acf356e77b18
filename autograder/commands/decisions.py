"""Commands for the teacher's decisions. Each can be taken back, and lists the marks that it changes."""

import contextlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

import click

from autograder.commands.common import class_option, open_course
from autograder.model.errors import UserError

if TYPE_CHECKING:
    from autograder.record.facts import Fact
    from autograder.record.gradebook import Gradebook

undo_option = click.option("--undo", is_flag=True, help="Take it back.")


@contextlib.contextmanager
def _opened(assignment: str) -> Iterator[tuple[Gradebook, str]]:
    from autograder.record.gradebook import Gradebook

    course = open_course()
    name = course.assignment(assignment)
    with Gradebook(course) as gradebook:
        yield gradebook, name


def _apply(gradebook: Gradebook, assignment: str, facts: Sequence[Fact]) -> None:
    from autograder.commands.display import show_changes
    from autograder.term.decisions import apply

    show_changes(apply(gradebook, assignment, facts))


def _moment(gradebook: Gradebook, when: str) -> datetime | None:
    from autograder.model.dates import read_deadline

    return None if when.lower() == "none" else read_deadline(when, gradebook.course.settings.zone)


@click.command()
@click.argument("assignment")
@click.argument("when")
@class_option
def due(assignment: str, when: str, class_name: str) -> None:
    """Set or move a deadline; 'none' removes it."""
    from autograder.commands.display import say
    from autograder.model.dates import shown
    from autograder.term import decisions

    with _opened(assignment) as (gradebook, name):
        fact = decisions.deadline(gradebook, name, _moment(gradebook, when), class_name)
        _apply(gradebook, name, [fact])
        subject = f"For {fact.class_name}, {name}" if fact.class_name else name
        zone = gradebook.course.settings.zone
        say(f"{subject} is due {shown(fact.due, zone)}." if fact.due else f"{subject} has no deadline.")
        if not fact.class_name and (own := sorted(filter(None, gradebook.ledger(name).deadlines))):
            say(f"These classes keep their own deadline: {', '.join(own)}.")


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.argument("when")
def extend(assignment: str, student: str, when: str) -> None:
    """Give one student a later deadline; 'none' takes it back."""
    from autograder.commands.display import say
    from autograder.model.dates import shown
    from autograder.term import decisions
    from autograder.term.students import find_student

    with _opened(assignment) as (gradebook, name):
        if not gradebook.ledger(name).deadlines:
            raise decisions.no_deadline(name)
        chosen = find_student(gradebook, student)
        _apply(gradebook, name, [decisions.extension(gradebook, name, chosen, _moment(gradebook, when))])
        until = shown(gradebook.ledger(name).due(chosen), gradebook.course.settings.zone)
        say(f"For {chosen.label}, {name} is due {until}.")


@click.command()
@click.argument("assignment")
@click.argument("exercise")
@undo_option
def drop(assignment: str, exercise: str, undo: bool) -> None:
    """Let an exercise or a question count for nobody."""
    from autograder.commands.display import say
    from autograder.term import decisions

    with _opened(assignment) as (gradebook, name):
        _apply(gradebook, name, [decisions.drop(gradebook, name, exercise, not undo)])
        say(f"{name} now has {gradebook.standings(name, ()).max_score:g} points.")


@click.command()
@click.argument("assignment")
@click.argument("student")
@undo_option
def excuse(assignment: str, student: str, undo: bool) -> None:
    """Leave an assignment out of one student's term."""
    from autograder.commands.display import say
    from autograder.record.facts import Excused
    from autograder.term.students import find_student

    with _opened(assignment) as (gradebook, name):
        chosen = find_student(gradebook, student)
        _apply(gradebook, name, [Excused(assignment=name, student=chosen.id, excused=not undo)])
        say(f"{name} {'counts again' if undo else 'does not count'} for {chosen.label}.")


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.option("--pick", metavar="NUMBER", help="Count this attempt; 'none' leaves it to the policy again.")
def attempts(assignment: str, student: str, pick: str | None) -> None:
    """List a student's attempts, or pick the one that counts."""
    from autograder.commands.display import show_attempts
    from autograder.term import decisions
    from autograder.term.students import find_student

    if pick and not pick.isdecimal() and pick.lower() != "none":
        raise UserError(f"{pick!r} is not an attempt's number, nor 'none'.")
    with _opened(assignment) as (gradebook, name):
        chosen = find_student(gradebook, student)
        if pick:
            _apply(gradebook, name, [decisions.pick(gradebook, name, chosen, int(pick) if pick.isdecimal() else None)])
        standing = gradebook.standings(name, [chosen.id]).everyone.get(chosen.id)
        if standing is None or not standing.attempts:
            raise UserError(f"No attempt of {chosen.label} at {name} is on record. `clusterlab grade` collects them.")
        show_attempts(gradebook.course, standing)


@click.command(name="name")
@click.argument("assignment")
@click.argument("student")
@click.option("--accept/--reject", required=True, help="Whether the name that she entered is hers.")
def judge_name(assignment: str, student: str, accept: bool) -> None:
    """Settle the name that a student's personal tasks were solved for."""
    from autograder.commands.display import say
    from autograder.term import decisions
    from autograder.term.students import find_student

    with _opened(assignment) as (gradebook, name):
        chosen = find_student(gradebook, student)
        facts = decisions.judge_names(gradebook, name, chosen, accept)
        _apply(gradebook, name, facts)
        names = ", ".join(repr(fact.signed_as) for fact in facts)
        say(f"For {chosen.label}, tasks solved as {names} {'count' if accept else 'earn nothing'}.")
