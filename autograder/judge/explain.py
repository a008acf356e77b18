"""Turns an attempt into what the student reads: a small failing input, expected and got, and a hint."""

import contextlib
import functools
import re
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np

from autograder.checks import Answer
from autograder.checks.loading import Solutions
from autograder.judge.attempts import Answers, Attempt, Examiner, Outcome
from autograder.judge.draws import call_sparingly
from autograder.judge.experiments import Experiments
from autograder.judge.local import LocalAnswers, imitate
from autograder.judge.pictures import side_by_side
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
    known_mistake,
)
from autograder.selfcheck.errors import in_plain_words, is_syntax_error
from autograder.selfcheck.forms import form_of
from autograder.selfcheck.show import show, show_arguments
from autograder.selfcheck.tripwires import Tripwires

CONSTANT = Hint("constant", "Its results hold the same values for every hidden input, which earns no points.")
WRONG_AXIS = "Your result is the expected one with rows and columns in each other's place. Check each `axis`."
MAX_FAULTS = 20


def wrong_axis(name: str, reference: Callable[..., Any]) -> list[Answer]:
    """For a function of one matrix: the reference, applied along the other axis."""
    if reference.__code__.co_argcount != 1:
        return []
    return [Answer(name, lambda X: np.transpose(reference(np.transpose(X))), "wrong-axis", WRONG_AXIS)]


