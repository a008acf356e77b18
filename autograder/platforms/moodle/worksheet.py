"""Moodle's grading worksheet, in English or German."""

import functools
import html
import re
import statistics
from datetime import datetime, tzinfo
from pathlib import Path

from autograder.model.dates import read_moment
from autograder.model.errors import UserError
from autograder.model.names import name_key
from autograder.model.people import Route, Sender
from autograder.term.tables import read_table

LABELS = {
    "id": ["Identifier", "ID"],
    "name": ["Full name", "Vollständiger Name"],
    "email": ["Email address", "E-Mail-Adresse"],
    "status": ["Status"],
    "due": ["Due date", "Fälligkeitsdatum"],
    "group": ["Group", "Gruppe"],
    "grade": ["Grade", "Bewertung"],
    "maximum": ["Maximum Grade", "Bestwertung"],
    "scale": ["Scale", "Skala"],
    "open": ["Grade can be changed", "Bewertung kann geändert werden"],
    "handed_in": ["Last modified (submission)", "Zuletzt geändert (Abgabe)"],
    "graded": ["Last modified (grade)", "Zuletzt geändert (Bewertung)"],
    "feedback": ["Feedback comments", "Feedback als Kommentar"],
}
REQUIRED = {"id", "grade", "graded"}
"""Moodle takes a worksheet back only if these are spelt exactly as it does."""

_PARTICIPANT = re.compile(r"(?:participant|teilnehmer\D{0,4}?)\s*(\d+)", re.IGNORECASE)
_UNMASKED = re.compile(rf"{_PARTICIPANT.pattern}(?:\s*\((?P<name>.*)\))?", re.IGNORECASE)
_TAG = re.compile(r"""</?(?:span|i|img|a)\b(?:[^>"']|"[^"]*"|'[^']*')*>""")
_DRAFT = re.compile(r"\s*(draft|entwurf)\b", re.IGNORECASE)
_EXTENSION = re.compile(r"(?:extension granted until|verlängertes abgabeende bis):?\s*(.*?)(?:\s+-\s.*|\s+-)?$", re.I)


class Worksheet:
    def __init__(self, path: Path, zone: tzinfo) -> None:
        kind = "a Moodle grading worksheet in English or German. In the assignment, choose 'Download grading worksheet'"
        self.table, self._zone = read_table(path, LABELS, REQUIRED.issubset, kind), zone
        self.senders: dict[int, Sender] = {}
        """By row."""
        numbers = set()
        for row in self.table.rows:
            identifier, name = self.table.cell(row, "id"), _plain_name(self.table.cell(row, "name"))
            match = _PARTICIPANT.fullmatch(identifier)
            if not match and not name and not re.search(r"\d$", identifier):
                continue
            if not match:
                raise self.table.error(
                    row, f"{identifier!r} is not a participant number. Download the worksheet again."
                )
            if match[1] in numbers:
                raise self.table.error(row, f"{identifier} is listed twice. Remove one of the rows.")
            numbers.add(match[1])
            email = self.table.cell(row, "email")
            self.senders[row] = Sender(Route.MOODLE, match[1], name or "participant", email, anonymous=not name)
        if not self.senders:
            raise UserError(f"{path.name} lists nobody. Clear Moodle's filters, and download the worksheet again.")

    def group(self, row: int) -> str:
        return name_key(self.table.cell(row, "group"))

    def time(self, row: int, column: str) -> datetime | None:
        return self._moment(row, self.table.cell(row, column))

    def is_draft(self, row: int) -> bool:
        return bool(_DRAFT.match(self.table.cell(row, "status")))

    def extension(self, row: int) -> datetime | None:
        """Moodle notes it in the status."""
        note = _EXTENSION.search(" ".join(self.table.cell(row, "status").split()))
        return self._moment(row, note[1]) if note else None

    def own_deadline(self, row: int, deadline: datetime | None) -> datetime | None:
        """An extension, or an override that is later than `deadline`, or than most rows' due date if there is none.

        Once anybody has an override, Moodle gives a due date in every row.
        """
        usual, override = deadline or self._usual_due_date, self.time(row, "due")
        later = [override] if override and usual and override > usual else []
        return max(filter(None, [*later, self.extension(row)]), default=None)

    @functools.cached_property
    def _usual_due_date(self) -> datetime | None:
        dates = [self.time(row, "due") for row in self.senders]
        return min(statistics.multimode(filter(None, dates)), default=None)

    def _moment(self, row: int, text: str) -> datetime | None:
        try:
            return read_moment(text, self._zone) if text.strip("-–") else None
        except UserError as error:
            raise self.table.error(row, str(error)) from None

    def is_another_assignments(self) -> UserError:
        return UserError(f"{self.table.name} lists none of these hand-ins. Download this assignment's own worksheet.")


def _plain_name(cell: str) -> str:
    """Empty for a blind participant.

    Moodle wraps a suspended participant's name in HTML, and shows some markers `Participant 7 (Anna Gruber)`.
    """
    name = html.unescape(_TAG.sub("", cell)) if _TAG.search(cell) else cell
    name = " ".join(name.split())
    unmasked = _UNMASKED.fullmatch(name)
    return (unmasked["name"] or "") if unmasked else name
