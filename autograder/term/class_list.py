"""A class list from a school's own table, from Moodle's participants, or from Canvas's gradebook."""

from pathlib import Path

from msgspec.structs import replace

from autograder.model.errors import UserError
from autograder.model.names import first_and_last, login_id, name_key, safe_id, tidy_name
from autograder.model.people import Student
from autograder.term.roster import Roster, name_keys
from autograder.term.tables import Table, read_table

LABELS = {
    "login": ["SIS Login ID", "Username", "Login", "Anmeldename", "Benutzername", "User", "Student ID"],
    "id": ["ID"],
    "first_name": ["First name", "Given name", "Forename", "First", "Vorname"],
    "last_name": ["Last name", "Surname", "Family name", "Last", "Nachname", "Familienname", "Zuname"],
    "name": ["Full name", "Vollständiger Name", "Name", "Student", "Student name"],
    "email": ["Email", "Email address", "E-Mail-Adresse", "Mail"],
    "lms_user_id": ["LMS user ID", "Canvas ID"],
    "section": ["Section"],
    "class": ["Class", "Klasse", "Section", "Jahrgang"],
    "moodle": ["Zuletzt geändert (Bewertung)"],
}
_NOBODY = {"pointspossible", "studenttest", "teststudent"}


def read_class_list(path: Path) -> list[tuple[Student, bool]]:
    """Each student, and whether the list gives the ID or it was made from the name."""
    kind = "a class list. It needs a header with 'id', 'name' or 'last name'; 'first name' and 'email' are read too"
    table = read_table(path, LABELS, lambda found: bool(found & {"login", "id", "name", "last_name"}), kind)
    rows: dict[tuple[Student, bool], int] = {}
    owners: dict[str, int] = {}
    for row in table.rows:
        entry = _entry(table, row)
        if entry is None or (entry in rows and (entry[1] or entry[0].email)):
            continue
        student, has_id = entry
        if has_id and owners.setdefault(student.id.casefold(), row) != row:
            raise table.error(row, f"{student.id} is also the ID in row {owners[student.id.casefold()]}. Change one.")
        if rows.setdefault(entry, row) != row:
            raise table.error(row, f"{student.name} is listed twice. Remove one, or add a column 'email' or 'id'.")
    if not rows:
        raise UserError(f"{path.name} lists nobody. Put one student in each row below the header.")
    return list(rows)


def _entry(table: Table, row: int) -> tuple[Student, bool] | None:
    cell = {column: tidy_name(table.cell(row, column)) for column in LABELS}
    if "moodle" in table.columns:
        cell["id"] = ""
    elif "section" in table.columns and name_key(table.header[0]) in ("student", "lastname") and "id" in table.columns:
        cell["id"], cell["lms_user_id"] = "", cell["id"]
    first, last = cell["first_name"], cell["last_name"]
    if not last:
        # Beside "Vorname", "Name" is the last name.
        first, last = (first, cell["name"].removeprefix(f"{first} ")) if first else first_and_last(cell["name"])
    elif not first and name_key(last) not in name_key(cell["name"]):
        first = cell["name"]
    login, email = cell["login"] or cell["id"], cell["email"] or (cell["login"] if "@" in cell["login"] else "")
    if name_key(first + last) in _NOBODY or name_key(last + first) in _NOBODY or not (login or first or last or email):
        return None
    if email and ("@" not in email or " " in email):
        if name_key(email) not in ("", "na", "none", "null"):
            raise table.error(row, f"{email!r} is not an e-mail address. Correct it, or leave the cell empty.")
        email = ""
    wanted = login_id(login) if login else safe_id("-".join(f"{first} {last}".lower().split()) or email)
    return Student(wanted, first, last, email, cell["lms_user_id"], cell["class"]), bool(login)


def enrol(roster: Roster, entries: list[tuple[Student, bool]]) -> list[Student]:
    """A student who is known keeps their ID, and so their marks."""
    by_id = {known for student, has_id in entries if has_id and (known := roster.with_id(student.id))}
    enrolled = []
    for (student, has_id), match in zip(entries, roster.match([each for each, _ in entries], by_id), strict=True):
        if has_id and roster.with_id(student.id) in by_id:
            match = roster.with_id(student.id)
        elif match in by_id or (match and has_id and not _may_have_another_id(roster, match, student)):
            match = None
        enrolled.append(replace(student, id=roster.learn(match, student).id))
    return enrolled


def _may_have_another_id(roster: Roster, known: str, listed: Student) -> bool:
    """Two IDs are two people, unless an address says otherwise or the known one was only made from the name."""
    return roster.certain(listed) == known or name_key(known).startswith(tuple(name_keys(listed)))
