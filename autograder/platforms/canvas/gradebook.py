"""Canvas's gradebook CSV."""

import re
from pathlib import Path

from autograder.model.errors import UserError
from autograder.model.names import first_and_last, name_key
from autograder.model.people import Student
from autograder.record.standing import Standings
from autograder.term.roster import Roster
from autograder.term.sheets import Sheet
from autograder.term.tables import Table, as_text, points, read_table

LABELS = {
    "name": ["Student"],
    "last_name": ["LastName"],
    "first_name": ["FirstName"],
    "id": ["ID"],
    "sis_id": ["SIS User ID"],
    "login": ["SIS Login ID"],
    "integration": ["Integration ID"],
    "account": ["Root Account"],
    "section": ["Section"],
}
_SPELLING = {name_key(label): label for (label,) in LABELS.values()}
_TITLE = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)
POINTS_POSSIBLE = "Points Possible"


def new_gradebook(marks: Standings) -> Sheet:
    """Canvas adds the column as a new assignment.

    It would put the marks, unscaled, into any that has the same title. So the title says what they are out of.
    """
    final, maximum = marks.final, marks.max_score
    title = f"{marks.assignment} out of {points(maximum)}"
    export = Sheet([["Student", "ID", "Section", as_text(title)], [POINTS_POSSIBLE, "", "", points(maximum)]])
    for student, standing in final.items():
        if user := standing.student.lms_user_id:
            export.rows.append([as_text(standing.student.name), as_text(user), "", points(standing.score)])
            export.written.add(student)
        else:
            export.left_out[student] = "no Canvas ID is known; add --worksheet with Canvas's gradebook"
    return export


def fill_gradebook(path: Path, marks: Standings, title: str | None) -> Sheet:
    """Only this assignment's column goes back, so that the upload cannot undo other changes in Canvas."""
    kind = "a Canvas gradebook. Under Grades, choose 'Export Entire Gradebook'"
    table = read_table(path, LABELS, lambda found: {"id", "section"} <= found and len(found) > 2, kind)
    column = _column(table, marks.assignment, title)
    identity = sorted(table.columns.values())
    possible = [row for row, cells in table.rows.items() if name_key(POINTS_POSSIBLE) in map(name_key, cells)]
    if not possible:
        raise UserError(
            f"{path.name} has no row {POINTS_POSSIBLE!r} to scale the marks by. Export it from Canvas again."
        )
    maximum = table.number(possible[0], column)
    if maximum <= 0:
        raise UserError(f"{table.header[column]} is worth no points in Canvas. Give it some, and export it again.")
    people = {row: _person(table, row) for row in table.rows if table.cell(row, "id")}
    matches = dict(zip(people, _matches(table, people, marks), strict=True))
    header = [*(_SPELLING[name_key(table.header[index])] for index in identity), as_text(table.header[column])]
    export, final = Sheet([header, [POINTS_POSSIBLE, *[""] * (len(identity) - 1), points(maximum)]]), marks.final
    for row, student in matches.items():
        cells = [table.rows[row][index].strip() for index in (*identity, column)]
        cells[identity.index(table.columns["id"])] = people[row].lms_user_id
        if student in final and cells[-1].upper() in ("EX", "N/A"):
            export.left_out[student] = f"Canvas has {cells[-1]!r} there (excused, not assigned, or still anonymous)"
        elif student in final:
            cells[-1] = points(final[student].score_out_of(maximum))
            export.written.add(student)
        export.rows.append([as_text(cell) for cell in cells])
    return export


def _person(table: Table, row: int) -> Student:
    user = re.sub(r"[.,]0+$", "", table.cell(row, "id"))
    if not user.isdecimal():
        raise table.error(row, f"{table.cell(row, 'id')!r} is not a Canvas ID. Export the gradebook again.")
    name = table.cell(row, "name") or f"{table.cell(row, 'last_name')}, {table.cell(row, 'first_name')}"
    login = table.cell(row, "login")
    return Student(login, *first_and_last(name), login if "@" in login else "", user)


def _matches(table: Table, people: dict[int, Student], marks: Standings) -> list[str | None]:
    """By Canvas ID, address or name; hand-ins from the exchange go by the login."""
    rows: dict[str, int] = {}
    for row, each in people.items():
        if rows.setdefault(each.lms_user_id, row) != row:
            raise table.error(row, f"the ID {each.lms_user_id} is listed twice. Remove one of the rows.")
    students = [each.student for each in marks.everyone.values()]
    found = Roster(students).match(list(people.values()))
    logins = {each.id.casefold(): each.id for each in students if not each.lms_user_id and each.id not in found}
    return [match or logins.get(each.id.casefold()) for match, each in zip(found, people.values(), strict=True)]


def _column(table: Table, assignment: str, title: str | None) -> int:
    titles = {index: match for index, cell in enumerate(table.header) if (match := _TITLE.fullmatch(cell))}
    wanted = name_key(title or assignment)
    found = [index for index, match in titles.items() if wanted in (name_key(match[0]), name_key(match[1]), match[2])]
    # "Lab 1" is in "Lab 1: k-means", and not in "Lab 10".
    before, after = (r"(?<!\d)" * wanted[:1].isdigit()), (r"(?!\d)" * wanted[-1:].isdigit())
    within = re.compile(rf"{before}{re.escape(wanted)}{after}")
    found = found or [index for index, match in titles.items() if within.search(name_key(match[1]))]
    if len(found) != 1:
        choices = ", ".join(repr(titles[index][0]) for index in found or titles) or "none"
        raise UserError(
            f"Which column of {table.name} is {title or assignment}? Name one with --column. It has: {choices}."
        )
    return found[0]
