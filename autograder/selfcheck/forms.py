"""Puts a value into the containers and number types of another, without changing a number."""

from __future__ import annotations

import contextlib
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, KeysView, Mapping, ValuesView
from functools import partial
from typing import Any

import numpy as np

type Converter = Callable[[Any], Any]

_NUMBERS = (int, float, complex, np.number, np.bool_)
_COLLECTIONS = (list, tuple, set, frozenset, deque, range, Iterator, KeysView, ValuesView)


def form_of(model: Any) -> Converter:
    """A function that gives a value the form of `model`. A value that does not fit that form stays as it is."""
    convert = _converter(model)

    def to_form(value: Any) -> Any:
        if isinstance(value, Iterator):
            value = list(value)
        try:
            return convert(value)
        except (TypeError, ValueError, OverflowError):
            return value

    return to_form


def widest(models: Iterable[Any]) -> Any:
    """The best of these models: one with decimals or with items shows more than one without."""

    def width(model: Any) -> tuple[bool, bool]:
        with contextlib.suppress(TypeError, ValueError):
            array = np.asarray(model)
            return array.size > 0, array.dtype.kind == "f"
        return True, False

    return max(models, key=width, default=None)


def _converter(model: Any) -> Converter:
    if isinstance(model, str):
        return _as_text
    if isinstance(model, _NUMBERS):
        return partial(_as_number, type(model))
    if isinstance(model, np.ndarray):
        return partial(_as_array, model.dtype)
    if isinstance(model, Mapping):
        return partial(_as_mapping, _converter(next(iter(model.values()), None)))
    if isinstance(model, _COLLECTIONS):
        return partial(_as_collection, model, list(model))
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(model, pandas.Series | pandas.Index):
        return lambda value: type(model)(_as_array(np.asarray(model).dtype, value))
    if pandas and isinstance(model, pandas.DataFrame):
        return pandas.DataFrame
    return lambda value: value


def _as_text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return str(value)


def _as_number(kind: type, value: Any) -> Any:
    number = _as_array(np.dtype(kind), value).reshape(())[()]
    if isinstance(number, np.generic) and not issubclass(kind, np.generic):
        return number.item()
    return number


def _as_array(dtype: np.dtype[Any], value: Any) -> np.ndarray:
    if isinstance(value, np.ma.MaskedArray) and value.mask.any():
        value = value.astype(float).filled(np.nan)
    elif hasattr(value, "toarray"):
        value = value.toarray()
    elif isinstance(value, _COLLECTIONS):
        value = _items(value)
    array = np.asarray(value)
    if array.dtype == dtype or dtype.kind not in "biufc":
        return array
    if array.dtype.kind == "O":
        array = np.array(array.tolist())
    if array.dtype.kind == "c" and dtype.kind != "c" and np.allclose(array.imag, 0):
        array = array.real
    if array.dtype.kind not in "biuf":
        return array
    with np.errstate(all="ignore"):
        cast = array.astype(dtype)
    return cast if np.array_equal(cast, array, equal_nan=True) else array


def _as_mapping(convert: Converter, value: Any) -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError
    return {key: convert(item) for key, item in value.items()}


def _items(value: Any) -> list[Any]:
    if isinstance(value, str | Mapping):
        raise TypeError
    if isinstance(value, set | frozenset):
        return sorted(value)
    return list(value if isinstance(value, _COLLECTIONS) else np.asarray(value))


def _as_collection(model: Any, model_items: list[Any], value: Any) -> Any:
    items = _items(value)
    first = model_items[0] if model_items else 0
    if isinstance(model, tuple) and len(items) == len(model_items):
        # Such as `(labels, centroids)`, whose parts differ in kind.
        items = [_converter(part)(item) for part, item in zip(model_items, items, strict=True)]
    elif isinstance(first, _NUMBERS):
        numbers = _as_array(np.dtype(type(first)), items)
        items = list(numbers) if isinstance(first, np.generic) else numbers.tolist()
    else:
        items = list(map(_converter(first), items))

    if isinstance(model, Iterator):
        return iter(items)
    if isinstance(model, set | frozenset):
        return type(model)(items) if len(set(items)) == len(items) else items
    if hasattr(model, "_fields"):
        return type(model)(*items)
    return type(model)(items) if isinstance(model, tuple | deque) else items
