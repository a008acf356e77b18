"""Commands that hand an assignment out, and hand feedback back."""

import os

import click

from autograder.commands.common import open_course
from autograder.model.errors import UserError


@click.command()
@click.argument("assignment")
@click.option("--due", metavar="WHEN", help="The deadline in the course's time zone, like '2027-03-31 18:00'.")
def release(assignment: str, due: str | None) -> None:
    """Hand an assignment out: to the exchange, and as a zip."""
    from autograder.authoring.current import ensure_built
    from autograder.lms.dates import read_deadline, shown
    from autograder.lms.exchange import Exchange
    from autograder.lms.outbox import write_release
    from autograder.record.gradebook import Gradebook

    course = open_course()
    assignment, zone = course.assignment(assignment), course.settings.zone
    deadline = None if due is None else read_deadline(due, zone)
    with course.locked(), Gradebook(course) as gradebook:
        gradebook.sync_assignment(ensure_built(course, assignment))
        Exchange(course).release(assignment)
        archive = write_release(course, assignment)
        if deadline:
            gradebook.move_deadline(assignment, deadline)
        deadline = gradebook.due(assignment)
    click.echo(
        f"Released {assignment} to the exchange, {f'due {shown(deadline, zone)}' if deadline else 'with no deadline'}."
    )
    click.echo(f"For an LMS: {os.path.relpath(archive)}")


@click.command()
@click.argument("assignment")
def feedback(assignment: str) -> None:
    """Write the feedback pages again, and hand them back."""
    from autograder.commands.display import say
    from autograder.lms.exchange import Exchange
    from autograder.lms.marks import read_marks
    from autograder.lms.outbox import write_feedback
    from autograder.pages.publish import refresh_pages
    from autograder.record.gradebook import Gradebook

    course = open_course()
    assignment = course.assignment(assignment)
    with course.locked(), Gradebook(course) as gradebook:
        if not gradebook.fingerprints(assignment):
            raise UserError(f"Nothing is graded yet. Run `clusterlab grade {assignment}` first.")
        refresh_pages(course, assignment)
        marks = read_marks(course, gradebook, assignment)
        students = [student for student in marks.standings if student not in marks.stale]
        if not students:
            raise marks.out_of_date()
        fetchable = Exchange(course).hand_back(assignment, students)
        archives = write_feedback(course, assignment, students, gradebook.arrivals(assignment))
    for student, reason in marks.held.items():
        say(f"{'Not handed back' if student in marks.stale else 'Not final'}: {marks.label(student)}: {reason}")
    say(f"{assignment}: feedback for {len(students)} students; {fetchable} can fetch it from the exchange.")
    for archive in archives:
        say(f"To hand back: {os.path.relpath(archive)}")
