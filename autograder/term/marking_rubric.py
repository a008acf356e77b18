"""Edits one question's rubric. Marks keep their ticks, so each follows its items."""

import re
from dataclasses import dataclass

import msgspec
import tomlkit

from autograder.model.errors import UserError
from autograder.model.files import digest, write_atomically
from autograder.model.rubric import RubricItem, read_rubrics, rubric_path
from autograder.model.scheme import Part
from autograder.record.changes import Change
from autograder.term.live import LiveRecord
from autograder.term.marking import Conflict
from autograder.term.previews import preview_rubrics


@dataclass(frozen=True)
class Draft:
    id: str
    """Empty for a new item."""
    text: str
    points: float


def rubric_version(items: list[RubricItem]) -> str:
    """Changes with any edit."""
    return digest(msgspec.json.encode(items))[:12]


def items_from(record: LiveRecord, assignment: str, question: Part, drafts: list[Draft]) -> list[RubricItem]:
    """A new item never gets an ID that a mark still holds from a deleted one."""
    known = {item.id: item for item in read_rubrics(record.course, assignment).get(question.name, [])}
    dossiers = record.standings(assignment).ledger.dossiers.values()
    used = {*known, *(tick for dossier in dossiers for mark in dossier.marks for tick in mark.ticks or ())}
    items = []
    for draft in drafts:
        text = " ".join(draft.text.split())
        if not text:
            raise UserError("Each item needs a text. Students read it in their feedback.")
        if not abs(draft.points) <= question.points:
            raise UserError(f"An item can add or take up to {question.points:g} points, not {draft.points:g}.")
        share = draft.points / question.points if question.points else 0.0
        # Points are shown to a hundredth, which must not turn a third into 0.335.
        if draft.id in known and round(known[draft.id].share * question.points, 2) == draft.points:
            share = known[draft.id].share
        items.append(RubricItem(draft.id or _unused_id(text, used), text, share))
        used.add(items[-1].id)
    return items


def _unused_id(text: str, used: set[str]) -> str:
    stem = "-".join(re.findall(r"\w+", text.lower())[:4]) or "item"
    candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(used) + 2))]
    return next(each for each in candidates if each not in used)


def preview_rubric(record: LiveRecord, assignment: str, question: Part, items: list[RubricItem]) -> list[Change]:
    """The marks that these items would change. Nothing is written."""
    rubrics = read_rubrics(record.course, assignment) | {question.name: items}
    return preview_rubrics(record.gradebook, assignment, rubrics)


def save_rubric(record: LiveRecord, assignment: str, question: Part, items: list[RubricItem], seen: str) -> None:
    """`seen` is the version that was edited. The rest of the file stays as it is."""
    course = record.course
    with course.locked():
        if rubric_version(read_rubrics(course, assignment).get(question.name, [])) != seen:
            raise Conflict("Somebody has changed this rubric meanwhile. Reload the page to see it.")
        path = rubric_path(course, assignment)
        document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
        if items:
            document[question.name] = msgspec.to_builtins(items)
        else:
            document.pop(question.name, None)
        write_atomically(path, tomlkit.dumps(document))
        record.gradebook.record(assignment)
    record.forget(assignment)
