"""Writes the feedback pages and the class report. A page is written again only when its content has changed."""

import functools
import json
import os
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from autograder.authoring.current import ensure_built
from autograder.intake.hand_in import SECRET, TIMESTAMP
from autograder.model.course import Course
from autograder.model.files import digest, write_atomically
from autograder.model.master import Master
from autograder.pages import markup
from autograder.pages.report import class_figures
from autograder.record.gradebook import Gradebook
from autograder.record.standing import Standing


@functools.cache
def _templates() -> Environment:
    loader = PackageLoader("autograder.pages")
    options = {"trim_blocks": True, "lstrip_blocks": True, "auto_reload": False}
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, **options)  # type: ignore[arg-type]
    environment.filters.update(
        inline_code=markup.inline_code,
        python_code=markup.python_code,
        markdown=markup.markdown,
        points=lambda value: f"{round(value, 2):g}",
    )
    return environment


def feedback_path(course: Course, assignment: str, student: str, notebook: str) -> Path:
    return course.feedback / student / assignment / f"{notebook}.html"


def report_path(course: Course, assignment: str) -> Path:
    return course.reports / f"{assignment}.html"


def refresh_pages(course: Course, assignment: str) -> dict[str, Standing]:
    """The pages again, after manual marking. Returns the standings."""
    with course.locked(), Gradebook(course) as gradebook:
        return Pages(course, ensure_built(course, assignment), gradebook).refresh()[0]


class Pages:
    def __init__(self, course: Course, master: Master, gradebook: Gradebook) -> None:
        self._course, self._master, self._gradebook = course, master, gradebook
        self._written: dict[str, str] = {}
        self._version = version("clusterlab")

    def _paths(self, student: str) -> dict[str, Path]:
        names = (notebook.name for notebook in self._master.notebooks)
        return {name: feedback_path(self._course, self._master.name, student, name) for name in names}

    def _digest(self, standing: Standing) -> str:
        content = json.dumps(standing, default=lambda value: getattr(value, "__dict__", None) or str(value))
        return digest(content, self._version)

    def write_feedback(self, standing: Standing, stamps: dict[str, bytes]) -> None:
        template = _templates().get_template("feedback.html")
        for notebook, path in self._paths(standing.student.id).items():
            lines = [line for line in standing.lines if line.mark.notebook == notebook]
            write_atomically(
                path, template.render(assignment=self._master.name, notebook=notebook, standing=standing, lines=lines)
            )
        # nbgrader's exchange looks for these beside the pages.
        for name, content in stamps.items():
            write_atomically(path.with_name(name), content)
        self._written[standing.student.id] = self._digest(standing)

    def refresh(self) -> tuple[dict[str, Standing], list[str]]:
        """Brings all pages up to date. Returns the standings, and the names of those who have not handed in."""
        assignment = self._master.name
        standings = self._gradebook.standings(assignment)
        known = {student: page for student, (_, _, page) in self._gradebook.fingerprints(assignment).items()}
        for student, standing in standings.items():
            current = self._written.get(student, known[student]) == self._digest(standing)
            if not current or not all(path.exists() for path in self._paths(student).values()):
                files = (self._course.autograded / student / assignment / name for name in (TIMESTAMP, SECRET))
                self.write_feedback(standing, {file.name: file.read_bytes() for file in files if file.exists()})
        self._gradebook.save_page_digests(assignment, self._written)
        missing = [each.name for each in self._gradebook.students().values() if each.id not in standings]
        self._write_report(list(standings.values()), missing)
        return standings, missing

    def _write_report(self, standings: list[Standing], missing: list[str]) -> None:
        course, assignment = self._course, self._master.name
        folder = Path(os.path.relpath(course.feedback, course.reports))
        page = f"{assignment}/{self._master.notebooks[0].name}.html"
        links = {
            each.student.id: quote(f"{folder.as_posix()}/{each.student.id}/{page}", errors="replace")
            for each in standings
        }
        figures = class_figures(standings)
        template = _templates().get_template("report.html")
        html = template.render(assignment=assignment, standings=standings, missing=missing, links=links, **figures)
        write_atomically(report_path(course, assignment), html)
