"""Turns a download into one delivery a student, or says why it is the wrong one."""

import contextlib
import functools
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from autograder.authoring.current import ensure_built
from autograder.intake.find import Finder, other_assignments
from autograder.intake.hand_in import TIMESTAMP, HandIn
from autograder.model.course import Course
from autograder.model.errors import Unreadable, UserError
from autograder.model.notes import Cause
from autograder.model.people import Route
from autograder.platforms.canvas.download import canvas_bundles
from autograder.platforms.downloads.bundles import Bundle
from autograder.platforms.downloads.entries import Download
from autograder.platforms.downloads.folders import attempt_bundles, folder_bundles
from autograder.platforms.gradescope.export import METADATA, gradescope_bundles
from autograder.platforms.moodle.download import moodle_bundles
from autograder.term.deliveries import Delivery

SAMPLE_SIZE = 25
MAX_LISTED = 10


def refuse_own_folder(course: Course, path: Path) -> None:
    own = (course.source, course.release, course.solutions, course.autograded, course.feedback, course.history)
    if course.root.is_relative_to(path.resolve()) or any(path.resolve().is_relative_to(each) for each in own):
        raise UserError(f"{path} holds the course's own files. Name the zip or the folder with the students' hand-ins.")


def unpack(course: Course, assignment: str, download: Download) -> tuple[list[Delivery], list[str]]:
    """Also returns a line about the files that are nobody's."""
    files = [entry for entry in download.entries if entry.parts[-1]]
    bundles = gradescope_bundles(download) or _bundles(download, course, assignment)
    deliveries = [
        Delivery(
            bundle.sender,
            functools.partial(download.read, bundle.files),
            bundle.version,
            bundle.sequence,
            bundle.time or _collected_at(download, bundle),
            bundle.reply_to,
            bundle.late,
        )
        for bundle in bundles
    ]
    if cause := _why_wrong(course, assignment, download, deliveries):
        raise UserError(f"{download.name} {cause}. Name the zip or the folder with the hand-ins for {assignment}.")
    used = {entry for bundle in bundles for _, entry in bundle.files}
    others = {METADATA, *course.assignments()} - {assignment}
    spare = [entry.path for entry in files if entry not in used and others.isdisjoint(entry.parts)]
    listed = ", ".join(spare[:MAX_LISTED]) + " ..." * (len(spare) > MAX_LISTED)
    return deliveries, [f"Not imported, because they name no student: {listed}"] if spare else []


def _bundles(download: Download, course: Course, assignment: str) -> list[Bundle]:
    """By the first layout that explains at least half of the files."""
    files = [entry for entry in download.entries if entry.parts[-1]]
    for bundles in (
        moodle_bundles(download.entries),
        attempt_bundles(files, course, assignment),
        canvas_bundles(files),
    ):
        if bundles and 2 * sum(len(bundle.files) for bundle in bundles) >= len(files):
            return bundles
    return folder_bundles(download.entries, course, assignment)


def _collected_at(download: Download, bundle: Bundle) -> datetime | None:
    with contextlib.suppress(ValueError):
        return HandIn("", stamps=download.read([(TIMESTAMP, bundle.stamp)] if bundle.stamp else []).files).time
    return None


def _why_wrong(course: Course, assignment: str, download: Download, deliveries: list[Delivery]) -> str:
    """A few students hand in the wrong thing; when most seem to, it is the wrong download."""
    limits = course.settings.limits
    finder = Finder(ensure_built(course, assignment), other_assignments(course.release, assignment, limits), limits)
    sample = deliveries[:: len(deliveries) // SAMPLE_SIZE + 1]
    looks = Counter(_look_at(finder, delivery.read()) for delivery in sample)
    usable = looks[_Look(usable=True)]
    for look, count in looks.items():
        if look.holds and count > len(sample) / 2 and (count > 2 or not usable):
            return f"holds {look.holds}"
    is_from_lms = any(delivery.sender.route != Route.FOLDER for delivery in sample)
    if usable or looks[_Look(refused=True)] or (is_from_lms and len(sample) < 3):
        return ""
    tops = {part for entry in download.entries for part in entry.parts[:2]}
    if any(master.name in tops for master in course.masters(assignment)):
        return "is the release, or one student's work without a name"
    return f"holds no student's notebook for {assignment}"


class _Look(NamedTuple):
    usable: bool = False
    refused: bool = False
    holds: str = ""
    """What the hand-in holds in place of the assignment's notebook, if that can be told."""


def _look_at(finder: Finder, hand_in: HandIn) -> _Look:
    try:
        finder.find(hand_in)
    except Unreadable as unreadable:
        problem = unreadable.problem
    else:
        return _Look(usable=True)
    if problem.cause == Cause.OTHER_ASSIGNMENT:
        return _Look(holds=f"notebooks of {problem.subjects[0]}")
    if hand_in.refused:
        return _Look(refused=True)
    if any(b"<!doctype html" in data[:400].lower() and b"feedback" in data.lower() for data in hand_in.files.values()):
        return _Look(holds="feedback pages, not hand-ins")
    return _Look(holds="notebooks of another course" if problem.cause == Cause.OTHER_COURSE else "")
