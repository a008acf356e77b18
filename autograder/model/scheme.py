"""An assignment's marking scheme, read from its sources as they are now. Reading it builds nothing."""

from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.master import CHECK_PREFIX, TASK_PREFIX, MasterCell, MasterNotebook, refuse_duplicate_masters
from autograder.model.rules import rules_digest
from autograder.model.sources import read_notebook


class Kind(StrEnum):
    EXERCISE = auto()
    TEST = auto()
    TASK = auto()
    WRITTEN = auto()


# nbgrader's "task" is a question that is answered in cells of the student's own.
_KINDS = {
    "check": Kind.EXERCISE,
    "test": Kind.TEST,
    "personal": Kind.TASK,
    "written": Kind.WRITTEN,
    "task": Kind.WRITTEN,
}
_PREFIXES = {Kind.EXERCISE: CHECK_PREFIX, Kind.TASK: TASK_PREFIX}


@dataclass(frozen=True)
class Part:
    """Anything that carries points."""

    key: str
    """`notebook/cell`. Facts name a part by it."""
    notebook: str
    cell: str
    name: str
    """As people call it. It is unique in its assignment."""
    kind: Kind
    points: float
    comment_cell: str
    """The cell on which nbgrader keeps the comment, if there is one."""


@dataclass(frozen=True)
class Scheme:
    assignment: str
    notebooks: list[MasterNotebook]
    parts: list[Part]
    rules: str
    """A verdict holds for as long as this digest stays the same."""

    def part(self, typed: str) -> Part:
        """The part that the teacher named."""
        for part in self.parts:
            if typed in (part.name, part.key):
                return part
        names = ", ".join(part.name for part in self.parts)
        raise UserError(f"{self.assignment} has no exercise or question {typed!r}. It has: {names}.")


def part_key(notebook: str, cell: str) -> str:
    return f"{notebook}/{cell}"


def read_scheme(course: Course, assignment: str) -> Scheme:
    refuse_duplicate_masters(course, assignment)
    notebooks = [_as_written(course, path) for path in course.masters(assignment)]
    return Scheme(assignment, notebooks, parts_of(notebooks), rules_digest(course, assignment, notebooks))


def _as_written(course: Course, path: Path) -> MasterNotebook:
    """With the header and footer that nbgrader would add, and with the solutions still in."""
    around, master = course.config.IncludeHeaderFooter, read_notebook(path)
    cells = master["cells"]
    if around.get("header"):
        cells = read_notebook(course.root / around["header"])["cells"] + cells
    if around.get("footer"):
        cells = cells + read_notebook(course.root / around["footer"])["cells"]
    return MasterNotebook(
        path.stem,
        master.get("metadata", {}),
        [
            MasterCell(cell.get("id", ""), cell["cell_type"], cell["source"], cell["source"], cell["metadata"])
            for cell in cells
        ],
    )


def parts_of(notebooks: list[MasterNotebook]) -> list[Part]:
    graded = [cell.grade_id for notebook in notebooks for cell in notebook.cells if cell.role in _KINDS]
    parts = []
    for notebook in notebooks:
        # A comment goes with the first part that follows its answer.
        last_answer = ""
        for cell in notebook.cells:
            if cell.role == "answer":
                last_answer = cell.grade_id
            if cell.role not in _KINDS:
                continue
            kind = _KINDS[cell.role]
            name = cell.grade_id.removeprefix(_PREFIXES.get(kind, ""))
            if graded.count(cell.grade_id) > 1:
                name = part_key(notebook.name, name)
            if kind == Kind.WRITTEN:
                comment_cell = cell.grade_id
            else:
                comment_cell, last_answer = last_answer, ""
            key = part_key(notebook.name, cell.grade_id)
            parts.append(Part(key, notebook.name, cell.grade_id, name, kind, cell.points, comment_cell))
    return parts
