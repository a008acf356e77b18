"""The judge's side of calling the functions of a running notebook."""

import pickle
import time
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

from autograder.model.settings import Limits
from autograder.sandbox.notebook import RunningNotebook
from autograder.sandbox.process import Ended, StudentProcess
from autograder.selfcheck import plain
from autograder.selfcheck.calling import Call, printable
from autograder.selfcheck.names import Names

MAX_STAND_IN_ITEMS = 20_000


class NotebookAnswers:
    def __init__(self, notebook: RunningNotebook, limits: Limits) -> None:
        self._notebook, self._limits = notebook, limits
        self._begun_in: StudentProcess | None = None
        self._stand_ins: Mapping[str, Callable[..., Call]] = {}
        self._stand_in_seconds = 0.0
        self._names: dict[str, Names] = {}

    def begin(self, stand_ins: Mapping[str, Callable[..., Call]]) -> None:
        self._stand_ins, self._stand_in_seconds, self._begun_in = stand_ins, 0.0, None

    def call(self, name: str, args: tuple[Any, ...], repeat: int) -> Call:
        process = self._notebook.run()
        try:
            if self._begun_in is not process:
                process.allow(self._limits.exercise_seconds)
                process.request("begin", list(self._stand_ins))
                self._begun_in = process
            report = process.request("call", name, pickle.dumps(args), repeat, interim=self._answer_stand_in)
            return self._notebook.validated(process, args, repeat, report)
        except Ended as ended:
            return self._notebook.fatal_call(args, repeat, ended)

    def _answer_stand_in(self, message: dict[str, Any]) -> tuple[str, str, Any]:
        name, arguments = message.get("stand_in"), plain.decode(message.get("arguments"), MAX_STAND_IN_ITEMS)
        kinds = tuple(map(type, arguments)) if isinstance(arguments, tuple) else ()
        if not isinstance(name, str) or name not in self._stand_ins or kinds != (tuple, dict):
            raise ValueError
        began = time.process_time()
        made = self._stand_ins[name](*arguments)
        self._stand_in_seconds += time.process_time() - began
        if self._stand_in_seconds > self._limits.exercise_seconds:
            raise Ended("Timeout", "ran out of time calling earlier exercises (an endless loop?)")
        return made.error, made.detail, made.value

    def names(self, name: str) -> Names:
        if name not in self._names:
            process = self._notebook.run()
            process.allow(self._limits.exercise_seconds)
            # The request takes the stand-ins away.
            self._begun_in = None
            try:
                report = process.request("names", name)
            except Ended:
                report = {}
            lists = (report.get(each.name) for each in fields(Names))
            texts = ([printable(str(x))[:120] for x in each[:200]] if isinstance(each, list) else [] for each in lists)
            self._names[name] = Names(*texts)
        return self._names[name]
