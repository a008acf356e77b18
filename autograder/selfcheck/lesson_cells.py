"""Lets the lesson's own cells take a result in any form that the checks accept, such as floats for labels."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Collection, Iterable
from types import FrameType
from typing import Any

from . import plain
from .forms import Converter, form_of, widest

_lesson_files: set[str] = set()


def adapt(names: Iterable[str], cell: FrameType, records: dict[str, Any]) -> None:
    """From now on, this cell gets these functions' results in the model answer's form. Other callers see no change."""
    _lesson_files.add(cell.f_code.co_filename)
    namespace = cell.f_globals
    for name in names:
        namespace[name] = _adapted(own_function(namespace[name]), expected_form(records[name]), namespace, records)


def expected_form(record: dict[str, Any]) -> Converter:
    """The form in which the model answer gives its results."""
    results = [plain.decode(example["accepted"][0]) for example in record["examples"]]
    return form_of(widest(result[0] if record["repeat"] else result for result in results))


def own_function(function: Any) -> Any:
    """The function as the student wrote it."""
    # A decorator of her own copies this attribute onto its wrapper.
    adapter, own = getattr(function, "_adapts", (None, None))
    return own if adapter is function else function


def _adapted(
    function: Callable[..., Any], convert: Converter, namespace: dict[str, Any], exercises: Collection[str]
) -> Callable[..., Any]:
    @functools.wraps(function)
    def adapter(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        return convert(result) if _lesson_is_calling(namespace, exercises) else result

    vars(adapter)["_adapts"] = adapter, function
    return adapter


def _lesson_is_calling(namespace: dict[str, Any], exercises: Collection[str]) -> bool:
    from_own_cell = False
    frame: FrameType | None = sys._getframe(2)
    while frame:
        if frame.f_globals is namespace:
            if frame.f_code.co_name in exercises:
                return False
            if frame.f_code.co_filename in _lesson_files:
                return True
            from_own_cell = True
        frame = frame.f_back
    # A slider calls from no cell at all.
    return not from_own_cell
