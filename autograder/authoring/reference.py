"""Exports the master notebooks' solutions as `reference.py`."""

import ast
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from autograder.checks.sources import as_text, bound_names, needed_statements, without_markers
from autograder.model.errors import UserError
from autograder.model.master import checked_function


def exercise_names(cells: list[Any]) -> list[str]:
    """The functions that have a check cell, in order."""
    found = (checked_function(_flags(cell).get("grade_id", ""), cell.source) for cell in cells)
    return [name for name in found if name]


def reference_source(assignment: str, cells: list[Any]) -> str:
    """A module of the exercises' solutions, with the imports and helpers that they need."""
    names = exercise_names(cells)
    code = [cell for cell in cells if cell.cell_type == "code" and "demo" not in cell.metadata.get("tags", ())]
    python = [TransformerManager().transform_cell(without_markers(cell.source)) for cell in code]
    source = "\n".join(python)
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise UserError(f"{assignment}: a code cell has a syntax error at `{(error.text or '').strip()}`.") from None
    answers = {_flags(cell).get("grade_id") for cell in code if _flags(cell).get("solution")}
    functions = [_function(assignment, name, statements, name in answers) for name in names]
    body = as_text(source, needed_statements(statements, functions))
    listed = "".join(f'    "{name}",\n' for name in names)
    return (
        f'"""Exported from source/{assignment} by `clusterlab build`. Edit the notebook, not this file."""\n\n'
        f"{body}\n\n\n__all__ = [\n{listed}]\n"
    )


def _flags(cell: Any) -> dict[str, Any]:
    return cell.metadata.get("nbgrader", {})


def _function(assignment: str, name: str, statements: list[ast.stmt], has_answer_cell: bool) -> ast.FunctionDef:
    definitions = [each for each in statements if name in bound_names(each) or getattr(each, "name", "") == name]
    if not has_answer_cell or not definitions:
        raise UserError(f"{assignment}: check-{name} needs an answer cell with the ID {name} that defines it.")
    functions = [each for each in definitions if isinstance(each, ast.FunctionDef)]
    if functions:
        return functions[-1]
    raise UserError(
        f"{assignment}: the solution `{name}` is {_kind(definitions[-1])}, but hidden checks need a plain function: "
        f"`def {name}(...)` at the top of its cell. Write it so, or test it with an ordinary nbgrader test cell."
    )


def _kind(statement: ast.stmt) -> str:
    match statement:
        case ast.ClassDef():
            return "a class"
        case ast.AsyncFunctionDef():
            return "an async function"
        case ast.Import() | ast.ImportFrom():
            return "imported"
        case ast.If() | ast.Try():
            return "defined inside `if` or `try`"
        case ast.Assign(value=ast.Lambda()):
            return "a lambda"
    return "a variable"
