"""One pytest collection of an assignment's hidden checks, run again for each student.

Every use of pytest's private parts is in this file: `runtestprotocol`, a bare `TestReport`, and `callspec`.
"""

import contextlib
import inspect
import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from autograder.checks import fixtures
from autograder.model.errors import GraderFault

# None of these has work to do here, and most cost time in each check.
_UNUSED_PLUGINS = (
    "cacheprovider capture doctest faulthandler junitxml legacypath logging pastebin stepwise subtests terminal "
    "terminalprogress threadexception tmpdir unittest unraisableexception warnings setuponly setupplan"
)


@dataclass(frozen=True)
class Check:
    item: pytest.Item
    title: str
    hint: str


class CheckSession:
    def __init__(self, folder: Path) -> None:
        self.checks: list[Check] = []
        self._error: BaseException | None = None
        self._problems: list[str] = []
        self._working_folder = Path.cwd()
        # pytest takes `[`, `::` and `$` in its arguments for syntax, so it is never told the folder's path.
        arguments = [".", "--collect-only", "--noconftest", "--assert=plain", "--disable-plugin-autoload"]
        arguments += ["-c", os.devnull, "--rootdir", ".", "-o", "addopts="]
        arguments += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
        inherited = {key: os.environ.pop(key) for key in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS") if key in os.environ}
        with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()):
            pytest.main(arguments, plugins=[fixtures, self])
        os.environ.update(inherited)
        if self._problems:
            raise GraderFault(f"the checks in solutions/{folder.name} cannot be loaded: {self._problems[0]}")

    def run(self, check: Check, seat: fixtures.Seat) -> BaseException | None:
        """What the check raised, if anything."""
        self._error = None
        check.item.config.stash[fixtures.SEAT] = seat
        # Naming a next item keeps the module set up.
        runtestprotocol(check.item, log=False, nextitem=check.item.parent)  # type: ignore[arg-type]
        return self._error

    def pytest_sessionstart(self) -> None:
        # A file of checks may open paths that are relative to the course.
        os.chdir(self._working_folder)

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            self._problems.append(call.excinfo.exconly().splitlines()[-1])

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            if isinstance(item, pytest.Function) and not item.get_closest_marker("skip"):
                title, _, hint = (inspect.getdoc(item.function) or "").partition("\n")
                title = title or item.originalname.removeprefix("test_").replace("_", " ").capitalize()
                case = f" ({item.callspec.id})" if hasattr(item, "callspec") else ""
                self.checks.append(Check(item, title + case, " ".join(hint.split())))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        # pytest's own report formats a traceback, which takes longer than the check.
        if call.excinfo:
            self._error = self._error or call.excinfo.value
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, None, call.when)  # type: ignore[arg-type]
