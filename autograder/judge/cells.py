"""Marks for the cells without hidden checks: ordinary nbgrader tests, and answers for the teacher."""

import re

from autograder.intake.parse import normalised
from autograder.intake.repair import GradedCell
from autograder.master import MasterCell
from autograder.results import Mark
from autograder.run.notebook import StepResult


def mark_test(cells: list[GradedCell], position: int, master: MasterCell, result: StepResult) -> Mark:
    """What did not run to its end earns nothing. A number as the last value is partial credit."""
    mark = Mark(master.grade_id, master.points, master.points, "test", cell=master.grade_id)
    call = result.call
    if call.error:
        mark.score, mark.attempted = 0.0, call.error != "NotImplementedError"
        mark.message = f"The test {call.detail}." if call.fatal else f"The test stopped with {call.error}."
        if normalised(master.source) != normalised(master.released):
            # An error's name, text and line could all quote the hidden part.
            known = re.fullmatch(r"[A-Za-z]{1,30}Error", call.error) or call.error == "Timeout"
            mark.message = f"The test, which has a hidden part, stopped with {call.error if known else 'an error'}."
        elif not call.fatal:
            mark.message = f"The test stopped with {call.error} at {call.place}. {call.detail}".strip()
    elif result.score is not None and not result.score >= master.points:
        mark.score = result.score if result.score > 0 else 0.0
        mark.message = "The test gave partial credit."
    answers = [cell for cell in cells[:position] if cell.role == "answer" and cell.master]
    if answers and answers[-1].master:
        mark.answer, mark.answer_cell = answers[-1].source, answers[-1].master.grade_id
    return mark


def mark_for_teacher(cells: list[GradedCell], position: int, master: MasterCell) -> Mark:
    cell = cells[position]
    mark = Mark(master.grade_id, master.points, None, "written", cell=master.grade_id, answer_cell=master.grade_id)
    following = []
    for other in cells[position + 1 :]:
        if other.master:
            break
        following.append(other)
    if master.role == "task":
        mark.question, answers = master.released, following
    else:
        questions = [each.master.released for each in cells[:position] if each.master and each.role == "text"]
        mark.question = questions[-1] if questions else ""
        answers = [] if cell.untouched else [cell]
        answers += following if master.cell_type == "code" else []
        if not answers and not cell.maybe_elsewhere:
            mark.score, mark.attempted = 0.0, False
    mark.answer = "\n\n".join(
        f"````\n{each.source}\n````" if each.cell_type == "code" else each.source for each in answers
    )
    return mark
