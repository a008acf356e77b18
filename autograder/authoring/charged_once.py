"""Proves that a mistake costs only its own exercise, and that no accepted form of a result gets in the way."""

import contextlib
import functools
import itertools
import linecache
from collections.abc import Callable, Iterator
from typing import Any

from autograder.authoring.accepted_forms import Reshaper, accepted_forms, describe_types, example_results
from autograder.checks import Answer
from autograder.checks.loading import Solutions
from autograder.checks.sources import as_students_cell
from autograder.judge.attempts import Attempt
from autograder.judge.local import LocalAnswers
from autograder.judge.marker import Marker
from autograder.judge.stand_in import ModelAnswer
from autograder.sandbox.cpu import OutOfTime, cpu_limit
from autograder.sandbox.stand_ins import Form
from autograder.selfcheck.diagnose import agree
from autograder.selfcheck.examples import Verdict, check_exercise
from autograder.selfcheck.lesson_cells import expected_form
from autograder.selfcheck.names import inspect_names

SELF_CHECK_SECONDS = 1.0

type Fault = tuple[str, str]
"""What went wrong, and the details."""
type Notebook = dict[str, Any]


def run_cell(source: str, notebook: Notebook) -> Notebook:
    """Run code as a notebook would, so that errors can quote its lines."""
    filename = f"<answer {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(_compiled(source, filename), notebook)
    return notebook


@functools.cache
def _compiled(source: str, filename: str) -> Any:
    return compile(source, filename, "exec")


class ChargedOnce:
    """`records` are the self-check's. With `thorough`, each pair is tried with every mistake, too."""

    def __init__(self, solutions: Solutions, marker: Marker, records: dict[str, Any], thorough: bool) -> None:
        self._solutions, self._marker, self._records, self._thorough = solutions, marker, records, thorough
        self._reference = (solutions.folder / "reference.py").read_text(encoding="utf-8")
        self._cells = {name: [""] for name in solutions.names}
        """Each exercise's right answers. The empty cell leaves the reference in place."""
        for each in solutions.alternatives:
            self._cells[each.exercise].append(as_students_cell(each, solutions.names))
        self.pairs = self.forms = 0

    def faults(self) -> Iterator[Fault]:
        """Try each accepted form of each exercise, with each later exercise that calls it."""
        for name in self._solutions.names:
            forms = list(accepted_forms(self._solutions, name))
            callers = self._callers_of(name)
            self.forms += len(forms)
            self.pairs += len(callers)
            for label, reshape in forms:
                yield from self._try_lesson_cells(name, label, reshape)
                yield from self._try_manners(name, label, reshape)
            if forms and callers:
                yield from self._try_callers(name, forms, callers)

    def _notebook(self, *cells: str) -> Notebook:
        notebook: Notebook = {"__name__": "__main__"}
        for source in (self._reference, *cells):
            run_cell(source, notebook)
        return notebook

    def _callers_of(self, name: str) -> dict[str, list[str]]:
        """For each later exercise, its right answers that call this one."""
        names = self._solutions.names
        callers: dict[str, list[str]] = {}
        for later in names[names.index(name) + 1 :]:
            for cell in self._cells[later]:
                notebook = self._notebook(cell)
                if name in inspect_names(notebook[later], notebook).calls:
                    callers.setdefault(later, []).append(cell)
        return callers

    def _try_lesson_cells(self, name: str, label: str, reshape: Reshaper) -> Iterator[Fault]:
        """A demo that runs with the reference runs with any result that reaches it in the reference's form."""
        exercise, results = self._solutions.exercise(name), example_results(self._solutions, name)
        usual, convert = set(map(describe_types, results)), expected_form(self._records[name])
        for result in results:
            given = convert(reshape(result))
            pair = ([given], [result]) if exercise.repeat else (given, result)
            if describe_types(given) not in usual or not agree(exercise.same, *pair):
                yield f"{name}: a result in {label} can break the lesson's cells", f"they get {describe_types(given)}"

    def _try_manners(self, name: str, label: str, reshape: Reshaper) -> Iterator[Fault]:
        """A stand-in that is reached through a dict gives its results in the form of the student's function."""
        reference, examples = getattr(self._solutions.reference, name), self._solutions.exercise(name).examples
        notebook = _with_function({"describe": describe_types}, name, reference, reshape)
        run_cell(f"held = {{0: {name}}}\ndef caller(*args): return describe(held[0](*args))", notebook)
        answers = LocalAnswers(notebook)
        own = answers.call("caller", examples[0], 0)
        stand_in = ModelAnswer(name, reference, examples).stand_in(Form.OWN, [answers.call(name, examples[0], 0)])
        answers.begin([stand_in])
        made = answers.call("caller", examples[0], 0)
        if not stand_in.called or made.value != own.value:
            yield f"{name}: its stand-in does not give {label}", f"{made.value or made.detail}, not {own.value}"

    def _try_callers(
        self, name: str, forms: list[tuple[str, Reshaper]], callers: dict[str, list[str]]
    ) -> Iterator[Fault]:
        mistakes = [each for each in self._solutions.mistakes if each.exercise == name]
        rounds = max(len(forms), len(mistakes) if self._thorough else 0)
        turns = zip(range(rounds), itertools.cycle(forms), itertools.cycle(mistakes))
        for turn, (label, reshape), mistake in turns:
            wrong = self._with_mistake(mistake, reshape)
            helper = self._marker.examiner.attempt(name, LocalAnswers(wrong))
            # Verify reports that by itself.
            if helper.share == 1:
                continue
            own_check = self._check(name, wrong)
            noticed = own_check is not None and not own_check.passed
            for later, cells in callers.items():
                notebook = self._with_mistake(mistake, reshape, cells[turn % len(cells)])
                details = f"with {mistake.function.__name__}, in {label}"
                yield from self._try_pair(helper, noticed, later, notebook, details)

    def _with_mistake(self, mistake: Answer, reshape: Reshaper, cell: str = "") -> Notebook:
        return _with_function(self._notebook(cell), mistake.exercise, mistake.function, reshape)

    def _try_pair(
        self, helper: Attempt, noticed: bool, later: str, notebook: Notebook, details: str
    ) -> Iterator[Fault]:
        attempt = self._marker.best_attempt(later, LocalAnswers(notebook), {helper.name: helper})
        if attempt.share < 1:
            reason = attempt.failed[0].reason if attempt.failed else ""
            yield f"{later}: a right answer is charged for a wrong `{helper.name}`", f"{details}: {reason}"
        if not noticed:
            return
        verdict = self._check(later, notebook)
        if verdict and not verdict.passed and verdict.waits_for != helper.name:
            yield f"{later}: the self-check does not name the wrong `{helper.name}`", f"{details}: {verdict.text}"

    def _check(self, name: str, notebook: Notebook) -> Verdict | None:
        """None if a wrong helper makes a right loop endless, which a student would see for herself."""
        with contextlib.suppress(OutOfTime), cpu_limit(SELF_CHECK_SECONDS, OutOfTime()):
            return check_exercise(name, notebook, self._records, lambda each: self._solutions.exercise(each).same)
        return None


def _with_function(notebook: Notebook, name: str, function: Callable[..., Any], reshape: Reshaper) -> Notebook:
    def in_form(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        # A mistake's result may fit no form.
        with contextlib.suppress(TypeError, ValueError):
            return reshape(result)
        return result

    notebook["in_form"] = in_form
    return run_cell(f"def {name}(*args, **kwargs): return in_form(*args, **kwargs)", notebook)
