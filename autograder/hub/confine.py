"""Starts a program of the hub as an ordinary account that sees only what it needs.

File modes would not be enough: the teacher's own installation, her downloads and her backups hold solutions too, and
are often open to all. Landlock turns the question round, so that only what is listed here can be read.
"""

import os
import pwd
import resource
import signal
import sys
from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.sandbox.file_locks import without_secrets
from autograder.sandbox.processes import SINGLE_THREADED, die_with_parent

_SYSTEM = "/usr /bin /sbin /lib /lib32 /lib64 /etc /proc /sys /var/cache/fontconfig /run/systemd/resolve"
_DEVICES = "/dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty /dev/ptmx /dev/pts /dev/shm"
# Threads count too. This stops a fork bomb.
MAX_TASKS = 512
STUDENT_NICENESS = 10


class Confinement(Struct):
    uid: int
    environment: str
    home: str
    runtime: str
    working_folder: str
    readable: list[str] = []
    listable: list[str] = []
    writable: list[str] = []
    drop_boxes: list[str] = []
    """Writable, but not with links, which could lead the grader to a secret."""
    hidden: list[str] = []
    """Left out even where they lie inside a readable folder."""
    log: str = ""
    """A file for its output, in place of the hub's."""
    memory_bytes: int = 0
    """For each process of a student. Staff have no limit."""

    def command(self, program: str, *arguments: str) -> list[str]:
        """A command, for root, that runs a program of the environment in this confinement."""
        start = "import sys; from autograder.hub.confine import main; main(*sys.argv[1:])"
        return [sys.executable, "-P", "-c", start, msgspec.json.encode(self).decode(), program, *arguments]


def main(encoded: str, program: str, *arguments: str) -> None:
    """Becomes the program."""
    confinement = msgspec.json.decode(encoded, type=Confinement)
    account = pwd.getpwuid(confinement.uid)
    hub = os.getppid()
    if confinement.memory_bytes:
        resource.setrlimit(resource.RLIMIT_DATA, (confinement.memory_bytes,) * 2)
        resource.setrlimit(resource.RLIMIT_NPROC, (MAX_TASKS,) * 2)
        os.nice(STUDENT_NICENESS)
    # Root's installation is out of reach after the next step, so nothing may be imported later.
    import pyprctl  # noqa: F401

    _restrict_files(confinement)
    os.setgroups([])
    os.setgid(account.pw_gid)
    os.setuid(account.pw_uid)
    die_with_parent(hub)
    os.umask(0o077)
    os.chdir(confinement.working_folder)
    _leave_terminal(confinement)
    path = f"{confinement.environment}/bin/{program}"
    os.execve(path, [path, *arguments], _variables(confinement, account.pw_name))


def _leave_terminal(confinement: Confinement) -> None:
    """The hub's terminal is root's, and whoever holds it can read what is typed there."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if confinement.log:
        log = os.open(confinement.log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        os.dup2(log, 1)
        os.dup2(log, 2)
    # A shell starts background jobs with this signal ignored, and the hub stops its programs with it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _variables(confinement: Confinement, account: str) -> dict[str, str]:
    for_hub = {name: value for name, value in os.environ.items() if name.startswith(("JUPYTERHUB_", "CLUSTERLAB_"))}
    return {
        **for_hub,
        **SINGLE_THREADED,
        "HOME": confinement.home,
        "JUPYTER_RUNTIME_DIR": confinement.runtime,
        "TMPDIR": confinement.runtime,
        "USER": account,
        "LOGNAME": account,
        "LANG": "C.UTF-8",
        "SHELL": "/bin/bash",
        "PATH": f"{confinement.environment}/bin:/usr/local/bin:/usr/bin:/bin",
    }


def _restrict_files(confinement: Confinement) -> None:
    from py_landlock import AccessFs, Landlock

    read_file = AccessFs.READ_FILE | AccessFs.EXECUTE
    write_file = read_file | AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.IOCTL_DEV
    hidden = {Path(name).resolve() for name in confinement.hidden}
    shared = [*_SYSTEM.split(), sys.base_prefix]
    own = [confinement.environment, *confinement.readable]
    writable = [*_DEVICES.split(), confinement.home, confinement.runtime, *confinement.writable]

    rules = Landlock(strict=False).allow_all_network()
    for root in _existing(shared):
        # Python lists a folder in order to import from it.
        rules.add_path_rule(root, access=AccessFs.READ_DIR)
        rules.add_path_rule(*without_secrets(root, hidden), access=read_file)
    rules.add_path_rule(*_existing(confinement.listable), access=AccessFs.READ_DIR)
    rules.add_path_rule(*_existing(own), access=read_file | AccessFs.READ_DIR)
    for path in _existing(writable):
        rules.add_path_rule(path, access=~AccessFs(0) if path.is_dir() else write_file)
    plain = AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR | AccessFs.READ_DIR
    rules.add_path_rule(*_existing(confinement.drop_boxes), access=write_file | plain)
    rules.apply()


def _existing(names: list[str]) -> list[Path]:
    return [Path(name).resolve() for name in names if os.path.exists(name)]
