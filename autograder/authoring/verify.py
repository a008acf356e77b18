"""Tests the checks themselves, on the teacher's right and wrong answers."""

import pickle
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from autograder.authoring.charged_once import ChargedOnce, run_cell
from autograder.authoring.mutants import mutants
from autograder.authoring.public import record
from autograder.checks import Answer
from autograder.checks.loading import Solutions
from autograder.checks.sources import as_students_cell
from autograder.judge.local import LocalAnswers, limited_call
from autograder.judge.marker import Marker
from autograder.judge.session import CheckSession
from autograder.model.errors import GraderFault
from autograder.model.verdict import ExerciseResult
from autograder.selfcheck.examples import try_examples
from autograder.selfcheck.tripwires import Tripwires, exists

MUTANT_CPU_SECONDS = 1.0

type Cell = tuple[Answer, dict[str, Any]]
"""One of the teacher's answers, and a notebook that holds it."""


@dataclass
class Findings:
    assignment: str
    faults: dict[str, str] = field(default_factory=dict)
    """What went wrong, and the details on the first seed that showed it."""
    exercises: int = 0
    alternatives: int = 0
    mistakes: int = 0
    caught_by_selfcheck: int = 0
    missed_by_selfcheck: list[str] = field(default_factory=list)
    pairs: int = 0
    """Pairs of exercises in which a right answer to the later one calls the earlier."""
    forms: int = 0
    mutants: int = 0
    equivalent: int = 0


def verify(folder: Path, seeds: list[str], mutant_seeds: list[str]) -> Findings:
    """Try the checks on each seed. Seeds for mutants also ask for every mistake in every pair of exercises."""
    verifier = _Verifier(folder)
    try:
        verifier.run(seeds, mutant_seeds)
    except GraderFault as fault:
        verifier.findings.faults["the checks"] = str(fault)
    finally:
        verifier.tripwires.remove()
    return verifier.findings


