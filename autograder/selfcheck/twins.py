"""Finds the routines that do a banned one's work under another name: private parts, and copies elsewhere."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any

IN_THE_STANDARD_LIBRARY = {
    "scipy.spatial.distance.euclidean": "math.dist",
    "scipy.stats.pearsonr": "statistics.correlation",
}


def library_of(name: str) -> str:
    """The package that is imported as one, such as `scipy.cluster`."""
    return "pandas" if name.startswith("pandas.") else ".".join(name.split(".")[:2])


class Library:
    """The routines that one imported package defines."""

    def __init__(self, package: str) -> None:
        self._package = package
        self._routines: dict[int, tuple[str, Any]] = {}
        self._public: set[int] = set()
        for module_name, module in sorted(sys.modules.copy().items()):
            if self._holds(module_name) and module is not None:
                self._index(module_name, module)

    def _holds(self, module_name: Any) -> bool:
        return f"{module_name}.".startswith(f"{self._package}.")

    def _index(self, module_name: str, module: ModuleType) -> None:
        for attribute, value in list(vars(module).items()):
            if inspect.isroutine(value) and self._holds(getattr(value, "__module__", None)):
                name = f"{module_name}.{attribute}"
                if "._" not in name:
                    self._public.add(id(value))
                if "._" not in name or id(value) not in self._routines:
                    self._routines[id(value)] = name, value

    def twins(self, name: str, routine: Any) -> list[tuple[str, Any]]:
        """The name and object of each routine that is named after this one, or is a private part of it."""
        word = name.rpartition(".")[2].lower()
        parts = self._private_parts(routine)
        found = []
        for key, (other_name, other) in self._routines.items():
            other_word = other_name.rpartition(".")[2].lower()
            if key in self._public:
                is_twin = other_word in (word, f"py_{word}")
            else:
                is_twin = key in parts or f"_{word}_" in f"_{other_word}_"
            if is_twin and other is not routine:
                found.append((other_name, other))
        return found

    def _private_parts(self, routine: Any) -> set[int]:
        """The private routines that it calls, directly or through others."""
        parts: set[int] = set()
        waiting = [routine]
        if inspect.isclass(routine):
            own_classes = [kind for kind in routine.__mro__ if self._holds(kind.__module__)]
            waiting = [method for kind in own_classes for method in vars(kind).values()]
        while waiting:
            for part in _mentioned(waiting.pop()):
                if id(part) in self._routines and id(part) not in self._public and id(part) not in parts:
                    parts.add(id(part))
                    waiting.append(part)
        return parts


def _mentioned(function: Any) -> Iterator[Any]:
    """The globals that its code names, and the members of such modules."""
    function = inspect.unwrap(function) if inspect.isfunction(function) else function
    if not inspect.isfunction(function):
        return
    names = set(names_in(function.__code__))
    for name in names:
        value = function.__globals__.get(name)
        yield value
        if inspect.ismodule(value):
            yield from map(vars(value).get, names)


def names_in(code: CodeType) -> Iterator[str]:
    """Each global, attribute and imported name in this code, and each text."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)
        elif isinstance(constant, str):
            yield constant
