"""Lifts functions out of a notebook or module, together with the imports and helpers that they need."""

import ast
import copy
import functools
import re
from collections.abc import Iterable
from pathlib import Path

from autograder.checks import Answer

_MARKER = re.compile(r"^[ \t]*#+ *(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def without_markers(source: str) -> str:
    return _MARKER.sub("", source)


def bound_names(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).split(".")[0] for alias in statement.names}
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        nodes = [node for target in targets for node in ast.walk(target)]
        return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    if isinstance(statement, ast.If | ast.Try):
        handled = [each for handler in getattr(statement, "handlers", []) for each in handler.body]
        return {name for each in [*statement.body, *statement.orelse, *handled] for name in bound_names(each)}
    return set()


def _read_names(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    if isinstance(statement, ast.FunctionDef):
        names -= {node.arg for node in nodes if isinstance(node, ast.arg)}
        names -= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return names


def needed_statements(statements: list[ast.stmt], roots: Iterable[ast.stmt]) -> list[ast.stmt]:
    """`roots` and all that they depend on, in order. Imports keep only the names in use."""
    chosen = list(roots)
    needed: set[str] = set()
    for statement in chosen:
        needed |= _read_names(statement)
        chosen += [other for other in statements if other not in chosen and bound_names(other) & needed]
    result = []
    for statement in sorted(chosen, key=lambda each: each.lineno):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            statement = copy.copy(statement)
            statement.names = [each for each in statement.names if (each.asname or each.name).split(".")[0] in needed]
        result.append(statement)
    return result


def as_text(source: str, statements: list[ast.stmt]) -> str:
    lines = source.splitlines()
    imports, blocks = [], []
    for statement in statements:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            imports.append(ast.unparse(statement))
        else:
            first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
            blocks.append("\n".join(lines[first - 1 : statement.end_lineno]))
    return "\n\n\n".join(filter(None, ["\n".join(dict.fromkeys(imports)), *blocks]))


@functools.lru_cache(maxsize=32)
def _parsed(source: str) -> list[ast.stmt]:
    statements = ast.parse(source).body
    return [each for each in statements if not (isinstance(each, ast.ImportFrom) and each.module == "reference")]


def as_students_cell(answer: Answer, exercises: list[str]) -> str:
    """The answer under its exercise's name. Calls to other exercises then reach the student's own."""
    code = answer.function.__code__
    source = Path(code.co_filename).read_text(encoding="utf-8")
    statements = [each for each in _parsed(source) if not bound_names(each) & set(exercises) - {code.co_name}]
    functions = [each for each in statements if isinstance(each, ast.FunctionDef) and each.name == code.co_name]
    function = copy.copy(next(each for each in functions if each.lineno >= code.co_firstlineno))
    function.decorator_list = []
    function.body = function.body[1:] if ast.get_docstring(function) and len(function.body) > 1 else function.body
    others = [each for each in statements if each not in functions]
    helpers = [each for each in needed_statements(others, [function]) if each is not function]
    function.name = answer.exercise
    return "\n\n\n".join(filter(None, [as_text(source, helpers), ast.unparse(function)]))
