"""Which top-level statements a function or a test depends on, judged by the names in them (a program slice)."""

import ast
import builtins
import functools
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from autograder.sandbox.gaps import Gap

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
ANY_NAME = "*"
"""What `from library import *` binds."""


@dataclass(frozen=True)
class Usage:
    reads: frozenset[str]
    """Global names, also those inside its functions."""
    binds: frozenset[str]
    changes: frozenset[str]
    """Objects that it may change in place, as in `cache[k] = v` or `model.fit(X)`."""
    imports: frozenset[str]


@functools.cache
def usage(statement: ast.stmt) -> Usage:
    """The global names that a statement touches."""
    binds, changes, imports = set(), set(), set()
    for node in _in_scope([statement]):
        binds |= _bound_by(node)
        if isinstance(node, ast.alias):
            imports |= _bound_by(node)
        elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            changes |= _root(node)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            method = node.value.func
            changes |= _root(method) if isinstance(method, ast.Attribute) else set()
    return Usage(*map(frozenset, (_reads([statement]), binds, changes, imports)))


def _in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and their descendants, short of the insides of other scopes."""
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, _SCOPES + _COMPREHENSIONS):
            waiting += ast.iter_child_nodes(node)


def _bound_by(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return {node.id}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.arg):
        return {node.arg}
    return {node.name} if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) else set()


def _root(node: ast.expr) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _reads(nodes: Iterable[ast.AST], is_local_scope: bool = False) -> set[str]:
    reads, local, declared_global = set(), set(), set()
    for node in _in_scope(nodes):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            reads.add(node.id)
        elif isinstance(node, ast.AugAssign):
            reads |= _root(node.target)
        elif isinstance(node, ast.Global):
            declared_global.update(node.names)
        elif is_local_scope:
            local |= _bound_by(node)
        if isinstance(node, _SCOPES + _COMPREHENSIONS):
            reads |= _reads(ast.iter_child_nodes(node), is_local_scope=True)
            # In `def f(eps=eps)`, the default is read outside.
            reads |= _reads(node.args.defaults) if hasattr(node, "args") else set()
    return reads - (local - declared_global)


def needed(names: Iterable[str], statements: list[ast.stmt]) -> tuple[set[ast.stmt], set[str]]:
    """The statements that give these names their values, and the names that none of them gives."""
    imported = {name for statement in statements for name in usage(statement).imports}
    givers: dict[str, list[ast.stmt]] = {}
    for statement in statements:
        for name in usage(statement).binds | (usage(statement).changes - imported):
            givers.setdefault(name, []).append(statement)
    chosen: set[ast.stmt] = set()
    seen = set(names)
    waiting = list(seen)
    for name in waiting:
        for statement in givers.get(name, ()):
            chosen.add(statement)
            waiting += usage(statement).reads - seen
            seen |= usage(statement).reads
    bound = {name for statement in chosen for name in usage(statement).binds}
    return chosen, seen - bound - vars(builtins).keys()


class History:
    """Follows a gap from the statement that met it to every name that depends on that statement."""

    def __init__(self, namespace: Mapping[str, object], exercises: Collection[str]) -> None:
        self._namespace, self._exercises = namespace, exercises
        self._unread: list[tuple[ast.stmt, Gap | None]] = []
        self._has_gaps = False
        self._lacking: dict[str, Gap] = {}
        self._reads: dict[str, frozenset[str]] = {}
        self._imported: set[str] = set()

    def add(self, statement: ast.stmt, gap: Gap | None) -> None:
        """Notes a statement that ran or was left out. Nothing is worked out until there is a gap."""
        self._unread.append((statement, gap))
        self._has_gaps |= gap is not None

    def gap_of(self, name: str) -> Gap | None:
        """The gap that an exercise depends on. Other exercises answer for their own."""
        if not self._has_gaps:
            return None
        self._catch_up()
        return self._lacking.get(name) or self._find(self._reads.get(name, ()))

    def gap_in(self, statement: ast.stmt) -> Gap | None:
        """The gap that a statement depends on."""
        if not self._has_gaps:
            return None
        self._catch_up()
        return self._find(usage(statement).reads)

    def _catch_up(self) -> None:
        for statement, gap in self._unread:
            names = usage(statement)
            self._imported |= names.imports
            # A function looks its names up only when it is called.
            if not isinstance(statement, _SCOPES):
                gap = gap or self._find(names.reads)
            # An answer stays an answer when a variable takes its name, as in `kmeans = KMeans(3)`.
            kept = set() if isinstance(statement, ast.FunctionDef) else self._reads.keys() & self._exercises
            for name in names.binds - kept:
                self._reads[name] = names.reads
                self._lacking.pop(name, None)
            if gap:
                self._lacking |= dict.fromkeys((names.binds | (names.changes - self._imported)) - kept, gap)
        self._unread.clear()

    def _find(self, names: Iterable[str]) -> Gap | None:
        waiting = sorted(names)
        seen = {*waiting}
        for name in waiting:
            if name in self._exercises:
                continue
            if name in self._lacking:
                return self._lacking[name]
            if ANY_NAME in self._lacking and name not in self._namespace and not hasattr(builtins, name):
                return self._lacking[ANY_NAME]
            waiting += sorted(self._reads.get(name, frozenset()) - seen)
            seen.update(waiting)
        return None
