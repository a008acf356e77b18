"""Marks for early feedback, on inputs that decide nothing.

A student's function can pass on whatever it is given: in a result, an error, or by failing on purpose. So a deciding
input is not just left off the page. It never reaches her code in a run whose outcome she sees.
"""

import pickle
from collections.abc import Container, Sequence
from typing import Any, cast

from autograder.checks.loading import Solutions
from autograder.judge.attempts import CHECK_CPU_SECONDS, Answers, Examiner, Outcome
from autograder.judge.local import LocalAnswers
from autograder.judge.marker import Marker
from autograder.judge.session import Check, CheckSession
from autograder.model.files import digest
from autograder.model.verdict import ExerciseResult
from autograder.selfcheck.calling import Call


class PracticeMarker(Marker):
    def __init__(self, solutions: Solutions, seed: str) -> None:
        super().__init__(solutions, seed, examiner=_PracticeExaminer)

    def mark_all(self, answers: Answers, names: Sequence[str]) -> list[ExerciseResult]:
        """An exercise whose checks have only fixed inputs gets no result."""
        return super().mark_all(answers, [name for name in names if self.examiner.checks[name]])


class _PracticeExaminer(Examiner):
    """Runs the checks on another seed. The reference answers the inputs that both seeds have in common."""

    def __init__(self, solutions: Solutions, seed: str, session: CheckSession) -> None:
        self._model = LocalAnswers(vars(solutions.reference), seconds=CHECK_CPU_SECONDS)
        deciding, recorder = Examiner(solutions, seed, session), _Screen(self._model, self._model, ())
        for name, checks in deciding.checks.items():
            self._model.begin([])
            for check in checks:
                deciding.run(name, check, cast(Answers, recorder))
        self._deciding = recorder.passed_on

        super().__init__(solutions, digest("practice", seed), session)
        for name, checks in self.checks.items():
            self._model.begin([])
            checks[:] = [check for check in checks if self.run(name, check, self._model).calls]

    def run(self, name: str, check: Check, answers: Answers) -> Outcome:
        screen = _Screen(answers, self._model, self._deciding)
        outcome = super().run(name, check, cast(Answers, screen))
        hers = [call for call in outcome.calls if not any(call is other for other in screen.held_back)]
        return Outcome(check, hers, outcome.reason)


class _Screen:
    """Stands between a check and the student's functions."""

    def __init__(self, hers: Answers, model: Answers, deciding: Container[str]) -> None:
        self._hers, self._model, self._deciding = hers, model, deciding
        self.passed_on: set[str] = set()
        self.held_back: list[Call] = []

    def call(self, name: str, args: tuple[Any, ...], repeat: int) -> Call:
        key = digest(name, *map(pickle.dumps, args))
        if key not in self._deciding:
            self.passed_on.add(key)
            return self._hers.call(name, args, repeat)
        self._model.begin([])
        self.held_back.append(self._model.call(name, args, repeat))
        return self.held_back[-1]
