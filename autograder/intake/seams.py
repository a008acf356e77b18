"""Undoes an editor's "merge cells" and "split cell"."""

import ast
import functools
import re
import textwrap
import warnings
from dataclasses import replace

from autograder.intake.editions import Edition, ReleasedCell
from autograder.intake.parse import Cell

MAX_PIECES = 30
MAX_SPLIT_CHARACTERS = 20_000
MAX_COMPILED_CHARACTERS = 1_000_000
"""For a whole notebook, so that a huge one stays quick."""
_MAGIC = re.compile(r"^[%!?].*", re.MULTILINE)
_FIRST_CODE = re.compile(r"^([ \t]*+)[^\s#]", re.MULTILINE)


def unmerged(edition: Edition, cells: list[Cell]) -> tuple[list[Cell], list[ReleasedCell]]:
    """The cells, with each teacher's cell cut out of the one that swallowed it; and those teacher's cells."""
    cells, freed = list(cells), []
    present, grade_ids = {cell.text for cell in cells}, {cell.grade_id for cell in cells}
    answers = {released.grade_id for released in edition.released if released.role == "answer"}
    for released, blank in zip(edition.released, edition.blank, strict=True):
        if released.role in ("answer", "written", "code") or not blank.text or blank.text in present:
            continue
        if released.role == "locked" and answers | {released.grade_id} <= grade_ids:
            # No cell is missing, so it was edited and not merged.
            continue
        for position, cell in enumerate(cells):
            before, found, after = f"\n{cell.text}\n".partition(f"\n{blank.text}\n")
            if found and cell.text not in edition.indices_of_text:
                rest = replace(cell, id="", grade_id="") if cell.grade_id == released.grade_id else cell
                pieces = [replace(rest, source=before.strip("\n")), blank, replace(rest, source=after.strip("\n"))]
                cells[position : position + 1] = [piece for piece in pieces if piece.text]
                freed.append(released)
                break
    return cells, freed


def rejoined(cells: list[Cell]) -> tuple[list[Cell], list[Cell]]:
    """The cells, with the pieces of each split one put together; and those that were put together."""
    code = [position for position, cell in enumerate(cells) if cell.cell_type == "code" and cell.text]
    result, joined, joiner = dict(enumerate(cells)), [], _Joiner()
    for number, position in enumerate(code):
        if position in result and (cells[position].functions or cells[position].grade_id):
            following = code[number + 1 : number + MAX_PIECES]
            count, source = joiner.join(cells[position], [cells[each] for each in following])
            for each in following[:count]:
                del result[each]
            if count:
                grade_id = next(filter(None, (cells[each].grade_id for each in [position, *following[:count]])), "")
                result[position] = replace(cells[position], source=source, grade_id=grade_id)
                joined.append(result[position])
    return list(result.values()), joined


class _Joiner:
    """Jupyter runs an indented cell too, so a cell is joined only if it, or what precedes it, cannot stand alone."""

    def __init__(self) -> None:
        self._room = MAX_COMPILED_CHARACTERS

    def join(self, head: Cell, following: list[Cell]) -> tuple[int, str]:
        """How many of the following cells continue `head`, and the whole text."""
        best, text = (0, head.source), head.source
        for count, piece in enumerate(following, 1):
            twins = bool(head.grade_id) and head.grade_id == piece.grade_id
            foreign = bool(head.grade_id and piece.grade_id) and not twins
            if foreign or self._room < 0 or len(text) + len(piece.source) > MAX_SPLIT_CHARACTERS:
                break
            first = _FIRST_CODE.search(piece.source)
            indented, alone = not first or bool(first[1]), self._tree(piece.source) is not None
            if alone and not indented and not twins:
                break
            so_far = self._tree(text)
            glues = _glues(text, piece.source, mid_line=twins or not so_far or "return" in piece.source)
            if so_far and alone and not indented:
                break
            if so_far and _is_finished(so_far):
                if alone or not twins:
                    break
                # Only the rest of its last line can still follow.
                glues = [""]
            whole = next((each for glue in glues if self._tree(each := text + glue + piece.source)), None)
            text = whole or f"{text}\n{piece.source}"
            if whole and (twins or not alone or not so_far):
                best = count, whole
        return best

    def _tree(self, source: str) -> ast.Module | None:
        self._room -= len(source) + 100
        return _compiled_tree(source)


@functools.lru_cache(maxsize=64)
def _compiled_tree(source: str) -> ast.Module | None:
    """Cached, because the teacher's cells are the same in every hand-in."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(textwrap.dedent(_MAGIC.sub("", source)))
            # Only the compiler objects to a `return` outside a function.
            compile(tree, "", "exec")
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None
    return tree


def _glues(text: str, rest: str, mid_line: bool) -> list[str]:
    """What may have stood at the cursor, likeliest first."""
    if rest[0] not in " \t" and text.rpartition("\n")[2].isspace():
        return ["", "\n"]
    if rest.startswith("return"):
        return ["\n    "]
    return ["\n", ""] if mid_line else ["\n"]


def _is_finished(tree: ast.Module) -> bool:
    last = tree.body[-1] if tree.body else None
    return isinstance(last, ast.FunctionDef) and isinstance(last.body[-1], ast.Return | ast.Raise)
