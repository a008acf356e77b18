"""An assignment as it was built: the teacher's cells, with hidden tests and without solutions."""

import itertools
import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import write_atomically
from autograder.model.sources import Json, read_notebook, source_digest

FORMAT = 1
CHECK_PREFIX = "check-"
TASK_PREFIX = "task-"
# As JupyterLab, macOS, Windows and browsers name a copy.
_COPY_SUFFIX = re.compile(r"[-_ ]*(copy ?\d*|kopie ?\d*|\(\d+\))$", re.IGNORECASE)

type Role = Literal["text", "code", "locked", "demo", "answer", "check", "personal", "test", "written", "task"]


@dataclass
class MasterCell:
    id: str
    cell_type: str
    source: str
    released: str
    """The source as students got it."""
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def nbgrader(self) -> dict[str, Any]:
        return self.metadata.get("nbgrader", {})

    @property
    def grade_id(self) -> str:
        return self.nbgrader.get("grade_id", "")

    @property
    def points(self) -> float:
        return float(self.nbgrader.get("points", 0))

    @property
    def role(self) -> Role:
        flags = self.nbgrader
        if flags.get("task"):
            return "task"
        if flags.get("solution"):
            return "written" if flags.get("grade") else "answer"
        if flags.get("grade") and self.grade_id.startswith(TASK_PREFIX) and "personal" in self.metadata.get("tags", ()):
            return "personal"
        if flags.get("grade"):
            return "check" if checked_function(self.grade_id, self.source) else "test"
        if self.cell_type != "code":
            return "text"
        if "demo" in self.metadata.get("tags", ()):
            return "demo"
        return "locked" if flags.get("locked") else "code"


def checked_function(grade_id: str, source: str) -> str:
    """The exercise, if this is its check cell."""
    name = grade_id.removeprefix(CHECK_PREFIX)
    calls_check = f'check("{name}")' in source.replace("'", '"')
    return name if name != grade_id and calls_check else ""


@dataclass
class MasterNotebook:
    name: str
    metadata: dict[str, Any]
    cells: list[MasterCell]

    @property
    def exercises(self) -> dict[str, MasterCell]:
        """Each function with hidden checks, and the cell that holds its points."""
        return {cell.grade_id.removeprefix(CHECK_PREFIX): cell for cell in self.cells if cell.role == "check"}


@dataclass
class Master:
    name: str
    built_from: str
    notebooks: list[MasterNotebook]

    def save(self, course: Course) -> None:
        write_atomically(_path(course, self.name), json.dumps({"format": FORMAT, **asdict(self)}))

    @classmethod
    def load(cls, course: Course, name: str) -> Master | None:
        """None if the assignment was never built, or has changed since."""
        path = _path(course, name)
        data = json.loads(path.read_text()) if path.exists() else {}
        if data.get("format") != FORMAT or data["built_from"] != source_digest(course, name):
            return None
        notebooks = [
            MasterNotebook(each["name"], each["metadata"], [MasterCell(**cell) for cell in each["cells"]])
            for each in data["notebooks"]
        ]
        return cls(name, data["built_from"], notebooks) if (course.release / name).is_dir() else None


def refuse_duplicate_masters(course: Course, name: str) -> None:
    """Raises UserError if one of the assignment's notebooks is a copy of another, whose points would count twice."""
    by_length = sorted(course.masters(name), key=lambda path: len(path.name))
    if len(by_length) < 2:
        return
    cells = {path: read_notebook(path)["cells"] for path in by_length}
    for original, other in itertools.combinations(by_length, 2):
        named_as_copy = _COPY_SUFFIX.sub("", other.stem) == original.stem
        if _is_copy(cells[original], cells[other], named_as_copy):
            raise UserError(
                f"{course.source.name}/{name}/{other.name} is a copy of {original.name}, so its exercises would "
                "count twice. Move one of the two out of that folder."
            )


def _is_copy(original: list[Json], other: list[Json], named_as_copy: bool) -> bool:
    """Shared IDs alone prove nothing: each notebook of an assignment may have its own `q1`."""
    shared_ids = _graded_cells(original).keys() & _graded_cells(other).keys()
    if not shared_ids:
        return False
    if named_as_copy or any(checked_function(key, _graded_cells(other)[key]) for key in shared_ids):
        return True
    texts = [{cell["source"] for cell in cells} for cells in (original, other)]
    shared_length = sum(map(len, texts[0] & texts[1]))
    return shared_length > 0.9 * min(sum(map(len, each)) for each in texts)


def _graded_cells(cells: list[Json]) -> dict[str, str]:
    flagged = [(cell["metadata"].get("nbgrader", {}), cell["source"]) for cell in cells]
    return {flags.get("grade_id", ""): source for flags, source in flagged if flags.get("grade") or flags.get("task")}


def _path(course: Course, name: str) -> Path:
    return course.private_folder() / "built" / f"{name}.json"
