"""Brings hand-ins from the exchange and from a download into `submitted/`."""

import contextlib
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from autograder.lms.download import open_download
from autograder.lms.exchange import Exchange
from autograder.lms.identify import identify, same_sender
from autograder.lms.store import Delivery, add_time, store
from autograder.lms.unpack import refuse_own_folder, unpack
from autograder.lms.worksheet import Worksheet
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.names import login_id, name_key
from autograder.record.arrivals import Arrival, Sender
from autograder.record.gradebook import Gradebook


def collect(course: Course, assignment: str, download: Path | None = None, worksheet: Path | None = None) -> list[str]:
    """Returns what the teacher should know. Nothing changes until both files have been found right."""
    with contextlib.ExitStack() as stack:
        gradebook = stack.enter_context(Gradebook(course))
        deliveries: list[Delivery] = []
        notes: list[str] = []
        if download and download.resolve() != course.submitted:
            refuse_own_folder(course, download)
            opened = stack.enter_context(open_download(download, course.settings.limits))
            deliveries, notes = unpack(course, assignment, opened)
        times = {}
        if worksheet:
            times = _apply(Worksheet(worksheet, course.settings.zone), deliveries, gradebook.arrivals(assignment))
        notes += _collect_exchange(course, gradebook, assignment)
        if senders := dict.fromkeys(times, "") | {each.sender: each.reply_to for each in deliveries}:
            arrivals, remarks = identify(course, gradebook, assignment, senders)
            for delivery in deliveries:
                store(course, assignment, delivery, arrivals[delivery.sender])
            gradebook.save_arrivals(assignment, arrivals.values())
            for sender, time in times.items():
                if time:
                    add_time(course, assignment, arrivals[sender].student, time)
            notes += remarks
        untimed = not worksheet and any(each.sender.route == "moodle" for each in deliveries)
        if untimed and course.settings.late_percent_per_day and gradebook.due(assignment):
            notes.append("Moodle's zip does not say who was late. Add `--worksheet FILE` for the late policy to apply.")
    return notes


def _collect_exchange(course: Course, gradebook: Gradebook, assignment: str) -> list[str]:
    deliveries, notes = Exchange(course).deliveries(assignment)
    known = {each.student: each for each in gradebook.arrivals(assignment) if each.sender.route == "exchange"}
    for delivery in deliveries:
        student = login_id(delivery.sender.key)
        store(course, assignment, delivery, known.setdefault(student, Arrival(student, delivery.sender)))
    gradebook.save_arrivals(assignment, known.values())
    return notes


def _apply(sheet: Worksheet, deliveries: list[Delivery], earlier: list[Arrival]) -> dict[Sender, datetime | None]:
    """Gives the deliveries the worksheet's addresses and times. Returns each sender that it knows, with the time."""
    if any(each.sender.route != "moodle" for each in deliveries):
        raise UserError("A worksheet goes with a zip from Moodle, and this download is not one. Leave --worksheet out.")
    times = {row: sheet.time(row, "handed_in") for row in sheet.senders}
    by_number = {sender.key: row for row, sender in sheet.senders.items()}
    groups = defaultdict(list)
    for row in sheet.senders:
        groups[sheet.group(row)].append(times[row])
    known = {sender: times[row] for row, sender in sheet.senders.items() if not sender.anonymous}

    def described(sender: Sender) -> Sender | None:
        row = by_number.get(sender.key)
        if name_key(sender.name) and name_key(sender.name) in groups:
            known[sender] = max(filter(None, groups[name_key(sender.name)]), default=None)
            return sender
        if row is None or not same_sender(sender, sheet.senders[row]):
            return None
        better = sender if sheet.senders[row].anonymous else sheet.senders[row]
        known[better] = times[row]
        return better

    senders = [each.sender for each in deliveries or earlier if each.sender.route == "moodle"]
    found = [described(sender) for sender in senders]
    if senders and not any(found):
        raise sheet.is_another_assignments()
    if not senders:
        raise UserError(
            "A worksheet goes with a zip from Moodle. Name that too: `grade ASSIGNMENT ZIP --worksheet FILE`."
        )
    for delivery, sender in zip(deliveries, found, strict=False):
        if sender:
            delivery.sender, delivery.time = sender, known[sender]
    return known
