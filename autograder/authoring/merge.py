"""A three-way merge of one file, part by part, that knows the common base only by its digests.

"Ours" is the teacher's version, and "theirs" the installed one. Where both have changed the same lines, ours stays.
"""

import copy
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from rapidfuzz.distance import Indel

from autograder.authoring.merge_lines import merge_lines
from autograder.authoring.parts import FilePrint, Part, PartPrint, fingerprint, split
from autograder.model.files import digest
from autograder.model.sources import Json

# Two cells are versions of one if they share this much of their words.
SAME_CELL_LIKENESS = 0.5

type Pairs = dict[int, int]


@dataclass
class Merged:
    content: bytes | None
    """None if the file is not to exist."""
    conflicts: list[str] = field(default_factory=list)


@dataclass(eq=False)
class _Slot:
    """One part in its three versions, any of which may be missing."""

    base: PartPrint | None = None
    ours: Part | None = None
    theirs: Part | None = None
    result: Part | None = None


def merge(path: str, base: FilePrint | None, ours: bytes | None, theirs: bytes | None) -> Merged:
    """None stands for a file that does not exist in that version."""
    was = base.digest if base else None
    mine, new = (None if each is None else fingerprint(path, each).digest for each in (ours, theirs))
    if new in (was, mine):
        return Merged(ours)
    if mine == was:
        return Merged(theirs)
    if ours is None:
        return Merged(None, ["you deleted it, and the new version changes it"])
    if theirs is None:
        return Merged(ours, ["you changed it, and the new version no longer has it"])
    our_parts, their_parts = split(path, ours), split(path, theirs)
    if our_parts is not None and their_parts is not None:
        slots = _aligned(base.parts if base else [], our_parts, their_parts)
        conflicts = [conflict for slot in slots if (conflict := _settle(slot))]
        _keep_what_ours_needs(slots)
        content = _notebook(slots, ours) if path.endswith(".ipynb") else _text(slots)
        if split(path, content) is not None:
            return Merged(content, conflicts)
    return Merged(ours, ["both you and the new version changed it"])


def _pair_up(pairs: Pairs, left: Sequence[PartPrint], right: Sequence[PartPrint], *fields: str) -> None:
    """Adds pairs of still single parts in which these fields are the same, and not empty."""
    key: Callable[[PartPrint], object] = attrgetter(*fields)
    single = [j for j in range(len(right)) if j not in pairs.values()]
    for i, part in enumerate(left):
        same = [j for j in single if key(part) and key(right[j]) == key(part)]
        if same and i not in pairs:
            pairs[i] = same[0]
            single.remove(same[0])


def _pair_with_theirs(base: list[PartPrint], edited: dict[int, Part], theirs: list[Part]) -> Pairs:
    """A new version may number its cells afresh, so an ID is the weakest sign."""
    pairs: Pairs = {}
    prints = [part.print for part in theirs]
    for fields in (("name", "content"), ("name",), ("content",)):
        _pair_up(pairs, base, prints, *fields)
    ids_are_stable = all(base[i].id == prints[j].id for i, j in pairs.items())
    candidates = [
        (Indel.normalized_similarity(old.text.split(), new.text.split()), i, j)
        for i, old in edited.items()
        for j, new in enumerate(theirs)
        if old.cell and old.cell["cell_type"] == new.cell["cell_type"] and not (base[i].name or new.print.name)
    ]
    for likeness, i, j in sorted(candidates, reverse=True):
        if likeness >= SAME_CELL_LIKENESS and i not in pairs and j not in pairs.values():
            pairs[i] = j
    if ids_are_stable:
        _pair_up(pairs, base, prints, "id")
    return pairs


def _aligned(base: list[PartPrint], ours: list[Part], theirs: list[Part]) -> list[_Slot]:
    """Every part of the three versions, once, in the order of the result."""
    to_ours: Pairs = {}
    for fields in (("id",), ("name", "content"), ("name",), ("content",)):
        _pair_up(to_ours, base, [part.print for part in ours], *fields)
    to_theirs = _pair_with_theirs(base, {i: ours[j] for i, j in to_ours.items()}, theirs)

    our_slots = [_Slot(ours=part) for part in ours]
    their_slots = [_Slot(theirs=part) for part in theirs]
    for i, j in to_ours.items():
        our_slots[j].base = base[i]
    for i, j in to_theirs.items():
        if i in to_ours:
            their_slots[j] = our_slots[to_ours[i]]
        their_slots[j].base, their_slots[j].theirs = base[i], theirs[j]
    _join_twins(our_slots, their_slots)

    kept_order = [to_ours[i] for i in sorted(to_ours)]
    if kept_order == sorted(kept_order):
        return _woven(their_slots, our_slots)
    return _woven(our_slots, their_slots)


