"""The zips that the teacher uploads to an LMS."""

import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

from autograder.model.course import Course
from autograder.model.files import files_under, write_atomically
from autograder.record.arrivals import Arrival


def _zipped(entries: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return buffer.getvalue()


def write_release(course: Course, assignment: str) -> Path:
    files, path = files_under(course.release / assignment), course.outbox / f"{assignment}.zip"
    write_atomically(path, _zipped((file.relative_to(course.release).as_posix(), file.read_bytes()) for file in files))
    return path


def write_feedback(course: Course, assignment: str, students: Iterable[str], arrivals: list[Arrival]) -> list[Path]:
    """A zip for each LMS that hand-ins came from, and one with a folder a student for all others."""
    notebooks = [f"{master.stem}.html" for master in course.masters(assignment)]
    pages = {
        student: {name: (course.feedback / student / assignment / name).read_bytes() for name in notebooks}
        for student in students
    }
    zips: dict[str, dict[str, bytes]] = {"": {}, "-moodle": {}, "-canvas": {}}
    replies = [each for each in arrivals if each.reply_to and each.student in pages]
    for each in replies:
        if each.sender.route == "moodle":
            zips["-moodle"] |= {f"{each.reply_to}_{name}": page for name, page in pages[each.student].items()}
        else:
            zips["-canvas"][each.reply_to] = _in_the_form_of(each.reply_to, pages[each.student])
    for student in sorted(pages.keys() - {each.student for each in replies}):
        zips[""] |= {f"{student}/{name}": page for name, page in pages[student].items()}
    written = {course.outbox / f"{assignment}-feedback{lms}.zip": entries for lms, entries in zips.items() if entries}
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
