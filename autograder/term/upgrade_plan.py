"""What `clusterlab upgrade` would change. Planning changes no lesson."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from autograder.authoring.bundled import Base, base_of, bundled_files, read_base
from autograder.authoring.merge import Merged, merge
from autograder.authoring.parts import FilePrint, fingerprint, split
from autograder.model.course import Course
from autograder.model.files import files_under
from autograder.record.gradebook import Gradebook

SHARED = ""
"""In place of an assignment's name, for the data sets and all else that assignments share."""


class Hold(Enum):
    """Why something stays as it is."""

    IN_USE = auto()
    SKIPPED = auto()
    NAME_TAKEN = auto()
    """The teacher has an assignment of her own under a new lesson's name."""


@dataclass(frozen=True)
class Change:
    path: str
    before: bytes | None
    after: bytes | None


@dataclass
class Plan:
    base: Base
    """The course's record after the upgrade."""
    changes: list[Change] = field(default_factory=list)
    conflicts: list[tuple[str, str]] = field(default_factory=list)
    """Each with its file's path."""
    offered: dict[str, bytes] = field(default_factory=dict)
    """The new version of each file that has a conflict."""
    held: dict[str, Hold] = field(default_factory=dict)
    """Assignments that have a new version, and do not get it."""
    held_files: list[str] = field(default_factory=list)
    """Shared files that have a new version, but which an assignment that stays as it is uses."""
    edited: set[str] = field(default_factory=set)
    """Assignments whose files will differ from the new version's."""

    @property
    def assignments(self) -> list[str]:
        return sorted({assignment_of(change.path) for change in self.changes} - {SHARED})


def assignment_of(path: str) -> str:
    """The assignment that a file belongs to, or SHARED."""
    top, *rest = path.split("/")
    return rest[0] if top in ("source", "solutions") and len(rest) > 1 else SHARED


def new_assignments() -> set[str]:
    """The assignments of the installed version."""
    return {assignment_of(path) for path in bundled_files()} - {SHARED}


def place_of(course: Course, path: str) -> Path:
    """Where a file lies in a course, whose settings may have moved `source/`."""
    return course.source / path.removeprefix("source/") if path.startswith("source/") else course.root / path


def content_of(file: Path) -> bytes | None:
    """None if there is no such file."""
    return file.read_bytes() if file.is_file() else None


def is_in_use(course: Course, assignment: str) -> bool:
    """Whether students have it, or may have: it was released, is in the exchange or the outbox, or has hand-ins."""
    with Gradebook(course) as gradebook:
        ledger = gradebook.ledger(assignment)
    if ledger.releases or any(dossier.attempts for dossier in ledger.dossiers.values()):
        return True
    places = [course.exchange / course.id / "outbound" / assignment, course.outbox / f"{assignment}.zip"]
    places += [student / assignment for student in course.submitted.glob("*")]
    return any(place.exists() for place in places)


def plan_upgrade(course: Course, released: Collection[str] = (), skipped: Collection[str] = ()) -> Plan:
    """`released` are assignments to upgrade although they are in use."""
    files, old = bundled_files(), read_base(course)
    new, present = base_of(files), course.assignments()
    plan = Plan(dict(old))
    holds = {name: Hold.IN_USE for name in present if name not in released and is_in_use(course, name)}
    holds |= dict.fromkeys(skipped, Hold.SKIPPED)
    known = {assignment_of(path) for path in old} - {SHARED}
    if not known & set(present):
        return plan
    held_text, own_text = _text_of(course, holds), _text_of(course, set(present) - known)
    holds |= dict.fromkeys(set(present) - known, Hold.NAME_TAKEN)

    for path in sorted(old.keys() | new.keys()):
        name, ours = assignment_of(path), content_of(place_of(course, path))
        if name in known and name not in present:
            continue  # the teacher has removed this assignment
        merged = merge(path, old.get(path), ours, files.get(path))
        is_news = merged.content != ours or bool(merged.conflicts)
        if is_news and name in holds:
            plan.held[name] = holds[name]
        elif is_news and name == SHARED and ours is not None and _is_used(path, held_text):
            plan.held_files.append(path)
            _add_new_functions(plan, path, ours, files.get(path))
        elif name == SHARED and merged.content is None and ours is not None and _is_used(path, own_text):
            plan.base.pop(path)
        else:
            _take(plan, path, ours, merged, files.get(path))
    return plan


def _take(plan: Plan, path: str, ours: bytes | None, merged: Merged, theirs: bytes | None) -> None:
    if merged.content != ours:
        plan.changes.append(Change(path, ours, merged.content))
    plan.conflicts += [(path, conflict) for conflict in merged.conflicts]
    digests = {None if each is None else fingerprint(path, each).digest for each in (merged.content, theirs)}
    if len(digests) > 1:
        plan.edited.add(assignment_of(path))
    if theirs is None:
        del plan.base[path]
        return
    plan.base[path] = fingerprint(path, theirs)
    if merged.conflicts:
        plan.offered[path] = theirs


def _text_of(course: Course, assignments: Collection[str]) -> bytes:
    folders = [top / name for name in assignments for top in (course.source, course.solutions)]
    return b"".join(file.read_bytes() for folder in folders for file in files_under(folder))


def _is_used(path: str, text: bytes) -> bool:
    """Whether assignments with this text depend on a shared file. A data set's credit goes with the data set."""
    if path == "solutions/conftest.py":
        return bool(text)
    stem = re.escape(Path(path).name.partition(".")[0])
    mention = rf"\b(from|import) {stem}\b" if path.endswith(".py") else rf"\b{stem}\.\w"
    return re.search(mention.encode(), text) is not None


def _add_new_functions(plan: Plan, path: str, ours: bytes, theirs: bytes | None) -> None:
    """A shared module keeps what held assignments are marked with, and gains what the new lessons need besides."""
    plan.edited.add(SHARED)
    if not path.endswith(".py") or theirs is None or path not in plan.base:
        return
    defined = {name for part in split(path, ours) or [] for name in part.defines}
    added = [part for part in split(path, theirs) or [] if part.defines - defined]
    if added:
        after = ours.rstrip(b"\n") + b"\n" + "".join(part.text for part in added).encode()
        plan.changes.append(Change(path, ours, after))
        was = plan.base[path]
        digest = fingerprint(path, after).digest if fingerprint(path, ours).digest == was.digest else was.digest
        plan.base[path] = FilePrint(digest, [*was.parts, *(part.print for part in added)])
