"""nbgrader's exchange folder, with its layout and permissions, so that its Assignment List works."""

import json
import os
import shutil
import stat
from pathlib import Path

from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import replace_folder, write_atomically


class Exchange:
    def __init__(self, course: Course) -> None:
        self._course = course
        self.root = course.exchange
        self._folder = self.root / course.id
        self.inbound = self._folder / "inbound"
        shared = course.config.CourseDirectory.get("groupshared")
        self._group_folder, self._group_file = (0o2070, 0o060) if shared else (0, 0)

    def _make(self, folder: Path, mode: int) -> None:
        mode |= self._group_folder
        folder.mkdir(parents=True, exist_ok=True)
        # A folder that an administrator or a colleague has set up is theirs to manage.
        if stat.S_IMODE(folder.stat().st_mode) != mode and is_mine(folder.stat()):
            folder.chmod(mode)

    def release(self, assignment: str) -> None:
        if "+" in assignment:
            raise UserError(f"nbgrader's exchange cannot hold a name with '+'. Rename {assignment}.")
        outbound = self._folder / "outbound"
        self._make(self.root, 0o777)
        self._make(self._folder, 0o755)
        self._make(outbound, 0o755)
        self._make(self.inbound, 0o2733)
        draft = outbound / f".{assignment}.draft"
        shutil.rmtree(draft, ignore_errors=True)
        shutil.copytree(self._course.release / assignment, draft, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        for path in [draft, *draft.rglob("*")]:
            path.chmod(0o755 | self._group_folder if path.is_dir() else 0o644 | self._group_file)
        replace_folder(draft, outbound / assignment)

    def is_released(self, assignment: str) -> bool:
        return (self._folder / "outbound" / assignment).is_dir()

    def accounts(self) -> dict[str, str]:
        """The students whose system account is not named after their ID, by account. The hub makes such accounts."""
        file = self._course.private / "accounts.json"
        return json.loads(file.read_bytes()) if file.exists() else {}

    def publish_feedback(self, key: str, page: bytes) -> None:
        """The folder cannot be listed, so only the student who can work out the key finds the page."""
        self._make(self._folder / "feedback", 0o711)
        write_atomically(self._folder / "feedback" / f"{key}.html", page, 0o644 | self._group_file)

    def withdraw_feedback(self, key: str) -> None:
        (self._folder / "feedback" / f"{key}.html").unlink(missing_ok=True)


def is_mine(status: os.stat_result) -> bool:
    return not hasattr(os, "geteuid") or status.st_uid == os.geteuid()
