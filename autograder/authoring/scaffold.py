"""Starts a new assignment from the files in `templates/`."""

import re
import shutil
from pathlib import Path

from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import files_under, write_atomically

TEMPLATES = Path(__file__).with_name("templates")
LONGEST_NAME = 50
# Students on Windows could not unpack a folder of such a name.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def scaffold(course: Course, name: str) -> list[Path]:
    """Writes the assignment's two folders, or nothing. Returns the new files."""
    _require_usable(course, name)
    folders = {"source": course.source / name, "solutions": course.solutions / name}
    templates = {
        folder / template.stem.replace("notebook", name): template
        for kind, folder in folders.items()
        for template in files_under(TEMPLATES / kind)
    }
    if not (course.solutions / "conftest.py").exists():
        templates[course.solutions / "conftest.py"] = TEMPLATES / "conftest.py.in"
    course.solutions.mkdir(mode=0o700, exist_ok=True)
    try:
        for target, template in templates.items():
            write_atomically(target, template.read_text(encoding="utf-8").replace("{{name}}", name))
    except OSError:
        for folder in folders.values():
            shutil.rmtree(folder, ignore_errors=True)
        raise
    return list(templates)


def _require_usable(course: Course, name: str) -> None:
    if not re.fullmatch(r"[^\W_][\w-]*", name) or len(name) > LONGEST_NAME:
        raise UserError(
            f"{name!r} cannot name an assignment. Use up to {LONGEST_NAME} letters, digits, - and _, "
            "starting with a letter or digit, as in 11-medoids."
        )
    if _RESERVED.fullmatch(name):
        raise UserError(f"Windows allows no folder called {name!r}. Choose another name.")
    # Letter case does not tell folders apart on Windows and macOS.
    for existing in (*course.source.glob("*"), *course.solutions.glob("*")):
        if existing.name.casefold() == name.casefold():
            raise UserError(f"{existing.parent.name}/{existing.name} exists already. Choose another name.")
