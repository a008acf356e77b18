"""A three-way merge of notebooks, cell by cell: the release that she fetched, her work, and the new release."""

from collections import Counter
from typing import Any

type Cell = dict[str, Any]
type Notebook = dict[str, Any]
type Key = tuple[str, int]


def merge(fetched: Notebook, hers: Notebook, new: Notebook) -> Notebook:
    """The new release, with everything that she has typed."""
    before, mine, after = _by_key(fetched), _by_key(hers), _by_key(new)
    # Her own cells follow the cell that stood above them.
    extras: dict[Key | None, list[Cell]] = {}
    above = None
    for key, cell in mine.items():
        if key in after:
            above = key
        elif key not in before or _text(cell) != _text(before[key]):
            extras.setdefault(above, []).append(_as_her_own(cell) if key in before else cell)

    cells = extras.get(None, [])
    for key, cell in after.items():
        cells += _merge_cell(before.get(key), mine.get(key), cell)
        cells += extras.get(key, [])
    minor = max(hers.get("nbformat_minor", 0), new.get("nbformat_minor", 0))
    if minor >= 5:
        cells = _with_unique_ids(cells)
    return {**new, "nbformat_minor": minor, "cells": cells}


def _merge_cell(before: Cell | None, mine: Cell | None, after: Cell) -> list[Cell]:
    if mine is None:
        return [after]
    released = _text(before) if before else None
    if _text(mine) == released != _text(after):
        return [after]
    if _text(after) in (released, _text(mine)) or _marks(after).get("solution"):
        return [{**mine, "metadata": after.get("metadata", {})}]
    # Both have changed a cell that is not for an answer.
    return [after, _as_her_own(mine)]


def _text(cell: Cell) -> str:
    return "".join(cell.get("source", ""))


def _marks(cell: Cell) -> dict[str, Any]:
    return cell.get("metadata", {}).get("nbgrader", {})


def _by_key(notebook: Notebook) -> dict[Key, Cell]:
    """A copy of a cell has the same name, so names are counted."""
    seen: Counter[str] = Counter()
    cells = {}
    for cell in notebook["cells"]:
        name = _marks(cell).get("grade_id") or cell.get("id") or _text(cell)
        seen[name] += 1
        cells[name, seen[name]] = cell
    return cells


def _as_her_own(cell: Cell) -> Cell:
    return {**{name: value for name, value in cell.items() if name != "id"}, "metadata": {}}


def _with_unique_ids(cells: list[Cell]) -> list[Cell]:
    taken = {cell.get("id") for cell in cells}
    spare = (name for number in range(2 * len(cells) + 1) if (name := f"kept-{number}") not in taken)
    used: set[str] = set()
    named = []
    for cell in cells:
        name = cell["id"] if cell.get("id") and cell["id"] not in used else next(spare)
        used.add(name)
        named.append({**cell, "id": name})
    return named
