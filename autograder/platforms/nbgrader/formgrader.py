"""Mends Formgrader, which puts names into its pages unescaped and knows only one attempt, and links it to the desk."""

import functools
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader
from markupsafe import escape
from nbgrader.apps.api import NbGraderAPI
from nbgrader.server_extensions.formgrader.apihandlers import AssignmentHandler, CommentHandler, GradeHandler
from nbgrader.server_extensions.formgrader.base import BaseHandler
from nbgrader.server_extensions.formgrader.handlers import (
    GradebookAssignmentsHandler,
    GradebookNotebooksHandler,
    GradebookNotebookSubmissionsHandler,
    template_path,
)
from tornado import web

from autograder.intake.hand_in import TIMESTAMP, parse_timestamp
from autograder.model.course import Course
from autograder.record.gradebook import Gradebook
from autograder.term.submitted import changed_folders

type CourseOf = Callable[[Any], Course | None]

_SCRIPT_VARIABLE = re.compile(r'^(\s*var \w+ = )"\{\{ (\w+) \}\}";', re.MULTILINE)
_FROM_STUDENTS = ("student", "first_name", "last_name", "notebook_path")


class _Templates(FileSystemLoader):
    """A value in a script needs other quoting than one in HTML."""

    def get_source(self, environment: Environment, template: str) -> Any:
        def quoted(match: re.Match[str]) -> str:
            # The scripts only ever join a student's ID into an address.
            filters = "urlencode | tojson" if match[2] == "student_id" else "tojson"
            return f"{match[1]}{{{{ {match[2]} | {filters} }}}};"

        source, *rest = super().get_source(environment, template)
        return _SCRIPT_VARIABLE.sub(quoted, source), *rest


def _submission_page(exporter: Any, filename: str, resources: dict[str, Any]) -> Any:
    escaped = {name: str(escape(resources[name])) for name in _FROM_STUDENTS if resources.get(name)}
    return exporter.from_filename(filename, resources=resources | escaped)


def _submitted_timestamp(api: Any, assignment_id: str, student_id: str) -> datetime | None:
    """As grading reads it. Formgrader shows a hand-in as ungraded unless this equals the gradebook's time."""
    folder = api.coursedir.format_path(api.coursedir.submitted_directory, student_id, assignment_id)
    file = Path(folder, TIMESTAMP)
    if file.is_symlink() or not file.is_file():
        return None
    try:
        return parse_timestamp(file.read_text("utf-8-sig")).replace(tzinfo=None)
    except ValueError, OSError:
        return None


def _record_after(handler_class: Any, course_of: CourseOf) -> None:
    """What the teacher saves in Formgrader becomes a fact at once, so that penalties and extensions follow."""
    stock_put = handler_class.put

    @functools.wraps(stock_put)
    def put(handler: Any, name: str) -> Any:
        reply = stock_put(handler, name)
        if handler.get_status() == 200 and (course := course_of(handler.api)):
            with Gradebook(course) as gradebook:
                for assignment in {name, *gradebook.store.assignments()} & set(course.assignments()):
                    gradebook.record(assignment, students=())
        return reply

    handler_class.put = put


def _autograded_students(course_of: CourseOf) -> Callable[[Any, str], set[str]]:
    """Formgrader's own compares the newest attempt's time with that of the attempt which counts."""
    stock = NbGraderAPI.get_autograded_students

    def autograded_students(api: Any, assignment: str) -> set[str]:
        course = course_of(api)
        if course is None or assignment not in course.assignments():
            return stock(api, assignment)
        with Gradebook(course) as gradebook:
            standings = gradebook.standings(assignment).handed_in
            changed = changed_folders(gradebook, assignment)
        graded = {student for student, each in standings.items() if each.counted and each.counted.judged}
        return graded - changed.keys()

    return autograded_students


def _lead_to_desk(handler_class: Any) -> None:
    """Where the server has the desk, that is the one place to mark."""
    stock_get = handler_class.get

    @functools.wraps(stock_get)
    @web.authenticated
    def get(handler: Any, *names: str) -> Any:
        desk = handler.settings.get("clusterlab_desk")
        if desk is None:
            return stock_get(handler, *names)
        return handler.redirect(f"{desk}/assignments/{quote(names[0], safe='')}/marking" if names else desk)

    handler_class.get = get


def patch_formgrader(course_of: CourseOf) -> None:
    templates = Environment(loader=_Templates(template_path), autoescape=True)

    def render(handler: Any, name: str, **values: Any) -> str:
        return templates.get_template(name).render(**values)

    def exporter(handler: Any) -> Any:
        return SimpleNamespace(from_filename=functools.partial(_submission_page, handler.settings["nbgrader_exporter"]))

    BaseHandler.render = render
    BaseHandler.exporter = property(exporter)
    NbGraderAPI.get_submitted_timestamp = _submitted_timestamp
    NbGraderAPI.get_autograded_students = _autograded_students(course_of)
    for handler_class in (AssignmentHandler, GradeHandler, CommentHandler):
        _record_after(handler_class, course_of)
    for handler_class in (GradebookAssignmentsHandler, GradebookNotebooksHandler, GradebookNotebookSubmissionsHandler):
        _lead_to_desk(handler_class)