class Explainer:
    def __init__(self, solutions: Solutions, examiner: Examiner) -> None:
        self._solutions, self._examiner = solutions, examiner
        self._mistakes: dict[str, list[Answer]] = {}
        self._matches: dict[Hashable, Hint | None] = {}
        self._conventions: dict[str, list[Answer]] = {}
        self._failures: dict[Answer, list[tuple[str, str]]] = {}
        self.faults: list[str] = []
        """What went wrong in making hints. No student pays for that; `verify` reports it."""

    def result(self, attempt: Attempt, answers: Answers) -> ExerciseResult:
        """The attempt's share, with as much explanation as can be made."""
        result = ExerciseResult(name=attempt.name, share=attempt.share, halved=attempt.halved)
        if attempt.failed and attempt.blank:
            result.attempted, result.message = False, describe_failure(attempt.name, attempt.calls[0])
            return result
        unreadable = next(filter(is_syntax_error, attempt.calls), None)
        if attempt.failed and unreadable:
            _tell_syntax_error(result, unreadable)
            return result

        result.follow_on = attempt.stood_in
        result.blocked = attempt.fatal or any(call.error == "PermissionError" for call in attempt.calls)
        result.checks = self._check_results(attempt)
        hints = [attempt.ready_made]
        if attempt.failed and not attempt.ready_made:
            hints = self._explain_failure(result, attempt, answers)
        hints.append(changed_argument_hint(attempt.calls, self._solutions.parameters(attempt.name)))
        result.mistake = next((hint.mistake for hint in hints if hint and hint.mistake), None)
        result.hint = " ".join(hint.text for hint in hints if hint and hint.text)
        result.message = f"{result.message} {result.hint}".strip()
        return result

    def rehearsal(self) -> Iterator[Call]:
        """Works out, a call at a time, what the teacher's answers give. Later hints find that remembered."""
        for name in filter(self._examiner.checks.get, self._solutions.names):
            with self._optional(name):
                yield from self._rehearse(name)

    def _rehearse(self, name: str) -> Iterator[Call]:
        exercise = self._solutions.exercise(name)
        calls = self._examiner.attempt(name, LocalAnswers(vars(self._solutions.reference))).calls
        calls += [Call(args, exercise.repeat) for args in exercise.examples]
        yield from (self._examiner.expected(name, call) for call in calls)
        alternatives = [each for each in self._solutions.alternatives if each.exercise == name]
        for answer in self._mistakes_of(name) + alternatives:
            yield from (imitate(answer.function, call) for call in calls)

    @contextlib.contextmanager
    def _optional(self, name: str) -> Iterator[None]:
        """A fault in here loses only what was being made."""
        try:
            yield
        except Exception as error:
            self.faults = [*self.faults, f"{name}: {type(error).__name__}: {error}"][:MAX_FAULTS]

    def _explain_failure(self, result: ExerciseResult, attempt: Attempt, answers: Answers) -> list[Hint | None]:
        """Fills in the message, the advice and the picture, and returns the hints."""
        name, hint = attempt.name, None
        if not attempt.fatal:
            with self._optional(name):
                hint = self._diagnose(attempt, answers)
        shown = _failure_to_show(attempt, hint)
        call = shown.calls[-1]
        result.message = _summary(name, call, result.checks[attempt.outcomes.index(shown)])
        if not any(each.error for each in attempt.calls):
            result.advice = shown.check.hint
        picture = self._solutions.exercise(name).picture
        if picture and not call.error and not call.repeat:
            with self._optional(name):
                result.picture = side_by_side(picture, call.args, call.value, self._expected(name, call))
        # The rule needs a word only where it took points, or where nothing else explains the result.
        took_points = len(attempt.failed) < len(attempt.outcomes)
        return [hint, CONSTANT if attempt.constant and (took_points or hint is None) else None]

    def _expected(self, name: str, call: Call) -> Any:
        return self._examiner.expected(name, call).value

    def _diagnose(self, attempt: Attempt, answers: Answers) -> Hint | None:
        name, same = attempt.name, self._solutions.exercise(attempt.name).same
        trials = self._hidden_trials(attempt) + self._public_trials(attempt, answers)
        known = functools.partial(self._known_mistake, attempt, trials)

        def experiment() -> Hint | None:
            with self._optional(name):
                conventions = functools.partial(self._under_conventions, name)
                return Experiments(self._examiner, answers, attempt, trials, same, conventions).hint()

        return diagnose(trials, functools.partial(answers.names, name), known, same, experiment)

    def _known_mistake(self, attempt: Attempt, trials: list[Trial]) -> Hint | None:
        """Remembered by the results, since a class makes the same mistakes many times."""
        name = attempt.name
        key = name, *(trial.call.digest for trial in trials)
        if key not in self._matches:
            known = [self._as_known(mistake, trials, attempt) for mistake in self._mistakes_of(name)]
            self._matches[key] = known_mistake(trials, known, self._solutions.exercise(name).same)
        return self._matches[key]

    def _hidden_trials(self, attempt: Attempt) -> list[Trial]:
        """Every call of the checks. A call counts as wrong if a check stopped at it."""
        stopped_at = [outcome.calls[-1] for outcome in attempt.failed]
        trials = []
        for call in attempt.calls:
            wrong = any(call is each for each in stopped_at)
            conventions = functools.partial(self._under_conventions, attempt.name, call)
            trials.append(Trial(call, self._expected(attempt.name, call), wrong, conventions=conventions))
        # A check that compares after several calls need not have failed on its last one.
        same = self._solutions.exercise(attempt.name).same
        suspects = [trial for trial in trials if trial.wrong]
        innocent = [each for each in suspects if not each.call.error and agree(same, each.call.value, each.expected)]
        if len(innocent) < len(suspects):
            for trial in innocent:
                trial.wrong = False
        return trials

    def _public_trials(self, attempt: Attempt, answers: Answers) -> list[Trial]:
        """The public examples, which are chosen to tell the known mistakes apart."""
        exercise = self._solutions.exercise(attempt.name)
        answers.begin(attempt.stand_ins)
        reference = getattr(self._solutions.reference, attempt.name)
        models = [reference, *(each.function for each in self._mistakes_of(attempt.name))]
        trials = []
        for args in exercise.examples:
            call = call_sparingly(answers.call, models, attempt.name, args, exercise.repeat)
            if call.fatal:
                break
            trials.append(Trial(call, self._expected(attempt.name, call), wrong=False, judged=False))
        return trials

    def _under_conventions(self, name: str, call: Call) -> list[Any]:
        """The results of those right answers that differ from the reference on a public example."""
        if name not in self._conventions:
            right = [each for each in self._solutions.alternatives if each.exercise == name]
            self._conventions[name] = [each for each in right if self._differs_from_reference(each)]
        in_form = form_of(self._expected(name, call))
        return [in_form(imitate(each.function, call).value) for each in self._conventions[name]]

    def _differs_from_reference(self, answer: Answer) -> bool:
        exercise = self._solutions.exercise(answer.exercise)
        for example in (Call(args, exercise.repeat) for args in exercise.examples):
            expected = self._expected(answer.exercise, example)
            if not agree(exercise.same, imitate(answer.function, example).value, expected):
                return True
        return False

    def _mistakes_of(self, name: str) -> list[Answer]:
        if name not in self._mistakes:
            catalogued = [each for each in self._solutions.mistakes if each.exercise == name]
            self._mistakes[name] = catalogued + wrong_axis(name, getattr(self._solutions.reference, name))
        return self._mistakes[name]

    def _as_known(self, mistake: Answer, trials: list[Trial], attempt: Attempt) -> KnownMistake:
        return KnownMistake(
            id=mistake.mistake or "",
            hint=mistake.hint,
            outcome=lambda index: imitate(mistake.function, trials[index].call),
            fails_alike=lambda: self._failures_of(mistake) == _failures(attempt),
        )

    def _failures_of(self, mistake: Answer) -> list[tuple[str, str]]:
        if mistake not in self._failures:
            name, tripwires = mistake.exercise, Tripwires()
            try:
                tripwires.install(self._solutions.exercise(name).watch)
                answers = LocalAnswers({name: mistake.function}, tripwires)
                self._failures[mistake] = _failures(self._examiner.attempt(name, answers))
            finally:
                tripwires.remove()
        return self._failures[mistake]

    def _check_results(self, attempt: Attempt) -> list[CheckResult]:
        results = []
        for outcome in attempt.outcomes:
            results.append(CheckResult(outcome.check.title, outcome.reason is None, reason=outcome.reason or ""))
            if outcome.reason is not None:
                with self._optional(attempt.name):
                    self._show_call(results[-1], attempt.name, outcome.calls[-1])
        not_run = self._examiner.checks[attempt.name][len(results) :]
        return results + [CheckResult(check.title, False, reason="Not run.") for check in not_run]

    def _show_call(self, result: CheckResult, name: str, call: Call) -> None:
        if call.error:
            result.reason = describe_failure(name, call)
        result.arguments = show_arguments(self._solutions.parameters(name), call.args)
        if not call.repeat:
            result.expected = show(self._expected(name, call))
            result.got = "" if call.error else show(call.value)


