"""Tells which edition of a notebook a student worked in, and what has become of each of its cells since.

An edition is one version of the master. A hand-in is read against the edition that the student fetched, so that no
later edit by the teacher can change what is taken for the student's work.
"""

import functools
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from autograder.intake.parse import Cell
from autograder.model.master import Master, MasterCell, MasterNotebook, Role

MIN_LIKENESS = 75
"""Of 100, for one text to be an edited version of another."""
STUDENTS_ROLES = ("answer", "written")
MAX_CHARACTERS_COMPARED = 200_000


class Kind(Enum):
    """Whose text a master cell holds when it is graded."""

    TEACHERS = auto()
    STUDENTS_CODE = auto()
    """An answer, or code of the teacher's that the student may change."""
    STUDENTS_PROSE = auto()


class ReleasedCell(NamedTuple):
    """A master cell as students got it."""

    id: str
    grade_id: str
    cell_type: str
    role: Role
    points: float
    source: str

    @property
    def kind(self) -> Kind:
        if self.cell_type == "code" and self.role in (*STUDENTS_ROLES, "code"):
            return Kind.STUDENTS_CODE
        return Kind.STUDENTS_PROSE if self.role in STUDENTS_ROLES else Kind.TEACHERS


class Edition:
    """One notebook as students got it. An `index` is a place in it; a `position` is a place in a hand-in."""

    def __init__(self, released: tuple[ReleasedCell, ...]) -> None:
        self.released = released
        self.kinds = [cell.kind for cell in released]
        self.blank = [Cell(cell.cell_type, cell.source, cell.id, cell.grade_id) for cell in released]
        """The hand-in of a student who changed nothing."""
        self.texts = [cell.text for cell in self.blank]
        self.asked = [
            set(blank.functions) - blank.implemented if cell.role in STUDENTS_ROLES else set()
            for cell, blank in zip(released, self.blank, strict=True)
        ]
        """For each cell, the functions that it leaves to the student."""
        self.index_of_grade_id = {cell.grade_id: index for index, cell in enumerate(released) if cell.grade_id}
        self.indices_of_text: dict[str, list[int]] = {}
        for index, text in enumerate(self.texts):
            if text:
                self.indices_of_text.setdefault(text, []).append(index)

    @staticmethod
    def of(notebook: MasterNotebook) -> Edition:
        """Notebooks that look the same to students share one object, which is prepared once for the class."""
        key = id(notebook)
        if key not in _edition_by_identity:
            _edition_by_identity[key] = _prepared(tuple(map(_as_released, notebook.cells)))
            weakref.finalize(notebook, _edition_by_identity.pop, key)
        return _edition_by_identity[key]


_prepared = functools.lru_cache(maxsize=256)(Edition)
_edition_by_identity: dict[int, Edition] = {}
"""Spares each hand-in a walk through every edition. A master does not change once it is built."""


def _as_released(cell: MasterCell) -> ReleasedCell:
    return ReleasedCell(cell.id, cell.grade_id, cell.cell_type, cell.role, cell.points, cell.released)


def editions_of(notebook: MasterNotebook, earlier: Iterable[Master]) -> list[Edition]:
    """The notebook's distinct editions, newest first."""
    notebooks = []
    for master in earlier:
        # If none has its name, it may have been renamed since.
        notebooks += [each for each in master.notebooks if each.name == notebook.name] or master.notebooks
    return list(dict.fromkeys(map(Edition.of, [notebook, *reversed(notebooks)])))


def fetched_edition(editions: Sequence[Edition], cells: list[Cell]) -> Edition:
    """The edition that explains most of the hand-in. Each measure only breaks the ties of the one before it."""
    best = list(editions)
    for measure in (_intact_cells, _intact_metadata, _closeness_of_wording):
        if len(best) > 1:
            scores = [measure(edition, cells) for edition in best]
            best = [edition for edition, score in zip(best, scores, strict=True) if score == max(scores)]
    return best[0]


def _intact_cells(edition: Edition, cells: list[Cell]) -> int:
    return len(edition.indices_of_text.keys() & {cell.text for cell in cells})


def _intact_metadata(edition: Edition, cells: list[Cell]) -> int:
    graded = {(cell.grade_id, cell.id) for cell in cells}
    by_grade_id = {cell.grade_id: cell for cell in cells}
    score = 0
    for grade_id, index in edition.index_of_grade_id.items():
        if grade_id in by_grade_id:
            released = edition.released[index]
            score += 1 + ((grade_id, released.id) in graded) + by_grade_id[grade_id].is_worth(released.points)
    return score


def _closeness_of_wording(edition: Edition, cells: list[Cell]) -> int:
    """The edit distance in words, negated. It sees edited cells, and the order of all."""
    return -Indel.distance(_words(edition.blank), _words(cells))


def _words(cells: list[Cell]) -> list[str]:
    return " \0 ".join(cell.text for cell in cells)[:MAX_CHARACTERS_COMPARED].split()


@functools.lru_cache(maxsize=256)
def successors(old: Edition, new: Edition) -> dict[int, int]:
    """For each cell of `old` that lives on in `new`, its index there. A greedy matching: the surest pairs go first."""
    if old is new:
        return {index: index for index in range(len(old.released))}
    successor: dict[int, int] = {}
    taken = set()
    for _, before, after in sorted(_possible_pairs(old, new), key=lambda pair: -pair[0]):
        if before not in successor and after not in taken:
            successor[before] = after
            taken.add(after)
    return successor


def _possible_pairs(old: Edition, new: Edition) -> Iterator[tuple[float, int, int]]:
    """Adds up the signs that two cells are one. No sign decides alone, because the teacher can change any of them."""

    @functools.cache
    def likeness(before: int, after: int) -> float:
        if not (0 <= before < len(old.texts) and 0 <= after < len(new.texts)):
            return 0
        return fuzz.ratio(old.texts[before], new.texts[after], score_cutoff=MIN_LIKENESS) / 100

    old_ranks, new_ranks = _ranks(old), _ranks(new)
    for before, was in enumerate(old.released):
        for after, now in enumerate(new.released):
            if old.kinds[before] != new.kinds[after]:
                continue
            signs = 1.5 * bool(was.grade_id and was.grade_id == now.grade_id) + bool(was.id and was.id == now.id)
            if was.role in STUDENTS_ROLES and not old.asked[before]:
                # A placeholder says nothing, but the question above it does.
                signs += 2 * likeness(before - 1, after - 1)
            else:
                signs += 3 * likeness(before, after) + 2 * bool(old.asked[before] & new.asked[after])
            if was.role in STUDENTS_ROLES and old_ranks[before] == new_ranks[after]:
                signs += 0.1
            if signs:
                yield signs, before, after


def _ranks(edition: Edition) -> list[tuple[Role, int, int]]:
    """For each cell, what can be said without reading it, such as "the second of three written answers"."""
    totals = Counter(cell.role for cell in edition.released)
    seen: Counter[Role] = Counter()
    ranks = []
    for cell in edition.released:
        seen[cell.role] += 1
        ranks.append((cell.role, seen[cell.role], totals[cell.role]))
    return ranks
