"""Tries a function on an exercise's public examples, with the outputs that `clusterlab build` recorded."""

from __future__ import annotations

import importlib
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
    not_attempted,
    ready_made_hint,
)
from .names import inspect_names
from .show import labelled, show, show_arguments
from .tripwires import Tripwires, loaded

REPEATED_DRAWS = 20


@dataclass
class Verdict:
    passed: bool
    text: str
    mistake: str | None = None


def comparison(record: dict[str, Any]) -> Same:
    module, name, options = record["same"]
    return partial(getattr(importlib.import_module(f".{module}", __package__), name), **options)


def try_examples(name: str, namespace: dict[str, Any], record: dict[str, Any], same: Same) -> Verdict:
    function = namespace.get(name)
    if not callable(function):
        return Verdict(False, f"✗ There is no function `{name}` yet. Run its cell; is the name used for a variable?")
    trials = _trials(function, record, same)
    calls = [trial.call for trial in trials]
    if calls and all(not_attempted(name, each) for each in calls):
        return Verdict(False, f"○ {describe_failure(name, calls[0])}")

    parameters = record["parameters"]
    hint = ready_made_hint(_watched(name, namespace, calls, record["ready_made"]), record["ready_made"])
    wrong = next((trial for trial in trials if trial.wrong), None)
    if hint is None and wrong is not None:
        known = [
            KnownMistake(each["id"], each["hint"], partial(_recorded, calls, each["reports"]))
            for each in record["mistakes"]
        ]
        hint = diagnose(trials, inspect_names(function, namespace), known, same)
    hint = hint or changed_argument_hint(calls, parameters) or _other_randomness(function, calls)
    if hint is None and wrong is None:
        return Verdict(True, f"✓ `{name}` passes the public examples. Hidden checks with other inputs follow.")
    return Verdict(False, _explain(name, parameters, wrong, hint, same), hint.mistake if hint else None)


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
    watched = loaded(banned)
    if not calls or not watched:
        return []
    tripwires = Tripwires()
    try:
        tripwires.install(watched)
        made = call(namespace[name], calls[0].args)
    finally:
        tripwires.remove()
    made.ran = dict(tripwires.ran)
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
    if hint is not None:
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
