"""Decides which tests and exercises a gap may have harmed."""

import ast
import sys
from collections.abc import Mapping

from IPython.core.error import UsageError

from autograder.sandbox import statements
from autograder.sandbox.gaps import Gap, GapKind
from autograder.sandbox.needs import History, usage
from autograder.sandbox.steps import Mode, Script, Step
from autograder.sandbox.substitutes import SUBSTITUTES
from autograder.sandbox.watch import missing_library

_MAY_MAKE_FILES = (GapKind.NETWORK, GapKind.PROGRAM, GapKind.FILE, GapKind.SYSTEM_CALL, GapKind.SKIPPED)


class Blame:
    """A gap reaches what uses its statement's names, what misses a file after it, and the tests that come next."""

    def __init__(self, namespace: Mapping[str, object], script: Script) -> None:
        self._history = History(namespace, script.exercises)
        self._plots_matter = not script.has_only_hidden_checks
        self._namespace = namespace
        self._in_test = False
        self._noticed: Gap | None = None
        self._since_last_tests: Gap | None = None
        self._maker_of_files: Gap | None = None
        self._maker_of_magics: Gap | None = None
        self.of_cell: Gap | None = None

    def begin_cell(self, step: Step) -> None:
        """Starts `of_cell` afresh."""
        if self._in_test and step.mode is not Mode.TEST:
            self._since_last_tests = None
        self._in_test = step.mode is Mode.TEST
        self.of_cell = self._since_last_tests if self._in_test else None

    def notice(self, gap: Gap) -> None:
        """The statement that is running has met a gap."""
        self._noticed = self._noticed or gap

    def leave_out(self, statement: ast.stmt, gap: Gap | None) -> None:
        """Without a gap, the statement was never meant to run."""
        if gap:
            self.notice(gap)
            self.end_statement(statement, None)

    def end_statement(self, statement: ast.stmt, failure: type[BaseException] | None) -> Gap | None:
        """The gap that the statement met or depends on."""
        met = self._gap_met(failure)
        if statements.is_import(statement):
            met = met or self._substitute_in(statement)
        gap = met
        only_defines = statements.is_import(statement) or isinstance(statement, ast.FunctionDef | ast.ClassDef)
        if failure or not only_defines:
            gap = met or self._history.gap_in(statement)
        self._history.add(statement, gap if failure else met)
        if isinstance(statement, ast.Try):
            self._add_optional_imports(statement)
        if gap and (self._in_test or not only_defines):
            self.of_cell = self.of_cell or gap
            if not self._in_test:
                self._since_last_tests = gap
        return gap

    def _gap_met(self, failure: type[BaseException] | None) -> Gap | None:
        """The gap that was noticed, or an earlier one that explains a missing file or magic."""
        met, self._noticed = self._noticed, None
        if met and met.kind in _MAY_MAKE_FILES:
            self._maker_of_files = met
        elif met and met.kind is GapKind.LIBRARY:
            self._maker_of_magics = met
        if met or failure is None:
            return met
        if issubclass(failure, OSError | ImportError):
            return self._maker_of_files
        return self._maker_of_magics if issubclass(failure, UsageError) else None

    def _add_optional_imports(self, guard: ast.Try) -> None:
        """An import that may fail is a gap only for the names that nothing else gave a meaning."""
        for statement in filter(statements.is_import, statements.with_single_imports(guard.body)):
            (library,) = _libraries(statement)
            if library not in sys.modules and usage(statement).binds.isdisjoint(self._namespace):
                self._history.add(statement, missing_library(library))

    def _substitute_in(self, statement: ast.Import | ast.ImportFrom) -> Gap | None:
        """Hidden checks never look at a plot, but an ordinary test or a marker may."""
        if not self._plots_matter:
            return None
        libraries = SUBSTITUTES.in_use & _libraries(statement)
        return Gap(GapKind.LIBRARY, min(libraries)) if libraries else None

    def of_exercise(self, name: str) -> Gap | None:
        """The gap in the top-level code that a function depends on."""
        return self._history.gap_of(name)


def _libraries(statement: ast.Import | ast.ImportFrom) -> set[str]:
    if isinstance(statement, ast.ImportFrom):
        return {(statement.module or "").partition(".")[0]}
    return {alias.name.partition(".")[0] for alias in statement.names}
