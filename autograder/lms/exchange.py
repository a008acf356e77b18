"""nbgrader's exchange folder, with its layout and permissions, so that its Assignment List works."""

import functools
import hashlib
import os
import shutil
import stat
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from autograder.intake.hand_in import SECRET, HandIn, parse_timestamp, read_folder
from autograder.lms.store import Delivery
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import replace_folder, write_atomically
from autograder.record.arrivals import Sender


class Exchange:
    def __init__(self, course: Course) -> None:
        self._course = course
        self.root = course.root / course.config.Exchange.get("root", "exchange")
        self._folder = self.root / course.id
        shared = course.config.CourseDirectory.get("groupshared")
        self._group_folder, self._group_file = (0o2070, 0o060) if shared else (0, 0)

    def _make(self, folder: Path, mode: int) -> None:
        mode |= self._group_folder
        folder.mkdir(parents=True, exist_ok=True)
        # A folder that an administrator or a colleague has set up is theirs to manage.
        if stat.S_IMODE(folder.stat().st_mode) != mode and _is_mine(folder.stat()):
            folder.chmod(mode)

    def release(self, assignment: str) -> None:
        if "+" in assignment:
            raise UserError(f"nbgrader's exchange cannot hold a name with '+'. Rename {assignment}.")
        outbound = self._folder / "outbound"
        self._make(self.root, 0o777)
        self._make(self._folder, 0o755)
        self._make(outbound, 0o755)
        self._make(self._folder / "inbound", 0o2733)
        draft = outbound / f".{assignment}.draft"
        shutil.rmtree(draft, ignore_errors=True)
        shutil.copytree(self._course.release / assignment, draft, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        for path in [draft, *draft.rglob("*")]:
            path.chmod(0o755 | self._group_folder if path.is_dir() else 0o644 | self._group_file)
        replace_folder(draft, outbound / assignment)

    def is_released(self, assignment: str) -> bool:
        return (self._folder / "outbound" / assignment).is_dir()

    def deliveries(self, assignment: str) -> tuple[list[Delivery], list[str]]:
        """Each student's newest hand-in, and a line for each entry that was passed over."""
        inbound = self._folder / "inbound"
        newest: dict[str, tuple[datetime, Path]] = {}
        notes = []
        for entry in sorted(inbound.iterdir()) if inbound.is_dir() else []:
            login, named, stamp = [*entry.name.split("+"), "", ""][:3]
            if named != assignment or not login:
                continue
            try:
                # The sign of a zone such as +04 is also the separator.
                time = parse_timestamp(entry.name.split("+", 2)[2].rpartition("+")[0] if stamp[-1:] == " " else stamp)
            except ValueError:
                notes.append(f"Not collected: {entry.name} has no readable time in its name.")
                continue
            if owner := self._stranger(entry, login):
                notes.append(f"Not collected: {entry.name} names {login}, but belongs to the account {owner}.")
            elif login not in newest or time > newest[login][0]:
                newest[login] = time, entry
        return [
            Delivery(Sender("exchange", login), functools.partial(self._read, entry, login), entry.name, time)
            for login, (time, entry) in newest.items()
        ], notes

    def _stranger(self, entry: Path, login: str) -> str:
        """The entry's owner, if that is neither the student whom it names nor the teacher."""
        status = entry.lstat()
        if _is_mine(status) or not self._course.config.ExchangeCollect.get("check_owner", True):
            return ""
        import pwd

        try:
            owner = pwd.getpwuid(status.st_uid).pw_name
        except KeyError:
            return f"number {status.st_uid}"
        # The Littlest JupyterHub puts a prefix before each login.
        return "" if owner in (login, f"jupyter-{login}") else owner

    def _read(self, entry: Path, login: str) -> HandIn:
        try:
            hand_in = read_folder(entry, login, self._course.settings.limits)
        except OSError as error:
            return HandIn(login, refused=[f"the hand-in in the exchange cannot be read: {error.strerror}"])
        if SECRET in hand_in.files:
            hand_in.stamps[SECRET] = hand_in.files.pop(SECRET)
        return hand_in

    def hand_back(self, assignment: str, students: Iterable[str]) -> int:
        """Returns how many students can now fetch feedback."""
        count = 0
        for student in students if self._folder.is_dir() else ():
            folder = self._course.feedback / student / assignment
            if not (folder / SECRET).is_file():
                continue
            self._make(self._folder / "feedback", 0o711)
            pages = {master.stem: folder / f"{master.stem}.html" for master in self._course.masters(assignment)}
            # A student's list asks for feedback under the names of the files that they handed in.
            renamed = {path.stem for path in (self._course.submitted / student / assignment).glob("*.ipynb")}
            for notebook, page in (dict.fromkeys(renamed, next(iter(pages.values()))) | pages).items():
                key = hashlib.md5((folder / SECRET).read_bytes() + os.fsencode(notebook), usedforsecurity=False)
                target = self._folder / "feedback" / f"{key.hexdigest()}.html"
                write_atomically(target, page.read_bytes())
                target.chmod(0o644 | self._group_file)
            count += 1
        return count


def _is_mine(status: os.stat_result) -> bool:
    return not hasattr(os, "geteuid") or status.st_uid == os.geteuid()
