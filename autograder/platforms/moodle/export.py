"""Fills in Moodle's grading worksheet."""

import contextlib
from datetime import timedelta

from autograder.model.errors import UserError
from autograder.model.names import name_key
from autograder.model.people import Route
from autograder.model.settings import Settings
from autograder.platforms.moodle.worksheet import LABELS, REQUIRED, Worksheet
from autograder.record.standing import Standing, Standings
from autograder.term.identify import acquaintances, same_sender
from autograder.term.roster import Roster, person
from autograder.term.sheets import Sheet
from autograder.term.tables import as_text, points


def fill_worksheet(sheet: Worksheet, standings: Standings, settings: Settings) -> Sheet:
    table, final = sheet.table, standings.final
    if "maximum" not in table.columns:
        cause = "grades on a scale" if "scale" in table.columns else "has no column for the maximum grade"
        raise UserError(
            f"{table.name} {cause}. Set the Moodle assignment's grade type to points, and download it again."
        )
    export = Sheet([_header(sheet)])
    students = _students(sheet, standings)
    for row, sender in sheet.senders.items():
        cells, student = list(table.rows[row]), students.get(row, "")
        cells[table.columns["id"]] = _identifier(table.cell(row, "id"), sender.key)
        if standing := final.get(student):
            maximum = table.number(row, table.columns["maximum"], may_group_thousands=False)
            if obstacle := _obstacle(sheet, row, standing, settings):
                export.left_out[student] = obstacle
            else:
                score = standing.score_out_of(maximum)
                # Moodle skips a grade outside its range, and reads a point in every language.
                cells[table.columns["grade"]] = points(min(max(score, 0), maximum))
                export.written.add(student)
                export.notes += [f"Cut to Moodle's maximum: {standing.student.label}"] if score > maximum else []
        # Moodle cannot read its own German dates, and would skip the row as out of date.
        with contextlib.suppress(UserError):
            if (graded := sheet.time(row, "graded")) and name_key(table.cell(row, "id")).startswith("teilnehmer"):
                cells[table.columns["graded"]] = f"{graded:%Y-%m-%d %H:%M}"
        feedback = table.columns.get("feedback")
        export.rows.append([cell if index == feedback else as_text(cell) for index, cell in enumerate(cells)])
    return export


def _identifier(text: str, number: str) -> str:
    """Moodle removes the word by its length."""
    return f"Participant {number}" if text.lower().startswith("p") else text


def _header(sheet: Worksheet) -> list[str]:
    spelling = {name_key(label): label for column in (*REQUIRED, "feedback") for label in LABELS[column]}
    return [spelling.get(name_key(cell), as_text(cell)) for cell in sheet.table.header]


def _students(sheet: Worksheet, standings: Standings) -> dict[int, str]:
    """Each row's student: by its participant number, its group, or its address and name."""
    handed_in = [each for each in acquaintances(standings.ledger, Route.MOODLE) if each.uploads]
    by_number = {each.sender.key: each for each in handed_in}
    by_name = {name_key(each.sender.name): each for each in handed_in}
    members = {
        (dossier.group, dossier.senders[Route.MOODLE].key): student
        for student, dossier in standings.ledger.dossiers.items()
        if dossier.group and Route.MOODLE in dossier.senders
    }
    found = {}
    for row, sender in sheet.senders.items():
        own = by_number.get(sender.key)
        if sheet.group(row) and sheet.group(row) in by_name:
            group = by_name[sheet.group(row)].student
            found[row] = members.get((group, sender.key), group)
        elif own and same_sender(own.sender, sender):
            found[row] = own.student
    if handed_in and not found:
        raise sheet.is_another_assignments()
    named = {row: person(sender) for row, sender in sheet.senders.items() if not sender.anonymous}
    # Work that came from Moodle belongs to its own row alone, never to a namesake's.
    taken = {each.student for each in handed_in}
    matches = Roster(each.student for each in standings.everyone.values()).match(list(named.values()), taken)
    return {row: each for row, each in zip(named, matches, strict=True) if each and each not in taken} | found


def _obstacle(sheet: Worksheet, row: int, standing: Standing, settings: Settings) -> str:
    if name_key(sheet.table.cell(row, "open")) in ("no", "nein", "false", "falsch"):
        return "the grade is locked in Moodle"
    if sheet.is_draft(row) and not any(each.attempt.draft for each in standing.attempts):
        return "Moodle has it only as a draft; run grade with --worksheet"
    granted = sheet.own_deadline(row, standing.due) if standing.late_penalty else None
    if granted and standing.due and granted > standing.due:
        return "Moodle has given more time, which the mark does not reflect yet; run grade with --worksheet"
    newest = standing.attempts[-1].attempt
    policy_applies = settings.late_percent_per_day and standing.due
    time = sheet.time(row, "handed_in") if newest.time or policy_applies else None
    if time and newest.time and time - newest.time > timedelta(minutes=1):
        return "Moodle has a newer hand-in; download the zip and grade it with --worksheet"
    is_untimed = newest.time is None and not newest.draft
    if time and standing.due and is_untimed and settings.late_share((time - standing.due).total_seconds()):
        return "it was late, which the mark does not reflect yet; run grade with --worksheet"
    return ""
