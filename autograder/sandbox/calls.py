"""The judge's side of calling the functions of a running notebook."""

import pickle
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Protocol

from autograder.model.settings import Limits
from autograder.sandbox.notebook import RunningNotebook
from autograder.sandbox.process import Ended, StudentProcess
from autograder.sandbox.slips import Part
from autograder.sandbox.stand_ins import Order, Reply
from autograder.selfcheck import plain
from autograder.selfcheck.calling import Call, printable
from autograder.selfcheck.names import Names

MAX_STAND_IN_ITEMS = 20_000


class Substitute(Protocol):
    """Answers the calls of one earlier exercise."""

    order: Order

    def answer(self, arguments: tuple[Any, ...]) -> Reply: ...


@dataclass
class Change:
    """Where a variant differs from the student's code."""

    place: str
    inside: str
    part: Part


class NotebookAnswers:
    def __init__(self, notebook: RunningNotebook, limits: Limits) -> None:
        self._notebook, self._limits = notebook, limits
        self._names: dict[str, Names] = {}
        self._made: dict[str, list[Call]] = defaultdict(list)
        self.begin([])

    def begin(self, stand_ins: Sequence[Substitute], variant: int | None = None) -> None:
        """Start an attempt at one exercise, with a fresh time budget."""
        self._stand_ins = {each.order.name: each for each in stand_ins}
        self._variant = variant
        self._stand_in_seconds = 0.0
        self._begun_in: StudentProcess | None = None

    def call(self, name: str, args: tuple[Any, ...], repeat: int) -> Call:
        """Call the student's function."""
        process = self._notebook.run()
        arguments = name, pickle.dumps(args), repeat, self._orders_for(process), self._variant
        try:
            report = process.request("call", *arguments, interim=self._answer_stand_in)
            made = self._notebook.validated(process, args, repeat, report)
        except Ended as ended:
            made = self._notebook.fatal_call(args, repeat, ended)
        if self._variant is None:
            self._made[name].append(made)
        return made

    def calls_so_far(self, name: str) -> list[Call]:
        """They show a stand-in how this function behaves."""
        return self._made[name]

    def names(self, name: str) -> Names:
        """What the function's code says about its names."""
        if name not in self._names:
            process = self._notebook.run()
            process.allow(self._limits.exercise_seconds)
            # The request takes the stand-ins away.
            self._begun_in = None
            try:
                report = process.request("names", name)
            except Ended:
                report = {}
            self._names[name] = Names(*(_texts(report.get(each.name)) for each in fields(Names)))
        return self._names[name]

    def search(self, name: str, variants: Sequence[int], args: tuple[Any, ...]) -> dict[int, Any]:
        """The results of those variants that give one. It serves only hints, so it may raise."""
        process = self._notebook.run()
        arguments = name, list(variants), pickle.dumps(args), self._orders_for(process)
        results = dict(process.request("search", *arguments, interim=self._answer_stand_in)["results"])
        return {number: plain.decode(results[number]) for number in variants if number in results}

    def change(self, name: str, variant: int) -> Change:
        """What this variant changes. It may raise too."""
        report = self._notebook.run().request("describe_variant", name, variant)
        place, inside = _texts([report["place"], report["inside"]])
        return Change(place, inside, Part[report["part"]])

    def _orders_for(self, process: StudentProcess) -> list[Order] | None:
        """None if the attempt has begun in this process."""
        if self._begun_in is process:
            return None
        process.allow(self._limits.exercise_seconds)
        self._begun_in = process
        return [each.order for each in self._stand_ins.values()]

    def _answer_stand_in(self, message: dict[str, Any]) -> Reply:
        name, arguments = message.get("stand_in"), plain.decode(message.get("arguments"), MAX_STAND_IN_ITEMS)
        if not isinstance(name, str) or name not in self._stand_ins or not isinstance(arguments, tuple):
            raise ValueError
        began = time.process_time()
        reply = self._stand_ins[name].answer(arguments)
        self._stand_in_seconds += time.process_time() - began
        if self._stand_in_seconds > self._limits.exercise_seconds:
            raise Ended("Timeout", "ran out of time calling earlier exercises (an endless loop?)")
        return reply


def _texts(reported: Any) -> list[str]:
    if not isinstance(reported, list):
        return []
    return [printable(str(each))[:160] for each in reported[:200]]
