"""The warm template: imports the libraries once, then forks a locked process for each submission.

It never holds a secret or a submission, so a student finds neither in memory.
"""

import gc
import os
import pickle
import socket
import sys
import tempfile
from pathlib import Path

import psutil

from autograder.sandbox import runner, shell
from autograder.sandbox.kernel import Kernel
from autograder.sandbox.lockdown import MAX_OPEN_FILES, Lockdown
from autograder.sandbox.processes import die_with_parent
from autograder.sandbox.watch import WATCH
from autograder.selfcheck.tripwires import Tripwires, exists

MAX_REQUEST_BYTES = 2**17


def prepare(imports: list[str], watched: list[str]) -> tuple[Kernel, Tripwires]:
    """`imports` may name the release's own modules, which lie in the working directory."""
    shell.import_libraries()
    ipython = shell.make_shell()
    WATCH.start()
    sys.path.insert(0, os.getcwd())
    shell.import_libraries(imports)
    sys.path.pop(0)
    tripwires = Tripwires()
    tripwires.install(filter(exists, watched))
    return ipython, tripwires


def _enter(scratch: Path) -> None:
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    sys.argv = [""]


def main(descriptor: str, judge: str) -> None:
    die_with_parent(int(judge))
    control = socket.socket(fileno=int(descriptor))
    gc.disable()
    shell.import_libraries()
    shell.warm_up()
    imports, watched, secrets, workspace, limits = pickle.loads(control.recv(MAX_REQUEST_BYTES))
    ipython, tripwires = prepare(imports, watched)
    address_space = psutil.Process().memory_info().vms
    lockdown = Lockdown(secrets, workspace, limits)
    # The collector would touch, and so copy, every page in every child.
    gc.freeze()
    gc.enable()
    template = os.getpid()
    while True:
        request, descriptors, _, _ = socket.recv_fds(control, MAX_REQUEST_BYTES, 2)
        if not request:
            return
        if not descriptors:
            control.send(pickle.dumps(os.waitstatus_to_exitcode(os.waitpid(int(request), 0)[1])))
            continue
        child = os.fork()
        if child == 0:
            try:
                die_with_parent(template)
                control.close()
                scratch = Path(os.fsdecode(request))
                _enter(scratch)
                connection, last_words = socket.socket(fileno=descriptors[0]), open(descriptors[1], "wb")  # noqa: SIM115
                _keep_only(descriptors)
                lockdown.lock_student(scratch, address_space)
                runner.serve(connection, last_words, ipython, tripwires)
            finally:
                os._exit(0)
        for each in descriptors:
            os.close(each)
        control.send(pickle.dumps(child))


def _keep_only(descriptors: list[int]) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for each in range(max(MAX_OPEN_FILES, null + 1)):
        # Replaced and not closed, because an object of the template may still use the number.
        if each not in descriptors and (each <= 2 or _is_open(each)):
            os.dup2(null, each)


def _is_open(descriptor: int) -> bool:
    try:
        os.fstat(descriptor)
    except OSError:
        return False
    return True


def run_unprotected(
    connection: socket.socket, scratch: Path, last_words: Path, imports: list[str], watched: list[str], judge: int
) -> None:
    """For --no-sandbox: a fresh interpreter for each submission, with no fork and no lock."""
    die_with_parent(judge)
    _enter(scratch)
    null = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(null, standard)
    connection.setblocking(True)
    with last_words.open("wb") as file:
        runner.serve(connection, file, *prepare(imports, watched))
