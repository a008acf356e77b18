"""Takes one hand-in the whole way: find, repair, run, mark."""

import ast
import contextlib
import functools
from pathlib import Path

from autograder.checks.loading import Solutions
from autograder.intake.find import Finder, Found, other_assignments
from autograder.intake.hand_in import HandIn
from autograder.intake.repair import GradedCell, repair
from autograder.judge.autograded import IMAGE_SUFFIXES, autograded_notebook, unreadable
from autograder.judge.cells import mark_for_teacher, mark_test
from autograder.judge.job import Graded, Job
from autograder.judge.marker import Marker
from autograder.judge.tasks import TaskMarker, sandbox_files, task_names
from autograder.model.errors import GraderFault, Unreadable
from autograder.model.files import files_under
from autograder.model.master import MasterNotebook
from autograder.model.notes import Note, NoteKind
from autograder.model.verdict import ExerciseResult, Result, Verdict
from autograder.sandbox.calls import NotebookAnswers
from autograder.sandbox.launchers import Launcher, TemplateLost
from autograder.sandbox.notebook import RunningNotebook, Step, StepResult
from autograder.sandbox.process import StudentProcess
from autograder.selfcheck.calling import Call

MAX_NOTES = 25
MAX_ANSWER_CHARACTERS = 50_000
_NOT_RUN = StepResult(Call((), error="Missing", detail="was not run", fatal=True))


class Judge:
    def __init__(self, job: Job, launcher: Launcher, workspace: Path) -> None:
        self._job, self._launcher, self._workspace = job, launcher, workspace
        self._finder = Finder(job.master, other_assignments(job.release, job.master.name, job.limits), job.limits)
        folder = job.release / job.master.name
        files = {path.relative_to(folder).as_posix(): path for path in files_under(folder) if path.suffix != ".ipynb"}
        self._files = {name: path.read_bytes() for name, path in files.items() if not name.startswith("selfcheck/")}
        self._files |= sandbox_files(job.solutions)
        self._marker: Marker | None = None
        self._task_marker: TaskMarker | None = None
        self._fault = ""
        try:
            solutions = Solutions(job.solutions) if any(each.exercises for each in job.master.notebooks) else None
            imports = [name for notebook in job.master.notebooks for name in _imported_modules(notebook)]
            launcher.configure(imports, solutions.watched_routines() if solutions else [], job.limits)
            self._marker = Marker(solutions, job.seed) if solutions else None
            self._task_marker = TaskMarker(solutions) if solutions else None
        except TemplateLost:
            raise
        except Exception as error:
            self._fault = _describe(error)

    def grade(self, hand_in: HandIn) -> Graded:
        try:
            found = self._finder.find(hand_in)
            if self._fault:
                raise GraderFault(self._fault)
            return self._grade(found)
        except Unreadable as error:
            return unreadable(self._job.master, Verdict(problem=error.problem))
        except TemplateLost, OSError:
            raise
        except Exception as error:
            return unreadable(self._job.master, Verdict.of_fault(_describe(error)))

    def _grade(self, found: Found) -> Graded:
        images = {name: data for name, data in found.extras.items() if name.lower().endswith(IMAGE_SUFFIXES)}
        graded = Graded(Verdict(notes=found.notes), {k: v for k, v in images.items() if "/" not in k})
        for notebook in self._job.master.notebooks:
            cells, notes = repair(notebook, found.notebooks.get(notebook.name, []), self._job.editions)
            steps, step_of = _steps(notebook, cells) if notebook.name in found.notebooks else ([], {})
            # The teacher's files are written first, and win.
            files = self._files | found.extras | self._files
            start = functools.partial(StudentProcess, self._launcher, self._workspace, files, self._job.limits)
            slow = any(cell.role == "test" for cell in notebook.cells)
            functions = [*notebook.exercises, *task_names(notebook)]
            running = RunningNotebook(start, steps, functions, self._job.limits, slow)
            with contextlib.closing(running):
                running.run()
                results = {position: running.results[step] for position, step in step_of.items()}
                marks = self._marks(notebook, cells, running, steps, results)
            graded.verdict.results += marks
            graded.verdict.notes += [*notes, *running.notes, *_blocked(marks)]
            graded.files[f"{notebook.name}.ipynb"] = autograded_notebook(notebook, cells, results, marks)
        graded.verdict.notes = list(dict.fromkeys(graded.verdict.notes))[:MAX_NOTES]
        return graded

    def _marks(
        self,
        notebook: MasterNotebook,
        cells: list[GradedCell],
        running: RunningNotebook,
        steps: list[Step],
        results: dict[int, StepResult],
    ) -> list[Result]:
        marks: dict[str, Result] = {}
        for position, cell in enumerate(cells):
            if cell.master and cell.role == "test":
                marks[cell.master.grade_id] = mark_test(cells, position, cell.master, results.get(position, _NOT_RUN))
            elif cell.master and cell.role in ("written", "task"):
                marks[cell.master.grade_id] = mark_for_teacher(cells, position, cell.master)
        answers = NotebookAnswers(running, self._job.limits)
        answer_cells = {cell.master.grade_id: cell.source for cell in cells if cell.master and cell.role == "answer"}
        for mark in self._marker.mark_all(answers, list(notebook.exercises)) if self._marker else []:
            step = running.defined_in.get(mark.name)
            mark.answer = answer_cells.get(mark.name, "") if step is None else steps[step].source
            mark.cell = notebook.exercises[mark.name].grade_id
            if step is not None and steps[step].mode == "strict":
                mark.answer = ""
            marks[mark.cell] = mark
        if self._task_marker:
            faulty = [each.name for each in marks.values() if isinstance(each, ExerciseResult) and each.share < 1]
            marks |= {each.cell: each for each in self._task_marker.mark_all(cells, answers, faulty)}
        for each in marks.values():
            each.notebook, each.answer = notebook.name, each.answer[:MAX_ANSWER_CHARACTERS]
        return [marks[cell.grade_id] for cell in notebook.cells if cell.grade_id in marks]


def _steps(notebook: MasterNotebook, cells: list[GradedCell]) -> tuple[list[Step], dict[int, int]]:
    """What runs, and for each cell's position the step that shows its output."""
    steps: list[Step] = []
    step_of = {}
    for position, cell in enumerate(cells):
        if cell.additions:
            steps.append(Step(cell.additions, "definitions"))
        if cell.cell_type != "code" or cell.role in ("check", "personal"):
            continue
        if cell.role == "demo" and "import" not in cell.source:
            continue
        mode = {"demo": "imports", "test": "strict"}.get(cell.role, "lenient")
        step_of[position] = len(steps)
        steps.append(Step(cell.source, mode, capture=cell.role == "written" or not notebook.exercises))
    return steps, step_of


def _blocked(marks: list[Result]) -> list[Note]:
    exercises = [mark for mark in marks if isinstance(mark, ExerciseResult)]
    return [Note(NoteKind.BLOCKED, mark.message) for mark in exercises if mark.blocked]


def _imported_modules(notebook: MasterNotebook) -> list[str]:
    """From the released text alone, because the template must not learn anything hidden."""
    names = []
    for cell in notebook.cells:
        for line in cell.released.split("\n") if cell.cell_type == "code" else []:
            with contextlib.suppress(SyntaxError):
                for node in ast.parse(line).body if line.startswith(("import ", "from ")) else []:
                    if isinstance(node, ast.Import):
                        names += [alias.name for alias in node.names]
                    elif isinstance(node, ast.ImportFrom):
                        names += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names


def _describe(error: Exception) -> str:
    return str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}: {error}"[:300]
