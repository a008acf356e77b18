"""What a student may see of which attempt, and when. Nothing here reads or writes."""

import copy
from datetime import datetime, timedelta

from autograder.judge.job import Job
from autograder.model.people import Route
from autograder.record.attempts import Attempt
from autograder.record.facts import EarlyFeedback, Practice
from autograder.record.ledger import Dossier
from autograder.record.standing import Standing


def practice_job(job: Job) -> Job:
    """Other inputs for the hidden checks, and ordinary tests without their hidden regions."""
    master = copy.deepcopy(job.master)
    for notebook in master.notebooks:
        for cell in notebook.cells:
            if cell.role == "test":
                cell.source = cell.released
    return copy.replace(job, master=master, practice=True)


def counting(dossier: Dossier, practice: Practice) -> list[Attempt]:
    """The attempts within the limit."""
    return [attempt for attempt in dossier.attempts if attempt.delivery.competes][: practice.attempts]


def is_handed_back(dossier: Dossier, attempts: list[Attempt]) -> bool:
    """Whether the teacher has returned the mark since the last of these attempts was recorded."""
    return bool(dossier.handed_back and attempts and all(each.delivery.at <= dossier.handed_back for each in attempts))


def schedule(dossier: Dossier, practice: Practice) -> list[tuple[Attempt, datetime]]:
    """The attempts that get early feedback, each with the time from which it is shown.

    A pause delays the feedback and never the hand-in. Of several attempts within one pause, the last is answered.
    """
    pause = timedelta(minutes=practice.pause_minutes)
    planned: list[tuple[Attempt, datetime]] = []
    for attempt in counting(dossier, practice):
        if attempt.delivery.route != Route.EXCHANGE or attempt.time is None or is_handed_back(dossier, [attempt]):
            continue
        if not planned:
            planned.append((attempt, attempt.time))
        elif attempt.time < planned[-1][1]:
            planned[-1] = attempt, planned[-1][1]
        else:
            planned.append((attempt, max(attempt.time, planned[-1][1] + pause)))
    return planned


def shown_to(standing: Standing, practice: Practice, now: datetime) -> EarlyFeedback:
    """The teacher's choice holds until the student's own deadline."""
    return EarlyFeedback.EVERYTHING if standing.due and now > standing.due else practice.shown
