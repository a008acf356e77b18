"""The slips that are cut out and handed to the class."""

import os
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from autograder.hub.people import Person, Register, Role

TEMPLATES = Environment(loader=PackageLoader("autograder.hub"), autoescape=True, undefined=StrictUndefined)


def slips_page(people: list[Person], url: str) -> str:
    """A page to print. Each class begins a sheet, and so does the staff."""
    sheets: dict[tuple[bool, str], list[Person]] = {}
    for person in sorted(people, key=lambda each: each.name.casefold()):
        sheets.setdefault((person.role != Role.STUDENT, person.class_name), []).append(person)
    return TEMPLATES.get_template("slips.html").render(sheets=[sheets[key] for key in sorted(sheets)], url=url)


def unused_slips(register: Register) -> list[Person]:
    """Everyone who has not yet logged in with her slip."""
    return [person for person in register.people.values() if person.active and person.slip]


def slips_file(register: Register) -> Path:
    """In the course, where the teacher can open it."""
    return Path(register.course, "outbox", "slips.html")


def write_slips(register: Register) -> None:
    """Only the course's owner can read the file."""
    file, owner = slips_file(register), os.stat(register.course)
    file.parent.mkdir(mode=0o700, exist_ok=True)
    file.unlink(missing_ok=True)
    file.touch(mode=0o600, exist_ok=False)
    file.write_text(slips_page(unused_slips(register), register.url), encoding="utf-8")
    for path in (file.parent, file):
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
