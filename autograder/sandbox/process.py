"""The judge's handle on one student process: requests, and the watch over its limits."""

import contextlib
import itertools
import math
import re
import signal
import socket
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import psutil

from autograder.model.errors import GraderFault
from autograder.model.settings import Limits
from autograder.sandbox import scratch
from autograder.sandbox.channel import MAX_THREADS, POLL_SECONDS, Broken, JudgeEnd
from autograder.sandbox.gaps import Gap, GapKind
from autograder.sandbox.launchers import Launcher
from autograder.selfcheck.calling import printable

START_SECONDS = 120
# Only a machine that hardly runs the process at all gets this far.
WALL_CLOCK_FACTOR = 50
_FRAME = re.compile(r'File "<cell (\d{1,6})>", line (\d{1,9}) in (\S{1,80})')


@dataclass
class Ended(Exception):
    """The process crashed, or was stopped at a limit."""

    error: str
    detail: str
    cell: int = -1
    line: int = 0
    inside: str = ""
    setting: str = ""
    """The limit on memory or files that it reached."""


def _too_many_threads() -> Ended:
    return Ended("Limit", f"started more than {MAX_THREADS} threads")


def read_gap(reported: Any) -> Gap:
    """Raises ValueError unless it is well-formed."""
    gap = msgspec.convert(reported, Gap)
    # A remedy quotes this name to the teacher.
    if gap.kind is GapKind.LIBRARY and not gap.subject.isidentifier():
        return Gap(gap.kind, "unknown")
    return Gap(gap.kind, printable(gap.subject[:200]))


class StudentProcess:
    def __init__(self, launcher: Launcher, workspace: Path, files: dict[str, bytes], limits: Limits) -> None:
        self._launcher, self._limits, self._files = launcher, limits, files
        self._folder = Path(tempfile.mkdtemp(dir=workspace))
        self._scratch, self._last_words = self._folder / "work", self._folder / "last-words"
        self._scratch.mkdir()
        for name, content in files.items():
            # A student's file may have the name of one of the teacher's folders.
            with contextlib.suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                (self._scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (self._scratch / name).write_bytes(content)
        self._connection, theirs = socket.socketpair()
        with theirs:
            self._pid = launcher.start(theirs, self._scratch, self._last_words)
        self._process = psutil.Process(self._pid)
        self._channel = JudgeEnd(self._connection, self._watch)
        self._numbers = itertools.count(1)
        self._waited = self._used = 0.0
        self._checked_at = time.monotonic()
        self.alive = True
        self.on_gap: Callable[[str, Gap], None] = lambda exercise, gap: None
        self.allow(START_SECONDS)
        try:
            self._channel.receive()
        except Broken, Ended:
            self.close()
            raise GraderFault("the process for the student's code could not be started and locked") from None

    @property
    def seconds_used(self) -> float:
        """CPU time plus time asleep. Waiting for a core does not count, so a busy machine changes no mark."""
        if self.alive:
            with contextlib.suppress(psutil.Error):
                self._used = sum(self._process.cpu_times()[:2]) + self._waited
        return self._used

    def allow(self, seconds: float, deadline: float = math.inf) -> None:
        """Gives it this much time from now, but none past `deadline`, which is a value of `seconds_used`."""
        self._allowed, self._limit = seconds, min(self.seconds_used + seconds, deadline)
        self._backstop = time.monotonic() + 30 + seconds * WALL_CLOCK_FACTOR

    def request(
        self, operation: str, *arguments: Any, interim: Callable[[dict[str, Any]], Any] | None = None
    ) -> dict[str, Any]:
        """`interim` handles messages that come before the reply; what it returns is sent back."""
        number = next(self._numbers)
        try:
            self._channel.send((number, operation, arguments))
            while (message := self._receive()).get("number") != number:
                if interim is None or "number" in message:
                    raise ValueError
                if (answer := interim(message)) is not None:
                    self._channel.send(answer)
            if operation in ("finish", "call"):
                # Not left to the next poll, which could fall into another exercise.
                self._check_files()
            if message.get("error") == "MemoryError":
                raise Ended(
                    "MemoryError", f"needed more than {self._limits.memory_mb:g} MB of memory", setting="memory_mb"
                )
        except ValueError:
            raise self.stop(Ended("Crash", "disturbed the connection to the grader")) from None
        except Broken as broken:
            raise self.stop(Ended("Crash", str(broken))) from None
        except Ended as ended:
            raise self.stop(ended, message.get("place") if ended.error == "MemoryError" else None) from None
        return message

    def _receive(self) -> dict[str, Any]:
        """The next message that is no notice. Notices can come at any time."""
        while True:
            message = self._channel.receive()
            if "too_many_threads" in message:
                raise _too_many_threads()
            if "gap_in" not in message:
                return message
            self.on_gap(str(message["gap_in"]), read_gap(message.get("gap")))

    def _watch(self, idle: bool) -> None:
        now = time.monotonic()
        if now - self._checked_at < POLL_SECONDS and not idle:
            return
        self._checked_at = now
        with contextlib.suppress(psutil.Error):
            if idle and self._process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED):
                self._waited += POLL_SECONDS
        if self.seconds_used > self._limit:
            raise Ended("Timeout", f"ran out of time ({self._allowed:g} seconds; an endless loop or a sleep?)")
        with contextlib.suppress(psutil.Error):
            # The process reports this itself, at the same moment in every run, unless its code gets round that.
            if self._process.num_threads() > 2 * MAX_THREADS:
                raise _too_many_threads()
        self._check_files()
        if now > self._backstop:
            raise GraderFault("the machine was too busy to run this notebook; grade again")

    def _check_files(self) -> None:
        if scratch.is_overfull(self._scratch, self._limits, self._files):
            raise Ended("Limit", "wrote more files than the limit allows", setting="scratch_mb")

    def stop(self, ended: Ended, place: Any = None) -> Ended:
        """Ends the process, and adds to `ended` where it was."""
        self._used = self.seconds_used
        if ended.error == "Timeout" and hasattr(signal, "SIGUSR1"):
            self._ask_for_last_words()
        with self._last_words.open("rb") as file:
            frame = _FRAME.search(file.read(2**14).decode(errors="replace"))
        code = self.close()
        if frame:
            ended.cell, ended.line, ended.inside = int(frame[1]), int(frame[2]), frame[3]
        if isinstance(place, str):
            ended.detail += f" at {place[:160]}"
        if not ended.detail:
            crashed = code < 0 and code != -getattr(signal, "SIGKILL", 0)
            ended.detail = f"crashed Python ({signal.strsignal(-code)})" if crashed else "ended the Python process"
        return ended

    def _ask_for_last_words(self) -> None:
        with contextlib.suppress(psutil.Error):
            self._process.send_signal(signal.SIGUSR1)
            deadline = time.monotonic() + 1
            while self._process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.005)

    def files(self) -> dict[str, bytes]:
        """What its folder holds now."""
        return scratch.read(self._scratch)

    def close(self) -> int:
        if not self.alive:
            return 0
        self.alive = False
        with contextlib.suppress(psutil.Error):
            self._process.kill()
        self._connection.close()
        try:
            return self._launcher.reap(self._pid)
        finally:
            scratch.remove(self._folder)
