"""Describes code by the small subtrees of the values that it computes, as the Weisfeiler-Lehman kernel does.

The code is evaluated symbolically, each statement once. A variable stands for its value, and a helper for its result.
So names, temporary variables, helpers, the order of statements and the form of a loop leave no trace.
"""

import ast
import builtins
import warnings
from collections.abc import Iterator

from autograder.similar.terms import INDEX, Term, term

type Subtree = int
type Scope = dict[str, Term]

MAX_INLINED_CALLS = 20
"""Helpers that call each other could otherwise take for ever."""
_MODULES = frozenset({"np", "numpy", "pd", "plt", "math", "scipy", "linalg"})
_UNKNOWN = Term("name")
_NO_OPERAND = (ast.expr_context, ast.operator, ast.cmpop, ast.unaryop, ast.boolop)


def subtrees(code: str) -> list[tuple[Subtree, int]] | None:
    """Each with its line, or None if the code does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        return list(_subtrees_of(_Evaluator(tree).values))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


def _subtrees_of(values: list[Term]) -> Iterator[tuple[Subtree, int]]:
    waiting, seen = list(values), set()
    while waiting:
        value = waiting.pop()
        if value in seen or not value.operands:
            continue
        seen.add(value)
        waiting += value.operands
        for description in (hash(value.label), value.with_children, value.with_grandchildren):
            yield description, value.line


def _is_zero(value: Term | None) -> bool:
    return value is not None and value.label == "0"


def _only_adds_axes(index: ast.expr) -> bool:
    """As `[:, None]` does, which `reshape` and `keepdims` can replace."""
    match index:
        case ast.Tuple(axes):
            return all(map(_only_adds_axes, axes))
        case ast.Slice(None, None, None) | ast.Constant(None) | ast.Attribute(attr="newaxis"):
            return True
    return False


class _Evaluator:
    def __init__(self, tree: ast.Module) -> None:
        self.values: list[Term] = []
        """All that the code assigns, tests or returns."""
        self._functions: dict[str, tuple[ast.FunctionDef, Scope]] = {}
        self._evaluated: set[ast.FunctionDef] = set()
        self._calls_left = MAX_INLINED_CALLS
        self._block(tree.body, {})
        # A helper is described where it is called, so the functions that call most go first.
        waiting = list(self._functions.values())
        if len(waiting) > 1:
            waiting.sort(key=lambda each: -self._number_of_calls(each[0]))
        for function, scope in waiting:
            if function not in self._evaluated:
                self._result(function, scope, [Term(f"argument{n}") for n in range(len(function.args.args))])

    def _number_of_calls(self, function: ast.FunctionDef) -> int:
        return sum(isinstance(node, ast.Name) and node.id in self._functions for node in ast.walk(function))

    def _result(self, function: ast.FunctionDef, outer: Scope, arguments: list[Term]) -> Term:
        self._evaluated.add(function)
        names = [parameter.arg for parameter in function.args.args]
        scope = outer | dict(zip(names, arguments, strict=False)) | {"return": _UNKNOWN}
        self._block(function.body, scope)
        return scope["return"]

    def _block(self, statements: list[ast.stmt], scope: Scope) -> None:
        for statement in statements:
            self._statement(statement, scope)

    def _statement(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Assert() | ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
                pass
            case ast.FunctionDef(name):
                self._functions[name] = node, scope
            case ast.Import(aliases):
                scope |= {alias.asname or alias.name: Term("np") for alias in aliases}
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, self._value(value, scope), scope)
            case ast.AnnAssign(target, value=ast.expr() as value):
                self._assign(target, self._value(value, scope), scope)
            case ast.AugAssign(target, operator, value):
                self._assign(target, self._operation(type(operator).__name__, [target, value], node, scope), scope)
            case ast.Return(ast.expr() as value):
                self._assign(ast.Name("return"), self._value(value, scope), scope)
            case ast.Expr(ast.Call(ast.Attribute(target, "append" | "add"), [item])):
                self._assign(target, self._operation("collect", [item], node, scope), scope)
            case ast.For(target, iterable, body, orelse):
                self._assign(target, self._operation("each", [iterable], node, scope), scope)
                self._block(body + orelse, scope)
            case ast.While(ast.Compare(ast.Name(name), [ast.Lt()], [stop]), body) if _is_zero(scope.get(name)):
                self.values.append(self._value(stop, scope))
                scope[name] = INDEX
                self._block(body, scope)
            case _:
                self._parts(node, scope)

    def _parts(self, node: ast.AST, scope: Scope) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                self._statement(child, scope)
            elif isinstance(child, ast.expr):
                self.values.append(self._value(child, scope))
            else:
                self._parts(child, scope)

    def _assign(self, target: ast.expr, value: Term, scope: Scope) -> None:
        match target:
            case ast.Tuple(targets) | ast.List(targets):
                for position, each in enumerate(targets):
                    self._assign(each, term("Subscript", [value, Term(str(position))], target.lineno), scope)
                return
            case ast.Name(name):
                scope[name] = value
            case ast.Subscript(container, index):
                self.values.append(self._value(index, scope))
                self._assign(container, Term("collect", [value], target.lineno), scope)
        self.values.append(value)

    def _value(self, node: ast.AST, scope: Scope) -> Term:
        match node:
            case ast.Name(name) if name in self._functions and name not in scope:
                # It is passed on, as the key of a sort is.
                return self._inlined(name, [])
            case ast.Name(name) if name in scope:
                return scope[name]
            case ast.Name(name) if name in _MODULES or hasattr(builtins, name):
                return Term(name)
            case ast.Name():
                return _UNKNOWN
            case ast.Constant(value):
                return term(repr(value).removesuffix(".0"), [], node.lineno)
            case ast.Attribute(owner, name):
                return term(name, self._receiver(owner, scope), node.lineno)
            case ast.Call():
                return self._call(node, scope)
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops) | ast.SetComp(item, loops):
                return self._operation("collect", [item], node, self._inside(loops, scope))
            case ast.DictComp(value=item, generators=loops):
                return self._operation("collect", [item], node, self._inside(loops, scope))
            case ast.Subscript(array, index) if _only_adds_axes(index):
                return self._value(array, scope)
            case ast.Lambda(body=body):
                return self._value(body, scope)
            case ast.IfExp(test, body, orelse):
                self.values += [self._value(test, scope), self._value(body, scope)]
                return self._value(orelse, scope)
            case ast.BinOp(op=kind) | ast.UnaryOp(kind) | ast.BoolOp(kind) | ast.Compare(ops=[kind, *_]):
                label = type(kind).__name__
            case _:
                label = type(node).__name__
        operands = [child for child in ast.iter_child_nodes(node) if not isinstance(child, _NO_OPERAND)]
        return self._operation(label, operands, node, scope)

    def _operation(self, label: str, operands: list[ast.AST], node: ast.AST, scope: Scope) -> Term:
        return term(label, [self._value(each, scope) for each in operands], getattr(node, "lineno", 1))

    def _receiver(self, owner: ast.expr, scope: Scope) -> list[Term]:
        """The `x` of `x.sum()` is the first operand, as in `np.sum(x)`. A module, whatever its name, is none."""
        value = self._value(owner, scope)
        return [] if value is _UNKNOWN or value.label in _MODULES else [value]

    def _call(self, node: ast.Call, scope: Scope) -> Term:
        by_name = sorted(node.keywords, key=lambda keyword: keyword.arg or "")
        keywords = [keyword.value for keyword in by_name if keyword.arg not in ("dtype", "keepdims")]
        arguments = [self._value(each, scope) for each in node.args + keywords]
        match node.func:
            case ast.Name(name) if name in self._functions:
                return self._inlined(name, arguments)
            case ast.Name(name) if name not in scope:
                return term(name, arguments, node.lineno)
            case ast.Attribute(owner, name):
                return term(name, self._receiver(owner, scope) + arguments, node.lineno)
        return Term("Call", [self._value(node.func, scope), *arguments], node.lineno)

    def _inlined(self, name: str, arguments: list[Term]) -> Term:
        if not self._calls_left:
            return _UNKNOWN
        self._calls_left -= 1
        return self._result(*self._functions[name], arguments)

    def _inside(self, loops: list[ast.comprehension], outer: Scope) -> Scope:
        scope = dict(outer)
        for loop in loops:
            self._assign(loop.target, self._operation("each", [loop.iter], loop.iter, scope), scope)
            self.values += [self._value(test, scope) for test in loop.ifs]
        return scope
