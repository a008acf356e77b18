"""Commands that hand an assignment out, and hand feedback back."""

import os

import click

from autograder.commands.common import class_option, open_course


@click.command()
@click.argument("assignment")
@click.option("--due", metavar="WHEN", help="The deadline in the course's time zone, like '2027-03-31 18:00'.")
@class_option
@click.option("--allow-failing", is_flag=True, help="Release even if the master's own solution loses marks.")
@click.option("--no-sandbox", is_flag=True, help="Try the master's own solution without the sandbox.")
def release(assignment: str, due: str | None, class_name: str, allow_failing: bool, no_sandbox: bool) -> None:
    """Hand an assignment out: to the exchange, and as a zip."""
    from autograder.commands.display import say, show_changes
    from autograder.model.dates import read_deadline, shown
    from autograder.term import release as releasing

    course = open_course()
    assignment, zone = course.assignment(assignment), course.settings.zone
    deadline = None if due is None else read_deadline(due, zone)
    done = releasing.release(course, assignment, deadline, class_name, allow_failing, not no_sandbox)
    show_changes(done.changes)
    whom = f" for {class_name}" if class_name else ""
    when = f"due {shown(done.due, zone)}" if done.due else "with no deadline"
    say(f"Released {assignment} to the exchange{whom}, {when}.")
    say(f"For an LMS: {os.path.relpath(done.archive)}")


@click.command()
@click.argument("assignment")
@class_option
def feedback(assignment: str, class_name: str) -> None:
    """Write the feedback pages again, and hand them back."""
    from autograder.commands.display import say
    from autograder.pages.states import hold_text
    from autograder.term.hand_back import hand_back

    course = open_course()
    assignment = course.assignment(assignment)
    done = hand_back(course, assignment, class_name)
    for standing in done.standings.held.values():
        say(f"{'Not handed back' if standing.stale else 'Not final'}: {standing.student.label}: {hold_text(standing)}")
    say(f"{assignment}: feedback for {len(done.students)} students; {done.fetchable} can fetch it from the exchange.")
    for archive in done.archives:
        say(f"To hand back: {os.path.relpath(archive)}")
