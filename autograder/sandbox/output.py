"""What one cell prints and draws."""

import builtins
import io
import linecache
import sys
from collections.abc import Container
from typing import Any

from autograder.sandbox.steps import Mode, Step
from autograder.sandbox.watch import CELL_PREFIX
from autograder.selfcheck.calling import Sink, is_students

_builtin_print = builtins.print


class CellOutput:
    def __init__(self, step: Step, filename: str, room: int, teachers_files: Container[str]) -> None:
        self._step, self._filename, self._teachers_files = step, filename, teachers_files
        self.everything = Sink(room)
        self.public = Sink(room)
        """What the student may see of a test's output."""
        self.complained = False
        """Whether a test itself wrote to stderr, which is how it can fail under nbgrader."""
        self.figures: list[str] = []

    @property
    def is_full(self) -> bool:
        """Whether more output would change nothing."""
        return self.everything.room <= 0 and self._step.mode is not Mode.TEST

    def write(self, text: str, is_error: bool = False) -> None:
        """Takes text from the code that is running."""
        self.everything.write(text)
        if self._step.mode is not Mode.TEST or (self.public.room <= 0 and not is_error):
            return
        by_teacher, lines = self._writer()
        self.complained |= is_error and by_teacher and bool(text.strip())
        public_lines = self._step.public_lines
        if public_lines is None or (by_teacher and lines and public_lines.issuperset(lines)):
            self.public.write(text)

    def _writer(self) -> tuple[bool, list[str]]:
        """Whether only the teacher's code is running, and the test's lines that led here."""
        lines = []
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_qualname != "Runner.cell":
            filename = frame.f_code.co_filename
            if filename == self._filename:
                lines.append(linecache.getline(filename, frame.f_lineno).strip())
            elif filename not in self._teachers_files and (filename.startswith(CELL_PREFIX) or is_students(filename)):
                return False, lines
            frame = frame.f_back
        return True, lines


class Stream(io.TextIOBase):
    """`sys.stdout` or `sys.stderr`. It outlives each cell, because a logger may hold on to it."""

    encoding = "UTF-8"

    def __init__(self, is_error: bool) -> None:
        self._is_error = is_error
        self.output: CellOutput | None = None

    def write(self, text: str) -> int:
        """Passes the text to the cell that is running."""
        if self.output:
            self.output.write(text, self._is_error)
        return len(text)


def quick_print(*values: Any, **options: Any) -> None:
    """Output past the limit is not even formatted, so a chatty loop stays fast."""
    target = options.get("file") or sys.stdout
    if type(target) is Sink and target.room <= 0:
        return
    if type(target) is Stream and (target.output is None or target.output.is_full):
        return
    _builtin_print(*values, **options)