class _Verifier:
    def __init__(self, folder: Path) -> None:
        self.findings = Findings(folder.name)
        self.tripwires = Tripwires()
        self._folder = folder

    def run(self, seeds: list[str], mutant_seeds: list[str]) -> None:
        self._solutions = solutions = Solutions(self._folder)
        if unknown := [routine for routine in solutions.watched_routines() if not exists(routine)]:
            raise GraderFault(f"exercises.py names routines that do not exist: {', '.join(unknown)}")
        answers = [*solutions.alternatives, *solutions.mistakes]
        if strays := [each.exercise for each in answers if each.exercise not in solutions.names]:
            raise GraderFault(f"an answer is filed under `{strays[0]}`, which is not an exercise")
        self.tripwires.install(solutions.watched_routines())
        session = CheckSession(solutions.folder)
        cells = [(each, self._cell(each.exercise, as_students_cell(each, solutions.names))) for each in answers]
        records: dict[str, Any] = {name: record(solutions, name) | {"ready_made": []} for name in solutions.names}
        self._try_selfcheck(cells, records)
        junk = [(name, *probe) for name in solutions.names for probe in self._junk(name)]
        for seed in seeds:
            marker = Marker(solutions, seed, session)
            self._try_answers(marker, cells, seed)
            for name, what, function in junk:
                mark = marker.mark(name, self._answers({name: function}))
                self._expect(mark.share == 0, f"{name}: {what} earns marks", mark, seed)
            if seed == seeds[0]:
                pairs = ChargedOnce(solutions, marker, records, thorough=bool(mutant_seeds))
                self.findings.faults |= dict(pairs.faults())
                self.findings.pairs, self.findings.forms = pairs.pairs, pairs.forms
            for fault in marker.explainer.faults:
                self.findings.faults.setdefault(f"a hint or picture cannot be made for {fault}", f"seed {seed}")
        if mutant_seeds:
            self._try_mutants([Marker(solutions, seed, session) for seed in mutant_seeds])

    def _try_answers(self, marker: Marker, cells: list[Cell], seed: str) -> None:
        for name in self._solutions.names:
            mark = marker.mark(name, self._answers(vars(self._solutions.reference)))
            self._expect(mark.share == 1, f"{name}: the reference loses marks", mark, seed)
        for answer, namespace in cells:
            mark = marker.mark(answer.exercise, self._answers(namespace))
            subject = f"{answer.exercise}: {answer.function.__name__}"
            if answer.mistake is None:
                self._expect(mark.share == 1, f"{subject} is right but loses marks", mark, seed)
            elif self._expect(mark.share != 1, f"{subject} is wrong but gets full marks", mark, seed):
                own_hint = mark.mistake == answer.mistake and bool(answer.hint)
                self._expect(own_hint, f"{subject} gets the hint for {mark.mistake}, not its own", mark, seed)

    def _expect(self, holds: bool, fault: str, mark: ExerciseResult, seed: str) -> bool:
        if not holds:
            checks = "; ".join(
                f"{'passed' if c.passed else 'FAILED'} {c.title!r} {c.reason}".strip() for c in mark.checks
            )
            self.findings.faults.setdefault(fault, f"seed {seed}: {mark.message} [{checks}]")
        return holds

    def _answers(self, namespace: dict[str, Any], seconds: float = 10) -> LocalAnswers:
        return LocalAnswers(namespace, self.tripwires, seconds)

    def _cell(self, name: str, source: str, with_helpers: bool = False) -> dict[str, Any]:
        """A notebook in which the earlier exercises are right, and this is the answer to `name`."""
        reference = vars(self._solutions.reference)
        earlier = self._solutions.names[: self._solutions.names.index(name)]
        namespace = dict(reference) if with_helpers else {each: reference[each] for each in earlier}
        return run_cell(source, namespace)

    def _junk(self, name: str) -> list[tuple[str, Callable[..., Any]]]:
        reference = getattr(self._solutions.reference, name)
        public = {
            pickle.dumps(args): limited_call(reference, args).value for args in self._solutions.exercise(name).examples
        }
        first = next(iter(public.values()), 0.0)

        def blank(*_: Any) -> None:
            raise NotImplementedError

        def zeros(value: Any) -> Any:
            return tuple(map(zeros, value)) if isinstance(value, tuple) else np.zeros(np.shape(value))

        return [
            ("a blank", blank),
            ("hard-coding the public examples", lambda *args: public.get(pickle.dumps(args), first)),
            ("an array of zeros", lambda *args: zeros(reference(*args))),
        ]

    def _try_selfcheck(self, cells: list[Cell], records: dict[str, Any]) -> None:
        solutions, findings = self._solutions, self.findings
        caught: dict[str, bool] = {}
        for answer, namespace in cells:
            name = answer.exercise
            verdict = try_examples(name, namespace, records[name], solutions.exercise(name).same)
            if answer.mistake is not None:
                caught[f"{name}/{answer.mistake}"] = caught.get(f"{name}/{answer.mistake}", True) and not verdict.passed
            elif not verdict.passed:
                findings.faults[f"{name}: {answer.function.__name__} is right but fails the self-check"] = verdict.text
        findings.exercises, findings.alternatives = len(solutions.names), len(solutions.alternatives)
        findings.mistakes, findings.caught_by_selfcheck = len(caught), sum(caught.values())
        findings.missed_by_selfcheck = [key for key, hit in caught.items() if not hit]

    def _try_mutants(self, markers: list[Marker]) -> None:
        file = self._folder / "survivors.toml"
        excused = tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
        source = (self._folder / "reference.py").read_text(encoding="utf-8")
        for name in self._solutions.names:
            for key, mutant in mutants(source, name):
                self.findings.mutants += 1
                answers = self._answers(self._cell(name, mutant, with_helpers=True), MUTANT_CPU_SECONDS)
                if excused.pop(key, None):
                    self.findings.equivalent += 1
                elif any(marker.passes(name, answers) for marker in markers):
                    self.findings.faults[f'surviving mutant "{key}"'] = "add a check, or a reason in survivors.toml"
        for key in excused:
            self.findings.faults[f'survivors.toml lists "{key}"'] = "there is no such mutant"
