"""Splits a cell into top-level statements, so that one that fails does not take its neighbours along."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeIs

from autograder.model.statements import DEFINITION, STATEMENT_START
from autograder.sandbox.syntax import for_older_python

_TRANSPARENT_MAGIC = re.compile(r"\A(\s*)%%((time|timeit|prun)\b.*|capture[ \t]*$)", re.MULTILINE)
_STAR_IN_BRACKET = re.compile(r"[(\[{]\s*(#.*\s*)?\*")
MAX_PIECES_IN_STATEMENT = 30


@dataclass
class Unparsable:
    error: SyntaxError
    defines: str


def split(source: str, expand_magics: Callable[[str], str]) -> list[ast.stmt | Unparsable]:
    """The cell's statements in order, with those that do not parse among them."""
    source = _TRANSPARENT_MAGIC.sub(r"\1", source)
    try:
        return list(with_single_imports(_parse(source, 0, expand_magics)))
    except SyntaxError:
        return list(_salvage(source.split("\n"), expand_magics))


def with_single_imports(statements: list[ast.stmt]) -> list[ast.stmt]:
    """Makes `import a, b` two statements, so that a missing library does not take the other along."""
    single: list[ast.stmt] = []
    for statement in statements:
        if isinstance(statement, ast.Import):
            single += [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]
        else:
            single.append(statement)
    return single


def as_python(source: str) -> str:
    """The source in this Python's syntax."""
    newer = for_older_python(source) if "lazy" in source or _STAR_IN_BRACKET.search(source) else source
    return newer if newer != source and not _parses(source) else source


def _parses(source: str) -> bool:
    try:
        ast.parse(source)
    except SyntaxError, ValueError:
        return False
    return True


def _parse(source: str, offset: int, expand_magics: Callable[[str], str]) -> list[ast.stmt]:
    try:
        return ast.parse("\n" * offset + source).body
    except SyntaxError, ValueError, RecursionError, MemoryError:
        # IPython drops leading blank lines.
        offset += source[: len(source) - len(source.lstrip())].count("\n")
    try:
        return ast.parse("\n" * offset + expand_magics(source)).body
    except SyntaxError:
        raise
    except Exception as error:
        raise SyntaxError(str(error), ("", offset + 1, 0, "")) from None


def _salvage(lines: list[str], expand_magics: Callable[[str], str]) -> Iterator[ast.stmt | Unparsable]:
    starts = [0, *(i for i, line in enumerate(lines) if i and STATEMENT_START.match(line)), len(lines)]
    first = 0
    while first < len(starts) - 1:
        errors = []
        # A decorator, a bracket or a long string can continue at the left margin.
        for last in range(first + 1, min(first + 1 + MAX_PIECES_IN_STATEMENT, len(starts))):
            try:
                yield from _parse("\n".join(lines[starts[first] : starts[last]]), starts[first], expand_magics)
                first = last
                break
            except SyntaxError as error:
                errors.append(error)
        else:
            definition = DEFINITION.search("\n".join(lines[starts[first] : starts[first + 1]]))
            yield Unparsable(errors[0], definition[1] if definition else "")
            first += 1


def is_import(statement: ast.stmt) -> TypeIs[ast.Import | ast.ImportFrom]:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def is_definition(statement: ast.stmt) -> bool:
    """Whether it only gives a name a meaning, and so takes no time."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        value = statement.value
        return isinstance(value, ast.Lambda) or not any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return is_import(statement) or isinstance(statement, ast.FunctionDef | ast.ClassDef)


def is_blank(statement: ast.stmt) -> bool:
    """Whether it is a function as the release has it."""
    if not isinstance(statement, ast.FunctionDef):
        return False
    body = statement.body[1:] if ast.get_docstring(statement) else statement.body
    return len(body) == 1 and isinstance(body[0], ast.Raise) and "NotImplementedError" in ast.unparse(body[0])
