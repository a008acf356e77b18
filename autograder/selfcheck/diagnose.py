"""From a function's calls to the one hint that explains them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .calling import Call
from .compare import assert_close
from .names import Names
from .patterns import find_pattern

type Same = Callable[[Any, Any], None]

_ERROR_HINTS = [
    ("RecursionError", "", "The function calls itself without end."),
    ("MemoryError", "", "It asks for more memory than any answer needs. Check the shapes of your arrays."),
    ("SystemExit", "", "`exit()` ends the whole program. Use `return` to leave a function."),
    ("UFuncTypeError|_UFuncOutputCastingError", "", "An integer array cannot take decimals in place (`+=`, `/=`)."),
    ("ZeroDivisionError", "", "Which count or length is 0 for this input?"),
    ("ValueError", "broadcast|not aligned|mismatch in its core", "Two shapes do not fit. Print each array's `.shape`."),
    ("ValueError", "truth value", "`if`, `and` and `max` need one value, not an array."),
    ("IndexError|KeyError", "", "An index or label does not exist. Does the code assume a size or a numbering?"),
    ("NameError", "", "Is it misspelt, not imported, or a variable of a demo cell? Use the function's parameters."),
]


@dataclass(frozen=True)
class Hint:
    mistake: str | None
    text: str


@dataclass
class Trial:
    call: Call
    expected: Any
    wrong: bool


@dataclass
class KnownMistake:
    id: str
    hint: str
    outcome: Callable[[int], Call]
    """What the mistake does in the trial with this index."""


def agree(same: Same, got: Any, expected: Any) -> bool:
    try:
        with np.errstate(all="ignore"):
            same(got, expected)
    except Exception:
        return False
    return True


def not_attempted(name: str, call: Call) -> bool:
    return call.error == "Missing" or (call.error == "NotImplementedError" and call.inside in (name, ""))


def describe_failure(name: str, call: Call) -> str:
    """What happened in a call that gave no result."""
    if call.error == "Missing":
        return f"No function `{name}` was found. Keep its name as the task gives it."
    if not_attempted(name, call):
        return f"Not attempted: `{name}` still reaches `raise NotImplementedError()`."
    helper = f" in `{call.inside}`" if call.inside not in (name, "") and not call.inside.startswith("<") else ""
    place = f"{helper} at {call.place}" if call.place else ""
    if call.fatal:
        return f"`{name}` {call.detail}{place}."
    return f"`{name}` stopped with {call.error}{place}" + (f" ({call.detail.strip()})." if call.detail else ".")


def ready_made_hint(calls: Iterable[Call], banned: Sequence[str]) -> Hint | None:
    used = next((name for call in calls for name in call.ran if name in banned), None)
    if used is None:
        return None
    return Hint("ready-made", f"It runs `{used}`, which does this exercise's whole job. Write the steps yourself.")


def changed_argument_hint(calls: Iterable[Call], parameters: Sequence[str]) -> Hint | None:
    changed = next((parameters[call.changed[0]] for call in calls if call.changed), None)
    if changed is None:
        return None
    return Hint(
        "changed-argument",
        f"It changes its argument `{changed}`, so the caller's data is damaged. Work on a copy, or build a new array.",
    )


def diagnose(trials: list[Trial], names: Names, known: Iterable[KnownMistake], same: Same) -> Hint | None:
    wrong = [trial for trial in trials if trial.wrong]
    errors = [trial.call for trial in wrong if trial.call.error]
    if names.rebound and errors:
        return _rebound(names)
    results = [_first_draw(trial) for trial in wrong if not trial.call.error]
    if results and all(trial.call.error or _first_draw(trial)[0] is None for trial in trials):
        if any(trial.call.printed for trial in wrong):
            return Hint(
                "no-return", "It prints its result but returns nothing. `print` only shows a value: `return` it."
            )
        return Hint("no-return", "It returns nothing (None). Does every path through it end in `return`?")
    for mistake in known:
        if _behaves_like(mistake, trials, same):
            return Hint(mistake.id, mistake.hint)
    if names.unused and names.variables:
        return Hint(
            "uses-global",
            f"It reads the global variable `{names.variables[0]}` and never uses its parameter `{names.unused[0]}`.",
        )
    if results and all(got is None for got, _ in results):
        return Hint("no-return", "For this input it returns nothing (None). Does every path end in `return`?")
    if errors:
        return _error_hint(errors[0])
    if names.rebound:
        return _rebound(names)
    if results and not wrong[0].call.repeat and (pattern := find_pattern(results)):
        return Hint(*pattern)
    if names.unused:
        return Hint("unused-parameter", f"It never uses its parameter `{names.unused[0]}`. Where does that belong?")
    return None


def _rebound(names: Names) -> Hint:
    line = f"The line `{names.rebindings[0]}`" if names.rebindings else "Another line of the notebook"
    return Hint("rebound-name", f"{line} rebinds the name `{names.rebound[0]}`, which this function needs. Rename it.")


def _first_draw(trial: Trial) -> tuple[Any, Any]:
    return (trial.call.value[0], trial.expected[0]) if trial.call.repeat else (trial.call.value, trial.expected)


def _error_hint(call: Call) -> Hint | None:
    for kind, detail, text in _ERROR_HINTS:
        if re.fullmatch(kind, call.error) and re.search(detail, call.detail):
            return Hint(None, text)
    return None


def _behaves_like(mistake: KnownMistake, trials: list[Trial], same: Same) -> bool:
    # The wrong ones first: they rule out most mistakes at once.
    for index in sorted(range(len(trials)), key=lambda index: not trials[index].wrong):
        ours, theirs = trials[index].call, mistake.outcome(index)
        if ours.error or theirs.error:
            if ours.error != theirs.error:
                return False
        elif not (agree(same, ours.value, theirs.value) or agree(assert_close, ours.value, theirs.value)):
            return False
    return any(not trial.call.error for trial in trials)