def _join_twins(our_slots: list[_Slot], their_slots: list[_Slot]) -> None:
    """A part that both sides have added is one part."""
    ours = [(slot, slot.ours.print) for slot in our_slots if slot.ours and not slot.theirs]
    theirs = [(j, slot.theirs.print) for j, slot in enumerate(their_slots) if slot.theirs and not slot.ours]
    twins: Pairs = {}
    for name in ("name", "content"):
        _pair_up(twins, [each[1] for each in ours], [each[1] for each in theirs], name)
    for i, j in twins.items():
        slot, place = ours[i][0], theirs[j][0]
        slot.base, slot.theirs = slot.base or their_slots[place].base, their_slots[place].theirs
        their_slots[place] = slot


def _woven(leading: list[_Slot], other: list[_Slot]) -> list[_Slot]:
    """In the leading order, with each other part after the one that it followed. The last ones stay last."""
    slots, place = list(leading), 0
    for number, slot in enumerate(other):
        if slot in leading:
            place = slots.index(slot) + 1
            continue
        if slot.base is None and not any(each.base for each in other[number:]):
            place = len(slots)
        slots.insert(place, slot)
        place += 1
    return slots


def _settle(slot: _Slot) -> str:
    """Chooses the slot's result, and describes its conflict if it has one."""
    base, ours, theirs = slot.base, slot.ours, slot.theirs
    if ours and theirs:
        return _settle_both(slot, ours, theirs)
    if base is None:
        slot.result = ours or theirs
    elif ours and ours.print.content != base.content:
        slot.result = ours
        return f"you changed {_label(ours)}, and the new version no longer has it"
    elif ours and (ours.print.points, ours.print.metadata) != (base.points, base.metadata):
        slot.result = ours
        return f"you changed the points or tags of {_label(ours)}, and the new version no longer has it"
    elif theirs and theirs.print.content != base.content:
        return f"you deleted {_label(theirs)}, and the new version changes it"
    return ""


def _settle_both(slot: _Slot, ours: Part, theirs: Part) -> str:
    """A cell's text, points and other metadata are settled apart: new words do not conflict with new points."""
    chosen, clashes = {}, []
    for aspect in ("content", "points", "metadata"):
        was, mine, new = (getattr(each, aspect, None) for each in (slot.base, ours.print, theirs.print))
        chosen[aspect] = theirs if mine in (was, new) else ours
        if len({was, mine, new}) == 3:
            clashes.append(aspect)
    slot.result = chosen["content"]
    if "content" in clashes and slot.base and (both := _with_both_changes(slot.base, ours, theirs)):
        slot.result = both
        clashes.remove("content")
    if theirs.cell:
        cell = copy.deepcopy(slot.result.cell | {"metadata": chosen["metadata"].cell["metadata"]})
        if "points" in cell["metadata"].get("nbgrader", {}):
            points = chosen["points"].print.points
            cell["metadata"]["nbgrader"]["points"] = int(points) if points.is_integer() else points
        slot.result = copy.replace(slot.result, cell=cell)
    if not clashes:
        return ""
    what = "" if "content" in clashes else f"the {clashes[0]} of "
    return f"both you and the new version changed {what}{_label(ours)}"


def _with_both_changes(base: PartPrint, ours: Part, theirs: Part) -> Part | None:
    kind = ours.cell.get("cell_type")
    if kind != theirs.cell.get("cell_type"):
        return None
    text = merge_lines(base.lines, ours.text, theirs.text, is_code=kind != "markdown")
    if text is None:
        return None
    cell = ours.cell and ours.cell | {"source": text.splitlines(keepends=True)}
    if "attachments" in theirs.cell:
        cell["attachments"] = theirs.cell["attachments"] | ours.cell.get("attachments", {})
    return copy.replace(ours, text=text, cell=cell, uses=ours.uses | theirs.uses)


def _label(part: Part) -> str:
    if part.print.name:
        return f"`{part.print.name}`"
    return f"“{' '.join(part.text.split()[:6])}…”"


def _keep_what_ours_needs(slots: list[_Slot]) -> None:
    """An import or helper that the new version drops stays while something still uses it."""
    while True:
        results = [slot.result for slot in slots if slot.result]
        missing = {name for part in results for name in part.uses} - {name for part in results for name in part.defines}
        dropped = [(slot, slot.ours or slot.theirs) for slot in slots if not slot.result]
        needed = [(slot, part) for slot, part in dropped if part and part.defines & missing]
        if not needed:
            return
        revived, part = needed[0]
        revived.result = part


def _text(slots: list[_Slot]) -> bytes:
    return "".join(slot.result.text for slot in slots if slot.result).lstrip("\n").encode()


def _notebook(slots: list[_Slot], ours: bytes) -> bytes:
    """Cells get the new version's IDs, by which its pictures and the next upgrade find them."""
    notebook = json.loads(ours)
    taken = {slot.theirs.print.id for slot in slots if slot.theirs}
    cells: list[Json] = []
    for slot in slots:
        if slot.result is None:
            continue
        cell_id = slot.theirs.print.id if slot.theirs else slot.result.print.id
        while not cell_id or (not slot.theirs and cell_id in taken):
            cell_id = digest(cell_id, slot.result.text)[:8]
        taken.add(cell_id)
        cells.append(slot.result.cell | {"id": cell_id})
    notebook |= {"cells": cells, "nbformat_minor": max(5, notebook.get("nbformat_minor", 0))}
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode(errors="replace")
