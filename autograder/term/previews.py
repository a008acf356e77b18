"""The marks that a new rubric or class list would change. Nothing is written."""

import contextlib
import copy
from pathlib import Path

from autograder.model.course import Course
from autograder.model.rubric import Rubrics
from autograder.record.changes import Change, Scores, change_of
from autograder.record.compute import Evidence, standing_of
from autograder.record.gradebook import Gradebook
from autograder.record.standing import Standings
from autograder.term.class_list import enrol, read_class_list
from autograder.term.identify import open_roster


class _TakeBack(Exception):
    """Ends a transaction without committing it."""


def preview_rubrics(gradebook: Gradebook, assignment: str, rubrics: Rubrics) -> list[Change]:
    """With these rubrics in place of the assignment's own."""
    before = gradebook.standings(assignment)
    students = {student: standing.student for student, standing in before.everyone.items()}
    verdicts = gradebook.store.verdicts(assignment, before.scheme.rules)
    evidence = Evidence(before.scheme, rubrics, gradebook.course.settings, students, before.ledger, verdicts)
    everyone = {student: standing_of(details, evidence) for student, details in students.items()}
    return _changes(before, copy.replace(before, everyone=everyone))


def preview_class_list(course: Course, file: Path) -> dict[str, list[Change]]:
    """By assignment. A student's class decides her deadline, and her name whether her personal tasks count."""
    entries = read_class_list(file)
    changes = {}
    with Gradebook(course) as gradebook, contextlib.suppress(_TakeBack), gradebook.transaction():
        assignments = sorted(set(gradebook.store.assignments()) & set(course.assignments()))
        before = [gradebook.standings(name) for name in assignments]
        gradebook.save_students(enrol(open_roster(course, gradebook), entries))
        changes = {each.assignment: _changes(each, gradebook.standings(each.assignment)) for each in before}
        raise _TakeBack
    return changes


def _changes(before: Standings, after: Standings) -> list[Change]:
    changes = [
        change_of(standing.student, Scores.of(standing), Scores.of(after.everyone[student]))
        for student, standing in before.handed_in.items()
    ]
    return list(filter(None, changes))
