"""Looks for copies among the attempts that count. It is evidence for a person, and changes no mark."""

import copy

from autograder.authoring.current import ensure_built
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.record.gradebook import Gradebook
from autograder.record.history import read_kept
from autograder.similar.evidence import Pair
from autograder.similar.pairs import possible_copies


def find_copies(course: Course, assignment: str) -> list[Pair]:
    """The likeliest pair first."""
    with course.locked():
        master = ensure_built(course, assignment)
    with Gradebook(course) as gradebook:
        standings, editions = gradebook.standings(assignment), gradebook.store.editions(assignment)
    if not standings.handed_in:
        raise UserError(f"No hand-in of {assignment} is on record. `clusterlab grade {assignment}` collects them.")
    hand_ins = (
        copy.replace(read_kept(course, standing.counted.attempt.files), student=student)
        for student, standing in standings.handed_in.items()
        if standing.counted
    )
    return possible_copies(hand_ins, master, editions, course.settings.limits)
