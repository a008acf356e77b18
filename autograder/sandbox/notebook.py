"""A submitted notebook, running. After a crash or a limit it starts afresh, without the statement to blame."""

import base64
import binascii
import copy
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from autograder.model.errors import Unreadable
from autograder.model.notes import Cause, Note, NoteKind
from autograder.model.settings import Limits
from autograder.sandbox.channel import MAX_FIGURES
from autograder.sandbox.gaps import Gap, GapKind
from autograder.sandbox.process import Ended, StudentProcess, read_gap
from autograder.sandbox.steps import Mode, Script
from autograder.selfcheck.calling import Call, printable

MAX_STOPS = 30
MAX_GAPS = 10
_PNG = b"\x89PNG\r\n\x1a\n"


@dataclass
class StepResult:
    call: Call = field(default_factory=lambda: Call(()))
    """Holds the first error."""
    output: str = ""
    figures: list[str] = field(default_factory=list)
    score: float | None = None
    printed: str = ""
    """What the student may see of a test's output."""
    complained: bool = False
    """Whether a test itself wrote to stderr."""
    gap: Gap | None = None


class RunningNotebook:
    def __init__(self, start: Callable[[], StudentProcess], script: Script, limits: Limits) -> None:
        self._start, self._script, self._limits = start, script, limits
        # Ordinary tests need the results of top-level code, which therefore gets more time.
        if not script.has_only_hidden_checks:
            self._statement_seconds, self._notebook_seconds = limits.cell_seconds, 10 * limits.cell_seconds
            self._statement_setting = self._notebook_setting = "cell_seconds"
        else:
            self._statement_seconds, self._notebook_seconds = limits.statement_seconds, limits.notebook_seconds
            self._statement_setting, self._notebook_setting = "statement_seconds", "notebook_seconds"
        self._process: StudentProcess | None = None
        self._left_out: dict[int, dict[int, Gap | None]] = defaultdict(dict)
        self._dropped: set[int] = set()
        self._number: int | None = None
        self._position: int | None = None
        self._seconds_left = 0.0
        self._haste: Gap | None = None
        self._only_definitions = False
        self.results = [StepResult() for _ in script.steps]
        self.defined_in: dict[str, int] = {}
        self.gaps: dict[str, list[Gap]] = defaultdict(list)
        """What each exercise met or depends on."""
        self.notes: list[Note] = []

    def close(self) -> None:
        """Ends its process."""
        if self._process:
            self._process.close()

    def run(self) -> StudentProcess:
        """A live process in which the cells have run."""
        self._seconds_left, stops = self._notebook_seconds, 0
        while self._process is None or not self._process.alive:
            self._process = self._start()
            self._process.on_gap = self._add_gap
            try:
                self._run_all(self._process)
            except Ended as ended:
                if self._number is not None and self._script.steps[self._number].mode is Mode.TEST:
                    self._fail_test(self._number, ended)
                    continue
                stops += 1
                # Files and threads add up over statements, so no single one is to blame for them.
                is_one_statement = self._number is not None and ended.error != "Limit"
                if self._number is not None and is_one_statement and self._seconds_left > 0:
                    self._leave_out(self._number, ended)
                if self._seconds_left <= 0 or stops >= MAX_STOPS or not is_one_statement:
                    self._hurry(ended)
                    self._seconds_left, stops = self._notebook_seconds, 0
        return self._process

    def _add_gap(self, exercise: str, gap: Gap) -> None:
        if exercise in self._script.exercises and gap not in self.gaps[exercise]:
            self.gaps[exercise] = [*self.gaps[exercise], gap][:MAX_GAPS]

    def _run_all(self, process: StudentProcess) -> None:
        steps = self._script.steps
        self._number = None
        told = [copy.replace(step, source="") if step.mode is Mode.TEST else step for step in steps]
        for number in self._dropped:
            told[number] = copy.replace(told[number], source="")
        process.allow(self._notebook_seconds)
        script = copy.replace(self._script, steps=told)
        demos = process.request("plan", script, self._haste, self._only_definitions)["demos"]
        for number, step in enumerate(steps):
            if number not in self._dropped and (step.mode is not Mode.DEMO or number in demos):
                self._number = number
                self._run_step(process, number)
        self._number = None
        self._finish(process)

    def _run_step(self, process: StudentProcess, number: int) -> None:
        step, room = self._script.steps[number], int(self._limits.output_characters)
        if step.mode is Mode.TEST:
            process.allow(self._limits.cell_seconds)
            report = process.request("cell", number, step, {}, room)
        else:
            report = self._run_timed(process, number, room)
        result = self.results[number]
        made = self.validated(process, (), 0, {**report, "value": None})
        result.call = result.call if result.call.fatal else made
        result.output = printable(str(report.get("output", ""))[: room + 20])
        result.printed = printable(str(report.get("printed_by_test", ""))[:room])
        result.complained = report.get("complained") is True
        result.figures = _images(report.get("figures"))
        result.score = report["score"] if type(report.get("score")) is float else None
        try:
            result.gap = read_gap(report["gap"]) if report.get("gap") else None
        except ValueError:
            raise process.stop(Ended("Crash", "disturbed the connection to the grader")) from None

    def _run_timed(self, process: StudentProcess, number: int, room: int) -> dict[str, Any]:
        """Top-level code has a limit for each statement, or as in nbgrader for each cell, and one for all."""
        is_whole = self._script.steps[number].mode is Mode.WHOLE
        deadline = process.seconds_used + self._seconds_left

        def next_statement(message: dict[str, Any]) -> None:
            position = message.get("at")
            if type(position) is not int or (self._position is not None and position <= self._position):
                raise ValueError
            self._position = position
            if not is_whole:
                process.allow(self._statement_seconds, deadline)

        self._position = None
        process.allow(self._statement_seconds, deadline)
        try:
            return process.request("cell", number, None, self._left_out[number], room, interim=next_statement)
        finally:
            self._seconds_left = deadline - process.seconds_used

    def _fail_test(self, number: int, ended: Ended) -> None:
        self._dropped.add(number)
        # A kernel has no limit but time.
        gap = Gap(GapKind.LIMIT, ended.setting) if ended.error in ("MemoryError", "Limit") else None
        self.results[number] = StepResult(self.fatal_call((), 0, ended), gap=gap)

    def _leave_out(self, number: int, ended: Ended) -> None:
        gap = None
        if ended.error == "MemoryError":
            gap = Gap(GapKind.SKIPPED, ended.setting)
        elif ended.error == "Timeout" and self._script.steps[number].mode is not Mode.WHOLE:
            gap = Gap(GapKind.SKIPPED, self._statement_setting)
        if self._position is None or self._position in self._left_out[number]:
            self._dropped.add(number)
        else:
            self._left_out[number][self._position] = gap
        self.results[number].call = call = self.fatal_call((), 0, ended)
        place = f" at {call.place}" if call.place else ""
        details = f"a statement outside the functions {call.detail}{place}; it was left out"
        self.notes.append(Note(NoteKind.BLOCKED, details))

    def _hurry(self, ended: Ended) -> None:
        """First leaves out the code that no answer needs, and then all but the definitions."""
        if self._only_definitions:
            raise Unreadable(Cause.CANNOT_RUN, f"the notebook cannot be run: its code {ended.detail}") from None
        if self._haste is None:
            details = f"code outside functions {ended.detail}, so only definitions and what they need were run"
            self.notes.append(Note(NoteKind.BLOCKED, details))
        self._only_definitions = self._haste is not None
        self._haste = Gap(GapKind.SKIPPED, self._notebook_setting if ended.error == "Timeout" else ended.setting)

    def _finish(self, process: StudentProcess) -> None:
        process.allow(self._statement_seconds)
        cells = process.request("finish").get("cells")
        filenames = {f"<cell {number}>": number for number in range(len(self._script.steps))}
        for name in self._script.exercises:
            if isinstance(cells, dict) and str(cells.get(name)) in filenames:
                self.defined_in[name] = filenames[cells[name]]

    def fatal_call(self, args: tuple[Any, ...], repeat: int, ended: Ended) -> Call:
        call = Call(args, repeat, error=ended.error, detail=printable(ended.detail), inside=ended.inside, fatal=True)
        lines = self._script.steps[ended.cell].source.split("\n") if 0 <= ended.cell < len(self._script.steps) else []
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
    for text in reported[:MAX_FIGURES] if isinstance(reported, list) else []:
        try:
            if base64.b64decode(text, validate=True).startswith(_PNG):
                images.append(text)
        except binascii.Error, TypeError, ValueError:
            continue
    return images
