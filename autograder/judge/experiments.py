"""Looks for the cause of a failure that no catalogue lists, by changing one thing and calling the function again."""

import itertools
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.judge.attempts import Answers, Attempt, Examiner
from autograder.judge.traits import TRAITS, has_floats
from autograder.sandbox.slips import Part
from autograder.sandbox.variants import MAX_VARIANTS
from autograder.selfcheck.calling import Call
from autograder.selfcheck.compare import as_array
from autograder.selfcheck.diagnose import Hint, Same, Trial, agree

VARIANTS_AT_ONCE = 40
MAX_FULL_RUNS = 4
MAX_INPUTS = 3


@dataclass
class Experiments:
    examiner: Examiner
    answers: Answers
    attempt: Attempt
    trials: list[Trial]
    same: Same
    conventions: Callable[[Call], list[Any]]

    def hint(self) -> Hint | None:
        """What the first experiment with a clear outcome shows."""
        self.answers.begin(self.attempt.stand_ins)
        if self._wrong[0].call.repeat:
            # Single draws can show only an error or a wrong shape.
            shows_in_one_draw = not self._fits(self._wrong[0].call, self._wrong[0])
            return self._one_slip() if shows_in_one_draw else self._other_randomness()
        return self._changing_results() or self._awkward_input() or self._one_slip()

    @property
    def _wrong(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.wrong]

    def _call(self, args: tuple[Any, ...], repeat: int = 0) -> Call:
        return self.answers.call(self.attempt.name, args, repeat)

    def _fits(self, call: Call, trial: Trial) -> bool:
        return not call.error and self._may_be_right(call.value[0] if call.repeat else call.value, trial)

    def _may_be_right(self, value: Any, trial: Trial) -> bool:
        if trial.call.repeat:
            return agree(_same_shape, value, trial.expected[0])
        return any(agree(self.same, value, each) for each in [trial.expected, *trial.conventions()])

    def _other_randomness(self) -> Hint | None:
        one, other = (self._call(self._wrong[0].call.args, repeat=12) for _ in range(2))
        if one.error or other.error or one.digest == other.digest:
            return None
        return Hint("other-randomness", "The same `rng` gives different draws. Does every draw use `rng`?")

    def _changing_results(self) -> Hint | None:
        first = self._wrong[0].call
        again = self._call(first.args)
        if first.error or again.error or first.digest == again.digest or agree(self.same, again.value, first.value):
            return None
        causes = "Does it draw random numbers, keep values from earlier calls, or leave parts of `np.empty` unfilled?"
        return Hint("changing-results", f"The same input gives different results from call to call. {causes}", first)

    def _awkward_input(self) -> Hint | None:
        """Takes one awkward trait out of each wrong input. If all are then right, that trait is the cause."""
        if any(self._fits(trial.call, trial) for trial in self._wrong):
            return None
        # Labels and indices are integers in every call, and must stay so.
        data = {place for trial in self.trials for place, arg in enumerate(trial.call.args) if has_floats(arg)}
        for trait in TRAITS:
            plainer = [trait.remove(trial.call.args, data) for trial in self._wrong]
            if all(plainer) and all(self._is_right_for(args) for args in plainer if args):
                return Hint(trait.name, trait.hint)
        return None

    def _is_right_for(self, args: tuple[Any, ...]) -> bool:
        name, call = self.attempt.name, self._call(args)
        expected = self.examiner.expected(name, call)
        trial = Trial(call, expected.value, False, conventions=lambda: self.conventions(call))
        return not expected.error and self._fits(call, trial)

    def _one_slip(self) -> Hint | None:
        """Search-based repair: a single edit that passes every check shows where the fault is."""
        for variant in itertools.islice(self._promising_variants(), MAX_FULL_RUNS):
            change = self.answers.change(self.attempt.name, variant)
            # Taking out a condition that raises an error says nothing about when it holds.
            raises = any(trial.call.place == change.place for trial in self._wrong)
            hides_an_error = raises and change.part in (Part.TOO_OFTEN, Part.TOO_SELDOM)
            if not hides_an_error and self._passes_all_checks(variant):
                helper = "" if change.inside == self.attempt.name else f" of `{change.inside}`"
                text = f"Every check passes after one small change at {change.place}{helper}. Look at {change.part}."
                return Hint("one-slip", text)
        return None

    def _promising_variants(self) -> Iterator[int]:
        """Those that get a few wrong inputs right, and keep a right one so."""
        right = [trial for trial in self.trials if trial.judged and not trial.wrong and self._fits(trial.call, trial)]
        inputs = sorted(self._wrong, key=_size)[:MAX_INPUTS] + sorted(right, key=_size)[:MAX_INPUTS]
        for start in range(0, MAX_VARIANTS, VARIANTS_AT_ONCE):
            self.answers.begin(self.attempt.stand_ins)
            variants = list(range(start, start + VARIANTS_AT_ONCE))
            for trial in inputs:
                results = self.answers.search(self.attempt.name, variants, trial.call.args) if variants else {}
                variants = [number for number, value in results.items() if self._may_be_right(value, trial)]
            yield from variants

    def _passes_all_checks(self, variant: int) -> bool:
        self.answers.begin(self.attempt.stand_ins, variant)
        checks = self.examiner.checks[self.attempt.name]
        return all(self.examiner.run(self.attempt.name, check, self.answers).reason is None for check in checks)


def _size(trial: Trial) -> int:
    return len(pickle.dumps(trial.call.args))


def _same_shape(got: Any, expected: Any) -> None:
    as_array(got, np.shape(expected))