def _tell_syntax_error(result: ExerciseResult, call: Call) -> None:
    """Nothing of the code ran, so there is nothing else to say."""
    reason = describe_failure(result.name, call)
    result.checks = [CheckResult("Python can read the code", False, reason=reason)]
    result.mistake, result.hint = in_plain_words(call) or (None, "")
    result.message = f"{reason} {result.hint}"


def _failures(attempt: Attempt) -> list[tuple[str, str]]:
    """Which checks fail, and why, with the numbers left out."""
    return [(each.check.title, re.sub(r"[-\d.]+", "", each.reason or "")) for each in attempt.failed]


def _failure_to_show(attempt: Attempt, hint: Hint | None) -> Outcome:
    if attempt.fatal:
        return attempt.failed[-1]
    for outcome in attempt.failed:
        if hint and outcome.calls[-1] is hint.about:
            return outcome
    return attempt.failed[0]


def _summary(name: str, call: Call, result: CheckResult) -> str:
    if call.error:
        return result.reason
    arguments = _one_line(result.arguments.replace("\n ", " ").replace("\n", "; "), 240)
    if call.repeat or not result.got or result.got == result.expected:
        return f"`{name}` was called with {arguments}. {result.reason}"
    return f"`{name}` returned {_one_line(result.got)} for {arguments}; {_one_line(result.expected)} is expected."


def _one_line(text: str, limit: int = 120) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[:limit] + "..."
