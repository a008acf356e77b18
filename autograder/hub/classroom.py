"""Sets a course's hub up, keeps its accounts in step with the class list, and removes it."""

import contextlib
import functools
import json
import os
import pwd
import shutil
import sys
import tarfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

import autograder
from autograder.hub import accounts, preflight
from autograder.hub.accounts import Account
from autograder.hub.confine import Confinement
from autograder.hub.environment import base_python, build_environments
from autograder.hub.folder import HubFolder, Options, marker
from autograder.hub.people import Person, Register
from autograder.hub.slips import write_slips
from autograder.hub.tls import server_context
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import write_atomically, write_if_changed
from autograder.model.people import Student
from autograder.model.settings import MEGABYTE
from autograder.record.gradebook import Gradebook
from autograder.sandbox.file_locks import has_landlock
from autograder.sandbox.lockdown import require_sandbox
from autograder.term.collect import collect
from autograder.term.exchange import Exchange


@dataclass
class Classroom:
    course: Course
    folder: HubFolder
    options: Options

    @functools.cached_property
    def grader(self) -> Account:
        """The course's owner grades. For a course of root's, the hub makes an account."""
        return _owner(self.course) or accounts.ensure_account(self.folder, self.folder.grader)

    @property
    def exchange(self) -> Path:
        """The course's part of the exchange."""
        return Exchange(self.course).root.resolve() / self.course.id

    def class_list(self) -> list[Student]:
        if not self.course.gradebook.exists():
            return []
        with Gradebook(self.course) as gradebook:
            return list(gradebook.students().values())

    def check(self) -> None:
        """Raises UserError for the first thing that is missing."""
        if not has_landlock():
            raise UserError("The hub needs Landlock: Linux 5.13 or newer, with it enabled.")
        require_sandbox()
        accounts.tool("useradd")
        register = Register.read(self.folder)
        preflight.require_folder(self.folder.root, self.course.root, register.course)
        preflight.require_port(self.options.listen, self.options.port)
        preflight.require_open_python(base_python())
        if self.options.certificate and self.options.key:
            server_context(self.options.certificate, self.options.key)
        owner = _owner(self.course)
        if closed := preflight.closed_part(self.course.root.parent, owner):
            raise UserError(
                f"Grading does not run as root, and could not reach the course, because {closed} is closed. "
                "Move the course, for example to /srv."
            )
        if not self._exchange_lies_in_course() and (closed := preflight.closed_part(self.exchange.parent)):
            raise UserError(f"Students could not reach the exchange, because {closed} is closed to them.")
        if owner is None:
            accounts.require_free(self.folder, self.folder.grader)
        register.enrol(self.class_list(), self.options, self.folder.root.name)
        for person in register.students:
            accounts.require_free(self.folder, person.account)

    def set_up(self) -> None:
        """Every step can be done again, so a run that was cut short is finished by the next."""
        with Register.changing(self.folder) as register:
            register.course, register.url = str(self.course.root), self.options.url
        for path in (self.folder.homes, self.folder.runtime(0).parent):
            _make_folder(path, 0o711, 0, 0)
        accounts.make_home(self.folder, self.folder.grader, self.grader)
        build_environments(self.folder, self.grader.pw_gid)
        self._open_exchange()
        write_if_changed(marker(self.course), str(self.folder.root))
        accounts.hand_over(self.course.root, 0, self.grader)
        self.course.root.chmod(self.course.root.stat().st_mode & 0o7770)
        # What a killed hub has left running could sit on a port that the new one hands out.
        accounts.end_processes(self.student_uids())

    def enrol(self) -> list[Person]:
        """Makes accounts and slips for those who are new, and returns them."""
        students = self.class_list()
        with Register.changing(self.folder) as register:
            register.enrol(students, self.options, self.folder.root.name)
            for person in register.students:
                if person.active:
                    self._make_account(person)
            new = [person for person in register.people.values() if not person.hashed]
            with ThreadPoolExecutor(4) as threads:
                list(threads.map(Person.reset, new))
            if new:
                write_slips(register)
        logins = {person.account: person.student for person in register.students}
        write_if_changed(self.course.private_folder() / "accounts.json", json.dumps(logins))
        accounts.hand_over(self.course.private, 0, self.grader)
        return new

    def student_uids(self) -> set[int]:
        own = (accounts.own_account(self.folder, person.account) for person in Register.read(self.folder).students)
        return {account.pw_uid for account in own if account}

    def _make_account(self, person: Person) -> None:
        account = accounts.ensure_account(self.folder, person.account)
        # The grader writes here. The files take her group, so that she alone can read them.
        _make_folder(self.mailbox(person), 0o2750, self.grader.pw_uid, account.pw_gid)

    def mailbox(self, person: Person) -> Path:
        return self.exchange / "mailboxes" / person.account

    def _exchange_lies_in_course(self) -> bool:
        return self.exchange.is_relative_to(self.course.root)

    def _open_exchange(self) -> None:
        """Students cannot enter the course, so an exchange that lies there moves out and leaves a link."""
        owner = self.grader.pw_uid, self.grader.pw_gid
        if self._exchange_lies_in_course():
            _move_exchange(self.course, Exchange(self.course).root, self.folder.exchange)
            Exchange(self.course).root.symlink_to(self.folder.exchange)
        if self.exchange.parent == self.folder.exchange:
            _make_folder(self.folder.exchange, 0o755, 0, 0)
        _make_folder(self.exchange, 0o755, *owner)
        for name, mode in {"outbound": 0o755, "inbound": 0o2733, "feedback": 0o711, "mailboxes": 0o755}.items():
            _make_folder(self.exchange / name, mode, *owner)
        for name in ("outbound", "feedback"):
            accounts.hand_over(self.exchange / name, 0, self.grader)

    def staff_confinement(self) -> Confinement:
        """For grading, the desk and the teacher's JupyterLab."""
        return Confinement(
            uid=self.grader.pw_uid,
            environment=str(self.folder.staff_environment),
            home=str(self.folder.homes / self.folder.grader),
            runtime=str(self.folder.runtime(self.grader.pw_uid)),
            working_folder=str(self.course.root),
            readable=[str(self.folder.students_environment)],
            # pytest lists the folders above the checks.
            listable=["/"],
            writable=[str(self.course.root), str(self.exchange)],
        )

    def student_confinement(self, person: Person) -> Confinement:
        account = accounts.ensure_account(self.folder, person.account)
        installed = {Path(autograder.__file__).parent, *Path(sys.base_prefix).glob("lib/python*/*-packages/autograder")}
        clone = [path.parent for path in installed if (path.parent / "solutions").is_dir()]
        return Confinement(
            uid=account.pw_uid,
            environment=str(self.folder.students_environment),
            home=account.pw_dir,
            runtime=str(self.folder.runtime(account.pw_uid)),
            working_folder=account.pw_dir,
            readable=[str(self.exchange / "outbound"), str(self.mailbox(person))],
            drop_boxes=[str(self.exchange / "inbound")],
            hidden=[str(path) for path in (self.course.root, *installed, *clone)],
            log=str(self.folder.runtime(account.pw_uid) / "server.log"),
            memory_bytes=self.options.memory_mb * MEGABYTE,
        )


