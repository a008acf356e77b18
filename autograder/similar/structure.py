"""Describes code by the small subtrees of its syntax tree, as the Weisfeiler-Lehman kernel does.

Names, temporary variables, statements without effect, and the order of statements and of operands leave no trace.
"""

import ast
import builtins
import warnings
from collections import Counter

type Subtree = tuple[str, ...]
type Labels = tuple[str, str, str]
"""One node: by itself, with its children, and with its grandchildren."""

_FIXED_NAMES = frozenset([*vars(builtins), "np", "pd", "plt", "math"])
_MIRRORED = {"Gt": "Lt", "GtE": "LtE"}
_VARIABLE: Labels = ("name", "name", "name")
_BLOCKS = ("body", "orelse", "handlers", "finalbody")
_NO_OPERAND = (ast.stmt, ast.excepthandler, ast.expr_context, ast.operator, ast.cmpop, ast.unaryop, ast.boolop)


def subtrees(code: str) -> list[tuple[Subtree, int]] | None:
    """Each with its line, or None if the code does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Describer(ast.parse(code)).found
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


class _Describer:
    def __init__(self, tree: ast.Module) -> None:
        self.found: list[tuple[Subtree, int]] = []
        names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
        self._times_assigned = Counter(name.id for name in names if isinstance(name.ctx, ast.Store))
        self._temporaries: dict[str, Labels] = {}
        """A variable that is assigned once stands for its value."""
        for statement in tree.body:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assert() | ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
                return
            case ast.Assign([ast.Name(name)], value) if self._times_assigned[name] == 1:
                self._temporaries[name] = self._labels(value, node.lineno)
            case ast.AugAssign(target, operator, value):
                self._labels(ast.Assign([target], ast.BinOp(target, operator, value)), node.lineno)
            case ast.FunctionDef():
                pass  # The release gave its head.
            case _:
                self._labels(node, node.lineno)
        for block in _BLOCKS:
            for statement in getattr(node, block, ()):
                self._statement(statement)

    def _labels(self, node: ast.AST, line: int) -> Labels:
        if isinstance(node, ast.Name) and (node.id in self._times_assigned or node.id not in _FIXED_NAMES):
            return self._temporaries.get(node.id, _VARIABLE)
        line = getattr(node, "lineno", line)
        label = _label(node)
        parts = [each for each in ast.iter_child_nodes(node) if not isinstance(each, _NO_OPERAND)]
        if not parts:
            return label, label, label
        children = [self._labels(part, line) for part in parts]
        shallow = f"{label}({','.join(sorted(child[0] for child in children))})"
        deep = f"{label}({','.join(sorted(child[1] for child in children))})"
        self.found += [((shallow,), line), ((deep,), line)]
        return label, shallow, deep


def _label(node: ast.AST) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name) | ast.keyword(str(name)):
            return name
        case ast.Call(ast.Name(name)) if name in _FIXED_NAMES:
            return f"{name}()"
        case ast.Call(ast.Attribute(attr=name)):
            return f"{name}()"
        case ast.Constant(value):
            return repr(value)
        case ast.BinOp(op=operator) | ast.UnaryOp(operator) | ast.BoolOp(operator) | ast.Compare(ops=[operator, *_]):
            name = type(operator).__name__
            return _MIRRORED.get(name, name)
    return type(node).__name__
