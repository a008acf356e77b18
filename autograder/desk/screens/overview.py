"""The term at a glance, and one assignment's way from release to export."""

from dataclasses import dataclass

from autograder.desk.visit import Reply, Visit
from autograder.record.standing import Standings
from autograder.term.marking_queue import Queue, questions
from autograder.term.overview import Progress, progress_of
from autograder.term.standings import read_standings
from autograder.term.steps import Step, next_step, uncollected
from autograder.term.students import class_names


@dataclass
class Row:
    class_name: str
    progress: Progress
    to_grade: int
    step: Step


def _row(everyone: Standings, class_name: str, not_collected: set[str]) -> Row:
    standings = everyone.of_class(class_name)
    progress = progress_of(standings, class_name)
    new = not_collected & standings.everyone.keys() if class_name else not_collected
    stale = {student for student, standing in standings.held.items() if standing.stale}
    return Row(class_name, progress, len(new | stale), next_step(standings, progress, new))


def term(visit: Visit) -> Reply:
    """Each assignment, and each class in those that have begun."""
    chosen, classes = visit.class_name(), class_names(visit.gradebook)
    assignments = {}
    for name in visit.course.assignments():
        standings = visit.record.standings(name)
        not_collected = uncollected(visit.gradebook, standings)
        rows = [_row(standings, chosen, not_collected)]
        if not chosen and len(classes) > 1 and rows[0].step != Step.RELEASE:
            rows += [_row(standings, class_name, not_collected) for class_name in classes]
        assignments[name] = rows
    return visit.page("overview.html", assignments=assignments, enrolled=len(visit.gradebook.students()))


def assignment(visit: Visit) -> Reply:
    """Its steps, and its settings."""
    everyone = read_standings(visit.gradebook, visit.assignment)
    standings = everyone.of_class(visit.class_name())
    return visit.page(
        "assignment.html",
        standings=standings,
        row=_row(everyone, visit.class_name(), set()),
        queues=[(part, Queue(standings, part)) for part in questions(standings)],
        job=visit.jobs.last(visit.assignment),
        has_zip=(visit.course.outbox / f"{visit.assignment}.zip").is_file(),
    )
