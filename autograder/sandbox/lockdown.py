"""The locks on student code: one for files, seccomp for all else, resource limits, no capabilities."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from autograder.model.errors import UserError
from autograder.model.settings import MEGABYTE, Limits
from autograder.sandbox.file_locks import FileGuard, Landlocked, OtherUser, has_landlock, installed_solutions
from autograder.sandbox.proof import find_flaw
from autograder.sandbox.system_calls import system_call_filter

MAX_OPEN_FILES = 64


def require_sandbox() -> None:
    """Refuses a machine that lacks the locks. Whether they hold is tried when a judge starts."""
    advice = "Or pass --no-sandbox, which runs students' code with all your rights."
    if sys.platform != "linux":
        raise UserError(f"The sandbox needs Linux 5.13 or newer; on Windows, use WSL2. {advice}")
    if not has_landlock() and os.geteuid() != 0:
        raise UserError(f"The sandbox needs Landlock: Linux 5.13 or newer, or WSL2, with it enabled. {advice}")
    try:
        import pyseccomp  # noqa: F401
    except RuntimeError, OSError:
        raise UserError(f"The sandbox needs libseccomp: install the package libseccomp2. {advice}") from None


class Lockdown:
    """Made once by the template, which ends with one line if a trial shows that the locks do not hold."""

    def __init__(self, secrets: Iterable[Path], workspace: Path, limits: Limits) -> None:
        import psutil

        self._limits = limits
        self._filter = system_call_filter()
        address_space = psutil.Process().memory_info().vms
        secrets = list(secrets)
        forbidden = [*secrets, *installed_solutions(), workspace]
        self._files: FileGuard
        if os.geteuid() == 0 and not has_landlock():
            self._files = OtherUser(workspace)
        else:
            self._files = Landlocked(secrets, workspace)
        flaw = find_flaw(lambda scratch: self.lock_student(scratch, address_space), self._files, forbidden, workspace)
        if flaw:
            sys.exit(flaw)

    def lock_student(self, scratch: Path, address_space: int) -> None:
        """Locks this process for good. `address_space` is what it holds before any student code runs."""
        import resource

        import pyseccomp

        for limit, value in (
            (resource.RLIMIT_AS, address_space + int(self._limits.memory_mb * MEGABYTE)),
            (resource.RLIMIT_FSIZE, int(self._limits.file_mb * MEGABYTE)),
            (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            ceiling = resource.getrlimit(limit)[1]
            if ceiling != resource.RLIM_INFINITY:
                value = min(value, ceiling)
            resource.setrlimit(limit, (value, value))
        self._files.confine(scratch)
        for name in ("kill", "tgkill"):
            self._filter.add_rule(pyseccomp.ALLOW, name, pyseccomp.Arg(0, pyseccomp.EQ, os.getpid()))
        self._filter.load()
