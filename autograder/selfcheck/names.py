"""What a function's compiled code says about the names that it uses."""

from __future__ import annotations

import builtins
import dis
import functools
import gc
import inspect
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any

MAX_OBJECTS = 2000


@dataclass
class Names:
    calls: list[str] = field(default_factory=list)
    """Notebook functions that it can reach, and names that it needs but nothing defines."""
    unused: list[str] = field(default_factory=list)
    """Parameters that it never reads."""
    variables: list[str] = field(default_factory=list)
    """Notebook variables that its own lines read."""
    rebound: list[str] = field(default_factory=list)
    """Names of functions or modules that it uses, and that the notebook now uses for data."""
    rebindings: list[str] = field(default_factory=list)
    """For each of those, the line that did so, where known."""


def inspect_names(function: Any, namespace: dict[str, Any], tools: Collection[str] = ()) -> Names:
    """`tools` are the names that once held a function or a module."""
    names = Names()
    reached = own_functions(function, namespace)
    read = sorted({name for each in reached for name in globals_read(each.__code__, namespace)})
    held = [name for name, value in namespace.items() if any(value is each for each in reached)]
    names.calls = sorted({*read, *held, *(each.__qualname__ for each in reached)})
    for name in read:
        if name in namespace and not _is_tool(namespace[name]) and (name in tools or hasattr(builtins, name)):
            names.rebound.append(name)

    inner = inspect.unwrap(function)
    if inspect.isfunction(inner) and inner.__globals__ is namespace:
        names.unused = _unused_parameters(inner.__code__)
        for name in sorted(globals_read(inner.__code__, namespace)):
            if name in namespace and not _is_tool(namespace[name]) and name not in names.rebound:
                names.variables.append(name)
    return names


def own_functions(start: Any, namespace: dict[str, Any], avoiding: Iterable[Any] = ()) -> list[FunctionType]:
    """The notebook's functions that `start` can reach through names, defaults, closures, containers or classes."""
    found = []
    seen = {id(each): each for each in [namespace, *avoiding]}
    waiting = deque([start])
    while waiting and len(seen) < MAX_OBJECTS:
        value = waiting.popleft()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, FunctionType) and value.__globals__ is namespace:
            found.append(value)
        waiting.extend(each for each in _held_by(value, namespace) if callable(each) or gc.is_tracked(each))
    return found


def _held_by(value: Any, namespace: dict[str, Any]) -> list[Any]:
    if isinstance(value, FunctionType):
        held = [value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value)]
        if value.__globals__ is namespace:
            held += [namespace.get(name) for name in sorted(globals_read(value.__code__, namespace))]
        return held
    is_foreign_class = isinstance(value, type) and value.__module__ != namespace.get("__name__", "builtins")
    if is_foreign_class or inspect.ismodule(value) or inspect.isframe(value):
        return []
    return gc.get_referents(value)[:MAX_OBJECTS]


def globals_read(code: CodeType, namespace: dict[str, Any]) -> set[str]:
    """The global names that this code reads."""
    read = set(_loaded_globals(code))
    if read & {"globals", "eval"}:
        read |= {name for name, value in namespace.items() if callable(value)}
    return read


@functools.lru_cache(maxsize=256)
def _loaded_globals(code: CodeType) -> frozenset[str]:
    return frozenset(step.argval for step in _instructions(code) if step.opname == "LOAD_GLOBAL")


def _unused_parameters(code: CodeType) -> list[str]:
    read: set[str] = set()
    for step in _instructions(code):
        if "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF":
            read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return [name for name in code.co_varnames[: code.co_argcount] if name not in read]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _is_tool(value: Any) -> bool:
    return callable(value) or inspect.ismodule(value)
