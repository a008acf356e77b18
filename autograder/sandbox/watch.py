"""Notices gaps in the student's process, by looking at each exception that reaches the notebook's code."""

import dis
import errno
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from types import CodeType, FrameType

from autograder.sandbox import versions
from autograder.sandbox.gaps import Gap, GapKind

CELL_PREFIX = "<cell "
_MAX_WRAPPINGS = 8
_TOOL = 4  # not one of the numbers that Python keeps for debuggers and profilers
_COMMON_MODULES = """
    numpy scipy pandas sklearn matplotlib math random itertools functools collections statistics operator typing
    seaborn tqdm figures selfcheck datetime string heapq copy time
"""
# Nicknames and package names that no computer can import, and what only the teacher has.
_NEVER_THERE = "np pd plt sns scikit scikit_learn scikitlearn pyplot reference solutions test_checks autograder"
_LIMITS = {errno.EFBIG: "file_mb", errno.EMFILE: ""}
_REFUSED_IN = {
    "multiprocessing": GapKind.WORKERS,
    "subprocess": GapKind.PROGRAM,
    "socket": GapKind.NETWORK,
    "urllib3": GapKind.NETWORK,
}


class GapError(Exception):
    """Raised where the grader knows that it falls short."""

    def __init__(self, gap: Gap, message: str) -> None:
        super().__init__(message)
        self.gap = gap


def ignore(gap: Gap) -> None:
    """The listener while no gap matters."""


class Watch:
    def __init__(self) -> None:
        self.listener: Callable[[Gap], None] = ignore
        self._explained: BaseException | None = None

    def start(self) -> None:
        """From now on `listener` hears of each gap, even one that the notebook's own `except` hides."""
        sys.monitoring.use_tool_id(_TOOL, "clusterlab")
        sys.monitoring.register_callback(_TOOL, sys.monitoring.events.RAISE, self._raised)
        sys.monitoring.set_events(_TOOL, sys.monitoring.events.RAISE)

    def note(self, gap: Gap) -> None:
        """Reports a gap that raises nothing."""
        self.listener(gap)

    def _raised(self, code: CodeType, offset: int, error: BaseException) -> None:
        if not code.co_filename.startswith(CELL_PREFIX) or error is self._explained:
            return
        gap = gap_behind(error)
        # An import inside `try` is expected to fail on some computers.
        if gap and not (isinstance(error, ImportError) and _is_guarded(code, offset)):
            self._explained = error
            self.listener(gap)


def _is_guarded(code: CodeType, offset: int) -> bool:
    handlers = dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]
    targets = {entry.target for entry in handlers if entry.start <= offset < entry.end}
    return any(step.offset in targets and step.opname == "PUSH_EXC_INFO" for step in dis.get_instructions(code))


def notebook_frames() -> Iterator[FrameType]:
    """The frames of the notebook's own code that are running, innermost first."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_filename.startswith(CELL_PREFIX):
            yield frame
        frame = frame.f_back


def gap_behind(error: BaseException) -> Gap | None:
    """None if the error would be the same on the student's computer."""
    if isinstance(error, GapError):
        return error.gap
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        return missing_library(error.name)
    if isinstance(error, OSError):
        return _refusal(error)
    if isinstance(error, ImportError) and error.__cause__ and not error.name:
        # How pandas and others ask for an optional library.
        return gap_behind(error.__cause__)
    changed = versions.change_behind(error)
    return Gap(GapKind.VERSION, changed) if changed else None


def missing_library(module: str) -> Gap | None:
    """None if the name is a misspelling."""
    from rapidfuzz.distance import OSA

    near = any(OSA.distance(module.lower(), common) <= 1 for common in _COMMON_MODULES.split())
    return None if near or module in _NEVER_THERE.split() else Gap(GapKind.LIBRARY, module)


def _system_error(error: BaseException | None) -> OSError | None:
    """The system's own error, which libraries wrap in theirs."""
    for _ in range(_MAX_WRAPPINGS):
        if error is None or (isinstance(error, OSError) and error.errno is not None):
            return error
        error = error.__cause__ or error.__context__
    return None


def _refusal(raised: OSError) -> Gap | None:
    error = _system_error(raised)
    if error is None:
        return None
    if error.errno in _LIMITS:
        return Gap(GapKind.LIMIT, _LIMITS[error.errno])
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    packages = {frame.f_globals.get("__name__", "").partition(".")[0] for frame in frames}
    for package, kind in _REFUSED_IN.items():
        if package in packages:
            return Gap(kind)
    refused = isinstance(error, PermissionError)
    if isinstance(error.filename, str | bytes | os.PathLike):
        path = os.fsdecode(error.filename)
        # Under nbgrader, `..` leads into the course. On Colab, /content is the student's own folder.
        if refused or path.startswith(("..", "/content/")):
            return Gap(GapKind.FILE, os.path.abspath(path))
    return Gap(GapKind.SYSTEM_CALL) if refused else None


WATCH = Watch()
