"""Builds the notebook that is graded: the teacher's current cells, and the student's in her own order."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.intake import written
from autograder.intake.align import longest_increasing
from autograder.intake.editions import STUDENTS_ROLES, Edition, Kind, editions_of, successors
from autograder.intake.parse import Cell, normalised, top_level_blocks
from autograder.intake.work import Prose, Work
from autograder.model.master import Master, MasterCell, MasterNotebook
from autograder.model.notes import Note, NoteKind

type Slot = float
"""Orders the graded notebook. A master cell has its index as its slot, and the student's cells fall between."""

_ANSWERED_BELOW = ("task", "written")
"""The student's cells directly below a cell of these roles belong to its answer."""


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
    notebook: MasterNotebook, submitted: list[Cell], editions: Sequence[Master]
) -> tuple[list[GradedCell], list[Note]]:
    """The cells to grade, and a note for each repair. `editions` are the earlier masters, oldest first."""
    known = editions_of(notebook, editions)
    work = Work(known if submitted else known[:1], submitted)
    layout = _Layout(notebook.cells, known[0], work)
    cells = layout.cells()
    if not submitted:
        return cells, []
    notes = [Note(NoteKind.REPAIRED, each) for each in dict.fromkeys(work.repairs)]
    for name in layout.added_answer_cells():
        notes.append(Note(NoteKind.OTHER, f"{name} was added to the assignment after this notebook was fetched"))
    return cells, notes + _flag_answers_elsewhere(cells)


def _flag_answers_elsewhere(cells: list[GradedCell]) -> list[Note]:
    """A blank written answer waits for a person if the student wrote sentences in some other place."""
    if not any(cell.master is None and written.could_be_an_answer(cell.cell_type, cell.source) for cell in cells):
        return []
    notes = []
    for cell in cells:
        if cell.master and cell.role == "written" and cell.untouched:
            cell.maybe_elsewhere = True
            notes.append(Note(NoteKind.OTHER, f"{cell.master.grade_id} is blank, but the notebook has text elsewhere"))
    return notes


