"""Counts runs of library routines, under whatever name they were imported."""

from __future__ import annotations

import contextlib
import functools
import inspect
import pkgutil
import sys
import types
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from .calling import is_students
from .twins import IN_THE_STANDARD_LIBRARY, Library, library_of, names_in

_ABSENT = object()
_FACTORIES = (classmethod, staticmethod, types.ClassMethodDescriptorType)


class _Twin(NamedTuple):
    name: str
    routine: Any
    stands_for: list[str]


class Tripwires:
    def __init__(self) -> None:
        self.ran: Counter[str] = Counter()
        self.twins: dict[str, str] = {}
        """For a routine whose twin the student's code called, the name of that twin."""
        self._replaced: list[tuple[Any, str, Any]] = []

    def clear(self) -> None:
        """Forget what has run so far."""
        self.ran.clear()
        self.twins.clear()

    @contextlib.contextmanager
    def ignoring(self) -> Iterator[None]:
        """What runs meanwhile does not count."""
        before = self.ran, self.twins
        self.ran, self.twins = Counter(), {}
        try:
            yield
        finally:
            self.ran, self.twins = before

    def report(self) -> dict[str, Any]:
        """What has run, as fields of a call's report."""
        return {"ran": dict(self.ran), "twins": dict(self.twins)}

    def install(self, names: Iterable[str], absent: Iterable[str] = ()) -> None:
        """Import each routine and watch it and its twins. Those in `absent` are not imported, but may have twins."""
        routines = {name: pkgutil.resolve_name(name) for name in sorted(set(names))}
        twins = _twins_of(routines, absent)
        aliases: dict[int, list[str]] = defaultdict(list)
        for name, routine in routines.items():
            owner_name, _, attribute = name.rpartition(".")
            owner = pkgutil.resolve_name(owner_name)
            if inspect.ismodule(owner):
                aliases[id(routine)].append(name)
            else:
                self._wrap_method(owner if inspect.isclass(owner) else type(owner), attribute, [name])
        wrappers = {key: self._wrap(routines[names[0]], names) for key, names in aliases.items()}
        for key, twin in twins.items():
            wrappers[key] = self._noting(wrappers.get(key, twin.routine), twin)
        self._replace_everywhere(wrappers)

    def _replace_everywhere(self, wrappers: dict[int, Any]) -> None:
        for module in list(sys.modules.values()) if wrappers else []:
            for attribute, value in list(getattr(module, "__dict__", {}).items()):
                if wrappers.get(id(value), value) is not value:
                    self._replace(module, attribute, wrappers[id(value)])

    def remove(self) -> None:
        """Put the libraries back as they were."""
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

    def _noting(self, routine: Callable[..., Any], twin: _Twin) -> Callable[..., Any]:
        @functools.wraps(routine)
        def noted(*args: Any, **kwargs: Any) -> Any:
            # An allowed routine may be built from the same parts, so only the student's own call counts.
            caller = sys._getframe(1)
            if is_students(caller.f_code.co_filename) and _knows(caller, twin.name, noted):
                self.twins.update(dict.fromkeys(twin.stands_for, twin.name))
            return routine(*args, **kwargs)

        return noted


def _twins_of(routines: dict[str, Any], absent: Iterable[str]) -> dict[int, _Twin]:
    libraries = {package: Library(package) for package in set(map(library_of, routines))}
    found = [(name, *twin) for name, each in routines.items() for twin in libraries[library_of(name)].twins(name, each)]
    for name in [*routines, *absent]:
        if twin_name := IN_THE_STANDARD_LIBRARY.get(name):
            found.append((name, twin_name, pkgutil.resolve_name(twin_name)))
    twins: dict[int, _Twin] = {}
    for name, twin_name, routine in found:
        twins.setdefault(id(routine), _Twin(twin_name, routine, [])).stands_for.append(name)
    return twins


def _knows(caller: types.FrameType, name: str, routine: Any) -> bool:
    """Whether this code can have made the call itself. Compiled library code has no frame, so it hides behind it."""
    held = [*caller.f_locals.values(), *caller.f_globals.values()]
    return name.rpartition(".")[2] in names_in(caller.f_code) or any(each is routine for each in held)


def _methods(kind: type) -> list[str]:
    public = (name for name in dir(kind) if not name.startswith("_") or name in ("__init__", "__call__"))
    return [name for name in public if inspect.isfunction(inspect.getattr_static(kind, name, None))]


def loaded(names: Iterable[str]) -> list[str]:
    """The routines whose library is imported already; no other can have run."""
    return [name for name in names if library_of(name) in sys.modules and exists(name)]


def exists(name: str) -> bool:
    """Whether the installed libraries have this routine."""
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True
