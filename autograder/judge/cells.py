"""Marks for the cells without hidden checks: ordinary nbgrader tests, and answers for the teacher."""

import base64
import itertools
import mimetypes
import re
from collections.abc import Mapping

from autograder.intake.repair import GradedCell
from autograder.judge.autograded import pasted_pictures
from autograder.judge.script import has_hidden_part
from autograder.model.master import MasterCell
from autograder.model.verdict import TestResult, WrittenAnswer
from autograder.sandbox.notebook import StepResult

MAX_PICTURE_CHARACTERS = 8 * 2**20
"""For all pictures of one answer together."""
_LINKED_PICTURE = re.compile(r"""(?:\]\(|<img [^<>]{0,200}?src=["'])(?:\./)?([^()"'<>\n]{1,200}?)[)"']""")


def mark_test(cells: list[GradedCell], position: int, master: MasterCell, result: StepResult) -> TestResult:
    """What did not run to its end earns nothing. A number of 0 or more as the last value is partial credit."""
    call = result.call
    mark = TestResult(cell=master.grade_id, passed=not call.error and not result.complained, printed=result.printed)
    if call.error:
        mark.attempted = call.error != "NotImplementedError"
        mark.message = _failure(master, result)
    elif result.complained:
        mark.message = "The test reported a failure."
    elif result.score is not None and result.score >= 0:
        mark.credit = min(result.score, 1e9)
    answers = [cell for cell in cells[:position] if cell.role == "answer"]
    if answers:
        mark.answer = answers[-1].source
    return mark


def _failure(master: MasterCell, result: StepResult) -> str:
    call = result.call
    if has_hidden_part(master):
        # An error's name, text and line could all quote the hidden part.
        known = re.fullmatch(r"[A-Za-z]{1,30}Error", call.error) or call.error == "Timeout"
        return f"The test, which has a hidden part, stopped with {call.error if known else 'an error'}."
    if call.fatal:
        return f"The test {call.detail}."
    place = f" at {call.place}" if call.place else ""
    return f"The test stopped with {call.error}{place}. {call.detail}".strip()


def answer_positions(cells: list[GradedCell], position: int, master: MasterCell) -> list[int]:
    """The cells that answer a question: its own, and after code or a task the student's cells that follow."""
    following = list(itertools.takewhile(lambda each: not cells[each].master, range(position + 1, len(cells))))
    if master.role == "task":
        return following
    own = [] if cells[position].untouched else [position]
    return own + following if master.cell_type == "code" else own


def mark_for_teacher(
    cells: list[GradedCell],
    position: int,
    master: MasterCell,
    results: Mapping[int, StepResult],
    images: Mapping[str, bytes],
) -> WrittenAnswer:
    """`images` are the picture files that were handed in."""
    positions = answer_positions(cells, position, master)
    mark = WrittenAnswer(cell=master.grade_id)
    if master.role == "task":
        mark.question = master.released
    else:
        questions = [each.master.released for each in cells[:position] if each.master and each.role == "text"]
        mark.question = questions[-1] if questions else ""
        mark.attempted = bool(positions) or cells[position].maybe_elsewhere
    mark.answer = "\n\n".join(_as_markdown(cells[each]) for each in positions)
    room = MAX_PICTURE_CHARACTERS
    for each in positions:
        for picture in _pictures(cells[each], results.get(each), images):
            if len(picture) <= room:
                mark.pictures.append(picture)
                room -= len(picture)
    return mark


def _as_markdown(cell: GradedCell) -> str:
    return f"````\n{cell.source}\n````" if cell.cell_type == "code" else cell.source


def _pictures(cell: GradedCell, result: StepResult | None, images: Mapping[str, bytes]) -> list[str]:
    """What the cell drew, what was pasted into it, and the files that it shows."""
    found = [("image/png", figure) for figure in result.figures] if result else []
    for bundle in pasted_pictures(cell.attachments).values():
        found += bundle.items()
    for name in dict.fromkeys(_LINKED_PICTURE.findall(cell.source)):
        if name in images:
            found.append((str(mimetypes.guess_file_type(name)[0]), base64.b64encode(images[name]).decode()))
    return [f"data:{kind};base64,{''.join(data.split())}" for kind, data in found]
