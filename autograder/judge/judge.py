"""Takes one hand-in the whole way: find, repair, run, mark."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.checks.loading import Solutions
from autograder.intake.find import Finder, Found, other_assignments
from autograder.intake.hand_in import HandIn
from autograder.intake.repair import GradedCell, repair
from autograder.judge.autograded import IMAGE_SUFFIXES, autograded_notebook, unreadable
from autograder.judge.cells import answer_positions, mark_for_teacher, mark_test
from autograder.judge.folder import Folder, as_notebook
from autograder.judge.job import Graded, Job
from autograder.judge.marker import Marker
from autograder.judge.practice import PracticeMarker
from autograder.judge.script import imported_modules, make_script
from autograder.judge.tasks import TaskMarker
from autograder.judge.waiting import Waiting
from autograder.model.errors import GraderFault, Unreadable
from autograder.model.master import TASK_PREFIX, MasterCell, MasterNotebook
from autograder.model.notes import Note, NoteKind
from autograder.model.scoring import automatic_score
from autograder.model.verdict import ExerciseResult, Result, TaskResult, TestResult, Verdict
from autograder.sandbox.calls import NotebookAnswers
from autograder.sandbox.launchers import Launcher, TemplateLost
from autograder.sandbox.notebook import RunningNotebook, StepResult
from autograder.sandbox.process import StudentProcess
from autograder.sandbox.steps import Mode, Script
from autograder.selfcheck.calling import Call

MAX_NOTES = 25
MAX_ANSWER_CHARACTERS = 50_000
_NOT_RUN = StepResult(Call((), error="Missing", detail="was not run", fatal=True))


@dataclass
class _Run:
    """One notebook of a hand-in, after its cells have run."""

    notebook: MasterNotebook
    cells: list[GradedCell]
    script: Script
    running: RunningNotebook
    results: dict[int, StepResult]
    """By the cell's position."""


