"""Formgrader puts students' names into its pages unescaped, and fails on one unreadable timestamp. Both are mended."""

import functools
import re
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import escape
from nbgrader.apps.api import NbGraderAPI
from nbgrader.server_extensions.formgrader.base import BaseHandler
from nbgrader.server_extensions.formgrader.handlers import template_path

from autograder.intake.hand_in import TIMESTAMP, parse_timestamp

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


def protect_formgrader() -> None:
    templates = Environment(loader=_Templates(template_path), autoescape=True)

    def render(handler: Any, name: str, **values: Any) -> str:
        return templates.get_template(name).render(**values)

    def exporter(handler: Any) -> Any:
        return SimpleNamespace(from_filename=functools.partial(_submission_page, handler.settings["nbgrader_exporter"]))

    BaseHandler.render = render
    BaseHandler.exporter = property(exporter)
    NbGraderAPI.get_submitted_timestamp = _submitted_timestamp
