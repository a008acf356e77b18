"""A judge in a process of its own. Both ends are ours, so they may use pickle."""

import contextlib
import os
import pickle
import select
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.intake.hand_in import HandIn
from autograder.judge.autograded import unreadable
from autograder.judge.job import Graded, Job
from autograder.model.errors import GraderFault
from autograder.model.verdict import Verdict
from autograder.sandbox.launchers import Launcher, Sandboxed, Unprotected
from autograder.sandbox.processes import SINGLE_THREADED, die_with_parent, python_command

# Bounds what a stand-in can be made to allocate.
JUDGE_MEMORY_BYTES = 4 * 2**30


class JudgeProcess:
    """Starts when it is first needed, and again if it has died. `workspace` is a folder for judges alone."""

    def __init__(self, job: Job, workspace: Path) -> None:
        self._job, self._workspace = job, workspace
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False

    def grade(self, hand_in: HandIn) -> Graded:
        cause: object = "its process was killed"
        for _ in range(2):
            try:
                reply = self._exchange(hand_in)
            except OSError, EOFError, ValueError, pickle.UnpicklingError:
                reply = None
            if isinstance(reply, Graded):
                return reply
            self._stop()
            cause = reply or cause
        if isinstance(cause, Exception):
            raise cause
        return unreadable(self._job.master, Verdict.of_fault(cause))

    def _exchange(self, hand_in: HandIn) -> object:
        messages: list[object] = [hand_in]
        if self._process is None:
            if self._closed:
                raise EOFError
            self._process = subprocess.Popen(
                python_command("autograder.judge.worker", str(os.getpid())),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, **SINGLE_THREADED, "PYTHONHASHSEED": "0"},
            )
            messages.insert(0, (self._job, self._workspace))
        process = self._process
        assert process.stdin and process.stdout
        process.stdin.write(b"".join(map(pickle.dumps, messages)))
        process.stdin.flush()
        return pickle.load(process.stdout)

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.terminate()
            with contextlib.suppress(OSError, ValueError):
                process.communicate()

    def close(self) -> None:
        self._closed = True
        self._stop()


def main(coordinator: str) -> None:
    die_with_parent(int(coordinator))
    # Ctrl-C is the coordinator's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    job, parent_workspace = pickle.load(sys.stdin.buffer)
    try:
        workspace = Path(tempfile.mkdtemp(dir=parent_workspace))
        release = job.release / job.master.name
        secrets = [*_secrets(job), parent_workspace]
        launcher: Launcher = Sandboxed(release, workspace, secrets, job.cache) if job.sandbox else Unprotected()

        def leave(*_: object) -> None:
            # A second signal would wait for a lock that this one holds.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            launcher.close()
            os._exit(0)

        signal.signal(signal.SIGTERM, leave)
        if job.sandbox:
            _limit_memory()
        from autograder.judge.judge import Judge

        judge = Judge(job, launcher, workspace)
        rehearsal = judge.rehearsal()
        while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            pickle.dump(judge.grade(pickle.load(sys.stdin.buffer)), replies)
            replies.flush()
            for _ in rehearsal:
                if select.select([sys.stdin], [], [], 0)[0]:
                    break
        leave()
    except (GraderFault, OSError) as error:
        pickle.dump(error, replies)
        replies.flush()


def _secrets(job: Job) -> list[Path]:
    """Files are named beside their folders, because a folder that cannot be listed may still be entered."""
    seed = job.solutions.parents[1] / ".clusterlab" / "seed"
    return [seed, job.solutions / "reference.py", job.solutions, *job.secrets]


def _limit_memory() -> None:
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (JUDGE_MEMORY_BYTES, hard))
