"""Brings hand-ins from the exchange and from a download into `submitted/`."""

from autograder.course import Course
from autograder.lms.exchange import Exchange
from autograder.lms.names import login_id
from autograder.lms.store import store
from autograder.record.arrivals import Arrival
from autograder.record.gradebook import Gradebook


def collect(course: Course, assignment: str) -> list[str]:
    """Returns what the teacher should know."""
    deliveries, notes = Exchange(course).deliveries(assignment)
    with Gradebook(course) as gradebook:
        known = {each.student: each for each in gradebook.arrivals(assignment)}
        for delivery in deliveries:
            student = login_id(delivery.sender.key)
            store(course, assignment, delivery, known.setdefault(student, Arrival(student, delivery.sender)))
        gradebook.save_arrivals(assignment, known.values())
    return notes