class Judge:
    def __init__(self, job: Job, launcher: Launcher, workspace: Path) -> None:
        self._job, self._launcher, self._workspace = job, launcher, workspace
        others = other_assignments(job.release, job.master.name, job.limits)
        self._finder = Finder(job.master, others, job.limits, job.editions)
        self._folder = Folder(job)
        teachers_code = "\n".join(cell.source for notebook in job.master.notebooks for cell in notebook.cells)
        self._waiting = Waiting(job.secrets, teachers_code)
        self._marker: Marker | None = None
        self._task_marker: TaskMarker | None = None
        self._fault = ""
        try:
            solutions = Solutions(job.solutions) if any(each.exercises for each in job.master.notebooks) else None
            launcher.configure(self._preloaded(), solutions.watched_routines() if solutions else [], job.limits)
            if solutions:
                marker = PracticeMarker if job.practice else Marker
                self._marker, self._task_marker = marker(solutions, job.seed), TaskMarker(solutions)
        except TemplateLost:
            raise
        except Exception as error:
            self._fault = _describe(error)

    def _preloaded(self) -> list[str]:
        """An ordinary notebook imports its own modules itself: it may replace them, or look for files beside them."""
        notebooks = self._job.master.notebooks
        imports = [name for notebook in notebooks for name in imported_modules(notebook)]
        if all(notebook.exercises for notebook in notebooks) and not self._job.editable_files:
            return imports
        return [name for name in imports if name.partition(".")[0] not in self._folder.modules]

    def rehearsal(self) -> Iterator[object]:
        """Small steps of work that make early feedback quicker, for times when nobody waits."""
        if self._marker and self._job.practice:
            yield from self._marker.explainer.rehearsal()

    def grade(self, hand_in: HandIn) -> Graded:
        """Raises only if the machine fails. A fault in one hand-in becomes its verdict."""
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
        graded = Graded(Verdict(notes=found.notes), {name: data for name, data in images.items() if "/" not in name})
        notebooks = self._job.master.notebooks
        repaired = [repair(each, found.notebooks.get(each.name, []), self._job.editions) for each in notebooks]
        files = self._folder.with_own(found.extras)
        if len(notebooks) > 1:
            for notebook, (cells, _) in zip(notebooks, repaired, strict=True):
                files[f"{notebook.name}.ipynb"] = as_notebook(cells)
        for notebook, (cells, notes) in zip(notebooks, repaired, strict=True):
            script, step_of = make_script(notebook, cells if notebook.name in found.notebooks else [])
            start = functools.partial(StudentProcess, self._launcher, self._workspace, files, self._job.limits)
            with contextlib.closing(RunningNotebook(start, script, self._job.limits)) as running:
                process = running.run()
                if notebook is not notebooks[-1] and not notebook.exercises:
                    # Under nbgrader, a notebook finds what the earlier ones wrote.
                    files = files | process.files()
                results = {position: running.results[step] for position, step in step_of.items()}
                run = _Run(notebook, cells, script, running, results)
                marks = self._marks(run, images)
            graded.verdict.results += marks
            graded.verdict.notes += [*notes, *running.notes, *_blocked(marks), *self._incomplete_answers(run)]
            graded.files[f"{notebook.name}.ipynb"] = autograded_notebook(notebook, cells, results, marks)
        graded.verdict.notes = list(dict.fromkeys(graded.verdict.notes))[:MAX_NOTES]
        return graded

    def _marks(self, run: _Run, images: dict[str, bytes]) -> list[Result]:
        marks: list[Result] = []
        for position, cell in enumerate(run.cells):
            if cell.master and cell.role == "test":
                marks.append(self._test_mark(run, position, cell.master))
            elif cell.master and cell.role in ("written", "task"):
                marks.append(mark_for_teacher(run.cells, position, cell.master, run.results, images))
        marks += self._function_marks(run)
        for each in marks:
            each.notebook, each.answer = run.notebook.name, each.answer[:MAX_ANSWER_CHARACTERS]
        by_cell = {mark.cell: mark for mark in marks}
        return [by_cell[cell.grade_id] for cell in run.notebook.cells if cell.grade_id in by_cell]

    def _test_mark(self, run: _Run, position: int, master: MasterCell) -> TestResult:
        result = run.results.get(position, _NOT_RUN)
        mark = mark_test(run.cells, position, master, result)
        waits = self._waiting.for_cell(result.gap, f"the test {master.grade_id}")
        if waits and mark.attempted and automatic_score(mark, master.points) != master.points:
            return TestResult(cell=mark.cell, answer=mark.answer, waits=waits)
        return mark

    def _function_marks(self, run: _Run) -> list[Result]:
        if self._marker is None or self._task_marker is None:
            return []
        answers = NotebookAnswers(run.running, self._job.limits)
        exercises = self._marker.mark_all(answers, list(run.notebook.exercises))
        faulty = [mark.name for mark in exercises if mark.share < 1]
        tasks = self._task_marker.mark_all(run.cells, answers, faulty)
        marks: list[Result] = []
        for mark in exercises:
            if waits := self._waiting.for_exercise(mark.name, mark, run.running.gaps[mark.name]):
                mark = ExerciseResult(name=mark.name, waits=waits)
            mark.cell, mark.answer = run.notebook.exercises[mark.name].grade_id, _code_of(mark.name, run)
            marks.append(mark)
        for task in tasks:
            name = task.cell.removeprefix(TASK_PREFIX)
            if waits := self._waiting.for_exercise(name, task, run.running.gaps[name]):
                task = TaskResult(cell=task.cell, answer=task.answer, signed_as=task.signed_as, waits=waits)
            marks.append(task)
        return marks

    def _incomplete_answers(self, run: _Run) -> list[Note]:
        """Warns the marker of a written answer whose code may show less here than it did for the student."""
        notes = []
        for position, cell in enumerate(run.cells):
            if cell.master and cell.role in ("written", "task"):
                for each in answer_positions(run.cells, position, cell.master):
                    gap = run.results.get(each, _NOT_RUN).gap
                    if problem := self._waiting.for_cell(gap, f"the answer to {cell.master.grade_id}"):
                        notes.append(Note(NoteKind.OTHER, f"{problem.details}; its plots may be missing"))
        return notes


def _code_of(name: str, run: _Run) -> str:
    """The cell that defines the function, or else its answer cell."""
    if name in run.running.defined_in:
        step = run.script.steps[run.running.defined_in[name]]
        return "" if step.mode is Mode.TEST else step.source
    answers = (cell for cell in run.cells if cell.master and cell.role == "answer" and cell.master.grade_id == name)
    return next((cell.source for cell in answers), "")


def _blocked(marks: list[Result]) -> list[Note]:
    exercises = [mark for mark in marks if isinstance(mark, ExerciseResult)]
    return [Note(NoteKind.BLOCKED, mark.message) for mark in exercises if mark.blocked]


def _describe(error: Exception) -> str:
    return str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}: {error}"[:300]
