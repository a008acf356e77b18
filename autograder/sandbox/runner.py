"""The student's process: runs cells, then calls functions for the judge. Nothing that it says is trusted."""

import ast
import contextlib
import faulthandler
import functools
import inspect
import linecache
import os
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Callable
from typing import IO, Any

import msgspec
import numpy as np
from matplotlib import pyplot

from autograder.sandbox import statements
from autograder.sandbox.blame import Blame
from autograder.sandbox.cell import Cell, describe
from autograder.sandbox.channel import MAX_THREADS, StudentEnd
from autograder.sandbox.cosmetics import DRAWING, Inert, skip_pauses
from autograder.sandbox.functions import Functions
from autograder.sandbox.gaps import Gap, GapKind
from autograder.sandbox.kernel import Kernel
from autograder.sandbox.output import CellOutput, Stream
from autograder.sandbox.patching import around
from autograder.sandbox.plan import Plan
from autograder.sandbox.shell import fix_randomness
from autograder.sandbox.steps import Mode, Script, Step
from autograder.sandbox.watch import CELL_PREFIX, WATCH, ignore, notebook_frames
from autograder.selfcheck.tripwires import Tripwires

_RECURSION_LIMIT = 3000  # as in a Jupyter kernel
# Small enough that all threads fit into the memory limit.
_THREAD_STACK_BYTES = 2 * 2**20


def serve(connection: socket.socket, last_words: IO[bytes], kernel: Kernel, tripwires: Tripwires) -> None:
    """Answers the judge's requests until it hangs up."""
    # Written from C, so that even a crash or a loop in compiled code names its line.
    faulthandler.enable(last_words, all_threads=False)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGUSR1, last_words, all_threads=False, chain=True)
    sys.path.insert(0, os.getcwd())
    channel = StudentEnd(connection)
    _limit_threads(channel)
    runner = Runner(channel, kernel, tripwires)
    fix_randomness()
    channel.send({"number": 0})
    while request := channel.receive():
        number, operation, arguments = request
        handler = getattr(runner, operation, None) or getattr(runner.functions, operation)
        channel.send({**handler(*arguments), "number": number})


def _limit_threads(channel: StudentEnd) -> None:
    def start(function: Any, thread: threading.Thread, /) -> None:
        if threading.active_count() > MAX_THREADS:
            channel.send({"too_many_threads": True})
            threading.Event().wait()
        function(thread)

    threading.stack_size(_THREAD_STACK_BYTES)
    around(threading.Thread, "start", start)


def _may_need_plots(report: dict[str, Any]) -> bool:
    return bool(report.get("error")) or Inert.__name__ in str(report.get("value"))


