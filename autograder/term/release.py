"""Hands an assignment out. Every way to the students' copy passes the gate here."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.authoring.gate import gated_release
from autograder.model.course import Course
from autograder.record.changes import Change
from autograder.record.facts import Deadline, Fact, Released
from autograder.record.gradebook import Gradebook
from autograder.term.decisions import apply
from autograder.term.exchange import Exchange
from autograder.term.outbox import write_release
from autograder.term.students import find_class


@dataclass
class Release:
    archive: Path
    due: datetime | None
    changes: list[Change]


def release(
    course: Course,
    assignment: str,
    due: datetime | None = None,
    class_name: str = "",
    allow_failing: bool = False,
    sandbox: bool = True,
) -> Release:
    """Without `due`, the deadline stays as it is."""
    with course.locked(), Gradebook(course) as gradebook:
        class_name = find_class(gradebook, class_name)
        edition = gradebook.sync_assignment(gated_release(course, assignment, allow_failing, sandbox))
        Exchange(course).release(assignment)
        archive = write_release(course, assignment)
        facts: list[Fact] = [Released(assignment=assignment, edition=edition, class_name=class_name)]
        if due:
            facts.append(Deadline(assignment=assignment, due=due, class_name=class_name))
        changes = apply(gradebook, assignment, facts)
        return Release(archive, gradebook.ledger(assignment).deadline(class_name), changes)
