"""Marks exercises: runs their checks, gives follow-on credit, and applies the rules that hold for all."""

import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from autograder.checks.fixtures import Seat
from autograder.checks.functions import Reference, Student, calls_of
from autograder.checks.loading import Solutions
from autograder.judge.explain import Explainer, Outcome
from autograder.judge.local import LocalAnswers, cpu_limit
from autograder.judge.session import Check, CheckSession
from autograder.judge.stand_in import StandIn
from autograder.model.errors import GraderFault, Unreadable
from autograder.model.verdict import ExerciseResult
from autograder.selfcheck.calling import Call
from autograder.selfcheck.compare import Mismatch, as_array
from autograder.selfcheck.diagnose import agree, not_attempted, ready_made_hint
from autograder.selfcheck.names import Names

CHANGED_ARGUMENT_SHARE = 0.5
CHECK_CPU_SECONDS = 60.0


class Answers(Protocol):
    def begin(self, stand_ins: Mapping[str, Callable[..., Call]]) -> None:
        """Start an attempt at one exercise, with a fresh time budget."""

    def call(self, name: str, args: tuple[Any, ...], repeat: int) -> Call: ...

    def names(self, name: str) -> Names: ...


@dataclass
class Attempt:
    outcomes: list[Outcome] = field(default_factory=list)
    stand_ins: list[str] = field(default_factory=list)
    credited: list[str] = field(default_factory=list)
    """The stand-ins that the student is told about."""
    share: float = 0.0
    constant: bool = False

    @property
    def calls(self) -> list[Call]:
        return [call for outcome in self.outcomes for call in outcome.calls]

    @property
    def fatal(self) -> bool:
        return any(call.fatal for call in self.calls)