class Runner:
    """Its public methods are the judge's requests, in the order in which they come."""

    def __init__(self, channel: StudentEnd, kernel: Kernel, tripwires: Tripwires) -> None:
        self._channel, self._kernel = channel, kernel
        self._namespace: dict[str, Any] = kernel.user_ns
        self.functions = Functions(channel, self._namespace, tripwires)
        self._postponed: dict[str, tuple[ast.stmt, str]] = {}
        self._teachers_files: set[str] = set()
        self._streams = Stream(is_error=False), Stream(is_error=True)
        sys.stdout, sys.stderr = self._streams
        self._reported: set[tuple[str, Gap]] = set()
        self._must_draw: dict[str, bool] = {}

    def plan(self, script: Script, haste: Gap | None, only_definitions: bool) -> dict[str, Any]:
        """Says which demo steps the answers need. `haste` is the reason why other code is left out, if it is."""
        self._script = script
        self._plan = Plan(script, self._kernel.transform_cell, haste, only_definitions)
        self._blame = Blame(self._namespace, script)
        WATCH.listener = self._blame.notice
        if script.has_only_hidden_checks:
            # An ordinary test may look at warnings, or time a sleep.
            warnings.simplefilter("ignore")
            skip_pauses()
        return {"demos": self._plan.demos}

    def cell(self, number: int, test: Step | None, left_out: dict[int, Gap | None], room: int) -> dict[str, Any]:
        """Runs one step. A test comes only now, so that earlier code cannot read it."""
        step = test or self._plan.steps[number]
        filename = f"{CELL_PREFIX}{number}>"
        if not step.by_student:
            self._teachers_files.add(filename)
        output = CellOutput(step, filename, room, self._teachers_files)
        self._send_output_to(output)
        self._kernel.render(pictures=step.capture)
        self._blame.begin_cell(step)
        cell = Cell(self._channel, self._blame, step, left_out, self._keeps_answer)
        self._kernel.supervisor = cell
        value = None
        if step.mode in (Mode.WHOLE, Mode.TEST):
            value = self._kernel.run_whole(step.source, filename)
        else:
            self._run_statements(cell, number, filename)
        self._send_output_to(None)
        report: dict[str, Any] = {
            **cell.error,
            "output": output.everything.text + ("\n[output cut]" if output.everything.room < 0 else ""),
            "printed_by_test": output.public.text,
            "complained": output.complained,
            "figures": output.figures,
            "gap": msgspec.to_builtins(self._blame.of_cell),
        }
        if value is not None and step.mode is Mode.TEST:
            # As in nbgrader, a value that reads as a number is partial credit.
            with contextlib.suppress(Exception):
                report["score"] = float(value if isinstance(value, np.integer | np.floating) else repr(value))
        return report

    def _send_output_to(self, output: CellOutput | None) -> None:
        self._kernel.output = output
        for stream in self._streams:
            stream.output = output

    def _keeps_answer(self, statement: ast.stmt) -> bool:
        """Whether it is a blank from the release, which must not replace an answer that was written higher up."""
        if not isinstance(statement, ast.FunctionDef) or not statements.is_blank(statement):
            return False
        name = statement.name
        is_answered = name in self.functions.own or self.functions.is_own(self._namespace.get(name))
        return is_answered and name not in self._script.asked_twice

    def _run_statements(self, cell: Cell, number: int, filename: str) -> None:
        source = cell.step.source
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        value = None
        for statement in self._plan.statements(number):
            value = None
            if isinstance(statement, statements.Unparsable):
                self.functions.broken[statement.defines] = describe(statement.error, filename)
                cell.error = cell.error or self.functions.broken[statement.defines]
            elif not self._plan.includes(number, statement):
                self._blame.leave_out(statement, self._plan.reason_for_leaving_out(number))
            else:
                if cell.may_run(statement):
                    value = self._statement(statement, filename, cell)
                if not cell.may_go_on(statement):
                    break
        if value is not None and cell.step.capture and not source.rstrip().endswith(";"):
            with contextlib.suppress(Exception):
                self._kernel.show(self._kernel.display_formatter.format(value)[0])
        self._kernel.end_cell()

    def _statement(self, statement: ast.stmt, filename: str, cell: Cell | None = None) -> Any:
        name = statement.name if isinstance(statement, ast.FunctionDef) else ""
        blank = statements.is_blank(statement)
        before = dict(self._namespace)
        try:
            # As in Jupyter, this compiler remembers an import from `__future__` for all later cells.
            if isinstance(statement, ast.Expr):
                return eval(self._kernel.compile(ast.Expression(statement.value), filename, "eval"), self._namespace)
            exec(self._kernel.compile(ast.Module([statement], []), filename, "exec"), self._namespace)
        except BaseException as error:
            if cell:
                cell.failed(error)
            if name and not blank:
                self.functions.broken[name], self._postponed[name] = describe(error, filename), (statement, filename)
        finally:
            sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
            if not blank:
                self._note_bindings(before, filename, statement.lineno)
        return None

    def _note_bindings(self, before: dict[str, Any], filename: str, line: int) -> None:
        for name, value in list(self._namespace.items()):
            if before.get(name, before) is not value:
                self.functions.bound_by[name] = filename, line
                if callable(value) or inspect.ismodule(value):
                    self.functions.tools.add(name)
                if self.functions.is_own(value):
                    self.functions.own[name] = value
                    self._postponed.pop(name, None)

    def finish(self) -> dict[str, Any]:
        """Settles which function answers each exercise, and says which cell holds it."""
        # A signature may need an import from further down.
        for statement, filename in list(self._postponed.values()):
            self._statement(statement, filename)
        cells = {}
        for name in self._script.exercises:
            if name in self.functions.own:
                self.functions.answers[name] = self.functions.own[name]
                cells[name] = inspect.unwrap(self.functions.own[name]).__code__.co_filename
            elif name not in self.functions.broken and callable(self._namespace.get(name)):
                self.functions.answers[name] = self._namespace[name]
            if gap := self._blame.of_exercise(name):
                self._report(name, gap)
        self.functions.settle()
        self._kernel.supervisor = None
        self._kernel.render(pictures=False)
        WATCH.listener = ignore
        DRAWING.enabled = False
        return {"cells": cells}

    def call(self, name: str, args: bytes, repeat: int, orders: Any, variant: int | None) -> dict[str, Any]:
        """See `Functions.call`. Plots are not drawn, unless the answer turns out to need them."""
        run = functools.partial(self.functions.call, name, args, repeat, orders, variant)
        # A variant is the grader's own change to the code, so the gaps that it meets say nothing.
        if variant is not None:
            return run()
        WATCH.listener = functools.partial(self._notice_in_call, name)
        DRAWING.left_out = False
        report = self._with_drawing(name, run) if self._must_draw.get(name) else run()
        if DRAWING.left_out and name not in self._must_draw and _may_need_plots(report):
            undrawn, report = report, self._with_drawing(name, run)
            self._must_draw[name] = any(report.get(key) != undrawn.get(key) for key in ("error", "detail", "value"))
        WATCH.listener = ignore
        return report

    def _with_drawing(self, name: str, run: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        self._report(name, Gap(GapKind.DRAWING))
        DRAWING.enabled = True
        report = run()
        pyplot.close("all")
        DRAWING.enabled = False
        return report

    def _notice_in_call(self, called: str, gap: Gap) -> None:
        running = (frame.f_code.co_name for frame in notebook_frames())
        self._report(next((name for name in running if name in self._script.exercises), called), gap)

    def _report(self, exercise: str, gap: Gap) -> None:
        if (exercise, gap) not in self._reported:
            self._reported.add((exercise, gap))
            self._channel.send({"gap_in": exercise, "gap": msgspec.to_builtins(gap)})
