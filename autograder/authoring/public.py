"""Writes a release's self-check: its code, and recorded outputs in place of the reference and the mistakes."""

import dataclasses
import functools
import json
import pickle
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder import selfcheck
from autograder.authoring.hints import read_hints
from autograder.checks import Answer
from autograder.checks.loading import Solutions
from autograder.checks.tasks import Tasks
from autograder.judge.attempts import allowed_twins
from autograder.judge.explain import wrong_axis
from autograder.judge.local import limited_call, seed_global_generators
from autograder.model.errors import UserError
from autograder.model.files import digest_files
from autograder.selfcheck import compare, plain
from autograder.selfcheck.calling import Call
from autograder.selfcheck.diagnose import agree
from autograder.selfcheck.personal import DATA_MODULE

_INPUTS = ("reference", "exercises", "mistakes", "alternatives", "rules")


def write_selfcheck(solutions: Path, target: Path, previous: Path) -> None:
    target.mkdir()
    for file in Path(selfcheck.__file__).parent.glob("*.py"):
        shutil.copyfile(file, target / file.name)
    if (solutions / "rules.py").exists():
        rules = (solutions / "rules.py").read_text(encoding="utf-8")
        (target / "rules.py").write_text(rules.replace("from autograder.selfcheck.", "from ."), encoding="utf-8")
    _write_lesson(solutions, target)
    built_from = digest_files([Path(__file__), Path(plain.__file__), *(solutions / f"{n}.py" for n in _INPUTS)])
    # Last digits and eigenvector signs differ between machines, so unchanged inputs keep their recording.
    recorded = previous / "examples.json"
    if recorded.exists() and built_from in recorded.read_text(encoding="utf-8")[:100]:
        shutil.copyfile(recorded, target / recorded.name)
        return
    loaded = Solutions(solutions)
    records = {"built_from": built_from, "exercises": {name: record(loaded, name) for name in loaded.names}}
    (target / recorded.name).write_text(json.dumps(records, separators=(",", ":")) + "\n", encoding="utf-8")


def _write_lesson(solutions: Path, target: Path) -> None:
    """The hints, and of the personal tasks only their data and the form of their answers."""
    forms = {name: dataclasses.asdict(task.form) for name, task in Tasks(solutions).by_name.items()}
    if forms:
        shutil.copyfile(solutions / f"{DATA_MODULE}.py", target / f"{DATA_MODULE}.py")
    lesson = {"hints": read_hints(solutions), "tasks": forms}
    (target / "lesson.json").write_text(json.dumps(lesson, indent=1) + "\n", encoding="utf-8")


def record(solutions: Solutions, name: str) -> dict[str, Any]:
    exercise = solutions.exercise(name)
    reference = getattr(solutions.reference, name)

    def run(function: Callable[..., Any], args: tuple[Any, ...]) -> Call:
        seed_global_generators()
        return limited_call(function, pickle.loads(pickle.dumps(args)), exercise.repeat)

    examples = []
    for args in exercise.examples:
        accepted: list[Any] = []
        for function in [reference, *(each.function for each in solutions.alternatives if each.exercise == name)]:
            made = run(function, args)
            if made.error:
                raise UserError(f"`{function.__name__}` fails on a public example: {made.error}: {made.detail}")
            if not any(agree(exercise.same, made.value, value) for value in accepted):
                accepted.append(made.value)
        examples.append({"args": plain.encode(args), "accepted": [plain.encode(value) for value in accepted]})

    def recorded(mistake: Answer) -> dict[str, Any]:
        calls = [run(mistake.function, args) for args in exercise.examples]
        reports = [_report(each) for each in calls]
        return {"id": mistake.mistake, "hint": mistake.hint, "reports": reports}

    mistakes = [each for each in solutions.mistakes if each.exercise == name] + wrong_axis(name, reference)
    return {
        "parameters": solutions.parameters(name),
        "same": _address(exercise.same, name),
        "repeat": exercise.repeat,
        "ready_made": list(exercise.ready_made),
        "allowed": allowed_twins(solutions, name),
        "examples": examples,
        "mistakes": [recorded(each) for each in mistakes],
    }


def _report(made: Call) -> dict[str, Any]:
    if made.error:
        return {"error": made.error, "detail": made.detail}
    return {"value": plain.encode(made.value)}


def _address(same: Any, name: str) -> list[Any]:
    options = {}
    if isinstance(same, functools.partial):
        same, options = same.func, same.keywords
    module = {compare.__name__: "compare", "rules": "rules"}.get(same.__module__)
    if module is None or not same.__qualname__.isidentifier():
        raise UserError(f"The `same` of `{name}` must be a function from compare or rules.py, or a partial of one.")
    return [module, same.__name__, options]
