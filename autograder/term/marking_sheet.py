"""Written answers out to a spreadsheet, and their marks back in."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from autograder.model.errors import UserError
from autograder.model.files import digest
from autograder.term.live import LiveRecord
from autograder.term.marking import MAX_COMMENT_CHARACTERS, Answer, Entry, give, with_points
from autograder.term.marking_queue import Queue, questions
from autograder.term.tables import Table, as_text, points, read_table, write_table

HEADER = ["question", "student_id", "name", "answer", "max_points", "points", "comment", "marked_by", "key"]
_LABELS = {name: [name] for name in HEADER}
_NEEDED = {"key", "points"}
# It starts with a letter, so that no spreadsheet takes it for a number.
_KEY = re.compile(r"k(?P<sheet>\w{4})-(?P<answer>\w{16})-(?P<version>\w*)-(?P<cells>\w{8})", re.ASCII)
MAX_CELL_CHARACTERS = 32_000
"""Excel breaks a row with a longer cell."""


@dataclass
class Taken:
    saved: int = 0
    unchanged: int = 0
    refused: list[str] = field(default_factory=list)
    """Each names its row and the cause."""


def write_marks(record: LiveRecord, assignment: str, path: Path) -> int:
    """A row for each answer, with equal ones together. Returns their number."""
    answers = _written_answers(record, assignment)
    if not answers:
        raise UserError(f"{assignment} has no written answers to mark. Has `clusterlab grade {assignment}` run?")
    write_table(record.course, path, [HEADER, *(_row(assignment, answer) for answer in answers.values())])
    return len(answers)


def _written_answers(record: LiveRecord, assignment: str) -> dict[str, Answer]:
    standings = record.standings(assignment)
    return {answer.id: answer for part in questions(standings) for answer in Queue(standings, part).answers}


def _row(assignment: str, answer: Answer) -> list[str]:
    line, student = answer.line, answer.standing.student
    key = f"k{digest(assignment)[:4]}-{answer.id}-{answer.version}-{_cells(line.manual, line.comment)}"
    texts = [line.part.name, student.id, student.name, answer.text[:MAX_CELL_CHARACTERS]]
    given = "" if line.manual is None else points(line.manual)
    by = line.mark.by if line.mark and answer.version else ""
    return [*map(as_text, texts), points(line.points), given, as_text(line.comment), as_text(by), key]


def _cells(given: float | None, comment: str) -> str:
    """Tells whether a row was edited, however a spreadsheet has saved it."""
    return digest("" if given is None else points(given), *comment.split())[:8]


def read_marks(record: LiveRecord, assignment: str, path: Path, account: str) -> Taken:
    """Saves each row that was edited, unless its answer or its mark has changed since the sheet was written."""
    table = read_table(path, _LABELS, _NEEDED.issubset, "a sheet of `clusterlab marks -o`, with 'points' and 'key'")
    keys = [_KEY.fullmatch(table.cell(row, "key")) for row in table.rows]
    if not any(key and key["sheet"] == digest(assignment)[:4] for key in keys):
        raise UserError(f"{path.name} holds no answer of {assignment}. Check the assignment and the file.")
    by = f"{account} ({path.name})"
    taken = Taken()
    with record.gradebook.transaction():
        answers = _written_answers(record, assignment)
        entries: dict[str, list[tuple[int, Entry]]] = {}
        for row in table.rows:
            try:
                entry = _entry(table, row, answers, by)
            except UserError as error:
                taken.refused.append(str(error))
                continue
            if entry:
                entries.setdefault(entry.answer, []).append((row, entry))
            else:
                taken.unchanged += 1

        agreed = []
        for rows in entries.values():
            if len({entry for _, entry in rows}) == 1:
                agreed.append(rows[0][1])
            else:
                cause = "another row gives the same answer another mark. Keep one."
                taken.refused += [str(table.error(row, cause)) for row, _ in rows]
        give(record, assignment, agreed, by)
    taken.saved = len(agreed)
    return taken


def _entry(table: Table, row: int, answers: dict[str, Answer], by: str) -> Entry | None:
    """None if the row says nothing new. Raises UserError if it is refused."""
    key = _KEY.fullmatch(table.cell(row, "key"))
    given = table.number(row, table.columns["points"]) if table.cell(row, "points") else None
    if key is None:
        raise table.error(row, "its key is missing or damaged, so it belongs to no answer.")
    answer = answers.get(key["answer"])
    comment = _comment(table, row, answer)
    if _cells(given, comment) == key["cells"]:
        return None
    if answer is None:
        raise table.error(row, "the answer has changed since the sheet was written, or no longer counts.")

    line = answer.line
    if _cells(given, comment) == _cells(line.manual, line.comment):
        return None
    if "answer" in table.columns and _letters(table.cell(row, "answer")) != _letters(answer.text):
        raise table.error(row, "the answer in it is not the one that its key names. Were only some columns sorted?")
    if answer.version != key["version"] and line.mark and line.mark.by != by:
        raise table.error(row, f"{line.mark.by} has changed this mark since the sheet was written.")
    if table.cell(row, "max_points") and table.number(row, table.columns["max_points"]) != round(line.points, 2):
        raise table.error(row, f"{line.part.name} now has {line.points:g} points.")
    if given is not None and not 0 <= given <= line.points:
        raise table.error(row, f"{line.part.name} takes 0 to {line.points:g} points, not {given:g}.")
    if len(comment) > MAX_COMMENT_CHARACTERS:
        raise table.error(row, f"a comment may have {MAX_COMMENT_CHARACTERS:,} characters.")
    return Entry(line.part.key, answer.id, answer.version, with_points(line, given, comment))


def _comment(table: Table, row: int, answer: Answer | None) -> str:
    if "comment" not in table.columns:
        return answer.line.comment if answer else ""
    cell = table.cell(row, "comment").replace("\r\n", "\n")
    # The apostrophe that kept it from being a formula.
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def _letters(text: str) -> str:
    """The start of a text, without what an encoding or a spreadsheet may change."""
    return re.sub(r"[^a-z]", "", unicodedata.normalize("NFC", text[:2000]).lower())[:200]
