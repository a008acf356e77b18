"""Supervises the top-level statements of the cell that is running."""

import ast
import linecache
from collections.abc import Callable

from autograder.sandbox.blame import Blame
from autograder.sandbox.channel import StudentEnd
from autograder.sandbox.gaps import Gap
from autograder.sandbox.steps import Mode, Step
from autograder.selfcheck.calling import describe_error


class Cell:
    def __init__(
        self,
        channel: StudentEnd,
        blame: Blame,
        step: Step,
        left_out: dict[int, Gap | None],
        is_needless: Callable[[ast.stmt], bool],
    ) -> None:
        """`left_out` holds the positions of the statements that stopped an earlier run."""
        self._channel, self._blame, self.step = channel, blame, step
        self._left_out, self._is_needless = left_out, is_needless
        self.error: dict[str, str] = {}
        """The first one."""
        self._position = -1
        self._failure: type[BaseException] | None = None
        self._counts = True

    def may_run(self, statement: ast.stmt) -> bool:
        """Called before each statement. It tells the judge, which times them."""
        self._position += 1
        self._failure = None
        self._counts = not self._is_needless(statement)
        if self._position in self._left_out:
            self._failure = KeyboardInterrupt
            if gap := self._left_out[self._position]:
                self._blame.notice(gap)
            return False
        if self.step.mode is not Mode.TEST:
            self._channel.send({"at": self._position})
        return self._counts

    def failed(self, error: BaseException) -> None:
        """Called with each error that a kernel would show."""
        self._failure = type(error)
        if not self.error or isinstance(error, MemoryError):
            self.error = describe(error, getattr(error, "filename", ""))

    def may_go_on(self, statement: ast.stmt) -> bool:
        """Called after each statement, whether it ran or not."""
        gap = self._blame.end_statement(statement, self._failure) if self._counts else None
        if self._failure is None:
            return True
        if issubclass(self._failure, MemoryError) or self.step.mode is Mode.TEST:
            return False
        # On the student's computer, the cell would have gone on after a gap.
        return self.step.mode is not Mode.WHOLE or gap is not None


def describe(error: BaseException, filename: str | None) -> dict[str, str]:
    """An error as plain data. A syntax error has no traceback, so it needs the cell's name."""
    if not isinstance(error, SyntaxError):
        return describe_error(error)
    code = linecache.getline(filename or "", error.lineno or 0).strip()
    return {"error": type(error).__name__, "detail": str(error.msg), "place": f"line {error.lineno}: `{code[:120]}`"}
