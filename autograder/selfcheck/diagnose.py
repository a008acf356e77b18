"""From a function's calls to the one hint that explains them. A hint claims only what the calls and the code show."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .calling import Call
from .compare import assert_close
from .errors import in_plain_words, is_syntax_error, same_error
from .names import Names
from .patterns import find_pattern, find_place, find_wrong_form

type Same = Callable[[Any, Any], None]

# A catalogued hint may speak of code, but only results were compared.
KNOWN_MISTAKE = "Your results match a known mistake."


@dataclass(frozen=True)
class Hint:
    mistake: str | None
    text: str
    about: Call | None = None
    """The call to show with it, if it speaks of one."""


@dataclass
class Trial:
    call: Call
    expected: Any
    wrong: bool
    judged: bool = True
    """Whether `wrong` is known. A call may serve only to tell mistakes apart."""
    conventions: Callable[[], list[Any]] = list
    """The results under the task's other conventions, such as 1/(n-1) for 1/n."""


@dataclass
class KnownMistake:
    id: str
    hint: str
    outcome: Callable[[int], Call]
    """What the mistake does in the trial with this index."""
    fails_alike: Callable[[], bool] = lambda: False
    """Whether the hidden checks reject it as they reject the student's function."""


def agree(same: Same, got: Any, expected: Any) -> bool:
    """Whether `same` accepts this result."""
    try:
        with np.errstate(all="ignore"):
            same(got, expected)
    except Exception:
        return False
    return True


def not_attempted(name: str, call: Call) -> bool:
    """Whether the function is missing, or still as the release has it."""
    return call.error == "Missing" or (call.error == "NotImplementedError" and call.inside in (name, ""))


def describe_failure(name: str, call: Call) -> str:
    """What happened in a call that gave no result."""
    if call.error == "Missing":
        return f"No function `{name}` was found. Keep its name as the task gives it."
    if not_attempted(name, call):
        return f"Not attempted: `{name}` still reaches `raise NotImplementedError()`."
    in_helper = call.inside not in (name, "") and not call.inside.startswith("<")
    helper = f" in `{call.inside}`" if in_helper else ""
    place = f"{helper} at {call.place}" if call.place else ""
    detail = f" ({call.detail.strip()})" if call.detail else ""
    if call.fatal:
        return f"`{name}` {call.detail}{place}."
    if is_syntax_error(call):
        return f"`{name}` cannot run, because Python cannot read the code: {call.error}{place}{detail}."
    return f"`{name}` stopped with {call.error}{place}{detail}."


def ready_made_hint(calls: Iterable[Call], banned: Sequence[str], allowed: Collection[str] = ()) -> Hint | None:
    """Names the first banned routine that ran. `allowed` are twins that the teacher's own answers use."""
    for call in calls:
        for routine in call.ran:
            if routine in banned:
                job = "which does this exercise's whole job"
                return Hint("ready-made", f"It runs `{routine}`, {job}. Write the steps yourself.")
        for routine, twin in call.twins.items():
            if routine in banned and twin not in allowed:
                job = "a part or a copy of a routine that this task bans"
                return Hint("ready-made", f"It runs `{twin}`, {job}. Write the steps yourself.")
    return None


def changed_argument_hint(calls: Iterable[Call], parameters: Sequence[str]) -> Hint | None:
    """Names the first argument that a call changed."""
    changed = next((parameters[call.changed[0]] for call in calls if call.changed), None)
    if changed is None:
        return None
    return Hint(
        "changed-argument",
        f"It changes its argument `{changed}`, so the caller's data is damaged. Work on a copy, or build a new array.",
    )


def diagnose(
    trials: list[Trial],
    names: Callable[[], Names],
    known: Callable[[], Hint | None],
    same: Same,
    experiment: Callable[[], Hint | None] = lambda: None,
) -> Hint | None:
    """The first hint that the evidence supports. The callables take time, so they are asked late."""
    if all(_looks_right(trial, same) for trial in trials if trial.wrong):
        # A check objects to something that the results do not show, so they are no evidence.
        return known() or _unused_parameter(names())
    return (
        _no_return(trials)
        or known()
        or _global_for_parameter(names())
        or _error(trials, names, experiment)
        or _sometimes_no_return(trials)
        or _both(_pattern(trials), experiment())
        or _unused_parameter(names())
        or _only_some_shapes(trials)
        or _where_it_differs(trials)
    )


def _looks_right(trial: Trial, same: Same) -> bool:
    call = trial.call
    return not call.error and not call.repeat and agree(same, call.value, trial.expected)


def _first_draw(trial: Trial) -> tuple[Any, Any]:
    if trial.call.repeat:
        return trial.call.value[0], trial.expected[0]
    return trial.call.value, trial.expected


def _returned_none(trial: Trial) -> bool:
    return not trial.call.error and _first_draw(trial)[0] is None


def _no_return(trials: list[Trial]) -> Hint | None:
    finished = [trial for trial in trials if not trial.call.error]
    if not finished or not all(map(_returned_none, finished)):
        return None
    call = finished[0].call
    if call.printed:
        return Hint("no-return", "It prints, but returns nothing. `print` only shows a value: `return` it.", call)
    return Hint("no-return", "It returns nothing (None). Does it end in `return`, and has that a value?", call)


def _sometimes_no_return(trials: list[Trial]) -> Hint | None:
    for trial in trials:
        if trial.wrong and _returned_none(trial):
            text = "For this input it returns None. Is there a path without `return`, or a variable that stays None?"
            return Hint("no-return", text, trial.call)
    return None


