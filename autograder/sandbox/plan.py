"""Chooses the statements to run from the cells that do not run whole."""

import ast
import copy
from collections.abc import Callable, Iterable

from autograder.sandbox import needs, statements
from autograder.sandbox.gaps import Gap
from autograder.sandbox.steps import Mode, Script


class Plan:
    def __init__(
        self, script: Script, expand_magics: Callable[[str], str], haste: Gap | None, only_definitions: bool
    ) -> None:
        self._script, self._expand_magics, self._haste = script, expand_magics, haste
        self.steps = list(script.steps)
        for number, step in enumerate(script.steps):
            if haste and step.mode in (Mode.WHOLE, Mode.STATEMENTS):
                self.steps[number] = copy.replace(step, mode=Mode.DEFINITIONS)
        self._split: dict[int, list[ast.stmt | statements.Unparsable]] = {}
        self._needed: set[ast.stmt] = set()
        self.demos: list[int] = []
        """The demo steps that hold something needed."""
        if not only_definitions and any(step.mode in (Mode.DEFINITIONS, Mode.DEMO) for step in self.steps):
            self._find_needed()

    def statements(self, number: int) -> list[ast.stmt | statements.Unparsable]:
        """All statements of a step."""
        if number not in self._split:
            self._split[number] = statements.split(self.steps[number].source, self._expand_magics)
        return self._split[number]

    def includes(self, number: int, statement: ast.stmt) -> bool:
        """Whether the statement is to run."""
        mode = self.steps[number].mode
        if mode is Mode.STATEMENTS or statement in self._needed:
            return True
        return mode is Mode.DEFINITIONS and statements.is_definition(statement)

    def reason_for_leaving_out(self, number: int) -> Gap | None:
        """None if this step's other statements never run."""
        return self._haste if self.steps[number].mode is not self._script.steps[number].mode else None

    def _parsed(self, numbers: Iterable[int]) -> list[ast.stmt]:
        return [each for number in numbers for each in self.statements(number) if isinstance(each, ast.stmt)]

    def _find_needed(self) -> None:
        demos = [number for number, step in enumerate(self.steps) if step.mode is Mode.DEMO]
        others = [number for number, step in enumerate(self.steps) if step.mode not in (Mode.DEMO, Mode.TEST)]
        readers = self._parsed(number for number in others if self.steps[number].capture and not self._haste)
        for test in self._script.visible_tests:
            readers += [each for each in statements.split(test, self._expand_magics) if isinstance(each, ast.stmt)]
        wanted = {name for statement in readers for name in needs.usage(statement).reads}
        self._needed, missing = needs.needed([*wanted, *self._script.exercises], self._parsed(others))
        missing -= set(self._script.exercises)
        if missing:
            self._needed |= needs.needed(missing, self._parsed(demos))[0]
            self.demos = [number for number in demos if not self._needed.isdisjoint(self._parsed([number]))]
