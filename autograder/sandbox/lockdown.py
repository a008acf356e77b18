"""The locks on student code: Landlock for files, seccomp for all else, resource limits, no capabilities."""

import errno
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import autograder
from autograder.model.errors import UserError
from autograder.model.settings import MEGABYTE, Limits

MAX_OPEN_FILES = 64

_LIBRARY_FOLDERS = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"]
_SYSTEM_DATA = ["/usr/share/zoneinfo", "/usr/share/fonts", "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"]
_SYSTEM_DATA += ["/sys/devices/system/cpu", "/proc/cpuinfo"]

# Anything else fails with EPERM: sockets, new processes, modes and owners, links, IPC, io_uring, ptrace, mounts.
_FREE_CALLS = """
    read write readv writev pread64 pwrite64 sendto recvfrom lseek close dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fchdir
    unlink unlinkat rmdir rename renameat renameat2 mmap munmap mremap mprotect madvise brk futex
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend sigaltstack restart_syscall pause
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times alarm setitimer getitimer
    poll ppoll select pselect6 sched_yield sched_getaffinity getcpu getrandom getrusage getrlimit sysinfo uname
    getpid gettid getppid getuid geteuid getgid getegid set_robust_list set_tid_address rseq exit exit_group
"""
_CLONE_THREAD = 0x10000
_HARMLESS_FCNTL = (0, 1, 2, 3, 1030)  # duplicate a descriptor, its close-on-exec flag, read its mode
_HARMLESS_IOCTL = (0x5401, 0x5413, 0x5421, 0x5450, 0x5451)  # terminal queries, blocking, close-on-exec


def require_sandbox() -> None:
    advice = "Or pass --no-sandbox, which runs students' code with all your rights."
    if sys.platform != "linux":
        raise UserError(f"The sandbox needs Linux 5.13 or newer; on Windows, use WSL2. {advice}")
    from py_landlock import LandlockError, get_abi_version

    try:
        get_abi_version()
    except LandlockError, OSError:
        raise UserError(
            f"The sandbox needs Landlock: Linux 5.13 or newer, or WSL2, with it enabled. {advice}"
        ) from None
    try:
        import pyseccomp  # noqa: F401
    except RuntimeError, OSError:
        raise UserError(f"The sandbox needs libseccomp: install the package libseccomp2. {advice}") from None


def _import_folders() -> set[Path]:
    named = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    named += [*site.getsitepackages(), *(entry for entry in sys.path if entry.endswith("-packages"))]
    return {Path(entry).resolve() for entry in named if os.path.isdir(entry)}


def _without(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with a secret inside is replaced by its other entries."""
    if path in hidden:
        return
    if not any(path in secret.parents for secret in hidden):
        yield path
        return
    for entry in path.iterdir():
        if not entry.is_symlink():
            yield from _without(entry, hidden)


def _allowing(readable: Iterable[Path], listable: Iterable[Path], writable: Path) -> Any:
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False)
    for path in readable:
        rules.add_path_rule(path, access=AccessFs.READ_FILE | (AccessFs.READ_DIR if path.is_dir() else 0))
    rules.add_path_rule(*listable, access=AccessFs.READ_DIR)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    changes = AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE
    changes |= AccessFs.MAKE_DIR | AccessFs.REMOVE_DIR
    return rules.add_path_rule(writable, access=AccessFs.READ_FILE | AccessFs.READ_DIR | changes)


class Lockdown:
    """Two layers: the template takes the costly, fine-grained one once, and each student adds a quick one."""

    def __init__(self, secrets: Iterable[Path], workspace: Path, limits: Limits) -> None:
        import pyprctl

        self._limits = limits
        self._filter = _system_call_filter()
        imports = _import_folders()
        names = [*_LIBRARY_FOLDERS, *_SYSTEM_DATA, os.path.join(sys.base_prefix, "lib")]
        roots = imports | {Path(name).resolve() for name in names if os.path.exists(name)}
        private = {path.resolve() for path in secrets}
        # An installed clusterlab carries the course's solutions, also in a neighbouring environment.
        installed = {Path(autograder.__file__).resolve().parent}
        for pattern in ("autograder", "*-packages/autograder", "python*/*-packages/autograder"):
            installed |= {path.resolve() for root in roots for path in root.glob(pattern)}
        readable = {path for root in roots for path in _without(root, private | installed)}
        listable = [folder for folder in imports if not any(folder in secret.parents for secret in private)]
        _allowing(readable, listable, workspace).apply()
        pyprctl.CapState().set_current()

        outermost = [root for root in roots if roots.isdisjoint(root.parents)]
        self._environment = [path for root in outermost for path in _without(root, {workspace.resolve()})]

    def lock_student(self, scratch: Path, address_space: int) -> None:
        import resource

        import pyseccomp

        for limit, value in (
            (resource.RLIMIT_AS, address_space + int(self._limits.memory_mb * MEGABYTE)),
            (resource.RLIMIT_FSIZE, int(self._limits.file_mb * MEGABYTE)),
            (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            ceiling = resource.getrlimit(limit)[1]
            resource.setrlimit(limit, (value if ceiling == resource.RLIM_INFINITY else min(value, ceiling),) * 2)
        _allowing(self._environment, [], scratch).apply()
        for name in ("kill", "tgkill"):
            self._filter.add_rule(pyseccomp.ALLOW, name, pyseccomp.Arg(0, pyseccomp.EQ, os.getpid()))
        self._filter.load()


def _system_call_filter() -> Any:
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EPERM))
    for name in _FREE_CALLS.split():
        rules.add_rule(ALLOW, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a read-only open truncate the file.
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        # Only folders that the grader can remove again.
        rules.add_rule(ALLOW, name, Arg(mode, MASKED_EQ, 0o700, 0o700))
    for name, commands in (("fcntl", _HARMLESS_FCNTL), ("ioctl", _HARMLESS_IOCTL)):
        for command in commands:
            rules.add_rule(ALLOW, name, Arg(1, EQ, command))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # seccomp cannot see clone3's flags; on ENOSYS the C library uses clone.
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")
    return rules
