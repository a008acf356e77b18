"""The two ways to start a student's process: forked and locked, or plainly for --no-sandbox."""

import contextlib
import multiprocessing
import os
import pickle
import socket
import subprocess
from pathlib import Path
from typing import Any, Protocol

from autograder.model.errors import GraderFault
from autograder.model.settings import Limits
from autograder.sandbox.processes import SINGLE_THREADED, python_command

LAST_WORDS_SECONDS = 30
ENVIRONMENT = {
    **SINGLE_THREADED,
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "agg",
    "NBGRADER_EXECUTION": "autograde",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
# What the interpreter and its libraries need in order to start and to compute correctly.
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE")


class Launcher(Protocol):
    def configure(self, imports: list[str], watched: list[str], limits: Limits) -> None: ...

    def start(self, connection: socket.socket, scratch: Path, last_words: Path) -> int:
        """Returns the process id, which stays valid until `reap`."""

    def reap(self, pid: int) -> int:
        """Returns the exit code of a process that has ended or been killed."""

    def close(self) -> None: ...


class TemplateLost(GraderFault):
    pass


class Sandboxed:
    """Starts the template at once, so that it warms up while the judge loads its checks."""

    def __init__(self, release: Path, workspace: Path, secrets: list[Path], cache: Path) -> None:
        self._places = secrets, workspace
        self._log = workspace / "template.log"
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | ENVIRONMENT
        environment |= {"HOME": str(workspace), "MPLCONFIGDIR": str(cache), "LANG": "C.UTF-8", "PATH": os.defpath}
        with theirs, self._log.open("wb") as log:
            self._process = subprocess.Popen(
                python_command("autograder.sandbox.template", str(theirs.fileno()), str(os.getpid())),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                cwd=release,
                env=environment,
            )

    def configure(self, imports: list[str], watched: list[str], limits: Limits) -> None:
        self._ask(pickle.dumps((imports, watched, *self._places, limits)), [], answered=False)

    def start(self, connection: socket.socket, scratch: Path, last_words: Path) -> int:
        with last_words.open("wb") as file:
            return int(self._ask(os.fsencode(scratch), [connection.fileno(), file.fileno()]))

    def reap(self, pid: int) -> int:
        return int(self._ask(str(pid).encode(), []))

    def _ask(self, request: bytes, descriptors: list[int], answered: bool = True) -> Any:
        try:
            socket.send_fds(self._control, [request], descriptors)
            return pickle.loads(self._control.recv(256)) if answered else None
        except OSError, EOFError:
            # The socket closes a moment before the template has written its last words.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(LAST_WORDS_SECONDS)
            cause = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise TemplateLost(f"The sandbox does not work: {cause or 'it was killed'}") from None

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._control.close()


class Unprotected:
    def __init__(self) -> None:
        os.environ.update(ENVIRONMENT)
        self._running: dict[int, Any] = {}

    def configure(self, imports: list[str], watched: list[str], limits: Limits) -> None:
        self._preparation = imports, watched

    def start(self, connection: socket.socket, scratch: Path, last_words: Path) -> int:
        from autograder.sandbox.template import run_unprotected

        arguments = (connection, scratch, last_words, *self._preparation, os.getpid())
        process = multiprocessing.get_context("spawn").Process(target=run_unprotected, args=arguments)
        process.start()
        self._running[process.pid or 0] = process
        return process.pid or 0

    def reap(self, pid: int) -> int:
        process = self._running.pop(pid)
        process.join()
        return int(process.exitcode)

    def close(self) -> None:
        for process in self._running.values():
            process.kill()
