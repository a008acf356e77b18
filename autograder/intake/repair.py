"""Builds the notebook that is graded: the teacher's cells from the master, and the student's in their own order."""

import ast
import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.intake.align import STUDENTS_ROLES, align
from autograder.intake.parse import Cell, normalised
from autograder.master import MasterCell, MasterNotebook

_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)
_ROLE_NAMES = {"check": "check", "test": "check", "locked": "setup"}


@dataclass
class GradedCell:
    cell_type: str
    source: str
    master: MasterCell | None = None
    by_student: bool = True
    additions: str = ""
    """The student's version of a teacher's code cell, from which only definitions are taken."""
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def role(self) -> str:
        return self.master.role if self.master else "scratch"

    @property
    def untouched(self) -> bool:
        return self.master is not None and normalised(self.source) in ("", normalised(self.master.released))


def repair(notebook: MasterNotebook, submitted: list[Cell]) -> tuple[list[GradedCell], list[str]]:
    """The cells to grade, and a note for each repair."""
    return _Repair(notebook.cells, submitted).result()


class _Repair:
    def __init__(self, masters: list[MasterCell], submitted: list[Cell]) -> None:
        self._masters = masters
        self._notes: list[str] = []
        self._cells = self._rejoined([replace(cell) for cell in submitted])
        self._matches = align(masters, self._cells)
        self._copies: dict[int, list[int]] = defaultdict(list)
        for position, match in enumerate(self._matches):
            if match is not None:
                self._copies[match].append(position)
        self._absorbed: set[int] = set()
        if submitted and not any(cell.grade_id for cell in submitted) and any(each.grade_id for each in masters):
            self._note("the cells had lost their metadata, and were recognised by content and position")

    def _note(self, text: str) -> None:
        if f"repaired: {text}" not in self._notes:
            self._notes.append(f"repaired: {text}")

    def _rejoined(self, cells: list[Cell]) -> list[Cell]:
        joined: list[Cell] = []
        for cell in cells:
            before = joined[-1] if joined else None
            if before and before.cell_type == cell.cell_type == "code" and _continues(before, cell):
                before.source += "\n" + cell.source
                self._note(f"joined the two cells that `{before.functions[0]}` was split into")
            else:
                joined.append(cell)
        return joined

    def result(self) -> tuple[list[GradedCell], list[str]]:
        placed: list[tuple[float, GradedCell]] = []
        own: dict[int, MasterCell] = {}
        for index, master in enumerate(self._masters):
            if master.role == "written" and master.cell_type != "code":
                placed.append((index, self._written_answer(index)))
            elif master.role not in (*STUDENTS_ROLES, "code"):
                placed.append((index, self._teachers_cell(index)))
            elif self._copies[index]:
                own[self._students_cell(index)] = master
            else:
                placed.append((index, GradedCell(master.cell_type, master.released, master, by_student=False)))
                if master.grade_id and self._cells:
                    self._note(f"the answer cell {master.grade_id} was missing; an answer in any other cell counts")
        self._note_moves()
        placed += self._students_cells(own)
        return [cell for _, cell in sorted(placed, key=lambda pair: pair[0])], self._notes

    def _note_moves(self) -> None:
        order = [copies[0] for i, copies in sorted(self._copies.items()) if copies and self._masters[i].grade_id]
        if order != sorted(order):
            self._note("cells were moved; the teacher's cells ran in their original order")

    def _teachers_cell(self, index: int) -> GradedCell:
        master = self._masters[index]
        graded = GradedCell(master.cell_type, master.source, master, False, attachments=master.attachments)
        copies = self._copies[index]
        edited = [i for i in copies if normalised(self._cells[i].source) != normalised(master.released)]
        # Beside an intact copy, an edited one is the student's own cell that inherited the metadata.
        self._absorbed.update(set(copies) - set(edited) or edited[:1])
        if edited and edited[0] in self._absorbed and self._cells[edited[0]].cell_type == "code":
            graded.additions = self._cells[edited[0]].source
        if master.role in _ROLE_NAMES and self._cells:
            changed = edited or any(self._cells[i].cell_type != master.cell_type for i in copies)
            repriced = any(self._cells[i].points not in (None, master.nbgrader.get("points")) for i in copies)
            events = {
                "deleted": not copies,
                "copied": len(copies) > 1,
                "edited": changed,
                "given other points": repriced,
            }
            if event := next((name for name, happened in events.items() if happened), None):
                self._note(f"the {_ROLE_NAMES[master.role]} cell {master.grade_id} was {event}; the teacher's counts")
        return graded

    def _students_cell(self, index: int) -> int:
        """The position of the copy that stands for this master cell."""
        master, copies = self._masters[index], self._copies[index]
        if len(copies) > 1 and master.grade_id:
            self._note(f"the answer cell {master.grade_id} appears {len(copies)} times; the last definition counts")
        functions = set(Cell("code", master.released).functions[:1])

        def answers(position: int) -> bool:
            cell = self._cells[position]
            defines = functions & set(cell.functions) if functions else position in copies
            return bool(defines) and normalised(cell.source) != normalised(master.released)

        answering = [i for i in range(len(self._cells)) if answers(i) and self._may_answer(i, index)]
        # Beside a working copy, one in markdown is an attempt that the student switched off.
        if answering and master.role != "code" and all(self._cells[i].cell_type != "code" for i in answering):
            cell = self._cells[answering[-1]]
            self._note(f"the answer cell {master.grade_id} had become a {cell.cell_type} cell, and was run as code")
            cell.cell_type, cell.source = "code", _FENCE.sub("", cell.source)
        return max(copies, key=lambda i: (self._cells[i].cell_type == "code", i in answering, i))

    def _may_answer(self, position: int, index: int) -> bool:
        return self._cells[position].cell_type == "code" or self._matches[position] in (None, index)

    def _written_answer(self, index: int) -> GradedCell:
        master, copies = self._masters[index], self._copies[index]
        positions = set(copies)
        for start, step in itertools.product(copies, (1, -1)):
            position = start + step
            while 0 <= position < len(self._cells) and self._matches[position] is None:
                if _is_prose(self._cells[position]) and position not in self._absorbed:
                    positions.add(position)
                position += step
        # Code that inherited the metadata still runs.
        self._absorbed.update(i for i in positions if not self._cells[i].functions)
        cells = [self._cells[i] for i in sorted(positions)]
        texts = [cell.source for cell in cells if normalised(cell.source) not in ("", normalised(master.released))]
        if not texts and index and (typed := self._typed_into(index - 1)):
            texts = [typed]
        if texts and (len(cells) != 1 or cells[0].cell_type != master.cell_type or texts[0] != cells[0].source):
            self._note(f"the written answer {master.grade_id} was gathered from the cells around its place")
        attachments = {name: data for cell in cells for name, data in cell.attachments.items()}
        source = "\n\n".join(dict.fromkeys(texts)) or master.released
        return GradedCell("markdown", source, master, attachments=attachments)

    def _typed_into(self, index: int) -> str:
        """What the student added at the end of a question's cell."""
        question = self._masters[index].released.strip()
        texts = (self._cells[i].source.strip() for i in self._copies[index] if self._masters[index].role == "text")
        return "\n".join(text.removeprefix(question) for text in texts if text.startswith(question)).strip()

    def _students_cells(self, own: dict[int, MasterCell]) -> list[tuple[float, GradedCell]]:
        slots, cells, furthest = [], [], -1
        for position, (cell, match) in enumerate(zip(self._cells, self._matches, strict=True)):
            furthest = max(furthest, -1 if match is None else match)
            if position in own or (position not in self._absorbed and cell.source.strip()):
                is_answer = match is not None and self._masters[match].role in (*STUDENTS_ROLES, "code")
                slots.append((match if is_answer and match is not None else furthest) + 0.5)
                cells.append(GradedCell(cell.cell_type, cell.source, own.get(position), attachments=cell.attachments))
        # Each cell stays before the later ones, and each answer comes before its tests.
        earliest = list(itertools.accumulate(reversed(slots), min))[::-1]
        return list(zip(earliest, cells, strict=True))


def _is_prose(cell: Cell) -> bool:
    return cell.cell_type != "code" or all(line.lstrip()[:1] in ("", "#") for line in cell.source.split("\n"))


def _continues(before: Cell, cell: Cell) -> bool:
    """Whether `cell` is the rest of a function that begins in the cell before it."""
    lines = [line for line in cell.source.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    if not lines or lines[0][0] not in " \t" or not before.functions or len(before.source + cell.source) > 20_000:
        return False
    # Jupyter runs an indented cell too, so it may be scratch code, or a whole function.
    if lines[0].lstrip().startswith("def ") and all(line[0] in " \t" for line in lines) and _ends_with_return(before):
        return False
    try:
        ast.parse(f"{before.source}\n{cell.source}")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # A function in three or more pieces is not whole yet.
        return lines[-1].rstrip().endswith(":")
    return True


def _ends_with_return(cell: Cell) -> bool:
    return cell.source.rstrip().rpartition("\n")[2].lstrip().startswith(("return", "raise"))
