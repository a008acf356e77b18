"""Small automatic changes to a reference function. Good checks notice each one that matters."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
_PAIRS = ["min max", "argmin argmax", "minimum maximum", "sum mean", "any all", "log log2", "sin cos", "zeros ones"]
_NAMES = {a: b for pair in map(str.split, _PAIRS) for a, b in (pair, pair[::-1])} | {"std": "var"}
_REMOVABLE_CALLS = {"abs", "sqrt", "sort", "sorted", "exp", "radians", "square"}


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: object) -> ast.AST:
        other = copy.copy(node)
        vars(other).update(fields)
        return other

    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (changed(op=operator()) for operator in _OPERATORS.get(type(node.op), []))
    elif isinstance(node, ast.Compare):
        yield from (changed(ops=[operator(), *node.ops[1:]]) for operator in _OPERATORS.get(type(node.ops[0]), []))
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield changed(value=not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield changed(value=0 if node.value == 1 else node.value + 1)
    elif isinstance(node, ast.Attribute) and (node.attr in _NAMES or node.attr == "T"):
        yield node.value if node.attr == "T" else changed(attr=_NAMES[node.attr])
    elif isinstance(node, ast.Name) and node.id in ("min", "max", "any", "all"):
        yield changed(id=_NAMES[node.id])
    elif isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in _REMOVABLE_CALLS and node.args:
        yield node.args[0]
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in ("copy", "astype"):
        yield node.func.value
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        yield ast.Pass()


def _places(node: ast.AST) -> Iterator[tuple[ast.AST, str, int | None]]:
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns") or isinstance(value, ast.arguments):
            continue
        for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(child, ast.AST):
                yield node, field, index
                yield from _places(child)


def _put(parent: ast.AST, field: str, index: int | None, node: ast.AST) -> None:
    if index is None:
        setattr(parent, field, node)
    else:
        getattr(parent, field)[index] = node


def mutants(reference_source: str, name: str) -> Iterator[tuple[str, str]]:
    """Pairs of a key, which names the changed line, and the changed function's source."""
    body = ast.parse(reference_source).body
    function = next(each for each in body if isinstance(each, ast.FunctionDef) and each.name == name)
    original = ast.unparse(function).splitlines()
    seen: Counter[str] = Counter()
    for parent, field, index in list(_places(function)):
        node = getattr(parent, field) if index is None else getattr(parent, field)[index]
        for variant in _variants(node):
            _put(parent, field, index, variant)
            source = ast.unparse(function)
            _put(parent, field, index, node)
            old, new = next(pair for pair in zip(original, source.splitlines(), strict=True) if pair[0] != pair[1])
            line = new.strip() if new.strip() != "pass" else f"without {old.strip()}"
            seen[line] += 1
            yield f"{name}: {line}" + (f" #{seen[line]}" if seen[line] > 1 else ""), source
