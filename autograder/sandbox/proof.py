"""Tries the locks before any student code runs: a kernel can accept a lock that a file system then ignores."""

import importlib.util
import os
import socket
import tempfile
from collections.abc import Callable
from pathlib import Path

from autograder.sandbox.file_locks import FileGuard

# A lock that kept students from these would cost them marks.
_NEEDED_MODULES = ("json", "numpy", "scipy", "pandas", "sklearn", "matplotlib")
_NO_FLAW = "none"


def find_flaw(lock: Callable[[Path], None], files: FileGuard, secrets: list[Path], workspace: Path) -> str | None:
    """Locks a child process as a student's is locked. Returns what is wrong with its rights, and the remedy."""
    specs = [importlib.util.find_spec(name) for name in _NEEDED_MODULES]
    libraries = [Path(spec.origin) for spec in specs if spec and spec.origin]
    reader, writer = os.pipe()
    with tempfile.TemporaryDirectory(dir=workspace) as folder:
        child = os.fork()
        if child == 0:
            try:
                lock(Path(folder))
                os.write(writer, os.fsencode(_try_rights(files, secrets, libraries, Path(folder))))
            except Exception as error:
                os.write(writer, os.fsencode(f"this machine refuses a lock ({error})."))
            finally:
                os._exit(0)
        os.close(writer)
        with open(reader, "rb") as pipe:
            report = os.fsdecode(pipe.read())
        os.waitpid(child, 0)
    if report == _NO_FLAW:
        return None
    return " ".join(report.splitlines()) or "a locked process dies at once."


def _try_rights(files: FileGuard, secrets: list[Path], libraries: list[Path], scratch: Path) -> str:
    for secret in secrets:
        if _opens(secret, os.O_RDONLY):
            return f"student code could read {secret}, so none was run. {files.if_too_open}"
    for library in libraries:
        if not _opens(library, os.O_RDONLY):
            return f"student code could not import {library.parent}. {files.if_too_tight}"
    if not _opens(scratch / "trial", os.O_RDWR | os.O_CREAT):
        return f"student code could not write to its own folder, {scratch}. {files.if_too_tight}"
    try:
        socket.socket().close()
    except OSError:
        return _NO_FLAW
    return "student code could use the network, so none was run. This kernel ignores seccomp."


def _opens(path: Path, flags: int) -> bool:
    try:
        os.close(os.open(path, flags))
    except OSError:
        return False
    return True
