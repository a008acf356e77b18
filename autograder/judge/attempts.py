"""Runs one exercise's hidden checks on a function, and applies the rules that hold for all exercises."""

import functools
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from autograder.checks.fixtures import Seat
from autograder.checks.functions import Caller, Reference, Student, calls_of
from autograder.checks.loading import Solutions
from autograder.judge.local import LocalAnswers, imitate
from autograder.judge.replay import Replays
from autograder.judge.session import Check, CheckSession
from autograder.judge.stand_in import StandIn
from autograder.model.errors import GraderFault, Unreadable
from autograder.sandbox.calls import Change, Substitute
from autograder.sandbox.cpu import cpu_limit
from autograder.selfcheck.calling import Call
from autograder.selfcheck.compare import Mismatch, as_array
from autograder.selfcheck.diagnose import Hint, agree, not_attempted, ready_made_hint
from autograder.selfcheck.errors import is_syntax_error
from autograder.selfcheck.names import Names
from autograder.selfcheck.twins import IN_THE_STANDARD_LIBRARY, names_in

CHANGED_ARGUMENT_SHARE = 0.5
CHECK_CPU_SECONDS = 60.0
WRONG_FORM = "The result does not have the form that the task asks for."


class Answers(Protocol):
    """Someone's functions. `NotebookAnswers` describes the methods."""

    def begin(self, stand_ins: Sequence[Substitute], variant: int | None = None) -> None: ...

    def call(self, name: str, args: tuple[Any, ...], repeat: int) -> Call: ...

    def names(self, name: str) -> Names: ...

    def search(self, name: str, variants: Sequence[int], args: tuple[Any, ...]) -> dict[int, Any]: ...

    def change(self, name: str, variant: int) -> Change: ...


@dataclass
class Outcome:
    """One run of one check."""

    check: Check
    calls: list[Call]
    reason: str | None
    """None when the check passed."""


@dataclass
class Attempt:
    """One run of an exercise's checks, with certain stand-ins."""

    name: str
    stand_ins: Sequence[StandIn]
    outcomes: list[Outcome] = field(default_factory=list)
    share: float = 0.0
    constant: bool = False
    ready_made: Hint | None = None

    @property
    def calls(self) -> list[Call]:
        """All calls of the function, in order."""
        return [call for outcome in self.outcomes for call in outcome.calls]

    @property
    def failed(self) -> list[Outcome]:
        """The checks that failed."""
        return [outcome for outcome in self.outcomes if outcome.reason is not None]

    @property
    def fatal(self) -> bool:
        """Whether it crashed or reached a limit."""
        return any(call.fatal for call in self.calls)

    @property
    def halved(self) -> bool:
        """Whether it changed an argument."""
        return any(call.changed for call in self.calls)

    @property
    def blank(self) -> bool:
        """Whether there is no answer to try."""
        return all(not_attempted(self.name, call) for call in self.calls)

    @property
    def unreadable(self) -> bool:
        """Whether a syntax error stopped every call."""
        return all(map(is_syntax_error, self.calls))

    @property
    def stood_in(self) -> list[str]:
        """The exercises whose stand-ins were called."""
        return [each.order.name for each in self.stand_ins if each.called]


