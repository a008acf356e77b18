"""Possible copies, side by side."""

from autograder.desk import jobs
from autograder.desk.screens.cycle import start
from autograder.desk.visit import Reply, Visit


def screen(visit: Visit) -> Reply:
    """The pairs that the last comparison found, and the evidence for one of them."""
    job = visit.jobs.last(visit.assignment, comparing=True)
    students, members = visit.gradebook.students(), visit.standings().everyone
    found = job.outcome.pairs if job and job.outcome else []
    pairs = [each for each in found if set(each.students) <= students.keys() and members.keys() & set(each.students)]
    asked = visit.text("first"), visit.text("second")
    shown = next((pair for pair in pairs if pair.students == asked), pairs[0] if pairs else None)
    return visit.page("copies.html", job=job, pairs=pairs, shown=shown, students=students)


def compare(visit: Visit) -> Reply:
    """Starts a comparison of the attempts that count."""
    return start(visit, jobs.Compare())
