"""Works out which of the master's cells each submitted cell stands for, with or without its metadata."""

import bisect
from collections import Counter, defaultdict
from collections.abc import Callable

from rapidfuzz import fuzz

from autograder.intake.parse import Cell, normalised
from autograder.model.master import MasterCell

MIN_LIKENESS = 75
STUDENTS_ROLES = ("answer", "written")


class Alignment:
    def __init__(self, masters: list[MasterCell], cells: list[Cell]) -> None:
        self.masters, self.cells = masters, cells
        self.released = [Cell(master.cell_type, master.released) for master in masters]
        self.asked = [
            set(cell.functions) - cell.implemented if master.role in STUDENTS_ROLES else set()
            for master, cell in zip(masters, self.released, strict=True)
        ]
        """For each master cell, the functions that it leaves to the student."""
        by_grade_id = {master.grade_id: index for index, master in enumerate(masters) if master.grade_id}
        self.matches: list[int | None] = [by_grade_id.get(cell.grade_id) for cell in cells]
        """For each cell, the index of its master cell; None for the student's own. Copies share an index."""
        self._match_equal_text()
        self._claim(self._defines_the_same)
        self._claim(self._has_the_same_id)
        self._claim(self._likeness)
        self._match_borrowed_cells()
        self._match_by_position()
        self.copies: list[list[int]] = [[] for _ in masters]
        for position, match in enumerate(self.matches):
            if match is not None:
                self.copies[match].append(position)

    def in_order(self) -> set[int]:
        """The positions of the most cells that still stand in the master's order. The others were moved."""
        ends: list[int] = []
        before: dict[int, int | None] = {}
        for position, match in enumerate(self.matches):
            if match is None:
                continue
            length = bisect.bisect_left(ends, match, key=lambda end: self.matches[end] or 0)
            if length == len(ends) or self.matches[ends[length]] != match:
                before[position] = ends[length - 1] if length else None
                ends[length : length + 1] = [position]
        chain, last = set(), ends[-1] if ends else None
        while last is not None:
            chain.add(last)
            last = before[last]
        return chain

    def _match_equal_text(self) -> None:
        by_text = defaultdict(list)
        for index, master in enumerate(self.masters):
            by_text[normalised(master.released)].append(index)
        matches, previous, taken = self.matches, -1, set(self.matches)
        for position, cell in enumerate(self.cells):
            if matches[position] is None and cell.text and (equal := by_text.get(cell.text)):
                # The same text, such as an answer's placeholder, can stand in several places.
                matches[position] = min(equal, key=lambda index: (index < previous, index in taken, index))
                taken.add(matches[position])
            previous = previous if (match := matches[position]) is None else match

    def _claim(self, fits: Callable[[int, Cell], float]) -> None:
        for index in sorted(set(range(len(self.masters))) - set(self.matches)):
            scored = ((fits(index, self.cells[i]), i) for i, match in enumerate(self.matches) if match is None)
            score, position = max(scored, default=(0, 0))
            if score:
                self.matches[position] = index

    def _defines_the_same(self, index: int, cell: Cell) -> float:
        return any(name in cell.functions for name in self.asked[index]) * (2 if cell.cell_type == "code" else 1)

    def _has_the_same_id(self, index: int, cell: Cell) -> float:
        return bool(cell.id) and self.masters[index].id == cell.id and self.masters[index].role in STUDENTS_ROLES

    def _likeness(self, index: int, cell: Cell) -> float:
        master = self.masters[index]
        if master.role in STUDENTS_ROLES or master.cell_type != cell.cell_type:
            return 0
        if len(master.released) > 20 and cell.source.startswith(master.released):
            return 100
        return fuzz.ratio(master.released, cell.source, score_cutoff=MIN_LIKENESS)

    def _match_borrowed_cells(self) -> None:
        """A copy of one written answer's cell, pasted under another question, answers that question."""
        written = {index for index, master in enumerate(self.masters) if master.role == "written"}
        counts, previous = Counter(self.matches), -1
        for position, match in enumerate(self.matches):
            place = previous if previous in written else previous + 1
            if match in written and place in written and counts[match] > 1:
                counts[match] -= match != place
                self.matches[position] = match = place
            previous = previous if match is None else match

    def _match_by_position(self) -> None:
        """An answer that is still missing is the first unknown cell after the cell that introduces it."""
        matches, cells = self.matches, self.cells
        for index, master in enumerate(self.masters):
            if master.role not in STUDENTS_ROLES or self.asked[index] or index in matches:
                continue
            before = max((match for match in matches if match is not None and match < index), default=None)
            gap = []
            for start in [-1] if before is None else [i for i, match in enumerate(matches) if match == before]:
                position = start + 1
                while position < len(cells) and matches[position] is None:
                    gap += [position] if cells[position].text else []
                    position += 1
            is_code = master.cell_type == "code"
            gap = [i for i in gap if is_code or cells[i].cell_type != "code" or not cells[i].functions]
            if gap:
                matches[min(gap, key=lambda i: (cells[i].cell_type == "code") != is_code)] = index
