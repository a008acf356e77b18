"""Hand-ins that wait in nbgrader's exchange."""

import contextlib
import os
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from autograder.intake.hand_in import MAX_FILES, SECRET, TIMESTAMP, HandIn, Refusal, parse_timestamp, read_own_folder
from autograder.model.course import Course
from autograder.model.names import login_id
from autograder.model.people import Route
from autograder.record import history
from autograder.record.facts import HandedIn
from autograder.record.gradebook import Gradebook
from autograder.record.ledger import Dossier, Ledger
from autograder.term.deliveries import storable
from autograder.term.exchange import Exchange, is_mine

COPYING_SECONDS = 10


@dataclass(frozen=True)
class Entry:
    path: Path
    student: str
    owner: int
    """The account that it belonged to when it was found."""


def waiting_entries(gradebook: Gradebook, assignment: str, ledger: Ledger) -> tuple[list[Entry], list[str]]:
    """The entries that are not on record yet, and a line for each that is passed over."""
    inbound = Exchange(gradebook.course).inbound
    names = sorted(os.listdir(inbound)) if inbound.is_dir() else []
    names = [name for name in names if name.split("+")[1:2] == [assignment] and not name.startswith((".", "+"))]
    # No nbgrader writes such a name, and the record could not hold it.
    names = [name for name in names if name.isprintable()]
    if not names:
        return [], []
    students = gradebook.students()
    logins = {student.casefold(): student for student in students} | {student: student for student in students}
    logins |= Exchange(gradebook.course).accounts()
    on_record = {
        receipt for each in ledger.dossiers.values() for attempt in each.attempts for receipt in attempt.receipts
    }
    entries, notes = [], []
    for name in names:
        path, login = inbound / name, name.partition("+")[0]
        student = logins.get(login) or logins.get(login_id(login).casefold()) or login_id(login)
        if name in on_record or _was_collected_by_format_1(name, ledger.dossier(student)) or _is_being_copied(path):
            continue
        try:
            status = path.lstat()
        except FileNotFoundError:
            continue
        if owner := _stranger(gradebook.course, status, login):
            notes.append(f"Not collected: {name} names {login}, but belongs to the account {owner}.")
        else:
            entries.append(Entry(path, student, status.st_uid))
    return entries, notes


def receive_entry(course: Course, assignment: str, entry: Entry) -> HandedIn:
    """Keeps the entry's files. Later changes to it count for nothing."""
    try:
        hand_in = read_own_folder(entry.path, entry.student, course.settings.limits, entry.owner)
    except OSError as error:
        refusal = Refusal("", f"the hand-in in the exchange cannot be read: {error.strerror}")
        hand_in = HandIn(entry.student, refused=[refusal])
    return HandedIn(
        assignment=assignment,
        student=entry.student,
        receipt=entry.path.name,
        files=history.keep(course, assignment, entry.student, storable(hand_in)),
        route=Route.EXCHANGE,
        # Asked after reading, so that it covers all that was read.
        time=last_change(entry.path),
        reply_to=entry.path.name,
        secret=hand_in.files.get(SECRET, b"")[:1000],
    )


def last_change(entry: Path) -> datetime:
    """When anything in the entry last changed. The kernel sets `ctime`; no account can choose it."""
    paths = [entry]
    for parent, folders, files in () if entry.is_symlink() else entry.walk():
        paths += [parent / name for name in folders + files]
        if len(paths) > 100 * MAX_FILES:
            return datetime.now(UTC)
    try:
        return datetime.fromtimestamp(max(path.lstat().st_ctime for path in paths), UTC)
    except OSError:
        return datetime.now(UTC)


def claimed_time(name: str) -> str:
    """As the student's account wrote it into the entry's name. It only serves to find her feedback."""
    stamp = [*name.split("+"), ""][2]
    # The sign of a zone such as +04 is also the separator.
    return name.split("+", 2)[2].rpartition("+")[0] if stamp.endswith(" ") else stamp


def _was_collected_by_format_1(name: str, dossier: Dossier) -> bool:
    if dossier.collected and dossier.collected.until:
        with contextlib.suppress(ValueError):
            return parse_timestamp(claimed_time(name)) <= dossier.collected.until
    return False


def _is_being_copied(entry: Path) -> bool:
    """nbgrader writes the stamps after the student's files."""
    if entry.is_symlink() or os.path.exists(entry / TIMESTAMP):
        return False
    return 0 <= time.time() - last_change(entry).timestamp() < COPYING_SECONDS


def _stranger(course: Course, status: os.stat_result, login: str) -> str:
    """The entry's owner, if that is neither the student whom it names nor the teacher."""
    if is_mine(status) or not course.config.ExchangeCollect.get("check_owner", True):
        return ""
    import pwd

    try:
        owner = pwd.getpwuid(status.st_uid).pw_name
    except KeyError:
        return f"number {status.st_uid}"
    # The Littlest JupyterHub puts a prefix before each login.
    return "" if owner in (login, f"jupyter-{login}") else owner
