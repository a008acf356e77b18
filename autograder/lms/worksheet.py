"""Moodle's grading worksheet, in English or German."""

import re
from datetime import datetime, tzinfo
from pathlib import Path

from autograder.lms.dates import read_moment
from autograder.lms.tables import read_table
from autograder.model.errors import UserError
from autograder.model.names import name_key
from autograder.record.arrivals import Sender

LABELS = {
    "id": ["Identifier", "ID"],
    "name": ["Full name", "Vollständiger Name"],
    "email": ["Email address", "E-Mail-Adresse"],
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


class Worksheet:
    def __init__(self, path: Path, zone: tzinfo) -> None:
        kind = "a Moodle grading worksheet in English or German. In the assignment, choose 'Download grading worksheet'"
        self.table, self._zone = read_table(path, LABELS, REQUIRED.issubset, kind), zone
        self.senders: dict[int, Sender] = {}
        """By row."""
        numbers = set()
        for row in self.table.rows:
            identifier, name = self.table.cell(row, "id"), " ".join(self.table.cell(row, "name").split())
            match = re.fullmatch(r"(?:participant|teilnehmer\D{0,4}?)\s*(\d+)", identifier, re.IGNORECASE)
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
            self.senders[row] = Sender("moodle", match[1], name or "participant", email, anonymous=not name)
        if not self.senders:
            raise UserError(f"{path.name} lists nobody. Clear Moodle's filters, and download the worksheet again.")

    def group(self, row: int) -> str:
        return name_key(self.table.cell(row, "group"))

    def time(self, row: int, column: str) -> datetime | None:
        text = self.table.cell(row, column)
        try:
            return read_moment(text, self._zone) if text.strip("-–") else None
        except UserError as error:
            raise self.table.error(row, str(error)) from None

    def is_another_assignments(self) -> UserError:
        return UserError(f"{self.table.name} lists none of these hand-ins. Download this assignment's own worksheet.")
