"""Takes from a hand-in the parts that are compared: each answer, the student's own cells, and her comments."""

from collections.abc import Sequence
from typing import NamedTuple

from autograder.intake.editions import Edition, Kind, editions_of, successors
from autograder.intake.find import Finder
from autograder.intake.hand_in import HandIn
from autograder.intake.work import Work
from autograder.model.master import Master
from autograder.model.settings import Limits
from autograder.similar.evidence import Sign
from autograder.similar.shingles import Shingle, shingles

MAX_CHARACTERS = 20_000
"""Of one part, so that pasted data cannot slow down the class."""


class Part(NamedTuple):
    """A place in the assignment, in which students are compared with each other."""

    sign: Sign
    notebook: str
    cell: str = ""


class Reader:
    def __init__(self, master: Master, editions: Sequence[Master], limits: Limits) -> None:
        self._finder = Finder(master, [], limits, editions)
        self._editions = {notebook.name: editions_of(notebook, editions) for notebook in master.notebooks}

    def released(self, sign: Sign) -> set[Shingle]:
        """What the teacher wrote in any edition."""
        texts = {text for known in self._editions.values() for edition in known for text in edition.texts}
        return {shingle for text in texts for shingle in shingles(text, sign)}

    def texts(self, hand_in: HandIn) -> dict[Part, str]:
        """Raises Unreadable as grading does."""
        texts: dict[Part, str] = {}
        for notebook, cells in self._finder.find(hand_in).notebooks.items():
            known = self._editions[notebook]
            texts |= _texts_of(Work(known, cells), notebook, known[0])
        return {part: text[:MAX_CHARACTERS] for part, text in texts.items() if text}


def _texts_of(work: Work, notebook: str, current: Edition) -> dict[Part, str]:
    texts: dict[Part, str] = {}
    successor = successors(work.edition, current)
    for old, text in work.answers().items():
        if old in successor:
            sign = Sign.SENTENCE if work.edition.kinds[old] is Kind.STUDENTS_PROSE else Sign.STRUCTURE
            texts[Part(sign, notebook, current.released[successor[old]].grade_id)] = text

    taken = work.absorbed | set(work.answer_at.values())
    rest = [cell for position, cell in enumerate(work.cells) if position not in taken]
    own = [cell for cell in rest if cell.text and cell.text not in work.edition.indices_of_text]
    texts[Part(Sign.STRUCTURE, notebook)] = "\n\n".join(cell.text for cell in own if cell.cell_type == "code")
    texts[Part(Sign.SENTENCE, notebook)] = "\n\n".join(cell.text for cell in own if cell.cell_type != "code")

    code = [text for part, text in texts.items() if part.sign is Sign.STRUCTURE and text]
    texts[Part(Sign.COMMENT, notebook)] = "\n\n".join(code)
    return texts
