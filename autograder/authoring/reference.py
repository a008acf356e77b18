"""Exports the master notebooks' solutions as `reference.py`."""

import ast
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from autograder.checks.sources import as_text, needed_statements, without_markers
from autograder.model.errors import UserError
from autograder.model.master import checked_function


def exercise_names(cells: list[Any]) -> list[str]:
    found = (checked_function(cell.metadata.get("nbgrader", {}).get("grade_id", ""), cell.source) for cell in cells)
    return [name for name in found if name]


def reference_source(assignment: str, cells: list[Any]) -> str:
    names = exercise_names(cells)
    code = [cell for cell in cells if cell.cell_type == "code" and "demo" not in cell.metadata.get("tags", ())]
    source = "\n".join(TransformerManager().transform_cell(without_markers(cell.source)) for cell in code)
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise UserError(f"{assignment}: a code cell has a syntax error at `{(error.text or '').strip()}`.") from None
    functions = {each.name: each for each in statements if isinstance(each, ast.FunctionDef)}
    answers = {cell.metadata.nbgrader.grade_id for cell in code if cell.metadata.get("nbgrader", {}).get("solution")}
    for name in names:
        if name not in functions or name not in answers:
            raise UserError(f"{assignment}: check-{name} needs an answer cell with the ID {name} that defines it.")
    body = as_text(source, needed_statements(statements, [functions[name] for name in names]))
    listed = "".join(f'    "{name}",\n' for name in names)
    return (
        f'"""Exported from source/{assignment} by `clusterlab build`. Edit the notebook, not this file."""\n\n'
        f"{body}\n\n\n__all__ = [\n{listed}]\n"
    )
