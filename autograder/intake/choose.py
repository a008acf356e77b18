"""Chooses the file to grade when several of a hand-in's files are the same notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.intake.editions import Edition, Kind, successors
from autograder.intake.parse import Cell
from autograder.intake.work import Work
from autograder.model.errors import Unreadable
from autograder.model.notes import Cause

MIN_SHARE_OF_LESSON = 0.3
"""A notebook that holds less of the teacher's cells is no copy of the lesson."""


@dataclass(frozen=True)
class _Answer:
    text: str
    is_prose: bool

    def goes_beyond(self, other: _Answer | None) -> bool:
        """Whether `other` is plainly missing or unfinished beside this."""
        if other is None:
            return True
        if self.is_prose:
            return self.text != other.text and self.text.startswith(other.text.rstrip(". "))
        return "return" in self.text and "return" not in other.text


class _Draft:
    """One file's state of the work."""

    def __init__(self, name: str, cells: list[Cell], editions: Sequence[Edition], proper_name: str) -> None:
        work = Work(editions, cells)
        successor = successors(work.edition, editions[0])
        self.name = name
        self.is_properly_named = PurePosixPath(name).name == proper_name
        self.own_texts = own_texts(cells, editions)
        self.answers = {
            successor[index]: _Answer(text, work.edition.kinds[index] is Kind.STUDENTS_PROSE)
            for index, text in work.answers().items()
            if index in successor
        }
        found = sum(map(bool, work.alignment.copies))
        self.is_scratch = found < MIN_SHARE_OF_LESSON * len(work.edition.released) and not self.is_properly_named

    def lead_over(self, other: _Draft) -> int:
        """The number of answers in which this has plainly got further."""
        return sum(answer.goes_beyond(other.answers.get(index)) for index, answer in self.answers.items())

    def conflicts_with(self, other: _Draft) -> int:
        """The number of answers that the two give differently, with no sign of which came later."""
        pairs = [(self.answers[index], other.answers[index]) for index in self.answers.keys() & other.answers.keys()]
        return sum(a != b and not a.goes_beyond(b) and not b.goes_beyond(a) for a, b in pairs)

    def supersedes(self, other: _Draft) -> bool:
        """Whether this is the one to grade, beyond reasonable doubt."""
        ahead, behind, conflicts = self.lead_over(other), other.lead_over(self), self.conflicts_with(other)
        if other.is_scratch and not self.is_scratch and ahead >= max(behind, 1):
            return True
        if behind:
            return False
        if self.is_properly_named and not other.is_properly_named:
            return True
        if ahead or conflicts:
            return ahead > conflicts
        return self.own_texts >= other.own_texts


def own_texts(cells: list[Cell], editions: Sequence[Edition]) -> set[str]:
    """The texts of the cells that the student wrote or changed."""
    return {cell.text for cell in cells if cell.text}.difference(*(each.indices_of_text for each in editions))


def choose(files: dict[str, list[Cell]], editions: Sequence[Edition], proper_name: str) -> tuple[str, list[str]]:
    """The file to grade, and those with other work that are passed over. Raises Unreadable if a person must decide."""
    names = sorted(files, key=lambda name: (PurePosixPath(name).name != proper_name, len(name), name))
    if len(names) == 1:
        return names[0], []
    worked_in = [name for name in names if own_texts(files[name], editions)]
    if not worked_in:
        return names[0], []
    drafts = [_Draft(name, files[name], editions, proper_name) for name in worked_in]
    for draft in drafts:
        rivals = [other for other in drafts if other.own_texts != draft.own_texts]
        if all(map(draft.supersedes, rivals)):
            return draft.name, [rival.name for rival in rivals]
    details = f"different notebooks were handed in, and none is plainly the latest: {', '.join(worked_in)}"
    raise Unreadable(Cause.SEVERAL_NOTEBOOKS, details, tuple(worked_in))