class _Layout:
    """Carries the work over to the current master. An `index` is the master's, an `old` one the fetched edition's."""

    def __init__(self, masters: list[MasterCell], current: Edition, work: Work) -> None:
        self._masters = masters
        self._current = current
        self._work = work
        self._successor = successors(work.edition, current)
        self._predecessor = {index: old for old, index in self._successor.items()}
        self._handed_in = {index for old, index in self._successor.items() if work.alignment.copies[old]}

    def cells(self) -> list[GradedCell]:
        """Each master cell exactly once, among the student's own cells."""
        placed: list[tuple[Slot, GradedCell]] = []
        for index in range(len(self._masters)):
            placed += [(index, cell) for cell in self._cells_from_master(index)]
        placed += self._students_cells()
        return [cell for _, cell in sorted(placed, key=lambda pair: pair[0])]

    def added_answer_cells(self) -> list[str]:
        """The IDs of the answer cells that the student never saw."""
        unseen = (cell for index, cell in enumerate(self._masters) if index not in self._predecessor)
        return [cell.grade_id for cell in unseen if cell.role in STUDENTS_ROLES]

    def _cells_from_master(self, index: int) -> list[GradedCell]:
        """What stands in a master cell's own slot."""
        master = self._masters[index]
        old = self._predecessor.get(index, -1)
        match self._current.kinds[index]:
            case Kind.STUDENTS_PROSE:
                prose = self._work.prose.get(old, Prose(""))
                return [GradedCell("markdown", prose.text or master.released, master, attachments=prose.attachments)]
            case Kind.STUDENTS_CODE if index in self._handed_in:
                return []
            case Kind.STUDENTS_CODE:
                return [GradedCell("code", master.released, master, by_student=False)]
        cell = GradedCell(master.cell_type, master.source, master, by_student=False, attachments=master.attachments)
        if old not in self._work.additions:
            return [cell]
        if master.role == "locked":
            return [GradedCell("code", self._work.additions[old]), cell]
        return [replace(cell, additions=self._work.additions[old])]

    def _students_cells(self) -> list[tuple[Slot, GradedCell]]:
        stands_for = self._code_cells_by_position()
        placed = {}
        for position, slot in enumerate(self._slots()):
            source = self._source_to_run(position, stands_for.get(position))
            if source is None:
                continue
            cell = self._work.cells[position]
            master = self._masters[stands_for[position]] if position in stands_for else None
            placed[position] = slot, GradedCell(cell.cell_type, source, master, attachments=cell.attachments)
        repeated = self._bring_answers_to_their_tests(placed)
        return [*placed.values(), *repeated]

    def _code_cells_by_position(self) -> dict[int, int]:
        """Of a code cell's copies, the one that holds the answer stands for it, or else the last."""
        stands_for = {}
        for index in self._handed_in:
            if self._current.kinds[index] is Kind.STUDENTS_CODE:
                old = self._predecessor[index]
                copies = self._work.alignment.copies[old]
                answer = self._work.answer_at.get(old, -1)
                stands_for[answer if answer in copies else copies[-1]] = index
        return stands_for

    def _source_to_run(self, position: int, stands_for: int | None) -> str | None:
        """The text of a submitted cell without the teacher's old words, or None if it is no cell of the student's."""
        work = self._work
        cell = work.cells[position]
        old = work.alignment.matches[position]
        if stands_for is None and position in work.absorbed:
            if cell.cell_type != work.alignment.cells[position].cell_type:
                return cell.source  # an answer that was made code again
            # What she added to a cell outlives that cell.
            is_orphan = old is not None and old not in self._successor and position == work.alignment.copies[old][0]
            return work.additions.get(old) if old is not None and is_orphan else None
        if stands_for is None and not cell.text:
            return None
        if old is None or work.edition.kinds[old] is not Kind.STUDENTS_CODE:
            return cell.source
        index = self._successor.get(old)
        if index is not None and self._current.texts[index] == work.edition.texts[old]:
            return cell.source
        current = None if index is None else self._masters[index].released
        if cell.text == work.edition.texts[old]:
            return current
        if current is not None and work.edition.released[old].role == "code":
            return f"{current}\n{_changed_statements(cell.source, work.edition.released[old].source)}"
        return cell.source

    def _slots(self) -> list[Slot]:
        """For each position. A cell that is no anchor follows the nearest anchor above it."""
        anchors = self._anchors()
        slots: list[Slot] = []
        following = self._slot_after(-1)
        for position, old in enumerate(self._work.alignment.matches):
            if old is None or position not in self._work.in_order:
                slots.append(following)
            elif old in anchors:
                slots.append(self._successor[old])
                following = self._slot_after(self._successor[old])
            else:
                slots.append(following)
                following = self._slot_outside_answer(following)
        return slots

    def _anchors(self) -> set[int]:
        """The old cells that take the student's cells along. A text that the teacher moved by itself does not."""
        anchors = longest_increasing(dict(sorted(self._successor.items())))
        for old, index in self._successor.items():
            moved_with_next = self._successor.get(old + 1) == index + 1
            if moved_with_next or self._current.released[index].role in (*STUDENTS_ROLES, "task"):
                anchors.add(old)
        return anchors

    def _slot_after(self, index: int) -> Slot:
        """Behind any missing cells that are put in here, which must not undo the student's code."""
        if index >= 0 and self._current.released[index].role in _ANSWERED_BELOW:
            return index + 0.5
        for cell in self._current.released[index + 1 :]:
            if index + 1 in self._handed_in or cell.role not in ("text", "code", "locked", "demo", "answer"):
                break
            index += 1
        return index + 0.5

    def _slot_outside_answer(self, slot: Slot) -> Slot:
        """The teacher took away the cell that ended an answer, and what came after it must not join that answer."""
        index = int(slot)
        if slot > 0 and self._current.released[index].role in _ANSWERED_BELOW:
            return min(index + 1, len(self._masters) - 1) + 0.5
        return slot

    def _bring_answers_to_their_tests(
        self, placed: dict[int, tuple[Slot, GradedCell]]
    ) -> list[tuple[Slot, GradedCell]]:
        """A test sees only what ran before it. Moves answers that are far above, and repeats those that are below."""
        tests = [index for index, cell in enumerate(self._current.released) if cell.role == "test"]
        repeated = []
        for old, position in self._work.answer_at.items():
            if old not in self._successor or position not in placed:
                continue
            index = self._successor[old]
            test = next((each for each in tests if each > index), None)
            if test is None:
                continue
            slot, cell = placed[position]
            if slot > test:
                repeated.append((test - 0.25, cell))
                placed[position] = slot, replace(cell, master=None)
            elif slot < index - 1 and self._work.alignment.matches[position] == old:
                placed[position] = index, cell
        return repeated


def _changed_statements(edited: str, released: str) -> str:
    unchanged = set(map(normalised, top_level_blocks(released)))
    return "".join(block for block in top_level_blocks(edited) if normalised(block) not in unchanged)
