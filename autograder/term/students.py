"""The class list: adding to it, and finding a student or a class in it."""

import difflib
from pathlib import Path

from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.names import name_key
from autograder.model.people import Student
from autograder.record.gradebook import Gradebook
from autograder.term.class_list import enrol, read_class_list
from autograder.term.identify import open_roster


def import_class_list(course: Course, file: Path) -> tuple[list[Student], int]:
    """Returns those whom the file lists, and how many of them are new."""
    entries = read_class_list(file)
    with course.locked(), Gradebook(course) as gradebook, gradebook.transaction():
        before = gradebook.students()
        listed = enrol(open_roster(course, gradebook), entries)
        gradebook.save_students(listed)
        # A student's class decides her deadline, and her name whether her personal tasks count.
        for assignment in set(gradebook.store.assignments()) & set(course.assignments()):
            gradebook.record(assignment)
    return listed, sum(student.id not in before for student in listed)


def find_student(gradebook: Gradebook, typed: str) -> Student:
    """By ID, name or e-mail address."""
    known = open_roster(gradebook.course, gradebook).students
    if typed in known:
        return known[typed]
    key = name_key(typed)
    found = [each for each in known.values() if key and key in map(name_key, (each.name, each.email, each.id))]
    if len(found) > 1:
        raise UserError(f"Several students are called {typed!r}. Name one by ID: {', '.join(s.id for s in found)}.")
    if not found:
        nearest = difflib.get_close_matches(typed, known, n=1)
        advice = f"Did you mean {nearest[0]}?" if nearest else "Add the class with `clusterlab students FILE`."
        raise UserError(f"There is no student {typed!r}. {advice}")
    return found[0]


def class_names(gradebook: Gradebook) -> list[str]:
    return sorted({student.class_name for student in gradebook.students().values()} - {""})


def find_class(gradebook: Gradebook, typed: str) -> str:
    """As the class list spells it. The empty name stands for the whole course."""
    if not typed:
        return ""
    known = class_names(gradebook)
    found = [name for name in known if name == typed] or [name for name in known if name_key(name) == name_key(typed)]
    if len(found) != 1:
        advice = f"The class list has: {', '.join(known)}." if known else "Give the class list a column 'class'."
        raise UserError(f"There is no class {typed!r}. {advice}")
    return found[0]
