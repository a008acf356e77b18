"""Arguments and results as short text for a student."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .calling import printable

MAX_SHOWN = 900


def show(value: Any) -> str:
    text = printable(_show(value))
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + " ..."


def _show(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        return "a seeded random generator"
    if isinstance(value, np.ndarray):
        return _show(value.item()) if not value.shape else _show_array(value)
    if isinstance(value, float):
        return repr(float(f"{value:.7g}"))
    if isinstance(value, np.generic):
        return _show(value.item())
    if isinstance(value, dict):
        return _joined("{}", [f"{_show(key)}: {_show(item)}" for key, item in list(value.items())[:41]])
    if isinstance(value, list | tuple):
        return _joined("[]" if isinstance(value, list) else "()", [_show(item) for item in value[:41]])
    return repr(value)[: MAX_SHOWN + 1]


def _show_array(array: np.ndarray) -> str:
    if array.ndim == 1:
        return _show(array[:41].tolist())
    rows = [_show_array(row) for row in array[: 13 if array.ndim == 2 else 5]]
    if len(rows) < len(array):
        rows[-1] = f"... {len(array)} rows in all"
    return _joined("[]", rows, stacked=len(rows) > 1)


def _joined(brackets: str, parts: list[str], stacked: bool = False) -> str:
    if len(parts) > 40:
        parts = [*parts[:40], "..."]
    if stacked or any("\n" in part for part in parts):
        return brackets[0] + ",\n".join(parts).replace("\n", "\n ") + brackets[1]
    return brackets[0] + ", ".join(parts) + brackets[1]


def show_arguments(parameters: Sequence[str], args: Sequence[Any]) -> str:
    return "\n".join(labelled(f"{name} = ", show(arg)) for name, arg in zip(parameters, args, strict=False))


def labelled(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))
