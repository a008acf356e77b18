"""Separates a student's work from the edition that she wrote it in, and notes each repair that this takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.intake import seams, written
from autograder.intake.align import Alignment
from autograder.intake.editions import STUDENTS_ROLES, Edition, Kind, ReleasedCell, fetched_edition, successors
from autograder.intake.parse import Cell, top_level_blocks

_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)
_ASSIGNED_NAME = re.compile(r"\w++(?= *[-+*/]?=)")
_PROTECTED_ROLES = {"check": "check", "test": "check", "locked": "setup"}
"""The teacher's cells whose change is worth a note, with the word for them."""


@dataclass
class Prose:
    """A written answer. It is empty if the student wrote none."""

    text: str
    attachments: dict[str, Any] = field(default_factory=dict)


class Work:
    """What is the student's in one notebook. Every index is one of `edition`, the edition that she fetched."""

    def __init__(self, editions: Sequence[Edition], submitted: list[Cell]) -> None:
        self.edition = fetched_edition(editions, submitted)
        self.repairs: list[str] = []
        self.prose: dict[int, Prose] = {}
        self.answer_at: dict[int, int] = {}
        """For each code cell that she answered, the position of the answer that counts."""
        self.additions: dict[int, str] = {}
        """The code that she added to a teacher's cell."""
        self.absorbed: set[int] = set()
        """The positions that do not run as cells of hers: the teacher's cells, and the parts of written answers."""

        self.cells = self._with_seams_undone(_in_one_edition(submitted, self.edition, editions))
        self.alignment = Alignment(self.edition, list(self.cells))
        self._note_lost_metadata()
        for index, kind in enumerate(self.edition.kinds):
            match kind:
                case Kind.TEACHERS:
                    self._read_teachers_cell(index)
                case Kind.STUDENTS_CODE:
                    self._read_code(index)
                case Kind.STUDENTS_PROSE:
                    self._read_prose(index)
        self.in_order = self.alignment.in_order()
        if any(copies and self.in_order.isdisjoint(copies) for copies in self.alignment.copies):
            self.repairs.append("cells were moved; the teacher's cells ran in their original order")

    def answers(self) -> dict[int, str]:
        """The text of each answer that is not blank."""
        texts = {index: prose.text for index, prose in self.prose.items() if prose.text}
        for index, position in self.answer_at.items():
            if self.edition.released[index].role in STUDENTS_ROLES:
                texts[index] = self.cells[position].text
        return texts

    def _with_seams_undone(self, submitted: list[Cell]) -> list[Cell]:
        cells, freed = seams.unmerged(self.edition, submitted)
        for released in freed:
            self.repairs.append(f"separated {_name(released)} from what was added to it or merged with it")
        cells, joined = seams.rejoined(cells)
        for cell in joined:
            self.repairs.append(f"joined the cells that {cell.grade_id or next(iter(cell.functions))} was split into")
        return cells

    def _note_lost_metadata(self) -> None:
        for grade_id, index in self.edition.index_of_grade_id.items():
            copies = self.alignment.copies[index]
            if copies and all(self.cells[position].grade_id != grade_id for position in copies):
                self.repairs.append("cells had lost their metadata, and were recognised by content and position")
                return

    def _read_teachers_cell(self, index: int) -> None:
        released = self.edition.released[index]
        copies = self.alignment.copies[index]
        intact = [position for position in copies if self.cells[position].text == self.edition.texts[index]]
        # Beside an intact copy, an edited one is the student's own cell that inherited the metadata.
        self.absorbed.update(intact or copies[:1])
        if copies and not intact and self.cells[copies[0]].cell_type == "code":
            self.additions[index] = _added(self.cells[copies[0]].source, released.source)
        if released.role in _PROTECTED_ROLES:
            change = _change(released, [self.cells[position] for position in copies], is_intact=intact == copies)
            if change:
                self.repairs.append(f"{_name(released)} was {change}; the teacher's counts")

    def _read_code(self, index: int) -> None:
        released = self.edition.released[index]
        copies = self.alignment.copies[index]
        if released.grade_id and len(copies) != 1:
            event = f"appears {len(copies)} times" if copies else "was missing"
            self.repairs.append(f"{_name(released)} {event}; the last definition in any cell counts")
        answering = self._positions_that_answer(index)
        if not answering:
            return
        # Beside a working copy, one in markdown is an attempt that the student switched off.
        working = [position for position in answering if self.cells[position].cell_type == "code"]
        position = self.answer_at[index] = (working or answering)[-1]
        if not working:
            cell = self.cells[position]
            self.repairs.append(f"{_name(released)} had become a {cell.cell_type} cell, and was run as code")
            self.cells[position] = replace(cell, cell_type="code", source=_without_fences(cell.source))
        if copies and position not in copies:
            self.repairs.append(f"the answer to {released.grade_id} was taken from another cell, its last definition")

    def _positions_that_answer(self, index: int) -> list[int]:
        asked = self.edition.asked[index]
        if asked:
            defining = (position for position, cell in enumerate(self.cells) if asked & cell.implemented)
            answering = [position for position in defining if not self._is_example(position)]
            return self._without_other_exercises(index, answering)
        # The teacher's own code runs even if it is unchanged.
        stub = "" if self.edition.released[index].role == "code" else self.edition.texts[index]
        return [position for position in self.alignment.copies[index] if self.cells[position].text not in ("", stub)]

    def _without_other_exercises(self, index: int, positions: list[int]) -> list[int]:
        """Two exercises may define one name in turn, and each test must see its own exercise's."""
        has_own = not set(positions).isdisjoint(self.alignment.copies[index])

        def is_anothers(position: int) -> bool:
            match = self.alignment.matches[position]
            if match is None or match == index or self.edition.kinds[match] is not Kind.STUDENTS_CODE:
                return False
            return has_own or bool(self.edition.asked[index] & self.edition.asked[match])

        return [position for position in positions if not is_anothers(position)]

    def _is_example(self, position: int) -> bool:
        """A function in the teacher's own text is no answer."""
        cell = self.cells[position]
        match = self.alignment.matches[position]
        if match is None or self.edition.released[match].role in STUDENTS_ROLES:
            return False
        return cell.cell_type != "code" or cell.text == self.edition.texts[match]

    def _read_prose(self, index: int) -> None:
        released = self.edition.released[index]
        texts = [written.typed_into_question(self.alignment, index)]
        cells = []
        for position in written.positions_of_answer(self.alignment, index):
            if position in self.absorbed:
                continue
            cell = self.alignment.cells[position]
            cells.append(cell)
            is_blank = cell.text in ("", self.edition.texts[index])
            if not is_blank:
                texts.append(written.as_markdown(cell))
            # Code still runs, in case it is more than words.
            if is_blank or self.cells[position].cell_type != "code":
                self.absorbed.add(position)
        text = "\n\n".join(dict.fromkeys(filter(None, texts)))
        self.prose[index] = Prose(text, {name: data for cell in cells for name, data in cell.attachments.items()})

        is_in_its_cell = [(cell.cell_type, cell.source) for cell in cells] == [(released.cell_type, text)]
        if text and not is_in_its_cell:
            self.repairs.append(f"the written answer {released.grade_id} was gathered from the cells around its place")
        elif not text and not self.alignment.copies[index]:
            self.repairs.append(f"{_name(released)} was missing, and nothing was written in its place")


