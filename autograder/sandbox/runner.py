"""The student's process: runs cells, then calls functions for the judge. Nothing that it says is trusted."""

import ast
import base64
import codeop
import contextlib
import faulthandler
import inspect
import io
import linecache
import numbers
import os
import signal
import socket
import sys
from typing import IO, Any

from autograder.sandbox import statements
from autograder.sandbox.channel import StudentEnd
from autograder.sandbox.functions import Functions
from autograder.sandbox.shell import fix_randomness
from autograder.selfcheck.calling import Sink, describe_error
from autograder.selfcheck.tripwires import Tripwires

MAX_FIGURES = 4
_RECURSION_LIMIT = 3000  # as in a Jupyter kernel


def serve(connection: socket.socket, last_words: IO[bytes], shell: Any, tripwires: Tripwires) -> None:
    # Written from C, so that even a crash or a loop in compiled code names its line.
    faulthandler.enable(last_words, all_threads=False)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGUSR1, last_words, all_threads=False, chain=True)
    sys.path.insert(0, os.getcwd())
    channel = StudentEnd(connection)
    runner = Runner(channel, shell, tripwires)
    fix_randomness()
    channel.send({"number": 0})
    while request := channel.receive():
        number, operation, arguments = request
        handler = getattr(runner, operation, None) or getattr(runner.functions, operation)
        channel.send({**handler(*arguments), "number": number})
        if operation == "call":
            _figures(capture=False)


class Runner:
    def __init__(self, channel: StudentEnd, shell: Any, tripwires: Tripwires) -> None:
        self._channel = channel
        self._shell = shell
        # As in Jupyter, an import from `__future__` holds for all later cells.
        self._compile: Any = codeop.Compile()
        self._namespace: dict[str, Any] = shell.user_ns
        self.functions = Functions(channel, self._namespace, tripwires)
        self._postponed: dict[str, tuple[ast.stmt, str]] = {}

    def cell(self, number: int, source: str, mode: str, skipped: set[int], room: int, capture: bool) -> dict[str, Any]:
        """`mode` is `strict` (stop at an error), `lenient`, `definitions` or `imports`."""
        filename = f"<cell {number}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        wanted = {"definitions": statements.is_definition, "imports": statements.is_import}.get(mode)
        report: dict[str, Any] = {}
        sink, value = Sink(room), None
        with contextlib.redirect_stdout(sink), contextlib.redirect_stderr(sink):
            for position, statement in enumerate(statements.split(source, self._shell.transform_cell)):
                if position in skipped or (wanted and isinstance(statement, ast.stmt) and not wanted(statement)):
                    continue
                if mode != "strict":
                    self._channel.send({"at": position})
                value, error = self._statement(statement, filename)
                if error.get("error") == "MemoryError" or (error and not report):
                    report = dict(error)
                if error and (mode == "strict" or error["error"] == "MemoryError"):
                    break
            if value is not None and not source.rstrip().endswith(";"):
                report |= _describe_value(value, capture)
        return {
            **report,
            "output": sink.text + ("\n[output cut]" if sink.room < 0 else ""),
            "figures": _figures(capture),
        }

    def _statement(self, statement: ast.stmt | statements.Unparsable, filename: str) -> tuple[Any, dict[str, str]]:
        if isinstance(statement, statements.Unparsable):
            self.functions.broken[statement.defines] = _describe_syntax_error(statement.error, filename)
            return None, self.functions.broken[statement.defines]
        name = statement.name if isinstance(statement, ast.FunctionDef) else ""
        blank = statements.is_blank(statement)
        if blank and name in self.functions.own:
            return None, {}
        before = dict(self._namespace)
        try:
            if isinstance(statement, ast.Expr):
                return eval(self._compile(ast.Expression(statement.value), filename, "eval"), self._namespace), {}
            exec(self._compile(ast.Module([statement], []), filename, "exec"), self._namespace)
        except BaseException as error:
            is_syntax = isinstance(error, SyntaxError)
            found = _describe_syntax_error(error, filename) if is_syntax else describe_error(error)  # type: ignore[arg-type]
            if name and not blank:
                self.functions.broken[name], self._postponed[name] = found, (statement, filename)
            return None, found
        finally:
            sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
            if not blank:
                self._note_bindings(before, filename, statement.lineno)
        return None, {}

    def _note_bindings(self, before: dict[str, Any], filename: str, line: int) -> None:
        for name, value in list(self._namespace.items()):
            if before.get(name, before) is not value:
                self.functions.bound_by[name] = filename, line
                if callable(value) or inspect.ismodule(value):
                    self.functions.tools.add(name)
                if self.functions.is_own(value):
                    self.functions.own[name] = value
                    self._postponed.pop(name, None)

    def finish(self, exercises: list[str]) -> dict[str, Any]:
        """Settles which function answers each exercise, and says which cell holds it."""
        with contextlib.redirect_stdout(Sink(0)):
            # A signature may need an import from further down.
            for statement, filename in list(self._postponed.values()):
                self._statement(statement, filename)
        cells = {}
        for name in exercises:
            if name in self.functions.own:
                self.functions.answers[name] = self.functions.own[name]
                cells[name] = inspect.unwrap(self.functions.own[name]).__code__.co_filename
            elif name not in self.functions.broken and callable(self._namespace.get(name)):
                self.functions.answers[name] = self._namespace[name]
        self.functions.settle()
        return {"cells": cells}


def _describe_syntax_error(error: SyntaxError, filename: str) -> dict[str, str]:
    code = linecache.getline(filename, error.lineno or 0).strip()
    return {"error": type(error).__name__, "detail": str(error.msg), "place": f"line {error.lineno}: `{code[:120]}`"}


def _describe_value(value: Any, capture: bool) -> dict[str, Any]:
    with contextlib.suppress(Exception):
        if capture:
            print(repr(value))
        if isinstance(value, numbers.Real) and not isinstance(value, bool):
            return {"score": float(value)}
    return {}


def _figures(capture: bool) -> list[str]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    images: list[str] = []
    with contextlib.suppress(Exception):
        if pyplot and (open_figures := pyplot.get_fignums()):
            for number in open_figures[:MAX_FIGURES] if capture else []:
                image = io.BytesIO()
                pyplot.figure(number).savefig(image, format="png", dpi=72)
                images.append(base64.b64encode(image.getvalue()).decode())
            pyplot.close("all")
    return images
