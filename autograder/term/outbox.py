"""The zips that the teacher uploads to an LMS."""

import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

from autograder.model.course import Course
from autograder.model.files import files_under, write_atomically
from autograder.model.people import Route
from autograder.record.standing import Standing


def _zipped(entries: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return buffer.getvalue()


def write_release(course: Course, assignment: str) -> Path:
    files, path = files_under(course.release / assignment), course.closed_folder(course.outbox) / f"{assignment}.zip"
    write_atomically(path, _zipped((file.relative_to(course.release).as_posix(), file.read_bytes()) for file in files))
    return path


def write_feedback(course: Course, name: str, pages: list[tuple[Standing, dict[str, bytes]]]) -> list[Path]:
    """A zip for each LMS that hand-ins came from, and one with a folder a student for all others."""
    zips: dict[str, dict[str, bytes]] = {"": {}, "-moodle": {}, "-canvas": {}}
    for standing, own in pages:
        # An LMS knows only the newest upload.
        deliveries = [each.attempt.delivery for each in standing.attempts]
        replies = {each.route: each.reply_to for each in deliveries if each.reply_to}
        if Route.MOODLE in replies:
            zips["-moodle"] |= {f"{replies[Route.MOODLE]}_{file}": page for file, page in own.items()}
        if Route.CANVAS in replies:
            zips["-canvas"][replies[Route.CANVAS]] = _in_the_form_of(replies[Route.CANVAS], own)
        if replies.keys().isdisjoint((Route.MOODLE, Route.CANVAS)):
            zips[""] |= {f"{standing.student.id}/{file}": page for file, page in own.items()}
    outbox = course.closed_folder(course.outbox)
    written = {outbox / f"{name}-feedback{lms}.zip": entries for lms, entries in zips.items() if entries}
    for path, entries in written.items():
        write_atomically(path, _zipped(entries.items()))
    return list(written)


def _in_the_form_of(name: str, pages: dict[str, bytes]) -> bytes:
    """Canvas shows a returned file under the name of the student's own, so it has to open as that kind of file."""
    if name.lower().endswith(".zip"):
        return _zipped(pages.items())
    if not name.lower().endswith(".ipynb"):
        return b"\n".join(pages.values())
    outputs = [
        {"output_type": "display_data", "metadata": {}, "data": {"text/html": page.decode()}} for page in pages.values()
    ]
    cell: dict[str, object] = {
        "cell_type": "code",
        "metadata": {},
        "execution_count": None,
        "source": "# Feedback",
        "outputs": outputs,
    }
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()
