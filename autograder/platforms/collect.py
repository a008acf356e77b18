"""Collects an assignment, with a platform's download if the teacher has one."""

import contextlib
from pathlib import Path

from autograder.model.course import Course
from autograder.model.people import Route
from autograder.platforms.downloads.entries import open_download
from autograder.platforms.downloads.unpack import refuse_own_folder, unpack
from autograder.platforms.moodle.reports import add_worksheet
from autograder.platforms.moodle.worksheet import Worksheet
from autograder.record.gradebook import Gradebook
from autograder.term.collect import collect
from autograder.term.deliveries import Batch


def collect_download(
    course: Course, assignment: str, download: Path | None = None, worksheet: Path | None = None
) -> list[str]:
    """Returns what the teacher should know. Nothing changes until both files have been found right."""
    batch = Batch()
    notes: list[str] = []
    with course.locked(), contextlib.ExitStack() as stack:
        with Gradebook(course) as gradebook:
            ledger = gradebook.ledger(assignment)
        if download and download.resolve() != course.submitted:
            refuse_own_folder(course, download)
            opened = stack.enter_context(open_download(download, course.settings.limits))
            batch.deliveries, notes = unpack(course, assignment, opened)
        if worksheet:
            add_worksheet(batch, Worksheet(worksheet, course.settings.zone), ledger)
        notes += collect(course, assignment, batch)
    is_untimed = not worksheet and any(each.sender.route == Route.MOODLE for each in batch.deliveries)
    if is_untimed and course.settings.late_percent_per_day and ledger.deadlines:
        notes.append("Moodle's zip does not say who was late. Add `--worksheet FILE` for the late policy to apply.")
    return notes
