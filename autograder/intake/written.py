"""Finds a written answer, wherever near its question the student typed it."""

import itertools
import re

from rapidfuzz.distance import Indel

from autograder.intake.align import Alignment
from autograder.intake.parse import Cell

MIN_WORDS = 3
# More than a name, a date or a heading.
MIN_WORDS_FAR_AWAY = 6
MIN_SHARE_OF_WORDS = 0.7
CHARACTERS_READ = 2000
_WORD = re.compile(r"[\"'(]*+[^\W\d_]++(?:['’-][^\W\d_]++)*+[.,;:!?\"')]*+")
_COMMENT_SIGN = re.compile(r"^#+ ?", re.MULTILINE)
_CODE = re.compile(r"^(import|from|for|if|while|def|class|del|assert) .*", re.MULTILINE)


def positions_of_answer(alignment: Alignment, index: int) -> list[int]:
    """The answer cell's copies, and the student's own prose beside them."""
    positions = set(alignment.copies[index])
    for start, step in itertools.product(alignment.copies[index], (1, -1)):
        beside = alignment.own_cells_beside(start, step)
        positions.update(position for position in beside if is_prose(alignment.cells[position]))
    return sorted(position for position in positions if not alignment.cells[position].is_program)


def is_prose(cell: Cell) -> bool:
    """Sentences in a code cell count too: bare, as comments, or in a string."""
    if cell.cell_type != "code":
        return True
    start = cell.text[:CHARACTERS_READ]
    code = "\n".join(line for line in start.split("\n") if not line.lstrip().startswith("#"))
    words = _CODE.sub("", code).split()
    plain = sum(bool(_WORD.fullmatch(word)) for word in words)
    return not code.strip() or plain >= max(MIN_WORDS, MIN_SHARE_OF_WORDS * len(words))


def could_be_an_answer(cell_type: str, source: str) -> bool:
    """For a cell of the student's that is not beside a question."""
    return cell_type != "code" and len(_WORD.findall(source[:CHARACTERS_READ])) >= MIN_WORDS_FAR_AWAY


def as_markdown(cell: Cell) -> str:
    return _COMMENT_SIGN.sub("", cell.source) if cell.cell_type == "code" else cell.source


def typed_into_question(alignment: Alignment, index: int) -> str:
    """The words added to the cell before this answer. If any are missing, the question was reworded instead."""
    if not index or alignment.edition.released[index - 1].role != "text" or not alignment.copies[index - 1]:
        return ""
    question = alignment.edition.texts[index - 1].split()
    words = alignment.cells[alignment.copies[index - 1][-1]].text.split()
    changes = Indel.opcodes(question, words)
    added = [word for each in changes if each.tag == "insert" for word in words[each.dest_start : each.dest_end]]
    return " ".join(added) if len(added) == len(words) - len(question) and len(added) >= MIN_WORDS else ""
