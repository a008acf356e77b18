"""What a grading worksheet adds to Moodle's download: addresses, times, drafts, extensions and groups."""

from collections import defaultdict

from autograder.model.errors import UserError
from autograder.model.names import name_key
from autograder.model.people import Route, Sender
from autograder.platforms.moodle.worksheet import Worksheet
from autograder.record.ledger import Ledger
from autograder.term.deliveries import Batch, Report
from autograder.term.identify import acquaintances, same_sender


def add_worksheet(batch: Batch, sheet: Worksheet, ledger: Ledger) -> None:
    """Without a download, the worksheet is about the one that was imported before."""
    if any(each.sender.route != Route.MOODLE for each in batch.deliveries):
        raise UserError("A worksheet goes with a zip from Moodle, and this download is not one. Leave --worksheet out.")
    senders = [each.sender for each in batch.deliveries] or [
        each.sender for each in acquaintances(ledger, Route.MOODLE)
    ]
    if not senders:
        raise UserError(
            "A worksheet goes with a zip from Moodle. Name that too: `grade ASSIGNMENT ZIP --worksheet FILE`."
        )

    rows = {
        row: Report(sheet.time(row, "handed_in"), sheet.is_draft(row), sheet.own_deadline(row, ledger.deadline()))
        for row in sheet.senders
    }
    by_number = {sender.key: row for row, sender in sheet.senders.items()}
    groups = defaultdict(list)
    for row in sheet.senders:
        groups[sheet.group(row)].append(row)
    batch.reports = {sender: rows[row] for row, sender in sheet.senders.items() if not sender.anonymous}

    described: dict[Sender, Sender] = {}
    for sender in senders:
        own_row = by_number.get(sender.key)
        if name_key(sender.name) and name_key(sender.name) in groups:
            members = {sheet.senders[row]: rows[row] for row in groups[name_key(sender.name)]}
            described[sender] = sender
            batch.reports[sender] = _of_group(members)
        elif own_row is not None and same_sender(sender, sheet.senders[own_row]):
            described[sender] = sender if sheet.senders[own_row].anonymous else sheet.senders[own_row]
            batch.reports[described[sender]] = rows[own_row]
    if not described:
        raise sheet.is_another_assignments()
    for delivery in batch.deliveries:
        delivery.sender = described.get(delivery.sender, delivery.sender)


def _of_group(members: dict[Sender, Report]) -> Report:
    reports = members.values()
    return Report(
        time=max(filter(None, (each.time for each in reports)), default=None),
        draft=all(each.draft for each in reports),
        extended_until=max(filter(None, (each.extended_until for each in reports)), default=None),
        members=[member for member in members if not member.anonymous],
    )
