"""Instant feedback, and its settings."""

import signal

import click

from autograder.commands.common import jobs_option, open_course
from autograder.model.errors import UserError


@click.command()
@jobs_option
@click.option("--no-sandbox", is_flag=True, help="Run students' code unprotected: it has all your rights.")
def watch(jobs: int | None, no_sandbox: bool) -> None:
    """Answer each hand-in as it arrives in the exchange, until stopped."""
    from autograder.commands.display import say
    from autograder.term.watch import loop

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        loop.watch(open_course(), say, jobs, not no_sandbox)
    except KeyboardInterrupt:
        say("Stopped watching. What is handed in meanwhile is answered at the next start.")


@click.command("practice")
@click.argument("assignment")
@click.option("--show", type=click.Choice(["everything", "scores", "nothing"]), help="Before the deadline.")
@click.option("--count", metavar="N", help="How many attempts count, or 'all'.")
@click.option("--pause", type=click.FloatRange(0, 7 * 24 * 60), metavar="MINUTES", help="Between two feedbacks.")
def set_practice(assignment: str, show: str | None, count: str | None, pause: float | None) -> None:
    """Set or show how students may try an assignment again."""
    from autograder.commands.display import say, show_changes
    from autograder.record.facts import EarlyFeedback, Practice
    from autograder.record.gradebook import Gradebook
    from autograder.term.decisions import apply

    course = open_course()
    assignment = course.assignment(assignment)
    with course.locked(), Gradebook(course) as gradebook:
        practice = gradebook.ledger(assignment).practice
        if (show, count, pause) != (None, None, None):
            practice = Practice(
                assignment=assignment,
                shown=EarlyFeedback(show) if show else practice.shown,
                attempts=practice.attempts if count is None else _limit(count),
                pause_minutes=practice.pause_minutes if pause is None else round(pause * 60) / 60,
            )
            show_changes(apply(gradebook, assignment, [practice]))
    say(f"{assignment}: shown before the deadline: {practice.shown}.")
    say(f"Attempts that count: {practice.attempts or 'all'}. Pause: {practice.pause_minutes:g} minutes.")


def _limit(typed: str) -> int | None:
    if typed.lower() == "all":
        return None
    if not typed.isdecimal() or not 0 < int(typed) < 10**6:
        raise UserError(f"--count takes a number from 1 up, or 'all', and not {typed!r}.")
    return int(typed)
