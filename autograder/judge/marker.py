"""Marks exercises so that each mistake is charged once: in the function that holds it, not in those that call it."""

from collections.abc import Iterator, Mapping, Sequence

from autograder.checks.loading import Solutions
from autograder.judge.attempts import Answers, Attempt, Examiner
from autograder.judge.explain import Explainer
from autograder.judge.session import CheckSession
from autograder.judge.stand_in import StandIn, model_answers
from autograder.model.verdict import ExerciseResult
from autograder.sandbox.stand_ins import Form
from autograder.selfcheck.compare import assert_close
from autograder.selfcheck.diagnose import agree

type Earlier = Mapping[str, Attempt]
"""The best attempt at each exercise that has been marked."""


class Marker:
    def __init__(
        self, solutions: Solutions, seed: str, session: CheckSession | None = None, examiner: type[Examiner] = Examiner
    ) -> None:
        self.examiner = examiner(solutions, seed, session or CheckSession(solutions.folder))
        self.explainer = Explainer(solutions, self.examiner)
        self._models = model_answers(solutions)

    def mark_all(self, answers: Answers, names: Sequence[str]) -> list[ExerciseResult]:
        """Mark these exercises, each of which may call those before it."""
        attempts: dict[str, Attempt] = {}
        for name in names:
            attempts[name] = self.best_attempt(name, answers, attempts)
        # Hints run the student's code again, so they wait until they can change no mark.
        return [self.explainer.result(attempt, answers) for attempt in attempts.values()]

    def mark(self, name: str, answers: Answers) -> ExerciseResult:
        """Mark one exercise by itself."""
        return self.mark_all(answers, [name])[0]

    def passes(self, name: str, answers: Answers) -> bool:
        """Whether the function gets full marks by itself."""
        return self.examiner.attempt(name, answers, until_failure=True).share == 1

    def best_attempt(self, name: str, answers: Answers, earlier: Earlier) -> Attempt:
        """The exercise's attempt with the stand-ins that suit it best."""
        # Stand-ins come first, because a wrong helper can send a right loop round for ever.
        faulty = [each for each in earlier.values() if each.share < 1]
        first = best = self.examiner.attempt(name, answers, self._stand_ins(faulty, Form.OWN))
        if first.share == 1 or first.fatal or first.blank or first.unreadable:
            return first
        for stand_ins in self._other_choices(first, answers, earlier):
            if self._could_improve(best, answers, stand_ins):
                other = self.examiner.attempt(name, answers, stand_ins)
                best = other if other.share > best.share else best
            if best.share == 1:
                break
        return best

    def _stand_ins(self, helpers: Sequence[Attempt], form: Form) -> list[StandIn]:
        return [self._models[each.name].stand_in(form, each.calls) for each in helpers]

    def _other_choices(self, first: Attempt, answers: Answers, earlier: Earlier) -> Iterator[list[StandIn]]:
        """Other stand-ins, under which a function that failed may yet be right."""
        if not earlier:
            return
        used = [each for each in earlier.values() if each.name in first.stood_in + answers.names(first.name).calls]
        stumbled = first.ready_made or first.halved or any(call.error for call in first.calls)
        # Even a right helper can be in the way, by returning a list where an array is assumed.
        if used and (stumbled or any(map(self._has_own_manners, used))):
            yield self._stand_ins(used, Form.REFERENCE)

        # A helper that never returned did not show which container she meant it to give.
        silent = [each.order.name for each in first.stand_ins if each.called and each.order.sample is None]
        for form in (Form.LIST, Form.SET) if silent else ():
            kept = [each for each in first.stand_ins if each.order.name not in silent]
            yield [*kept, *(self._models[name].stand_in(form) for name in silent)]

        # Two mistakes can also cancel out.
        if first.stood_in and not any(earlier[name].fatal or earlier[name].blank for name in first.stood_in):
            yield []

    def _has_own_manners(self, helper: Attempt) -> bool:
        """Whether its results differ from the reference's in more than a stand-in mends."""
        for call in helper.calls:
            expected = self.examiner.expected(helper.name, call)
            if _plain(call.containers) != _plain(expected.containers):
                return True
            if helper.share == 1 and not call.repeat and not agree(assert_close, call.value, expected.value):
                return True
        return False

    def _could_improve(self, attempt: Attempt, answers: Answers, stand_ins: list[StandIn]) -> bool:
        """A quick look, at the failed checks alone."""
        if attempt.ready_made or attempt.halved:
            return True
        answers.begin(stand_ins)
        for failure in attempt.failed:
            outcome = self.examiner.run(attempt.name, failure.check, answers)
            if outcome.reason is None:
                return True
            if outcome.calls[-1].fatal:
                break
        return False


def _plain(containers: str) -> str:
    """NumPy's float is one of Python's, and can do all that those can."""
    return containers.replace("float64float64", "float")