class Examiner:
    """The hidden checks of one assignment, with the inputs of one seed."""

    def __init__(self, solutions: Solutions, seed: str, session: CheckSession) -> None:
        self._solutions, self._session = solutions, session
        self._seed = f"{seed}/{solutions.folder.name}"
        self._reference = Reference(solutions.reference)
        self._replays = Replays()
        self.checks: dict[str, list[Check]] = {name: [] for name in solutions.names}
        self._sort_checks()

    def attempt(
        self, name: str, answers: Answers, stand_ins: Sequence[StandIn] = (), until_failure: bool = False
    ) -> Attempt:
        """Run the checks, and work out the share of the points that they earn."""
        answers.begin(stand_ins)
        attempt = Attempt(name, stand_ins)
        for check in self.checks[name]:
            attempt.outcomes.append(self.run(name, check, answers))
            if attempt.failed and (until_failure or attempt.fatal or attempt.blank or attempt.unreadable):
                break
        attempt.share = (len(attempt.outcomes) - len(attempt.failed)) / len(self.checks[name])
        attempt.constant = attempt.share < 1 and self._is_constant(name, attempt.calls)
        attempt.ready_made = self._ready_made(name, attempt.calls)
        if attempt.constant or attempt.ready_made:
            attempt.share = 0.0
        if attempt.halved:
            attempt.share *= CHANGED_ARGUMENT_SHARE
        return attempt

    def run(self, name: str, check: Check, answers: Answers) -> Outcome:
        """Run one check, within an attempt that has begun."""
        calls, reason = self._replays.run(check, answers.call, functools.partial(self._judge, name, check))
        return Outcome(check, calls, reason)

    def expected(self, name: str, call: Call) -> Call:
        """What the reference does in this call."""
        return imitate(getattr(self._solutions.reference, name), call)

    def _sort_checks(self) -> None:
        """Run each check on the reference. That tests the check, and shows which exercise it belongs to."""
        answers = LocalAnswers(vars(self._solutions.reference), seconds=CHECK_CPU_SECONDS)
        for check in self._session.checks:
            answers.begin([])
            student, error = self._execute(check, answers.call)
            called = {name for name, _ in calls_of(student)}
            if error is not None:
                raise GraderFault(f"the check {check.item.name} fails on the reference: {_describe(error)}")
            if len(called) != 1 or not called <= self.checks.keys():
                raise GraderFault(f"the check {check.item.name} must call exactly one exercise of `student`")
            self.checks[called.pop()].append(check)
        for name, checks in self.checks.items():
            if not checks:
                raise GraderFault(f"no hidden check in solutions/{self._solutions.folder.name} calls `{name}`")

    def _execute(self, check: Check, caller: Caller) -> tuple[Student, BaseException | None]:
        student = Student(self._solutions.reference, caller)
        endless = GraderFault(f"the check {check.item.name} does not finish")
        with np.errstate(all="ignore"), cpu_limit(CHECK_CPU_SECONDS, endless, "VIRTUAL"):
            error = self._session.run(check, Seat(student, self._reference, self._seed))
        if isinstance(error, GraderFault | Unreadable):
            raise error
        return student, error

    def _judge(self, name: str, check: Check, caller: Caller) -> str | None:
        """Why the check fails, or None."""
        student, error = self._execute(check, caller)
        if error is None:
            return None
        calls = [call for _, call in calls_of(student)]
        if calls and isinstance(error, AssertionError):
            return str(error).strip()[:400]
        # An odd result can trip a check up. If the results were right, the fault is the check's.
        same = self._solutions.exercise(name).same
        if any(not agree(same, call.value, self.expected(name, call).value) for call in calls):
            return WRONG_FORM
        raise GraderFault(f"the check {check.item.name} raised {_describe(error)}")

    def _ready_made(self, name: str, calls: list[Call]) -> Hint | None:
        allowed = allowed_twins(self._solutions, name) if any(call.twins for call in calls) else []
        return ready_made_hint(calls, self._solutions.exercise(name).ready_made, allowed)

    def _is_constant(self, name: str, calls: list[Call]) -> bool:
        results = [call for call in calls if not call.error]
        if len(results) < 2 or _differ(results):
            return False
        return _differ([self.expected(name, call) for call in results])


def allowed_twins(solutions: Solutions, name: str) -> list[str]:
    """The twins of banned routines that the teacher allows, by naming them in a right answer."""
    right = [each.function for each in solutions.alternatives if each.exercise == name]
    named = {word for each in [getattr(solutions.reference, name), *right] for word in names_in(each.__code__)}
    return sorted(twin for twin in IN_THE_STANDARD_LIBRARY.values() if twin.rpartition(".")[2] in named)


def _describe(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:200]


def _differ(calls: list[Call]) -> bool:
    """Whether the results differ in more than their size."""
    essences = (pickle.dumps(_essence(call.value[0] if call.repeat else call.value)) for call in calls)
    first = next(essences)
    return any(other != first for other in essences)


def _essence(value: Any) -> Any:
    """A result's contents, or its one value if it is filled with that."""
    if isinstance(value, tuple):
        return [_essence(part) for part in value]
    try:
        array = as_array(value)
    except Mismatch:
        items = value.ravel().tolist() if isinstance(value, np.ndarray) else value
        kinds = set(map(repr, items)) if isinstance(items, list) else set()
        return kinds.pop() if len(kinds) == 1 else repr(items)
    if array.size and (array == array.flat[0]).all():
        return array.flat[0]
    return array.tobytes()
