"""Tries a function on an exercise's public examples, with the outputs that `clusterlab build` recorded."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from . import plain
from .calling import Call, call
from .diagnose import (
    Hint,
    KnownMistake,
    Same,
    Trial,
    agree,
    changed_argument_hint,
    describe_failure,
    diagnose,
    known_mistake,
    not_attempted,
    ready_made_hint,
)
from .lesson_cells import own_function
from .names import inspect_names
from .show import labelled, show, show_arguments
from .tripwires import Tripwires, loaded

REPEATED_DRAWS = 20


@dataclass
class Verdict:
    passed: bool
    text: str
    mistake: str | None = None
    waits_for: str | None = None
    """An earlier exercise that this one uses, and that must be mended first."""


class NotPassed(AssertionError):
    """For nbgrader's Validate, which notices only errors."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback.
        return [str(self)]


def comparison(record: dict[str, Any]) -> Same:
    """The function that says whether two results of this exercise are the same answer."""
    module, name, options = record["same"]
    return partial(getattr(importlib.import_module(f".{module}", __package__), name), **options)


def check_exercise(
    name: str, namespace: dict[str, Any], records: dict[str, Any], same_for: Callable[[str], Same] | None = None
) -> Verdict:
    """Try one exercise. If it fails while an earlier one that it uses fails too, blame that one."""

    def try_alone(each: str) -> Verdict:
        same = same_for(each) if same_for else comparison(records[each])
        return try_examples(each, namespace, records[each], same)

    verdict = try_alone(name)
    if verdict.passed or not callable(namespace.get(name)):
        return verdict
    earlier = list(records)[: list(records).index(name)]
    reached = inspect_names(own_function(namespace[name]), namespace).calls
    used = [each for each in earlier if each in reached]
    for helper in used:
        if not try_alone(helper).passed:
            text = (
                f"○ `{name}` cannot be judged yet. It uses `{helper}`, which does not pass its own check.\n"
                f'  Mend that first: run `check("{helper}")` for a hint.'
            )
            return Verdict(False, text, waits_for=helper)
    if used:
        helpers = ", ".join(f"`{each}`" for each in used)
        verdict.text += f"\n  If these lines look right, the cause may be in what they call: {helpers}."
    return verdict


def try_examples(name: str, namespace: dict[str, Any], record: dict[str, Any], same: Same) -> Verdict:
    """Try one function as it is, whatever it calls."""
    function = own_function(namespace.get(name))
    if not callable(function):
        return Verdict(False, f"✗ There is no function `{name}` yet. Run its cell; is the name used for a variable?")
    trials = _trials(function, record, same)
    calls = [trial.call for trial in trials]
    if calls and all(not_attempted(name, each) for each in calls):
        return Verdict(False, f"○ {describe_failure(name, calls[0])}")

    parameters, banned = record["parameters"], record["ready_made"]
    hint = ready_made_hint(_watched(name, namespace, calls, banned), banned, record.get("allowed", ()))
    wrong = next((trial for trial in trials if trial.wrong), None)
    if hint is None and wrong is not None:
        # A fault in making the hint must not stop the notebook.
        with contextlib.suppress(Exception):
            known = partial(known_mistake, trials, _known(record, calls), same)
            hint = diagnose(trials, partial(inspect_names, function, namespace), known, same)
    hint = hint or changed_argument_hint(calls, parameters) or _other_randomness(function, calls)
    if hint is None and wrong is None:
        return Verdict(True, f"✓ `{name}` passes the public examples. Hidden checks with other inputs follow.")
    if hint is not None:
        wrong = next((trial for trial in trials if trial.call is hint.about), wrong)
    return Verdict(False, _explain(name, parameters, wrong, hint, same), hint.mistake if hint else None)


def _known(record: dict[str, Any], calls: list[Call]) -> list[KnownMistake]:
    return [
        KnownMistake(each["id"], each["hint"], partial(_recorded, calls, each["reports"]))
        for each in record["mistakes"]
    ]


def _trials(function: Any, record: dict[str, Any], same: Same) -> list[Trial]:
    trials = []
    for example in record["examples"]:
        made = call(function, plain.decode(example["args"]), record["repeat"])
        accepted = [plain.decode(value) for value in example["accepted"]]
        right = not made.error and any(agree(same, made.value, value) for value in accepted)
        trials.append(Trial(made, accepted[0], not right))
    return trials


def _watched(name: str, namespace: dict[str, Any], calls: list[Call], banned: list[str]) -> list[Call]:
    """One more call, now that the function has imported whatever it uses."""
    if not calls or not banned:
        return []
    tripwires = Tripwires()
    try:
        tripwires.install(loaded(banned), absent=banned)
        made = call(own_function(namespace[name]), calls[0].args)
    finally:
        tripwires.remove()
    made.ran, made.twins = dict(tripwires.ran), tripwires.twins
    return [made]


def _other_randomness(function: Any, calls: list[Call]) -> Hint | None:
    for first in calls:
        if first.repeat and not first.error:
            again = call(function, first.args, min(first.repeat, REPEATED_DRAWS))
            if not again.error and plain.encode(again.value) != plain.encode(first.value[: again.repeat]):
                return Hint("other-randomness", "The same `rng` gives different draws. Take all randomness from it.")
    return None


def _recorded(calls: list[Call], reports: list[Any], index: int) -> Call:
    return Call.from_report(calls[index].args, calls[index].repeat, reports[index])


def _explain(name: str, parameters: list[str], wrong: Trial | None, hint: Hint | None, same: Same) -> str:
    lines = [f"✗ `{name}` is not right yet."]
    if wrong is not None:
        made = wrong.call
        lines.append(labelled("  called with  ", show_arguments(parameters, made.args)))
        if made.printed:
            lines.append(labelled("  it printed   ", made.printed.rstrip()))
        if made.error:
            lines.append(f"  {describe_failure(name, made)}")
        elif made.repeat:
            lines.append(f"  {_reason(same, made.value, wrong.expected)}")
        else:
            lines += [labelled("  it returned  ", show(made.value)), labelled("  expected     ", show(wrong.expected))]
    if hint is not None and hint.text:
        lines.append(f"  Hint: {hint.text}")
    return "\n".join(lines)


def _reason(same: Same, got: Any, expected: Any) -> str:
    try:
        same(got, expected)
    except AssertionError as mismatch:
        return str(mismatch)
    except Exception:
        pass
    return "The results do not have the form that the task asks for."
