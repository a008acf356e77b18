"""CSV files as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.names import name_key
from autograder.model.settings import MEGABYTE
from autograder.term.exports import write_export

MAX_TABLE_MB = 20
_SAMPLE_CHARACTERS = 20_000
_NUMBER = re.compile(r"-?\d+([.,]\d+)?([eE][+-]?\d{1,2})?", re.ASCII)


@dataclass
class Table:
    name: str
    header: list[str]
    rows: dict[int, list[str]]
    """By the row's number in a spreadsheet. Each is as long as the header."""
    columns: dict[str, int]
    """Where the columns that were asked for are."""

    def cell(self, line: int, column: str) -> str:
        return self.rows[line][self.columns[column]].strip() if column in self.columns else ""

    def error(self, line: int, cause: str) -> UserError:
        return UserError(f"{self.name}, row {line}: {cause}")

    def number(self, line: int, column: int, may_group_thousands: bool = True) -> float:
        """`1.000` is ambiguous, except from a program that never groups thousands."""
        text = self.rows[line][column].strip()
        if not _NUMBER.fullmatch(text) or (may_group_thousands and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)):
            raise self.error(line, f"{text!r} under {self.header[column]!r} is no plain number. Write it like 12.50.")
        return float(text.replace(",", "."))


def _read_rows(path: Path) -> dict[int, list[str]]:
    import charset_normalizer
    import clevercsv

    if not path.is_file():
        raise UserError(f"There is no file {path}. Check the name.")
    if path.stat().st_size > MAX_TABLE_MB * MEGABYTE:
        raise UserError(f"{path.name} is too large: a table may have {MAX_TABLE_MB} MB.")
    decoded = charset_normalizer.from_path(path, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    text = unicodedata.normalize("NFC", str(decoded or ""))
    if not text.strip() or "\0" in text:
        raise UserError(f"{path.name} is empty, or not a CSV file. In a spreadsheet, save it as 'CSV UTF-8'.")
    dialect = clevercsv.Sniffer().sniff(text[:_SAMPLE_CHARACTERS], delimiters=[",", ";", "\t", "|"])
    csv.field_size_limit(MAX_TABLE_MB * MEGABYTE)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=(dialect and dialect.delimiter) or ",",
        strict=True,
        skipinitialspace=True,
    )
    try:
        return {number: row for number, row in enumerate(reader, 1) if any(map(name_key, row))}
    except csv.Error as error:
        raise UserError(f"{path.name}, line {reader.line_num}: damaged or cut off ({error}). Save it again.") from None


def read_table(path: Path, labels: Mapping[str, Sequence[str]], enough: Callable[[set[str]], bool], kind: str) -> Table:
    """The header is the first row with `enough` known labels. Of a column's labels, the earliest counts."""
    rows = _read_rows(path)
    wanted = {column: [name_key(label) for label in names] for column, names in labels.items()}
    for line in list(rows)[:20]:
        header = [cell.strip() for cell in rows.pop(line)]
        keys = [name_key(cell) for cell in header]
        found = {column: [key for key in names if key in keys] for column, names in wanted.items()}
        columns = {column: keys.index(matches[0]) for column, matches in found.items() if matches}
        if enough(set(columns)):
            break
    else:
        raise UserError(f"{path.name} is not {kind}.")
    while not header[-1] and not any("".join(row[len(header) - 1 :]).strip() for row in rows.values()):
        header.pop()
    table = Table(path.name, header, {}, columns)
    if twice := [header[index] for index in columns.values() if keys.count(keys[index]) > 1]:
        raise table.error(line, f"there are two columns {twice[0]!r}. Remove one.")
    for line, row in rows.items():
        if "".join(row[len(header) :]).strip():
            raise table.error(
                line, "the row has more cells than the header. Put quotes around a cell with a separator."
            )
        row = (row + [""] * len(header))[: len(header)]
        if [cell.strip() for cell in row] != header:
            table.rows[line] = row
    return table


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and cell.strip() != "-" and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def write_table(course: Course, path: Path, rows: Iterable[Sequence[str]], for_excel: bool = True) -> None:
    """Without a byte order mark, Excel garbles umlauts. Moodle and Canvas accept one."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    write_export(course, path, ("\ufeff" if for_excel else "") + text.getvalue())
