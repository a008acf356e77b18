"""A submitted notebook, running. After a crash or a limit it starts afresh, without the statement to blame."""

import base64
import binascii
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from autograder.model.errors import Unreadable
from autograder.model.notes import Cause, Note, NoteKind
from autograder.model.settings import Limits
from autograder.sandbox.process import Ended, StudentProcess
from autograder.selfcheck.calling import Call, printable

MAX_STOPS = 30
_PNG = b"\x89PNG\r\n\x1a\n"


@dataclass
class Step:
    source: str
    mode: str
    """See `Runner.cell`."""
    capture: bool = False
    """Whether the teacher needs its plots and its last value."""


@dataclass
class StepResult:
    call: Call = field(default_factory=lambda: Call(()))
    """Holds the first error."""
    output: str = ""
    figures: list[str] = field(default_factory=list)
    score: float | None = None


class RunningNotebook:
    def __init__(
        self, start: Callable[[], StudentProcess], steps: list[Step], exercises: list[str], limits: Limits, slow: bool
    ) -> None:
        """`slow` is for notebooks whose tests need the results of top-level code, which then gets more time."""
        self._start, self._steps, self._exercises, self._limits = start, steps, exercises, limits
        self._statement_seconds = limits.cell_seconds if slow else limits.statement_seconds
        self._notebook_seconds = limits.cell_seconds * 10 if slow else limits.notebook_seconds
        self._process: StudentProcess | None = None
        self._skipped: dict[int, set[int]] = defaultdict(set)
        self._dropped: set[int] = set()
        self._position: int | None = None
        self._hurried = False
        self.results = [StepResult() for _ in steps]
        self.defined_in: dict[str, int] = {}
        self.notes: list[Note] = []

    def close(self) -> None:
        if self._process:
            self._process.close()

    def run(self) -> StudentProcess:
        """A live process in which the cells have run."""
        spent, stops = 0.0, 0
        while self._process is None or not self._process.alive:
            self._process = process = self._start()
            began, number = process.seconds_used, None
            try:
                for number in range(len(self._steps)):
                    self._run_step(process, number, began + self._notebook_seconds - spent)
                number = None
                self._finish(process)
            except Ended as ended:
                # Files and threads add up over statements, so no single one is to blame for them.
                number = None if ended.error == "Limit" else number
                if number is not None:
                    self._blame(number, ended)
                spent, stops = spent + process.seconds_used - began, stops + 1
                if spent >= self._notebook_seconds or stops >= MAX_STOPS or number is None:
                    if self._hurried:
                        raise Unreadable(
                            Cause.CANNOT_RUN, f"the notebook cannot be run: its code {ended.detail}"
                        ) from None
                    self._hurried, spent, stops = True, 0.0, 0
                    self.notes.append(
                        Note(NoteKind.BLOCKED, f"code outside functions {ended.detail}, so only definitions were run")
                    )
        return self._process

    def _run_step(self, process: StudentProcess, number: int, deadline: float) -> None:
        step = self._steps[number]
        if number in self._dropped:
            return

        def next_statement(message: dict[str, Any]) -> None:
            if type(message.get("at")) is not int or message["at"] <= (
                -1 if self._position is None else self._position
            ):
                raise ValueError
            self._position = message["at"]
            process.allow(min(self._statement_seconds, max(0.0, deadline - process.seconds_used)))

        self._position = None
        process.allow(self._limits.cell_seconds if step.mode == "strict" else self._statement_seconds)
        mode = "definitions" if self._hurried and step.mode == "lenient" else step.mode
        arguments = (
            number,
            step.source,
            mode,
            self._skipped[number],
            int(self._limits.output_characters),
            step.capture,
        )
        report = process.request("cell", *arguments, interim=None if mode == "strict" else next_statement)
        result = self.results[number]
        made = self.validated(process, (), 0, {**report, "value": None})
        result.call = result.call if result.call.fatal else made
        result.output = printable(str(report.get("output", ""))[: int(self._limits.output_characters) + 20])
        result.figures = _images(report.get("figures"))
        result.score = report["score"] if type(report.get("score")) is float else None

    def _blame(self, number: int, ended: Ended) -> None:
        if self._position is None or self._position in self._skipped[number]:
            self._dropped.add(number)
        else:
            self._skipped[number].add(self._position)
        self.results[number].call = call = self.fatal_call((), 0, ended)
        if self._steps[number].mode != "strict":
            place = f" at {call.place}" if call.place else ""
            self.notes.append(
                Note(NoteKind.BLOCKED, f"a statement outside the functions {call.detail}{place}; it was left out")
            )

    def _finish(self, process: StudentProcess) -> None:
        process.allow(self._statement_seconds)
        cells = process.request("finish", self._exercises).get("cells")
        filenames = {f"<cell {number}>": number for number in range(len(self._steps))}
        for name in self._exercises:
            if isinstance(cells, dict) and str(cells.get(name)) in filenames:
                self.defined_in[name] = filenames[cells[name]]

    def fatal_call(self, args: tuple[Any, ...], repeat: int, ended: Ended) -> Call:
        call = Call(args, repeat, error=ended.error, detail=printable(ended.detail), inside=ended.inside, fatal=True)
        lines = self._steps[ended.cell].source.split("\n") if 0 <= ended.cell < len(self._steps) else []
        if 0 < ended.line <= len(lines):
            call.place = f"line {ended.line}: `{lines[ended.line - 1].strip()[:120]}`"
        return call

    @staticmethod
    def validated(process: StudentProcess, args: tuple[Any, ...], repeat: int, report: dict[str, Any]) -> Call:
        try:
            return Call.from_report(args, repeat, report)
        except ValueError:
            raise process.stop(Ended("Crash", "gave a result that cannot be read as plain data")) from None


def _images(reported: Any) -> list[str]:
    images = []
    for text in reported[:4] if isinstance(reported, list) else []:
        try:
            if base64.b64decode(text, validate=True).startswith(_PNG):
                images.append(text)
        except binascii.Error, TypeError, ValueError:
            continue
    return images
