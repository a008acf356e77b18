"""Runs a student's function with one slip undone, so that the judge can find the line that is at fault."""

import ast
import contextlib
import inspect
import linecache
import time
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from autograder.sandbox.cpu import OutOfTime, cpu_limit
from autograder.sandbox.slips import Edit, Part, edits
from autograder.selfcheck.calling import report_call

MAX_VARIANTS = 240
MAX_LINES = 80
SEARCH_SECONDS = 0.2
# An edit often makes a loop endless.
SEARCH_CALL_SECONDS = 0.012
CALL_SECONDS = 0.5
MAX_REPORT_CHARACTERS = 20_000


class Variants:
    """The single edits of an answer and of its helpers, known by their numbers."""

    def __init__(self, answer: Any, functions: list[FunctionType]) -> None:
        self._answer = answer
        found = [(function, tree, edit) for function, tree in _parsed(functions) for edit in edits(tree)]
        order = list(Part)
        self._edits = sorted(found, key=lambda each: order.index(each[2].part))[:MAX_VARIANTS]
        self._seconds_left = SEARCH_SECONDS

    def search(self, numbers: list[int], pickled_args: bytes) -> list[list[Any]]:
        """The number and result of each of these variants that gives one."""
        results = []
        for number in numbers:
            if number >= len(self._edits) or self._seconds_left < 0:
                break
            began = time.process_time()
            report = self.call(number, pickled_args, 0, SEARCH_CALL_SECONDS)
            self._seconds_left -= time.process_time() - began
            if "error" not in report and len(str(report["value"])) < MAX_REPORT_CHARACTERS:
                results.append([number, report["value"]])
        return results

    def call(self, number: int, pickled_args: bytes, repeat: int, seconds: float = CALL_SECONDS) -> dict[str, Any]:
        """The report of one call of one variant."""
        try:
            with _edited(*self._edits[number]), cpu_limit(seconds, OutOfTime()):
                report = report_call(self._answer, pickled_args, repeat)
        except OutOfTime, SyntaxError, ValueError, TypeError:
            return {"error": "Unusable"}
        # A MemoryError would end the process.
        return {"error": "Unusable"} if "error" in report else report

    def describe(self, number: int) -> dict[str, Any]:
        """Where the edit is, and what it changes."""
        function, _, edit = self._edits[number]
        line = function.__code__.co_firstlineno + edit.line - 1
        code = linecache.getline(function.__code__.co_filename, line).strip()
        return {"place": f"line {line}: `{code[:120]}`", "inside": function.__name__, "part": edit.part.name}


def _parsed(functions: list[FunctionType]) -> Iterator[tuple[FunctionType, ast.FunctionDef]]:
    for function in functions:
        code = function.__code__
        lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
        with contextlib.suppress(Exception):
            block = inspect.getblock(lines)
            tree = ast.parse("".join(block)).body[0]
            if isinstance(tree, ast.FunctionDef) and tree.name == code.co_name and len(block) <= MAX_LINES:
                yield function, tree


@contextlib.contextmanager
def _edited(function: FunctionType, tree: ast.FunctionDef, edit: Edit) -> Iterator[None]:
    before = getattr(edit.node, edit.field)
    setattr(edit.node, edit.field, edit.value)
    try:
        for node in edit.value if isinstance(edit.value, list) else [edit.value]:
            if isinstance(node, ast.AST):
                ast.fix_missing_locations(node)
        module = compile(ast.Module([tree], []), function.__code__.co_filename, "exec")
    finally:
        setattr(edit.node, edit.field, before)
    original = function.__code__
    function.__code__ = next(c for c in module.co_consts if isinstance(c, CodeType) and c.co_name == tree.name)
    try:
        yield
    finally:
        function.__code__ = original
