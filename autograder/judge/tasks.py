"""Marks personal tasks, on the data that the name in the notebook gives. Whose name it is, the standing decides."""

import ast
import re
from pathlib import Path
from typing import Any

from autograder.checks.loading import Solutions
from autograder.checks.tasks import Tasks
from autograder.intake.repair import GradedCell
from autograder.judge.stand_in import model_answers
from autograder.model.errors import GraderFault
from autograder.model.master import TASK_PREFIX, MasterNotebook
from autograder.model.notes import Cause, Problem
from autograder.model.verdict import TaskResult
from autograder.sandbox.calls import NotebookAnswers
from autograder.sandbox.cpu import cpu_limit
from autograder.sandbox.stand_ins import Form
from autograder.selfcheck.calling import Call, printable
from autograder.selfcheck.diagnose import describe_failure, not_attempted
from autograder.selfcheck.personal import DATA_MODULE, NAME_VARIABLE, spelling
from autograder.selfcheck.show import show

RULE_CPU_SECONDS = 10.0
LONGEST_NAME = 200
_NAME_LINE = re.compile(
    rf"""^[ \t]*+{NAME_VARIABLE}[ \t]*+(?::[ \t]*+str[ \t]*+)?=[ \t]*+
    ("[^"\n]{{0,{LONGEST_NAME}}}"|'[^'\n]{{0,{LONGEST_NAME}}}')[ \t;]*+(?:\#.*)?\r?$""",
    re.MULTILINE | re.VERBOSE,
)
_NO_NAME = Problem(
    Cause.UNKNOWN_NAME,
    f'the personal tasks are answered, but no name is entered as {NAME_VARIABLE} = "..."',
    remedy="Ask the student to enter her name, check her answers on her own data, and hand in again.",
)


def task_names(notebook: MasterNotebook) -> list[str]:
    """The functions that answer this notebook's personal tasks."""
    return [cell.grade_id.removeprefix(TASK_PREFIX) for cell in notebook.cells if cell.role == "personal"]


def sandbox_files(folder: Path) -> dict[str, bytes]:
    """What `my_data` needs in the student's process. The release holds the same file."""
    file = folder / f"{DATA_MODULE}.py"
    return {file.name: file.read_bytes()} if file.exists() else {}


def signed_as(cells: list[GradedCell], position: int) -> str:
    """The last name that was entered above this position, or else the first below it."""
    above, below = _names(cells[:position]), _names(cells[position:])
    return next(iter([*reversed(above), *below]), "")


def _names(cells: list[GradedCell]) -> list[str]:
    names = []
    for cell in cells:
        for literal in _NAME_LINE.findall(f"{cell.source}\n{cell.additions}") if cell.cell_type == "code" else []:
            try:
                names.append(printable(ast.literal_eval(literal)))
            except SyntaxError, ValueError:
                continue
    return [name for name in names if spelling(name)]


class TaskMarker:
    def __init__(self, solutions: Solutions) -> None:
        self._tasks = Tasks(solutions.folder)
        self._models = model_answers(solutions)

    def mark_all(self, cells: list[GradedCell], answers: NotebookAnswers, faulty: list[str]) -> list[TaskResult]:
        """`faulty` are the exercises below full marks. The reference stands in for them."""
        code = {cell.master.grade_id: cell.source for cell in cells if cell.master and cell.role == "answer"}
        marks = []
        for position, cell in enumerate(cells):
            if cell.master and cell.role == "personal":
                task = cell.master.grade_id.removeprefix(TASK_PREFIX)
                mark = self._mark(task, signed_as(cells, position), answers, faulty)
                mark.cell, mark.answer = cell.master.grade_id, code.get(task, "")
                marks.append(mark)
        return marks

    def _mark(self, task: str, name: str, answers: NotebookAnswers, faulty: list[str]) -> TaskResult:
        try:
            data = self._tasks.data(task, name)
        except Exception as error:
            return self._fault(task, name, error)
        used = [each for each in answers.names(task).calls if each in self._models]
        attempts = []
        # As for exercises: a right helper can be in the way, and a wrong one can be what her code relies on.
        for helpers, form in [(faulty, Form.OWN), (used, Form.REFERENCE), ([], Form.OWN)]:
            answers.begin([self._models[each].stand_in(form, answers.calls_so_far(each)) for each in helpers])
            made = answers.call(task, data, 0)
            attempts.append(self._result(task, name, made, data))
            if attempts[-1].share == 1 or attempts[-1].waits or made.fatal or not used:
                break
        return max(attempts, key=lambda attempt: attempt.share)

    def _result(self, task: str, name: str, made: Call, data: tuple[Any, ...]) -> TaskResult:
        if not_attempted(task, made):
            return TaskResult(signed_as=name, attempted=False, message=describe_failure(task, made))
        if not name:
            return TaskResult(waits=_NO_NAME)
        if made.error:
            return TaskResult(signed_as=name, message=describe_failure(task, made))
        try:
            with cpu_limit(RULE_CPU_SECONDS, GraderFault("the rule does not finish"), "VIRTUAL"):
                ruling = self._tasks.rule_on(task, made.value, data)
        except Exception as error:
            return self._fault(task, name, error)
        if ruling.share == 1:
            return TaskResult(signed_as=name, share=1.0)
        message = f"For your data, `{task}` returned {show(made.value)}. {ruling.reason}".strip()
        return TaskResult(signed_as=name, share=ruling.share, message=message, hint=self._tasks.by_name[task].hint)

    def _fault(self, task: str, name: str, error: Exception) -> TaskResult:
        assignment = self._tasks.folder.name
        details = f"the personal task {task} of {assignment} failed: {type(error).__name__}: {error}"[:300]
        remedy = f"Mend solutions/{assignment}/tasks.py or {DATA_MODULE}.py, and grade again."
        return TaskResult(signed_as=name, waits=Problem(Cause.GRADER_FAULT, details, remedy=remedy))
