"""Works out which of the master's cells each submitted cell stands for, with or without its metadata."""

from collections import defaultdict
from collections.abc import Callable

from rapidfuzz import fuzz

from autograder.intake.parse import Cell, normalised
from autograder.master import MasterCell

MIN_LIKENESS = 75
STUDENTS_ROLES = ("answer", "written")


def align(masters: list[MasterCell], cells: list[Cell]) -> list[int | None]:
    """For each cell, the index of its master cell; None for the student's own. Copies share an index."""
    by_grade_id = {master.grade_id: index for index, master in enumerate(masters) if master.grade_id}
    matches = [by_grade_id.get(cell.grade_id) for cell in cells]
    _match_equal_text(masters, cells, matches)

    def claim(fits: Callable[[MasterCell, Cell], float]) -> None:
        for index in sorted(set(range(len(masters))) - set(matches)):
            scored = [(fits(masters[index], cells[i]), i) for i, match in enumerate(matches) if match is None]
            if scored and max(scored)[0]:
                matches[max(scored)[1]] = index

    claim(_defines_the_same)
    claim(lambda master, cell: master.role in STUDENTS_ROLES and bool(master.id) and master.id == cell.id)
    claim(_likeness)
    _match_by_position(masters, cells, matches)
    return matches


def _match_equal_text(masters: list[MasterCell], cells: list[Cell], matches: list[int | None]) -> None:
    by_text = defaultdict(list)
    for index, master in enumerate(masters):
        by_text[normalised(master.released)].append(index)
    previous, taken = -1, set(matches)
    for position, cell in enumerate(cells):
        if matches[position] is None and cell.source.strip() and (equal := by_text.get(normalised(cell.source))):
            # The same text, such as an answer's placeholder, can stand in several places.
            matches[position] = min(equal, key=lambda index: (index <= previous, index in taken, index))
            taken.add(matches[position])
        previous = previous if (match := matches[position]) is None else match


def _defines_the_same(master: MasterCell, cell: Cell) -> float:
    if master.role not in STUDENTS_ROLES or master.cell_type != "code":
        return 0
    shared = set(cell.functions) & set(Cell("code", master.released).functions[:1])
    return bool(shared) * (2 if cell.cell_type == "code" else 1)


def _likeness(master: MasterCell, cell: Cell) -> float:
    if master.role in STUDENTS_ROLES or master.cell_type != cell.cell_type:
        return 0
    if len(master.released) > 20 and cell.source.startswith(master.released):
        return 100
    return fuzz.ratio(master.released, cell.source, score_cutoff=MIN_LIKENESS)


def _match_by_position(masters: list[MasterCell], cells: list[Cell], matches: list[int | None]) -> None:
    """An answer that is still missing is the first unknown cell after the cell that introduces it."""
    for index, master in enumerate(masters):
        if master.role not in STUDENTS_ROLES or index in matches:
            continue
        before = max((match for match in matches if match is not None and match < index), default=None)
        position = 0 if before is None else len(matches) - matches[::-1].index(before)
        gap = []
        while position < len(cells) and matches[position] is None:
            gap += [position] if cells[position].source.strip() else []
            position += 1
        if master.cell_type == "code":
            gap = [i for i in gap if cells[i].cell_type == "code" and not Cell("code", master.released).functions]
        if gap:
            matches[min(gap, key=lambda i: (cells[i].cell_type == "code") != (master.cell_type == "code"))] = index
