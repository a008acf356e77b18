"""Builds the notebook that is graded: the teacher's cells from the master, and the student's in their own order."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.intake import seams, written
from autograder.intake.align import STUDENTS_ROLES, Alignment
from autograder.intake.parse import Cell, normalised, top_level_blocks
from autograder.model.master import Master, MasterCell, MasterNotebook
from autograder.model.notes import Note, NoteKind

_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)
_TARGET = re.compile(r"\w++(?= *[-+*/]?=)")
_ROLE_NAMES = {"check": "check", "test": "check", "locked": "setup"}


@dataclass
class GradedCell:
    cell_type: str
    source: str
    master: MasterCell | None = None
    by_student: bool = True
    additions: str = ""
    """What the student added to a teacher's code cell, from which only definitions are taken."""
    attachments: dict[str, Any] = field(default_factory=dict)
    maybe_elsewhere: bool = False
    """A blank written answer that the student may have given in another place."""

    @property
    def role(self) -> str:
        return self.master.role if self.master else "scratch"

    @property
    def untouched(self) -> bool:
        return self.master is not None and normalised(self.source) in ("", normalised(self.master.released))


def repair(
    notebook: MasterNotebook, submitted: list[Cell], editions: list[Master]
) -> tuple[list[GradedCell], list[Note]]:
    """The cells to grade, and a note for each repair."""
    work = _Repair(notebook.cells, submitted)
    cells = work.graded_cells()
    notes = [Note(NoteKind.REPAIRED, note) for note in dict.fromkeys(work.notes)] if submitted else []
    if any(cell.role == "scratch" and written.could_be_an_answer(cell.cell_type, cell.source) for cell in cells):
        for cell in cells:
            if cell.master and cell.role == "written" and cell.untouched:
                cell.maybe_elsewhere = True
                notes.append(
                    Note(NoteKind.OTHER, f"{cell.master.grade_id} is blank, but the notebook has text elsewhere")
                )
    return cells, notes