def _in_one_edition(cells: list[Cell], fetched: Edition, editions: Sequence[Edition]) -> list[Cell]:
    """A teacher's cell that was pasted in from another edition gets the fetched one's text, or is left out."""
    others = [edition for edition in editions if edition is not fetched]
    if not others:
        return cells
    result = []
    for cell in cells:
        origin = next((edition for edition in others if cell.text in edition.indices_of_text), None)
        if origin is None or cell.text in fetched.indices_of_text:
            result.append(cell)
            continue
        index = origin.indices_of_text[cell.text][0]
        own_index = successors(origin, fetched).get(index)
        if _is_answer_cell(cell, fetched) and origin.released[index].role not in STUDENTS_ROLES:
            # It is the other way round: the teacher has printed this answer in the lesson.
            result.append(cell)
        elif own_index is not None:
            result.append(replace(cell, source=fetched.released[own_index].source))
    return result


def _is_answer_cell(cell: Cell, edition: Edition) -> bool:
    index = edition.index_of_grade_id.get(cell.grade_id)
    if index is None:
        return any(asked & cell.implemented for asked in edition.asked)
    return edition.released[index].role in STUDENTS_ROLES


def _change(released: ReleasedCell, copies: list[Cell], is_intact: bool) -> str:
    """What the student did to a teacher's cell, for a note."""
    if not copies:
        return "deleted"
    if len(copies) > 1:
        return "copied"
    if not is_intact or copies[0].cell_type != released.cell_type:
        return "edited"
    if not copies[0].is_worth(released.points):
        return "given other points"
    return ""


def _name(cell: ReleasedCell) -> str:
    word = "answer" if cell.role in STUDENTS_ROLES else _PROTECTED_ROLES.get(cell.role, cell.role)
    return f"the {word} cell {cell.grade_id}" if cell.grade_id else f"a {word} cell"


def _without_fences(markdown: str) -> str:
    """The fenced code if it defines a function, or else the whole text."""
    fenced = _FENCE.split(markdown)[1::2]
    if any("def " in code for code in fenced):
        return "\n".join(fenced)
    return _FENCE.sub("", markdown)


def _added(edited: str, released: str) -> str:
    """Without the teacher's statements and assignments to the teacher's variables, which must not run twice."""
    blocks = [block for block in top_level_blocks(released) if not block.startswith(("import ", "from "))]
    teachers = set(map(_subject, blocks))
    return "".join(block for block in top_level_blocks(edited) if _subject(block) not in teachers)


def _subject(block: str) -> str:
    """The name that a statement assigns to, or else its text."""
    name = _ASSIGNED_NAME.match(block)
    return name[0] if name else block.strip()
