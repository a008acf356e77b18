"""Turns failed checks into what the student reads: a small failing input, expected and got, and a hint."""

import functools
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from autograder.checks import Answer
from autograder.checks.loading import Solutions
from autograder.judge.local import limited_call, seed_global_generators
from autograder.judge.pictures import side_by_side
from autograder.judge.session import Check
from autograder.model.verdict import CheckResult, ExerciseResult
from autograder.selfcheck.calling import Call
from autograder.selfcheck.diagnose import (
    Hint,
    KnownMistake,
    Trial,
    agree,
    changed_argument_hint,
    describe_failure,
    diagnose,
    not_attempted,
    ready_made_hint,
)
from autograder.selfcheck.show import show, show_arguments

if TYPE_CHECKING:
    from autograder.judge.marker import Answers

CONSTANT = Hint("constant", "It gives the same result for every hidden input. Compute it from the arguments.")
WRONG_AXIS = "Your result is the expected one with rows and columns in each other's place. Check each `axis`."


@dataclass
class Outcome:
    check: Check
    calls: list[Call]
    reason: str | None
    """None when the check passed."""


@functools.lru_cache(maxsize=20_000)
def _remembered(function: Callable[..., Any], pickled_args: bytes, repeat: int) -> Call:
    seed_global_generators()
    return limited_call(function, pickle.loads(pickled_args), repeat)


def _imitate(function: Callable[..., Any], call: Call) -> Call:
    return _remembered(function, pickle.dumps(call.args), call.repeat)


def wrong_axis(name: str, reference: Callable[..., Any]) -> list[Answer]:
    """For a function of one matrix: the reference, applied along the other axis."""
    if reference.__code__.co_argcount != 1:
        return []
    return [Answer(name, lambda X: np.transpose(reference(np.transpose(X))), "wrong-axis", WRONG_AXIS)]


class Explainer:
    def __init__(self, solutions: Solutions) -> None:
        self._solutions = solutions
        self._mistakes: dict[str, list[Answer]] = {}

    def expected(self, name: str, call: Call) -> Any:
        return _imitate(getattr(self._solutions.reference, name), call).value

    def explain(
        self, mark: ExerciseResult, checks: list[Check], outcomes: list[Outcome], answers: Answers, constant: bool
    ) -> None:
        name, exercise = mark.name, self._solutions.exercise(mark.name)
        calls = [call for outcome in outcomes for call in outcome.calls]
        failed = [outcome for outcome in outcomes if outcome.reason is not None]
        if failed and all(not_attempted(name, call) for call in calls):
            mark.attempted, mark.message = False, describe_failure(name, calls[0])
            return
        mark.checks = [self._check_result(name, outcome) for outcome in outcomes]
        mark.checks += [CheckResult(each.title, False, reason="Not run.") for each in checks[len(outcomes) :]]
        changed = changed_argument_hint(calls, self._solutions.parameters(name)) if _any_changed(calls) else None
        hint = ready_made_hint(calls, exercise.ready_made)
        if failed and hint is None:
            mark.blocked = calls[-1].fatal or failed[0].calls[-1].error == "PermissionError"
            first = failed[-1] if calls[-1].fatal else failed[0]
            shown = first.calls[-1]
            mark.message = _summary(name, shown, mark.checks[[each is first for each in outcomes].index(True)])
            hint = None if calls[-1].fatal else self._diagnose(name, outcomes, answers)
            if constant and (hint is None or hint.mistake is None):
                hint = CONSTANT
            if hint is None or hint.mistake is None:
                advice = [hint.text if hint else "", "" if calls[-1].fatal else failed[0].check.hint]
                hint = Hint(changed.mistake if changed else None, " ".join(filter(None, advice)))
            if exercise.picture and not shown.error and not shown.repeat:
                mark.picture = side_by_side(exercise.picture, shown.args, shown.value, self.expected(name, shown))
        if hint or changed:
            texts = [each.text for each in (hint, changed) if each]
            mark.mistake = hint.mistake if hint else changed.mistake if changed else None
            mark.hint = " ".join(texts).strip()
        mark.message = f"{mark.message} {mark.hint}".strip()

    def _diagnose(self, name: str, outcomes: list[Outcome], answers: Answers) -> Hint | None:
        exercise = self._solutions.exercise(name)
        trials = [
            Trial(call, self.expected(name, call), outcome.reason is not None and call is outcome.calls[-1])
            for outcome in outcomes
            for call in outcome.calls
        ]
        # A check that compares after several calls need not have failed on its last one.
        if any(t.wrong and (t.call.error or not agree(exercise.same, t.call.value, t.expected)) for t in trials):
            for trial in trials:
                trial.wrong &= bool(trial.call.error) or not agree(exercise.same, trial.call.value, trial.expected)
        # The public examples are chosen to tell the known mistakes apart.
        for args in exercise.examples:
            call = answers.call(name, args, exercise.repeat)
            if call.fatal:
                break
            trials.append(Trial(call, self.expected(name, call), wrong=False))
        known = [
            KnownMistake(each.mistake or "", each.hint, functools.partial(_in_trial, each.function, trials))
            for each in self._known_mistakes(name)
        ]
        return diagnose(trials, answers.names(name), known, exercise.same)

    def _known_mistakes(self, name: str) -> list[Answer]:
        if name not in self._mistakes:
            self._mistakes[name] = [each for each in self._solutions.mistakes if each.exercise == name]
            self._mistakes[name] += wrong_axis(name, getattr(self._solutions.reference, name))
        return self._mistakes[name]

    def _check_result(self, name: str, outcome: Outcome) -> CheckResult:
        result = CheckResult(outcome.check.title, outcome.reason is None)
        if outcome.reason is not None:
            call = outcome.calls[-1]
            result.arguments = show_arguments(self._solutions.parameters(name), call.args)
            result.reason = describe_failure(name, call) if call.error else outcome.reason
            if not call.repeat:
                result.expected = show(self.expected(name, call))
                result.got = "" if call.error else show(call.value)
        return result


def _any_changed(calls: list[Call]) -> bool:
    return any(call.changed for call in calls)


def _in_trial(function: Callable[..., Any], trials: list[Trial], index: int) -> Call:
    return _imitate(function, trials[index].call)


def _summary(name: str, call: Call, result: CheckResult) -> str:
    if call.error:
        return result.reason
    arguments = _one_line(result.arguments.replace("\n ", " ").replace("\n", "; "), 240)
    if call.repeat or result.got == result.expected:
        return f"`{name}` was called with {arguments}. {result.reason}"
    return f"`{name}` returned {_one_line(result.got)} for {arguments}; {_one_line(result.expected)} is expected."


def _one_line(text: str, limit: int = 120) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[:limit] + "..."