class _Repair:
    def __init__(self, masters: list[MasterCell], submitted: list[Cell]) -> None:
        cells, freed = seams.unmerged(masters, submitted)
        self.notes = [f"separated {_name(master)} from what was added to it or merged with it" for master in freed]
        self._cells, joined = seams.rejoined(cells)
        for cell in joined:
            self.notes.append(f"joined the cells that {cell.grade_id or next(iter(cell.functions))} was split into")
        self._masters, self._alignment = masters, Alignment(masters, list(self._cells))
        self._matches, self._copies = self._alignment.matches, self._alignment.copies
        for master, copies in zip(masters, self._copies, strict=True):
            if master.grade_id and copies and all(self._cells[i].grade_id != master.grade_id for i in copies):
                self.notes.append("cells had lost their metadata, and were recognised by content and position")
        self._placed: list[tuple[float, GradedCell]] = []
        """A teacher's cell has its index as its slot; the student's cells fall between."""
        self._absorbed: set[int] = set()
        """Submitted cells that are part of a placed cell."""
        self._revived: set[int] = set()

    def graded_cells(self) -> list[GradedCell]:
        answers: dict[int, int] = {}
        for index, master in enumerate(self._masters):
            if master.role in (*STUDENTS_ROLES, "code") and master.cell_type == "code":
                if (position := self._find_code(index)) is not None:
                    answers[index] = position
            elif master.role in STUDENTS_ROLES:
                self._place_written_answer(index)
            else:
                self._place_teachers_cell(index)
        self._place_students_cells(answers)
        return [cell for _, cell in sorted(self._placed, key=lambda pair: pair[0])]

    def _place_teachers_cell(self, index: int) -> None:
        master, copies = self._masters[index], self._copies[index]
        graded = GradedCell(master.cell_type, master.source, master, False, attachments=master.attachments)
        edited = [i for i in copies if self._cells[i].text != self._alignment.released[index].text]
        # Beside an intact copy, an edited one is the student's own cell that inherited the metadata.
        self._absorbed.update(set(copies) - set(edited) or edited[:1])
        if edited and edited[0] in self._absorbed and self._cells[edited[0]].cell_type == "code":
            added = _added(self._cells[edited[0]].source, master.released)
            if master.role == "locked":
                self._placed.append((index, GradedCell("code", added)))
            else:
                graded.additions = added
        self._placed.append((index, graded))
        points = ("None", f"{master.points}", f"{master.points:g}")
        events = {
            "deleted": not copies,
            "copied": len(copies) > 1,
            "edited": edited or any(self._cells[i].cell_type != master.cell_type for i in copies),
            "given other points": any(str(self._cells[i].points) not in points for i in copies),
        }
        if master.role in _ROLE_NAMES and (event := next(filter(events.get, events), None)):
            self.notes.append(f"{_name(master)} was {event}; the teacher's counts")

    def _find_code(self, index: int) -> int | None:
        """The position of the last cell that answers this master cell, wherever it is."""
        master, copies, asked = self._masters[index], self._copies[index], self._alignment.asked[index]
        if not copies:
            self._placed.append((index, GradedCell("code", master.released, master, by_student=False)))
        if len(copies) != 1 and master.grade_id:
            event = f"appears {len(copies)} times" if copies else "was missing"
            self.notes.append(f"{_name(master)} {event}; the last definition in any cell counts")
        if asked:
            answering = [i for i, cell in enumerate(self._cells) if asked & cell.implemented and self._may_answer(i)]
        else:
            blank = ("", self._alignment.released[index].text if master.role != "code" else "")
            answering = [i for i in copies if self._cells[i].text not in blank]
        if not answering:
            return None
        # Beside a working copy, one in markdown is an attempt that the student switched off.
        position = max(answering, key=lambda i: (self._cells[i].cell_type == "code", i))
        if (cell := self._cells[position]).cell_type != "code":
            self.notes.append(f"{_name(master)} had become a {cell.cell_type} cell, and was run as code")
            fenced = _FENCE.split(cell.source)[1::2]
            source = "\n".join(fenced) if any("def " in each for each in fenced) else _FENCE.sub("", cell.source)
            self._cells[position] = replace(cell, cell_type="code", source=source)
            self._revived.add(position)
        if copies and position not in copies:
            self.notes.append(f"the answer to {master.grade_id} was taken from another cell, its last definition")
        return position

    def _may_answer(self, position: int) -> bool:
        """A function in the teacher's own text is an example, and no answer."""
        cell, match = self._cells[position], self._matches[position]
        if match is None or self._masters[match].role in STUDENTS_ROLES:
            return True
        return cell.cell_type == "code" and cell.text != self._alignment.released[match].text

    def _place_written_answer(self, index: int) -> None:
        master, blank = self._masters[index], ("", self._alignment.released[index].text)
        positions = [i for i in written.positions_of_answer(self._alignment, index) if i not in self._absorbed]
        cells = [self._alignment.cells[i] for i in positions]
        # Code still runs, in case it is more than words.
        self._absorbed.update(
            i for i in positions if self._cells[i].cell_type != "code" or self._cells[i].text in blank
        )
        texts = [written.typed_into_question(self._alignment, index)]
        texts += [written.as_markdown(cell) for cell in cells if cell.text not in blank]
        source = "\n\n".join(dict.fromkeys(filter(None, texts)))
        if not source and not self._copies[index]:
            self.notes.append(f"{_name(master)} was missing, and nothing was written in its place")
        elif source and [(cell.cell_type, cell.source) for cell in cells] != [(master.cell_type, source)]:
            self.notes.append(f"the written answer {master.grade_id} was gathered from the cells around its place")
        attachments = {name: data for cell in cells for name, data in cell.attachments.items()}
        self._placed.append((index, GradedCell("markdown", source or master.released, master, attachments=attachments)))

    def _place_students_cells(self, answers: dict[int, int]) -> None:
        in_order = self._alignment.in_order()
        if any(copies and in_order.isdisjoint(copies) for copies in self._copies):
            self.notes.append("cells were moved; the teacher's cells ran in their original order")
        standing_for = {
            answers[index] if answers.get(index) in copies else copies[-1]: master
            for index, (master, copies) in enumerate(zip(self._masters, self._copies, strict=True))
            if copies and master.role in (*STUDENTS_ROLES, "code") and master.cell_type == "code"
        }
        slots, slot = {}, self._slot_after(-1)
        for position, (cell, match) in enumerate(zip(self._cells, self._matches, strict=True)):
            own_slot = slot
            if match is not None and position in in_order:
                own_slot, slot = match, self._slot_after(match)
            if position in standing_for or position in self._revived or (cell.text and position not in self._absorbed):
                graded = GradedCell(cell.cell_type, cell.source, standing_for.get(position), True, "", cell.attachments)
                slots[position] = own_slot, graded
        # A test cell sees only what ran before it, so an answer that is elsewhere also runs in its proper place.
        tests = [index for index, master in enumerate(self._masters) if master.role == "test"]
        late = []
        for index, position in answers.items():
            if position in slots and (test := next((each for each in tests if each > index), None)) is not None:
                slot, graded = slots[position]
                if slot > test:
                    late.append((test - 0.25, graded))
                    slots[position] = slot, replace(graded, master=None)
                elif slot < index - 1 and self._matches[position] == index:
                    slots[position] = index, graded
        self._placed += [*slots.values(), *late]

    def _slot_after(self, index: int) -> float:
        """Behind any deleted cells that are put back here, which must not undo the student's code."""
        roles = ("text", "code", "locked", "demo", "answer")
        if index < 0 or self._masters[index].role not in ("task", "written"):
            while (
                index + 1 < len(self._masters)
                and self._masters[index + 1].role in roles
                and not self._copies[index + 1]
            ):
                index += 1
        return index + 0.5


def _name(master: MasterCell) -> str:
    kind = "answer" if master.role in STUDENTS_ROLES else _ROLE_NAMES.get(master.role, master.role)
    return f"the {kind} cell {master.grade_id}" if master.grade_id else f"a {kind} cell"


def _added(edited: str, released: str) -> str:
    """Without the teacher's statements and assignments to the teacher's variables, which must not run twice."""

    def key(block: str) -> str:
        return target[0] if (target := _TARGET.match(block)) else block.strip()

    teachers = {key(block) for block in top_level_blocks(released) if not block.startswith(("import ", "from "))}
    return "".join(block for block in top_level_blocks(edited) if key(block) not in teachers)