def known_mistake(trials: list[Trial], known: Iterable[KnownMistake], same: Same) -> Hint | None:
    """The hint of the first mistake that does in every trial what the student's function did."""
    for mistake in known:
        if _behaves_like(mistake, trials, same) and _explains_the_failure(mistake, trials, same):
            return Hint(mistake.id, f"{KNOWN_MISTAKE} {mistake.hint}")
    return None


def _behaves_like(mistake: KnownMistake, trials: list[Trial], same: Same) -> bool:
    # The wrong ones first: they rule out most mistakes at once.
    for index in sorted(range(len(trials)), key=lambda index: not trials[index].wrong):
        ours, theirs = trials[index].call, mistake.outcome(index)
        if ours.error or theirs.error:
            if not same_error(ours, theirs):
                return False
        elif ours.digest == theirs.digest:
            continue
        elif not (agree(same, ours.value, theirs.value) or agree(assert_close, ours.value, theirs.value)):
            return False
    return any(not trial.call.error for trial in trials)


def _explains_the_failure(mistake: KnownMistake, trials: list[Trial], same: Same) -> bool:
    """Some mistakes give right results, or draws that a small sample cannot tell from right ones. They match anyone."""
    for index, trial in enumerate(trials):
        calls = trial.call, mistake.outcome(index)
        if all(call.error or not agree(same, call.value, trial.expected) for call in calls):
            return True
    return mistake.fails_alike()


def _error(trials: list[Trial], names: Callable[[], Names], experiment: Callable[[], Hint | None]) -> Hint | None:
    call = next((trial.call for trial in trials if trial.wrong and trial.call.error), None)
    if call is None:
        return None
    kind, text = in_plain_words(call) or (None, "")
    if kind == "not-a-function" or call.error == "AttributeError":
        found = names()
        for index, name in enumerate(found.rebound):
            if re.search(rf"(?<![\w.]){re.escape(name)}\s*[.(]", call.place):
                line = "".join(found.rebindings[index : index + 1])
                culprit = f"The line `{line}`" if line else "Another line of the notebook"
                text = f"{culprit} rebinds the name `{name}`, which this function needs. Rename that variable."
                return Hint("rebound-name", text, call)
    hint = Hint(kind, text, call)
    return hint if kind == "unknown-name" else _both(hint, experiment())


def _global_for_parameter(names: Names) -> Hint | None:
    # A name such as EPS is a constant, and rightly global.
    variables = [name for name in names.variables if len(name) == 1 or not name.isupper()]
    if not (names.unused and variables):
        return None
    text = f"It reads the global variable `{variables[0]}` and never uses its parameter `{names.unused[0]}`."
    return Hint("uses-global", text)


def _results(trials: list[Trial], wrong: bool) -> list[Trial]:
    return [trial for trial in trials if trial.judged and trial.wrong == wrong and not trial.call.error]


def _pattern(trials: list[Trial]) -> Hint | None:
    wrong, right = _results(trials, wrong=True), _results(trials, wrong=False)
    if not wrong:
        return None
    # Two right draws differ in their values, so of those only the form says anything.
    for expected in () if wrong[0].call.repeat else _conventions([*wrong, *right]):
        results = [(trial.call.value, each) for trial, each in zip([*wrong, *right], expected, strict=True)]
        if pattern := find_pattern(results[: len(wrong)], results[len(wrong) :]):
            return Hint(*pattern, wrong[0].call)
    all_expected = [trial.expected[0] if trial.call.repeat else trial.expected for trial in trials]
    pattern = find_wrong_form([_first_draw(trial) for trial in wrong], all_expected)
    return Hint(*pattern, wrong[0].call) if pattern else None


def _conventions(trials: list[Trial]) -> Iterator[Sequence[Any]]:
    """The expected results under each convention in turn."""
    yield [trial.expected for trial in trials]
    yield from zip(*(trial.conventions() for trial in trials), strict=False)


def _only_some_shapes(trials: list[Trial]) -> Hint | None:
    """Code written for points in the plane is a common kind."""
    wrong = [_features(trial) for trial in trials if trial.wrong]
    right = [_features(trial) for trial in _results(trials, wrong=False)]
    if min(wrong) > 2 and right.count(2) >= 3 and max(right) == 2:
        return Hint("two-features", "It is right for 2 features, and wrong each time there are more. Does it assume 2?")
    return None


def _features(trial: Trial) -> int:
    data = trial.call.args[0] if trial.call.args else None
    return data.shape[1] if isinstance(data, np.ndarray) and data.ndim == 2 else 0


def _where_it_differs(trials: list[Trial]) -> Hint | None:
    wrong = [trial for trial in _results(trials, wrong=True) if not trial.call.repeat]
    if not wrong:
        return None
    for expected in _conventions(wrong):
        if place := find_place([(trial.call.value, each) for trial, each in zip(wrong, expected, strict=True)]):
            return Hint(*place, wrong[0].call)
    return None


def _both(first: Hint | None, second: Hint | None) -> Hint | None:
    if first and second:
        return Hint(first.mistake or second.mistake, f"{first.text} {second.text}".strip(), first.about)
    return first or second


def _unused_parameter(names: Names) -> Hint | None:
    if not names.unused:
        return None
    return Hint("unused-parameter", f"It never uses its parameter `{names.unused[0]}`. Where does that belong?")
