"""What a function's compiled code says about the names that it uses."""

from __future__ import annotations

import builtins
import dis
import inspect
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import Any


@dataclass
class Names:
    calls: list[str] = field(default_factory=list)
    """Notebook functions that it can reach."""
    unused: list[str] = field(default_factory=list)
    """Parameters that it never reads."""
    variables: list[str] = field(default_factory=list)
    """Notebook variables that it reads, defined or not."""
    rebound: list[str] = field(default_factory=list)
    """Names of functions or modules that it uses, and that the notebook gave another meaning."""
    rebindings: list[str] = field(default_factory=list)
    """The lines that did so, where known."""


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _is_tool(value: Any) -> bool:
    return callable(value) or inspect.ismodule(value)


def inspect_names(function: Any, namespace: dict[str, Any], tools: Collection[str] = ()) -> Names:
    """`tools` are the names that once held a function or a module."""
    names = Names()
    function = inspect.unwrap(function)
    if not inspect.isfunction(function):
        return names
    code = function.__code__
    read: set[str] = set()
    for step in _instructions(code):
        if "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF":
            read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    names.unused = [name for name in code.co_varnames[: code.co_argcount] if name not in read]

    waiting = [function]
    seen: set[str] = set()
    while waiting:
        for name, value in _reached(waiting.pop(), namespace).items():
            if name in seen:
                continue
            seen.add(name)
            own = inspect.unwrap(value) if callable(value) else None
            if inspect.isfunction(own) and own.__globals__ is namespace:
                names.calls.append(name)
                waiting.append(own)
            elif hasattr(builtins, name) and value is not getattr(builtins, name):
                names.rebound.append(name)
            elif not _is_tool(value):
                (names.rebound if name in tools else names.variables).append(name)
                if name not in namespace:
                    names.calls.append(name)
    return names


def _reached(function: Any, namespace: dict[str, Any]) -> dict[str, Any]:
    """The globals that it reads, and the functions among its defaults."""
    read = sorted({step.argval for step in _instructions(function.__code__) if step.opname == "LOAD_GLOBAL"})
    defaults = [value for value in function.__defaults__ or () if inspect.isfunction(value)]
    reached = {value.__name__: value for value in defaults if value.__globals__ is namespace}
    return reached | {name: namespace.get(name, getattr(builtins, name, None)) for name in read}
