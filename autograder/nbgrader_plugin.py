"""The engine behind `nbgrader autograde`, `generate_feedback`, `generate_assignment` and Formgrader's buttons.

A preprocessor alone comes too late: by then nbgrader has skipped renamed notebooks, failed on damaged ones and
followed the student's links. So in a connected course, the converters hand over their whole job.
"""

import fnmatch
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder import grading
from autograder.course import Course
from autograder.errors import GraderFault, UserError
from autograder.intake.hand_in import students_with_hand_in
from autograder.nbgrader_link import ENGINE
from autograder.nbgrader_pages import protect_formgrader
from autograder.pages.publish import refresh_pages
from autograder.record.gradebook import Gradebook

_connected: set[Path] = set()


class Engine(NbGraderPreprocessor):
    """Marks a course as clusterlab's. It runs only if the handover is missing, and then refuses to grade."""

    def preprocess(self, nb: Any, resources: Any) -> Any:
        raise NbGraderException("nbgrader_config.py must call autograder.nbgrader_link.connect. See docs/settings.md.")


def _matching(names: list[str], pattern: str) -> list[str]:
    return [pattern] if pattern in names else fnmatch.filter(names, pattern)


def _autograde(converter: Autograde, course: Course, assignment: str) -> None:
    excluded = converter.coursedir.student_id_exclude.split(",")
    students = _matching(students_with_hand_in(course, assignment), converter.coursedir.student_id)
    students = [student for student in students if student not in excluded]
    if not students:
        raise UserError(f"No hand-in of {assignment} matches the student {converter.coursedir.student_id!r}.")
    if not converter.create_student:
        with Gradebook(course) as gradebook:
            if unknown := sorted(set(students) - set(gradebook.students())):
                raise UserError(f"No student with ID {unknown[0]!r} exists in the database.")
    summary = grading.grade(course, assignment, grading.Options(force=converter.force), students)
    for student in summary.graded:
        standing = summary.standings[student]
        if standing.status == "graded":
            converter.log.info("%s: %g of %g", student, standing.score, standing.max_score)
        else:
            converter.log.warning("%s needs attention: %s", student, standing.problem)


def _generate_feedback(converter: GenerateFeedback, course: Course, assignment: str) -> None:
    converter.log.info("%d feedback pages are up to date", len(refresh_pages(course, assignment)))


def _generate_assignment(converter: GenerateAssignment, course: Course, assignment: str) -> None:
    from autograder.authoring.build import build

    build(course, assignment)
    converter.log.info("Built %s", course.release / assignment)


def _hand_over(converter_class: Any, job: Callable[[Any, Course, str], None]) -> None:
    stock_start = converter_class.start

    @functools.wraps(stock_start)
    def start(converter: Any) -> None:
        # One server may hold other courses, which keep nbgrader's own behaviour.
        root = Path(converter.coursedir.root).resolve()
        steps = converter.config.Autograde.get("autograde_preprocessors", [])
        listed = isinstance(steps, list) and ENGINE in steps
        if not listed and root not in _connected:
            return stock_start(converter)
        try:
            # nbgrader only logs a settings file that fails, and would grade unprotected. Reading it again refuses.
            course = Course(root, converter.config if listed else None)
            typed = converter.coursedir.assignment_id
            for assignment in _matching(course.assignments(), typed) or [course.assignment(typed)]:
                job(converter, course, assignment)
        except (UserError, GraderFault, OSError) as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    converter_class.start = start


def install(root: Path) -> None:
    _connected.add(root)
    _take_over()


@functools.cache
def _take_over() -> None:
    protect_formgrader()
    _hand_over(Autograde, _autograde)
    _hand_over(GenerateFeedback, _generate_feedback)
    _hand_over(GenerateAssignment, _generate_assignment)