class Marker:
    def __init__(self, solutions: Solutions, seed: str, session: CheckSession | None = None) -> None:
        self._solutions = solutions
        self._seed = f"{seed}/{solutions.folder.name}"
        self._session = session or CheckSession(solutions.folder)
        self._reference = Reference(solutions.reference)
        self._explainer = Explainer(solutions)
        self.checks: dict[str, list[Check]] = {name: [] for name in solutions.names}
        self._stand_ins = {name: StandIn(getattr(solutions.reference, name)) for name in solutions.names}
        self._sort_checks()

    def _sort_checks(self) -> None:
        """Run each check on the reference. That tests the check, and shows which exercise it belongs to."""
        answers = LocalAnswers(vars(self._solutions.reference), seconds=60)
        for check in self._session.checks:
            answers.begin({})
            student, error = self._run(check, answers)
            called = {name for name, _ in calls_of(student)}
            if error is not None:
                raise GraderFault(f"the check {check.item.name} fails on the reference: {_describe(error)}")
            if len(called) != 1 or not called <= self.checks.keys():
                raise GraderFault(f"the check {check.item.name} must call exactly one exercise of `student`")
            self.checks[called.pop()].append(check)
        if unchecked := [name for name, checks in self.checks.items() if not checks]:
            raise GraderFault(f"no hidden check in solutions/{self._solutions.folder.name} calls `{unchecked[0]}`")

    def _run(self, check: Check, answers: Answers) -> tuple[Student, BaseException | None]:
        student = Student(self._solutions.reference, answers.call)
        endless = GraderFault(f"the check {check.item.name} does not finish")
        with np.errstate(all="ignore"), cpu_limit(CHECK_CPU_SECONDS, endless, "VIRTUAL"):
            error = self._session.run(check, Seat(student, self._reference, self._seed))
        if isinstance(error, GraderFault | Unreadable):
            raise error
        return student, error

    def mark_all(self, answers: Answers, names: list[str]) -> list[ExerciseResult]:
        marks: list[ExerciseResult] = []
        endless: set[str] = set()
        for name in names:
            used = [mark for mark in marks if mark.name in answers.names(name).calls]
            faulty = [mark.name for mark in used if mark.share < 1]
            best = self._best_attempt(name, answers, [mark.name for mark in used], faulty, endless)
            if any(call.error == "Timeout" for call in best.calls):
                endless.add(name)
            marks.append(self._as_mark(name, best, answers))
        return marks

    def _best_attempt(
        self, name: str, answers: Answers, used: list[str], faulty: list[str], endless: set[str]
    ) -> Attempt:
        """Follow-on credit. `used` are the earlier exercises that this one calls."""
        # Stand-ins come first, because a wrong helper can send a right loop round for ever.
        best = self._attempt(name, answers, faulty)
        best.credited = faulty
        if best.share < 1 and not best.fatal and used != faulty:
            # Even a right helper can be in the way, by returning a list where an array is assumed.
            alone = self._attempt(name, answers, used)
            alone.credited = used if alone.share > best.share else faulty
            best = max(alone, best, key=lambda attempt: attempt.share)
        # Two mistakes can also cancel out.
        if faulty and not best.fatal and endless.isdisjoint(faulty) and self._own_helpers_mend(best, answers):
            best = max(best, self._attempt(name, answers, []), key=lambda attempt: attempt.share)
        return best

    def mark(self, name: str, answers: Answers) -> ExerciseResult:
        return self._as_mark(name, self._attempt(name, answers, []), answers)

    def passes(self, name: str, answers: Answers) -> bool:
        return self._attempt(name, answers, [], until_failure=True).share == 1

    def _begin(self, answers: Answers, stand_ins: list[str]) -> None:
        answers.begin({name: self._stand_ins[name] for name in stand_ins})

    def _own_helpers_mend(self, attempt: Attempt, answers: Answers) -> bool:
        self._begin(answers, [])
        for outcome in attempt.outcomes:
            if outcome.reason is not None:
                student, error = self._run(outcome.check, answers)
                if error is None or any(call.fatal for _, call in calls_of(student)):
                    return error is None
        return False

    def _attempt(self, name: str, answers: Answers, stand_ins: list[str], until_failure: bool = False) -> Attempt:
        self._begin(answers, stand_ins)
        attempt = Attempt(stand_ins=stand_ins)
        for check in self.checks[name]:
            student, error = self._run(check, answers)
            calls = [call for _, call in calls_of(student)]
            attempt.outcomes.append(Outcome(check, calls, self._reason(name, check, calls, error)))
            if error and (until_failure or calls[-1].fatal or all(not_attempted(name, c) for c in attempt.calls)):
                break
        attempt.share = sum(outcome.reason is None for outcome in attempt.outcomes) / len(self.checks[name])
        attempt.constant = attempt.share < 1 and self._is_constant(name, attempt.calls)
        if attempt.constant or ready_made_hint(attempt.calls, self._solutions.exercise(name).ready_made):
            attempt.share = 0.0
        if any(call.changed for call in attempt.calls):
            attempt.share *= CHANGED_ARGUMENT_SHARE
        return attempt

    def _reason(self, name: str, check: Check, calls: list[Call], error: BaseException | None) -> str | None:
        if error is None:
            return None
        if calls and isinstance(error, AssertionError):
            return str(error).strip()[:400]
        same = self._solutions.exercise(name).same
        # An odd result can trip a check up. If the results were right, the fault is the check's.
        if any(not agree(same, call.value, self._explainer.expected(name, call)) for call in calls):
            return "The result does not have the form that the task asks for."
        raise GraderFault(f"the check {check.item.name} raised {_describe(error)}")

    def _is_constant(self, name: str, calls: list[Call]) -> bool:
        results = [call for call in calls if not call.error]
        if len(results) < 2 or len({_essence(call) for call in results}) > 1:
            return False
        expected = (Call(call.args, call.repeat, self._explainer.expected(name, call)) for call in results)
        return len({_essence(call) for call in expected}) > 1

    def _as_mark(self, name: str, attempt: Attempt, answers: Answers) -> ExerciseResult:
        mark = ExerciseResult(name=name, share=attempt.share, halved=any(call.changed for call in attempt.calls))
        mark.follow_on = attempt.credited
        if attempt.share < 1 and not attempt.fatal:
            self._begin(answers, attempt.stand_ins)
        self._explainer.explain(mark, self.checks[name], attempt.outcomes, answers, attempt.constant)
        return mark


def _describe(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:200]


def _essence(call: Call) -> bytes:
    """A result's bytes, or its one value if it is an array filled with that."""

    def reduced(value: Any) -> Any:
        if isinstance(value, tuple):
            return [reduced(part) for part in value]
        try:
            array = as_array(value)
        except Mismatch:
            items = value.ravel().tolist() if isinstance(value, np.ndarray) else value
            kinds = set(map(repr, items)) if isinstance(items, list) else set()
            return kinds.pop() if len(kinds) == 1 else repr(items)
        return array.flat[0] if array.size and (array == array.flat[0]).all() else array.tobytes()

    return pickle.dumps(reduced(call.value[0] if call.repeat else call.value))
