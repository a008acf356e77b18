"""Works out which of an edition's cells each submitted cell stands for, with or without its metadata."""

import bisect
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from rapidfuzz import fuzz

from autograder.intake.editions import MIN_LIKENESS, STUDENTS_ROLES, Edition, Kind
from autograder.intake.parse import Cell

MIN_TELLING_START = 20
"""A cell that starts with a released text of more characters than this is that cell, whatever was added."""


class Alignment:
    """Matches in rounds, the surest sign first. Each round takes up the cells that the ones before it left."""

    def __init__(self, edition: Edition, cells: list[Cell]) -> None:
        self.edition = edition
        self.cells = cells
        self.matches = [edition.index_of_grade_id.get(cell.grade_id) for cell in cells]
        """For each position, the index of its released cell; None for a cell that the student made."""
        self._match_equal_text()
        self._match_best(self._defines_what_is_asked)
        self._match_best(self._has_the_same_id)
        self._match_best(self._likeness)
        self._match_borrowed_cells()
        self._match_by_position()
        self.copies: list[list[int]] = [[] for _ in edition.released]
        """For each index, the positions that stand for it: none if it was deleted, several if it was copied."""
        for position, match in enumerate(self.matches):
            if match is not None:
                self.copies[match].append(position)

    def in_order(self) -> set[int]:
        """The positions of the most cells that still stand in the released order. The others were moved."""
        return longest_increasing({position: match for position, match in enumerate(self.matches) if match is not None})

    def own_cells_beside(self, position: int, step: int) -> Iterator[int]:
        """The positions of the unmatched cells directly below (step 1) or above (step -1) this one."""
        position += step
        while 0 <= position < len(self.cells) and self.matches[position] is None:
            yield position
            position += step

    def _unmatched_indices(self) -> list[int]:
        return sorted(set(range(len(self.edition.released))).difference(self.matches))

    def _match_equal_text(self) -> None:
        previous = -1
        taken = set(self.matches)
        for position, cell in enumerate(self.cells):
            match = self.matches[position]
            if match is None and cell.text in self.edition.indices_of_text:
                # A placeholder stands in several places: take the next one that is free.
                equal = self.edition.indices_of_text[cell.text]
                match = min(equal, key=lambda index: (index < previous, index in taken, index))
                self.matches[position] = match
                taken.add(match)
            if match is not None:
                previous = match

    def _match_best(self, fit: Callable[[int, Cell], float]) -> None:
        """Each released cell that is still missing takes the unmatched cell that fits it best, if any fits."""
        for index in self._unmatched_indices():
            unmatched = (position for position, match in enumerate(self.matches) if match is None)
            score, best = max(((fit(index, self.cells[position]), position) for position in unmatched), default=(0, 0))
            if score:
                self.matches[best] = index

    def _defines_what_is_asked(self, index: int, cell: Cell) -> float:
        if not any(name in cell.functions for name in self.edition.asked[index]):
            return 0
        return 2 if cell.cell_type == "code" else 1

    def _has_the_same_id(self, index: int, cell: Cell) -> float:
        released = self.edition.released[index]
        return released.role in STUDENTS_ROLES and bool(cell.id) and cell.id == released.id

    def _likeness(self, index: int, cell: Cell) -> float:
        released = self.edition.released[index]
        if released.role in STUDENTS_ROLES or released.cell_type != cell.cell_type:
            return 0
        # However short a question is, a student may have typed her answer behind it.
        is_question = self.edition.kinds[index + 1 : index + 2] == [Kind.STUDENTS_PROSE]
        if len(released.source) > (0 if is_question else MIN_TELLING_START) and cell.source.startswith(released.source):
            return 100
        return fuzz.ratio(released.source, cell.source, score_cutoff=MIN_LIKENESS)

    def _match_borrowed_cells(self) -> None:
        """A copy of one written answer's cell, pasted under another question, answers that question."""
        written = {index for index, released in enumerate(self.edition.released) if released.role == "written"}
        copies = Counter(self.matches)
        previous = -1
        for position, match in enumerate(self.matches):
            if match is None:
                continue
            expected = previous if previous in written else previous + 1
            if match != expected and match in written and expected in written and copies[match] > 1:
                copies[match] -= 1
                self.matches[position] = match = expected
            previous = match

    def _match_by_position(self) -> None:
        """An answer that is still missing is the student's first cell below the cell that introduces it."""
        for index in self._unmatched_indices():
            released = self.edition.released[index]
            if released.role not in STUDENTS_ROLES or self.edition.asked[index]:
                continue
            wants_code = released.cell_type == "code"
            possible = [position for position in self._gap_for(index) if self.cells[position].text]
            if not wants_code:
                possible = [position for position in possible if not self.cells[position].is_program]
            fitting = [position for position in possible if (self.cells[position].cell_type == "code") == wants_code]
            if possible:
                self.matches[(fitting or possible)[0]] = index

    def _gap_for(self, index: int) -> list[int]:
        """The unmatched cells below the nearest earlier cell that was found."""
        earlier = [match for match in self.matches if match is not None and match < index]
        starts = [-1]
        if earlier:
            nearest = max(earlier)
            starts = [position for position, match in enumerate(self.matches) if match == nearest]
        return [position for start in starts for position in self.own_cells_beside(start, 1)]


def longest_increasing(values: Mapping[int, int]) -> set[int]:
    """The keys of a longest strictly increasing subsequence, by patience sorting. Of equal values the first is kept."""
    if all(first < second for first, second in itertools.pairwise(values.values())):
        return set(values)
    ends: list[int] = []  # ends[n] is the key that ends the best subsequence of length n + 1 so far
    before: dict[int, int] = {}
    for key, value in values.items():
        length = bisect.bisect_left(ends, value, key=values.__getitem__)
        if length < len(ends) and values[ends[length]] == value:
            continue
        if length:
            before[key] = ends[length - 1]
        ends[length : length + 1] = [key]
    chain = [ends[-1]]
    while chain[-1] in before:
        chain.append(before[chain[-1]])
    return set(chain)
