"""An assignment as it was built: the teacher's cells, with hidden tests and without solutions."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from autograder.model.course import CONFIG_FILE, Course
from autograder.model.files import digest_files, files_under, write_atomically

FORMAT = 1
CHECK_PREFIX = "check-"
TASK_PREFIX = "task-"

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


def source_digest(course: Course, name: str) -> str:
    shared = sorted(course.source.glob("*.ipynb"))
    reference = course.solutions / name / "reference.py"
    return digest_files([*files_under(course.source / name), *shared, reference, course.root / CONFIG_FILE])


def _path(course: Course, name: str) -> Path:
    return course.private_folder() / "built" / f"{name}.json"
