"""Marks for the cells without hidden checks: ordinary nbgrader tests, and answers for the teacher."""

import re

from autograder.intake.parse import normalised
from autograder.intake.repair import GradedCell
from autograder.model.master import MasterCell
from autograder.model.verdict import TestResult, WrittenAnswer
from autograder.sandbox.notebook import StepResult


def mark_test(cells: list[GradedCell], position: int, master: MasterCell, result: StepResult) -> TestResult:
    """What did not run to its end earns nothing. A number as the last value is partial credit."""
    mark = TestResult(cell=master.grade_id, passed=not result.call.error)
    call = result.call
    if call.error:
        mark.attempted = call.error != "NotImplementedError"
        mark.message = f"The test {call.detail}." if call.fatal else f"The test stopped with {call.error}."
        if normalised(master.source) != normalised(master.released):
            # An error's name, text and line could all quote the hidden part.
            known = re.fullmatch(r"[A-Za-z]{1,30}Error", call.error) or call.error == "Timeout"
            mark.message = f"The test, which has a hidden part, stopped with {call.error if known else 'an error'}."
        elif not call.fatal:
            mark.message = f"The test stopped with {call.error} at {call.place}. {call.detail}".strip()
    elif result.score is not None:
        mark.credit = min(result.score, 1e9) if result.score > 0 else 0.0
    answers = [cell for cell in cells[:position] if cell.role == "answer" and cell.master]
    if answers and answers[-1].master:
        mark.answer = answers[-1].source
    return mark


def mark_for_teacher(cells: list[GradedCell], position: int, master: MasterCell) -> WrittenAnswer:
    cell = cells[position]
    mark = WrittenAnswer(cell=master.grade_id)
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
            mark.attempted = False
    mark.answer = "\n\n".join(
        f"````\n{each.source}\n````" if each.cell_type == "code" else each.source for each in answers
    )
    return mark
