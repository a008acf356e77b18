"""Brings an assignment's build up to date, without loading nbgrader when there is nothing to do."""

from autograder.model.course import Course
from autograder.model.master import Master


def ensure_built(course: Course, name: str) -> Master:
    master = Master.load(course, name)
    if master is None:
        from autograder.authoring.build import build

        master = build(course, name)
    return master
