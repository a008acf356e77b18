"""Values to and from JSON data. Decoding builds nothing but numbers, text, containers, arrays and frames."""

from __future__ import annotations

import math
import numbers
import sys
from collections.abc import Iterator, KeysView, Mapping, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_ITEMS = 200_000
MAX_DEPTH = 12
_SCALARS = (bool, int, float, str, type(None))
_CONVERSIONS: list[tuple[Any, Any]] = [(numbers.Integral, int), (numbers.Real, float), (str, str)]
_CONTAINERS = {"tuple": tuple, "list": list, "set": set}
_TYPE_CODES = {code: np.dtype(code) for code in "?bhilqBHILQefd"}


class TooLarge(ValueError):
    pass


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not plain data."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind} object>"


class _Budget:
    def __init__(self, items: int) -> None:
        self.left = items

    def spend(self, items: int, depth: int) -> None:
        self.left -= items
        if self.left < 0 or depth > MAX_DEPTH:
            raise TooLarge("the result is far larger than the task asks for")


def encode(value: Any, items: int = MAX_ITEMS) -> Any:
    return _encode(value, _Budget(items), 0)


def _encode(value: Any, budget: _Budget, depth: int) -> Any:
    budget.spend(1 + (len(value) // 8 if type(value) is str else 0), depth)
    if type(value) in _SCALARS:
        return math.inf if type(value) is int and value.bit_length() > 1000 else value
    if isinstance(value, np.ndarray):
        return _encode_array(value, budget, depth)
    if type(value) is list and _is_stack(value):
        return ["stack", _encode_array(np.array(value), budget, depth)]
    if isinstance(value, np.bool_):
        return bool(value)
    for kind, convert in _CONVERSIONS:
        if isinstance(value, kind):
            return convert(value)
    if isinstance(value, numbers.Complex):
        return ["complex", float(value.real), float(value.imag)]
    if isinstance(value, tuple | list | set | frozenset | range | Iterator | KeysView | ValuesView):
        tag = "tuple" if isinstance(value, tuple) else "set" if isinstance(value, set | frozenset) else "list"
        return [tag, [_encode(item, budget, depth + 1) for item in value]]
    if isinstance(value, Mapping):
        return ["dict", _encode(list(value.items()), budget, depth)]
    if isinstance(value, np.random.Generator):
        return ["rng", value.bit_generator.state]
    if "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame):
        columns = [np.asarray(value.iloc[:, i]) for i in range(value.shape[1])]
        return ["frame", _encode([list(value.index), list(value.columns), columns], budget, depth)]
    if type(value).__module__.startswith(("pandas", "scipy.sparse", "collections", "array")):
        if hasattr(value, "toarray"):
            budget.spend(math.prod(value.shape), depth)
            return _encode(value.toarray(), budget, depth + 1)
        if hasattr(value, "__len__"):
            return _encode(np.asarray(value), budget, depth + 1)
    return ["opaque", type(value).__name__]


def _is_stack(items: list[Any]) -> bool:
    """Whether these are many arrays of one kind, such as a random function's draws, which travel faster as one."""
    if len(items) < 8 or any(type(item) is not np.ndarray for item in items):
        return False
    return items[0].ndim > 0 and len({(item.shape, item.dtype) for item in items}) == 1


def _encode_array(value: np.ndarray, budget: _Budget, depth: int) -> Any:
    budget.spend(value.size, depth)
    if type(value) is not np.ndarray:
        masked = hasattr(value, "mask") and np.any(value.mask)
        value = np.where(value.mask, np.nan, value) if masked else np.asarray(value)  # type: ignore[attr-defined]
    kind = value.dtype.kind
    if kind in "biu" or (kind == "f" and value.itemsize <= 8):
        return ["array", value.dtype.char, list(value.shape), value.ravel().tolist()]
    return ["cells", list(value.shape), _encode(value.ravel().tolist(), budget, depth)]


def decode(data: Any, items: int = MAX_ITEMS) -> Any:
    """Raises ValueError for anything that `encode` cannot have written."""
    try:
        return _decode(data, _Budget(items), 0)
    except (TypeError, LookupError, OverflowError, AttributeError) as error:
        raise ValueError(f"not plain data: {error}") from None


def _decode(data: Any, budget: _Budget, depth: int) -> Any:
    budget.spend(1, depth)
    if type(data) in _SCALARS:
        return data
    tag, *parts = data
    if tag == "array":
        code, shape, flat = parts
        budget.spend(len(flat), depth)
        return _reshaped(np.fromiter(flat, _TYPE_CODES[code], len(flat)), shape)
    if tag in _CONTAINERS:
        return _CONTAINERS[tag](_decode(item, budget, depth + 1) for item in parts[0])
    if tag == "stack":
        return list(_decode(parts[0], budget, depth + 1))
    if tag == "cells":
        return _reshaped(_from_cells(_decode(parts[1], budget, depth + 1)), parts[0])
    if tag == "complex":
        return complex(float(parts[0]), float(parts[1]))
    if tag == "dict":
        return dict(_decode(parts[0], budget, depth + 1))
    if tag == "rng":
        generator = np.random.default_rng(0)
        generator.bit_generator.state = parts[0]
        return generator
    if tag == "frame":
        import pandas as pd

        index, names, columns = _decode(parts[0], budget, depth + 1)
        frame = pd.DataFrame(dict(enumerate(columns)), index=index)
        frame.columns = pd.Index(names)
        return frame
    if tag == "opaque":
        return Opaque(str(parts[0])[:60])
    raise ValueError("not plain data: unknown tag")


def _reshaped(flat: np.ndarray, shape: list[int]) -> np.ndarray:
    # An empty array can claim any size along its other axes.
    if len(shape) > 6 or math.prod(max(1, size) for size in shape) > MAX_ITEMS:
        raise TooLarge("the result is far larger than the task asks for")
    return flat.reshape(shape)


def _from_cells(cells: list[Any]) -> np.ndarray:
    if all(isinstance(cell, int | float | complex) for cell in cells):
        return np.array(cells)
    if all(isinstance(cell, str) and len(cell) < 100 for cell in cells):
        return np.array(cells)
    return np.fromiter(cells, object, len(cells))