def _owner(course: Course) -> Account | None:
    """None for root, and for a number without an account."""
    uid = course.root.stat().st_uid
    if uid == 0:
        return None
    try:
        return pwd.getpwuid(uid)
    except KeyError:
        raise UserError(f"{course.root} belongs to no account. Give it to one, or to root, with chown -R.") from None


def _make_folder(path: Path, mode: int, uid: int, gid: int) -> None:
    if path.is_symlink():
        raise UserError(f"{path} must be a folder, and is a link. Remove it.")
    path.mkdir(parents=True, exist_ok=True)
    os.chown(path, uid, gid)
    path.chmod(mode)


def _move_exchange(course: Course, source: Path, target: Path) -> None:
    """Copying would change an entry's time and owner, so hand-ins are collected and stay behind."""
    if not source.exists():
        target.mkdir(exist_ok=True)
        return
    for assignment in course.assignments():
        if Exchange(course).is_released(assignment):
            collect(course, assignment)
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("inbound", "mailboxes"), dirs_exist_ok=True)
    if source.is_symlink():
        source.unlink()
    else:
        shutil.rmtree(course.private / "earlier-exchange", ignore_errors=True)
        source.rename(course.private_folder() / "earlier-exchange")


@contextlib.contextmanager
def claimed(folder: HubFolder) -> Iterator[None]:
    """One hub at a time uses a folder."""
    os.umask(0o022)
    _make_folder(folder.root, 0o755, 0, 0)
    _make_folder(folder.private, 0o700, 0, 0)
    lock = FileLock(folder.private / "running.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise UserError(f"The hub in {folder.root} is running. Stop it first.") from None
    try:
        yield
    finally:
        lock.release()


def set_up_register(course: Course, folder: HubFolder) -> Register:
    """Raises UserError unless this folder holds this course's hub."""
    register = Register.read(folder)
    if register.course != str(course.root):
        raise UserError(f"{folder.root} holds no hub of this course. Start one with `clusterlab hub`.")
    return register


def remove(course: Course, folder: HubFolder) -> Path:
    """Removes the accounts and the hub's folder. Returns where in the course the students' own files now are."""
    register = set_up_register(course, folder)
    with claimed(folder):
        root = Exchange(course).root
        shutil.rmtree(root / course.id / "mailboxes", ignore_errors=True)
        if root.resolve() == folder.exchange:
            draft = root.with_name(f".{root.name}.draft")
            _move_exchange(course, root, draft)
            draft.rename(root)
        for person in register.students:
            accounts.remove_account(folder, person.account)
        kept = _keep_homes(course, folder)
        marker(course).unlink(missing_ok=True)
        accounts.give_back(course.root)
        if grader := accounts.own_account(folder, folder.grader):
            accounts.hand_over(course.root, grader.pw_uid, pwd.getpwuid(0))
            accounts.remove_account(folder, folder.grader)
        shutil.rmtree(folder.root)
    return kept


def _keep_homes(course: Course, folder: HubFolder) -> Path:
    kept = course.outbox / f"students-files-{time.strftime('%Y-%m-%d-%H%M%S')}.tar.gz"
    write_atomically(kept, b"", 0o600)
    with tarfile.open(kept, "w:gz", compresslevel=3) as archive:
        for home in sorted(folder.homes.glob("*")):
            archive.add(home, home.name)
    return kept
