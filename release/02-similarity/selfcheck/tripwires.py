"""Counts runs of library routines, under whatever name they were imported."""

from __future__ import annotations

import functools
import inspect
import pkgutil
import sys
import types
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

_ABSENT = object()
_FACTORIES = (classmethod, staticmethod, types.ClassMethodDescriptorType)


class Tripwires:
    def __init__(self) -> None:
        self.ran: Counter[str] = Counter()
        self._replaced: list[tuple[Any, str, Any]] = []

    def install(self, names: Iterable[str]) -> None:
        """Import each routine and put a counting wrapper in all the places that hold it."""
        routines: dict[int, tuple[Any, list[str]]] = {}
        for name in sorted(set(names)):
            routine = pkgutil.resolve_name(name)
            owner_name, _, attribute = name.rpartition(".")
            owner = pkgutil.resolve_name(owner_name)
            if not inspect.ismodule(owner):
                self._wrap_method(owner if inspect.isclass(owner) else type(owner), attribute, [name])
            else:
                routines.setdefault(id(routine), (routine, []))[1].append(name)
        wrappers = {key: self._wrap(routine, aliases) for key, (routine, aliases) in routines.items()}
        for module in list(sys.modules.values()) if wrappers else []:
            for attribute, value in list(getattr(module, "__dict__", {}).items()):
                if wrappers.get(id(value), value) is not value:
                    self._replace(module, attribute, wrappers[id(value)])

    def remove(self) -> None:
        while self._replaced:
            owner, attribute, original = self._replaced.pop()
            if original is _ABSENT:
                delattr(owner, attribute)
            else:
                setattr(owner, attribute, original)

    def _wrap(self, routine: Any, names: list[str]) -> Any:
        if not inspect.isclass(routine) and (inspect.isroutine(routine) or not _methods(type(routine))):
            return self._counting(routine, names)
        kind = routine if inspect.isclass(routine) else type(routine)
        if not _methods(kind):
            # A compiled class cannot be changed in place.
            factories = [name for name in dir(kind) if isinstance(inspect.getattr_static(kind, name), _FACTORIES)]
            factories = [name for name in factories if not name.startswith("_")]
            members = {name: staticmethod(self._counting(getattr(kind, name), names)) for name in factories}
            return type(kind.__name__, (kind,), {**members, "__init__": self._counting(kind.__init__, names)})
        for method in _methods(kind):
            self._wrap_method(kind, method, names)
        return routine

    def _wrap_method(self, kind: type, method: str, names: list[str]) -> None:
        self._replace(kind, method, self._counting(getattr(kind, method), names))

    def _replace(self, owner: Any, attribute: str, value: Any) -> None:
        self._replaced.append((owner, attribute, vars(owner).get(attribute, _ABSENT)))
        setattr(owner, attribute, value)

    def _counting(self, routine: Callable[..., Any], names: list[str]) -> Callable[..., Any]:
        @functools.wraps(routine)
        def counted(*args: Any, **kwargs: Any) -> Any:
            self.ran.update(names)
            return routine(*args, **kwargs)

        return counted


def _methods(kind: type) -> list[str]:
    public = (name for name in dir(kind) if not name.startswith("_") or name in ("__init__", "__call__"))
    return [name for name in public if inspect.isfunction(inspect.getattr_static(kind, name, None))]


def loaded(names: Iterable[str]) -> list[str]:
    """The routines whose library is imported already; no other can have run."""
    return [name for name in names if _library(name) in sys.modules and exists(name)]


def _library(name: str) -> str:
    return "pandas" if name.startswith("pandas.") else ".".join(name.split(".")[:2])


def exists(name: str) -> bool:
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True
