"""Possible copies, side by side."""

from autograder.desk import jobs
from autograder.desk.screens.cycle import start
from autograder.desk.visit import Reply, Visit
from autograder.similar.evidence import Side

CONTEXT_LINES = 2


def screen(visit: Visit) -> Reply:
    """The pairs that the last comparison found, and the evidence for one of them."""
    job = visit.jobs.last(visit.assignment, comparing=True)
    students, members = visit.gradebook.students(), visit.standings().everyone
    found = job.outcome.pairs if job and job.outcome else []
    pairs = [each for each in found if set(each.students) <= students.keys() and members.keys() & set(each.students)]
    asked = visit.text("first"), visit.text("second")
    shown = next((pair for pair in pairs if pair.students == asked), pairs[0] if pairs else None)
    return visit.page("copies.html", job=job, pairs=pairs, shown=shown, students=students, excerpt=excerpt)


def excerpt(side: Side) -> list[tuple[str, bool]]:
    """The shared lines and those around them, each with whether it is shared. Dots stand for the rest."""
    shared = {number for first, last in side.shared for number in range(first, last + 1)}
    near = {number + step for number in shared for step in range(-CONTEXT_LINES, CONTEXT_LINES + 1)}
    lines = []
    for number, text in enumerate(side.text.split("\n"), 1):
        if number in near or not shared:
            lines.append((text, number in shared))
        elif number == 1 or number - 1 in near:
            lines.append(("⋮", False))
    return lines


def compare(visit: Visit) -> Reply:
    """Starts a comparison of the attempts that count."""
    return start(visit, jobs.Compare())
