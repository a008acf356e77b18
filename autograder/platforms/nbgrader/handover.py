"""The engine behind nbgrader's own commands and Formgrader's buttons.

A preprocessor alone comes too late: by then nbgrader has skipped renamed notebooks, failed on damaged ones and
followed the student's links. So in a connected course, the converters hand over their whole job.
"""

import fnmatch
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbgrader.apps import ExportApp
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseAssignment, ExchangeReleaseFeedback
from nbgrader.plugins import CsvExportPlugin

from autograder.intake.hand_in import students_with_hand_in
from autograder.model.course import Course
from autograder.model.errors import GraderFault, UserError
from autograder.nbgrader_link import ENGINE
from autograder.pages.states import change_text, hold_text
from autograder.platforms.nbgrader.export import export_final_marks
from autograder.platforms.nbgrader.formgrader import patch_formgrader
from autograder.record.gradebook import Gradebook
from autograder.term import decisions
from autograder.term.collect import collect
from autograder.term.grade import Options, grade
from autograder.term.hand_back import hand_back
from autograder.term.release import release

_connected: set[Path] = set()


def _matching(names: list[str], pattern: str) -> list[str]:
    return [pattern] if pattern in names else fnmatch.filter(names, pattern)


def _chosen(step: Any, students: list[str]) -> list[str]:
    excluded = step.coursedir.student_id_exclude.split(",")
    return [student for student in _matching(students, step.coursedir.student_id or "*") if student not in excluded]


def _autograde(converter: Autograde, course: Course, assignment: str) -> None:
    students = _chosen(converter, students_with_hand_in(course, assignment))
    if not students:
        raise UserError(f"No hand-in of {assignment} matches the student {converter.coursedir.student_id!r}.")
    if not converter.create_student:
        with Gradebook(course) as gradebook:
            if unknown := sorted(set(students) - set(gradebook.students())):
                raise UserError(f"No student with ID {unknown[0]!r} exists in the database.")
    summary = grade(course, assignment, Options(force=converter.force), set(students))
    for student in summary.graded:
        standing = summary.standings.everyone[student]
        if standing.has_score:
            converter.log.info("%s: %g of %g", student, standing.score, standing.max_score)
        else:
            converter.log.warning("%s %s", student, hold_text(standing))
    for change in summary.changes:
        converter.log.info("%s", change_text(change))


def _generate_feedback(converter: GenerateFeedback, course: Course, assignment: str) -> None:
    with Gradebook(course) as gradebook:
        decisions.apply(gradebook, assignment)
    converter.log.info("The feedback pages of %s are up to date", assignment)


def _generate_assignment(converter: GenerateAssignment, course: Course, assignment: str) -> None:
    from autograder.authoring.build import build

    build(course, assignment)
    converter.log.info("Built %s", course.release / assignment)


def _release_assignment(step: ExchangeReleaseAssignment, course: Course, assignment: str) -> None:
    """nbgrader's own would send whatever lies in `release/`."""
    release(course, assignment)
    step.log.info("Released %s", assignment)


def _collect(step: ExchangeCollect, course: Course, assignment: str) -> None:
    """nbgrader's own would follow a student's link to the solutions, and delete the earlier hand-in."""
    if step.before_duedate:
        raise UserError("clusterlab keeps every attempt, and counts one that was on time. Leave out --before-duedate.")
    for note in collect(course, assignment):
        step.log.warning("%s", note)
    step.log.info("%d students have handed in %s", len(students_with_hand_in(course, assignment)), assignment)


def _release_feedback(step: ExchangeReleaseFeedback, course: Course, assignment: str) -> None:
    """nbgrader's own stops at the first hand-in that did not come through the exchange."""
    students = _chosen(step, students_with_hand_in(course, assignment))
    done = hand_back(course, assignment, only=set(students))
    for student, standing in done.standings.held.items():
        if standing.stale and student in students:
            step.log.warning("Not handed back: %s: %s", student, hold_text(standing))
    step.log.info("%d students can fetch feedback", done.fetchable)


def _course_of(step: Any) -> Course | None:
    """One server may hold other courses, which keep nbgrader's own behaviour."""
    root = Path(step.coursedir.root).resolve()
    preprocessors = step.config.Autograde.get("autograde_preprocessors", [])
    if isinstance(preprocessors, list) and ENGINE in preprocessors:
        course = Course(root, step.config)
        course.id = step.coursedir.course_id or course.id
        return course
    # nbgrader only logs a settings file that fails, and would grade unprotected. Reading it again refuses.
    return Course(root) if root in _connected else None


def _hand_over(step_class: Any, job: Callable[[Any, Course, str], None], failure: type[Exception]) -> None:
    stock_start = step_class.start

    @functools.wraps(stock_start)
    def start(step: Any) -> None:
        try:
            if course := _course_of(step):
                typed = step.coursedir.assignment_id
                for assignment in _matching(course.assignments(), typed) or [course.assignment(typed)]:
                    job(step, course, assignment)
                return
        except (UserError, GraderFault, OSError) as error:
            step.log.error("%s", error)
            raise failure(str(error)) from None
        stock_start(step)

    step_class.start = start


def _hand_over_export() -> None:
    stock_init_plugin = ExportApp.init_plugin

    @functools.wraps(stock_init_plugin)
    def init_plugin(app: Any) -> None:
        stock_init_plugin(app)
        app.plugin_inst.export = functools.partial(_export, app, app.plugin_inst.export)

    ExportApp.init_plugin = init_plugin


def _export(app: ExportApp, stock_export: Callable[[Any], None], nbgraders_gradebook: Any) -> None:
    try:
        course = _course_of(app)
        if course and type(app.plugin_inst) is CsvExportPlugin:
            return export_final_marks(app.plugin_inst, course)
        if course:
            _update_tables(course)
    except (UserError, OSError) as error:
        app.fail("%s", error)
    stock_export(nbgraders_gradebook)


def _update_tables(course: Course) -> None:
    """Another plugin reads nbgrader's tables, which points, rubrics or marks may have left behind."""
    with Gradebook(course) as gradebook:
        for assignment in course.assignments():
            gradebook.record(assignment)


def install(root: Path) -> None:
    _connected.add(root)
    _take_over()


@functools.cache
def _take_over() -> None:
    _hand_over(Autograde, _autograde, NbGraderException)
    _hand_over(GenerateFeedback, _generate_feedback, NbGraderException)
    _hand_over(GenerateAssignment, _generate_assignment, NbGraderException)
    _hand_over(ExchangeReleaseAssignment, _release_assignment, ExchangeError)
    _hand_over(ExchangeCollect, _collect, ExchangeError)
    _hand_over(ExchangeReleaseFeedback, _release_feedback, ExchangeError)
    _hand_over_export()
    patch_formgrader(_course_of)
