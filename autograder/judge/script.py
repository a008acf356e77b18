"""Turns a repaired notebook into the steps that run."""

import ast
import contextlib
import functools
from collections import Counter

from autograder.intake.parse import normalised
from autograder.intake.repair import GradedCell
from autograder.judge.tasks import task_names
from autograder.model.master import MasterCell, MasterNotebook
from autograder.model.statements import DEFINITION
from autograder.sandbox.steps import Mode, Script, Step

_NEVER_RUN = ("check", "personal")


def make_script(notebook: MasterNotebook, cells: list[GradedCell]) -> tuple[Script, dict[int, int]]:
    """What runs, and for each cell's position the step that shows its output."""
    exercises = [*notebook.exercises, *task_names(notebook)]
    is_ordinary = not exercises
    steps: list[Step] = []
    step_of = {}
    in_written_answer = False
    for position, cell in enumerate(cells):
        if cell.master:
            in_written_answer = cell.role == "task" or (cell.role == "written" and cell.master.cell_type == "code")
        if cell.additions:
            steps.append(Step(cell.additions, Mode.DEFINITIONS))
        if cell.cell_type != "code" or cell.role in _NEVER_RUN:
            continue
        if cell.master and cell.role == "demo":
            steps += _demo_steps(cell.master)
            continue
        step_of[position] = len(steps)
        if cell.master and cell.role == "test":
            steps.append(Step(cell.source, Mode.TEST, False, is_ordinary, _public_lines(cell.master)))
        else:
            mode = Mode.WHOLE if is_ordinary else Mode.STATEMENTS
            steps.append(Step(cell.source, mode, cell.by_student, is_ordinary or in_written_answer))
    tests = [cell.released for cell in notebook.cells if cell.role == "test"]
    answers = [cell.released for cell in notebook.cells if cell.role in ("answer", "written")]
    asked = Counter(name for answer in answers for name in set(DEFINITION.findall(answer)))
    return Script(steps, exercises, tests, frozenset(name for name in asked if asked[name] > 1)), step_of


def has_hidden_part(test: MasterCell) -> bool:
    """Whether the test differs from what students were given."""
    return normalised(test.source) != normalised(test.released)


def _public_lines(test: MasterCell) -> frozenset[str] | None:
    if not has_hidden_part(test):
        return None
    whole, released = (Counter(map(str.strip, text.split("\n"))) for text in (test.source, test.released))
    return frozenset(line for line in released if released[line] >= whole[line])


def _demo_steps(demo: MasterCell) -> list[Step]:
    steps = [Step(demo.source, Mode.DEMO, by_student=False)]
    if imports := _imports_to_run(demo):
        steps.insert(0, Step("\n".join(map(ast.unparse, imports)), Mode.STATEMENTS, by_student=False))
    return steps


def _imports_to_run(cell: MasterCell) -> tuple[ast.Import | ast.ImportFrom, ...]:
    # An explorer's widgets are slow to import, and no answer needs them.
    if cell.cell_type != "code" or "explore" in cell.metadata.get("tags", ()):
        return ()
    return _imports_in(cell.released)


@functools.cache
def _imports_in(source: str) -> tuple[ast.Import | ast.ImportFrom, ...]:
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        statements = []
        for line in source.split("\n"):
            with contextlib.suppress(SyntaxError):
                statements += ast.parse(line).body
    return tuple(each for each in statements if isinstance(each, ast.Import | ast.ImportFrom))


def imported_modules(notebook: MasterNotebook) -> list[str]:
    """From the released text alone, because the template must not learn anything hidden."""
    names = []
    for cell in notebook.cells:
        for node in _imports_to_run(cell):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            else:
                names += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names
