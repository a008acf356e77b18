"""Writes the views that are files: `autograded/`, `feedback/` and `reports/`. Only what has changed is written."""

import contextlib
import os
from pathlib import Path
from urllib.parse import quote

import msgspec

from autograder.model.course import Course
from autograder.model.files import digest, write_atomically
from autograder.model.names import safe_id
from autograder.pages.feedback import feedback_page
from autograder.pages.report import report_page
from autograder.pages.templating import templates_digest
from autograder.record.gradebook import Gradebook
from autograder.record.standing import Standing, Standings
from autograder.record.store import View
from autograder.term.submitted import stamps_of


def feedback_path(course: Course, assignment: str, student: str, notebook: str) -> Path:
    return course.feedback / student / assignment / f"{notebook}.html"


def for_class(assignment: str, class_name: str) -> str:
    """The stem of a file that holds one class, or the whole course."""
    return f"{assignment}-{safe_id(class_name)}" if class_name else assignment


def report_path(course: Course, assignment: str, class_name: str = "", with_names: bool = True) -> Path:
    return course.reports / f"{for_class(assignment, class_name)}{'' if with_names else '-projector'}.html"


def publish(gradebook: Gradebook, standings: Standings) -> None:
    """`standings` are everyone's."""
    if any(each.counted and each.counted.judged for each in standings.handed_in.values()):
        publish_students(gradebook, standings)
        _write_reports(gradebook.course, standings)


def publish_students(gradebook: Gradebook, standings: Standings) -> None:
    course, assignment = gradebook.course, standings.assignment
    notebooks = [notebook.name for notebook in standings.scheme.notebooks]
    written = gradebook.store.memos(View.PAGES, assignment, str)
    zone, news = course.settings.zone, {}
    for student, standing in standings.handed_in.items():
        if not standing.counted or not standing.counted.judged:
            continue
        pages = {name: feedback_path(course, assignment, student, name) for name in notebooks}
        content = digest(msgspec.json.encode(standing), templates_digest(), str(zone))
        is_whole = all(map(Path.exists, pages.values())) and (course.autograded / student / assignment).is_dir()
        if written.get(student) == content and is_whole:
            continue
        stamps = stamps_of(standing.counted.attempt.time, standing.counted.attempt.delivery.secret)
        _write_autograded(
            gradebook, assignment, standing, gradebook.store.notebooks_as_run(standing.counted.judged) | stamps
        )
        course.closed_folder(course.feedback)
        for notebook, path in pages.items():
            write_atomically(path, feedback_page(assignment, notebook, standing, zone))
        news[student] = content
    gradebook.store.save_memos(View.PAGES, assignment, news)


def _write_autograded(gradebook: Gradebook, assignment: str, standing: Standing, files: dict[str, bytes]) -> None:
    """Links stand in for the release's data, which would otherwise be copied for every student."""
    course = gradebook.course
    folder, release = (
        course.closed_folder(course.autograded) / standing.student.id / assignment,
        course.release / assignment,
    )
    folder.mkdir(parents=True, exist_ok=True)
    shared = {path.name for path in release.glob("*") if path.suffix != ".ipynb"}
    for name, content in files.items():
        if name not in shared:
            write_atomically(folder / name, content)
    for name in shared:
        with contextlib.suppress(OSError):
            (folder / name).symlink_to(os.path.relpath(release / name, folder))


def _write_reports(course: Course, standings: Standings) -> None:
    """For the whole course and for each class, with names and without."""
    assignment, notebook = standings.assignment, standings.scheme.notebooks[0].name
    feedback = Path(os.path.relpath(course.feedback, course.closed_folder(course.reports))).as_posix()
    links = {
        student: quote(f"{feedback}/{student}/{assignment}/{notebook}.html", errors="replace")
        for student in standings.handed_in
    }
    for class_name in {"", *(each.student.class_name for each in standings.everyone.values())}:
        members = standings.of_class(class_name)
        write_atomically(report_path(course, assignment, class_name), report_page(members, class_name, links))
        write_atomically(report_path(course, assignment, class_name, False), report_page(members, class_name, None))
