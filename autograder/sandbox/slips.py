"""The small slips that beginners make, each as the edit of a syntax tree that would undo it."""

import ast
import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Part(StrEnum):
    """What an edit changes, in the words of the hint. The likeliest come first."""

    COMPARISON = "a comparison"
    TOO_OFTEN = "its condition, which holds in cases where it should not"
    TOO_SELDOM = "its condition, which leaves out cases that should count"
    AXIS = "an `axis`"
    FORGOTTEN = "what must be remembered when its condition holds"
    PLACE = "the line's place, inside or outside a loop or an `if`"
    SURPLUS = "a step that does not belong"
    FUNCTION = "the choice of a function"
    OPERATOR = "an operator"
    NUMBER = "a number, an index or a bound"
    SHARING = "how a value is kept: two names can mean one array"
    BRACKETS = "the order in which it calculates"
    ARGUMENTS = "the arguments of a call"
    MISSING = "a step that is missing"
    VARIABLE = "which variable it uses"


@dataclass
class Edit:
    """Setting one field of one node."""

    part: Part
    line: int
    node: ast.AST
    field: str
    value: Any


_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Pow, ast.MatMult, ast.Div, ast.Add],
    ast.MatMult: [ast.Mult],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Div],
    ast.BitXor: [ast.Pow],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_COMPARISONS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.GtE],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_CONFUSED = (
    "min max argmin argmax, minimum maximum, sum mean, mean median, any all, log log2 log10, sin cos, std var, "
    "sort argsort, zeros ones, append extend, radians degrees, eig eigh, dot outer, arcsin arccos, sum cumsum"
)
_FUNCTIONS = [group.split() for group in _CONFUSED.split(", ")]
_STEPS = ["{} ** 0.5", "{} ** 2", "abs({})", "-{}", "{}.T", "{}[::-1]"]
_ALONG_AN_AXIS = {"sum", "mean", "std", "var", "min", "max", "argmin", "argmax", "norm", "sort", "flip", "any", "all"}


def edits(function: ast.FunctionDef) -> list[Edit]:
    """All single edits of this function's body, the likeliest first."""
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    stored = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    variables = list(dict.fromkeys([*(each.arg for each in function.args.args), *stored]))
    found = [edit for node in nodes for edit in _of_node(node, variables)]
    for node in [function, *nodes]:
        found += _of_children(node)
        if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
            found += _of_block(node)
    order = list(Part)
    return sorted(found, key=lambda edit: order.index(edit.part))


def _of_node(node: ast.AST, variables: Sequence[str]) -> Iterator[Edit]:
    for part, field, value in _other_fields(node, variables):
        yield Edit(part, getattr(node, "lineno", 0), node, field, value)


def _other_fields(node: ast.AST, variables: Sequence[str]) -> Iterator[tuple[Part, str, Any]]:
    match node:
        case ast.Compare(ops=[first, *rest]):
            yield from ((Part.COMPARISON, "ops", [other(), *rest]) for other in _COMPARISONS.get(type(first), []))
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator) | ast.BoolOp(op=operator):
            yield from ((Part.OPERATOR, "op", other()) for other in _OPERATORS.get(type(operator), []))
        case ast.keyword(arg="axis"):
            yield from ((Part.AXIS, "value", ast.Constant(axis)) for axis in (0, 1, -1, None))
        case ast.Constant(value=bool(flag)):
            yield Part.NUMBER, "value", not flag
        case ast.Constant(value=int(number)):
            yield from ((Part.NUMBER, "value", other) for other in (number + 1, number - 1))
        case ast.Attribute(attr=name):
            yield from ((Part.FUNCTION, "attr", other) for other in _confused_with(name))
        case ast.Name(id=name, ctx=ast.Load()) if name in variables:
            yield from ((Part.VARIABLE, "id", other) for other in variables if other != name)
        case ast.Name(id=name, ctx=ast.Load()):
            yield from ((Part.FUNCTION, "id", other) for other in _confused_with(name))
        case ast.Call():
            yield from _other_arguments(node)
        case ast.If() | ast.IfExp():
            yield from _other_conditions(node)


def _other_conditions(node: ast.If | ast.IfExp) -> Iterator[tuple[Part, str, Any]]:
    yield Part.TOO_OFTEN, "test", ast.Constant(False)
    yield Part.TOO_SELDOM, "test", ast.Constant(True)
    match node:
        case ast.If(test=ast.Compare(left=left, comparators=[right]), body=body):
            for best, candidate in ((left, right), (right, left)):
                if isinstance(best, ast.Name):
                    yield Part.FORGOTTEN, "body", [ast.Assign([ast.Name(best.id, ast.Store())], candidate), *body]


def _other_arguments(call: ast.Call) -> Iterator[tuple[Part, str, Any]]:
    if isinstance(call.func, ast.Attribute) and call.func.attr in _ALONG_AN_AXIS:
        has_axis = any(each.arg == "axis" for each in call.keywords)
        for name, value in [("keepdims", True)] if has_axis else [("axis", 0), ("axis", 1)]:
            yield Part.AXIS, "keywords", [*call.keywords, ast.keyword(name, ast.Constant(value))]
    for keyword in call.keywords:
        if keyword.arg != "axis":
            yield Part.ARGUMENTS, "keywords", [each for each in call.keywords if each is not keyword]
    if len(call.args) > 1:
        yield Part.ARGUMENTS, "args", call.args[:-1]
        yield Part.ARGUMENTS, "args", [*call.args[:-2], call.args[-1], call.args[-2]]


def _confused_with(name: str) -> list[str]:
    return [other for group in _FUNCTIONS if name in group for other in group if other != name]


def _of_children(parent: ast.AST) -> Iterator[Edit]:
    """Edits that put another node in a child's place."""
    for field, value in ast.iter_fields(parent):
        children = value if isinstance(value, list) else [value]
        for index, child in enumerate(children):
            if not isinstance(child, ast.expr | ast.stmt) or field in ("returns", "annotation", "decorator_list"):
                continue
            for part, other in [*_replacements(child), *_additions(parent, field, child)]:
                replaced = [*children[:index], other, *children[index + 1 :]]
                yield Edit(part, child.lineno, parent, field, replaced if isinstance(value, list) else other)


def _replacements(node: ast.AST) -> Iterator[tuple[Part, ast.AST]]:
    match node:
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            yield Part.OPERATOR, ast.AugAssign(target, ast.Add(), value)
            if isinstance(value, ast.Name):
                yield Part.SHARING, ast.Assign([target], _filled("{}.copy()", value))
        case ast.Subscript(value=value, slice=ast.Slice(), ctx=ast.Load()):
            yield Part.SURPLUS, value
        case ast.UnaryOp(operand=operand):
            yield Part.SURPLUS, operand
        case ast.Attribute(attr="T", value=value):
            yield Part.SURPLUS, value
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[first, *_]):
            if name in ("abs", "sqrt", "sort", "sorted", "round", "int", "square", "unique", "set", "radians"):
                yield Part.SURPLUS, first
        case ast.BinOp(left=left, op=operator, right=right):
            if isinstance(right, ast.Constant):
                yield Part.NUMBER if isinstance(operator, ast.Add | ast.Sub) else Part.SURPLUS, left
            if isinstance(operator, ast.Sub | ast.Div | ast.MatMult):
                yield Part.BRACKETS, ast.BinOp(right, operator, left)
            if isinstance(left, ast.BinOp):
                yield Part.BRACKETS, ast.BinOp(left.left, left.op, ast.BinOp(left.right, operator, right))
            if isinstance(right, ast.BinOp):
                yield Part.BRACKETS, ast.BinOp(ast.BinOp(left, operator, right.left), right.op, right.right)


def _additions(parent: ast.AST, field: str, child: ast.AST) -> Iterator[tuple[Part, ast.AST]]:
    if not isinstance(child, ast.expr) or isinstance(child, ast.Constant | ast.Tuple | ast.Slice | ast.Starred):
        return
    is_bound = field == "args" and isinstance(parent, ast.Call) and ast.unparse(parent.func) == "range"
    if is_bound or field in ("slice", "lower", "upper"):
        yield from ((Part.NUMBER, _filled(step, child)) for step in ("{} + 1", "{} - 1"))
    elif field == "value" and isinstance(parent, ast.Assign | ast.AugAssign | ast.Return):
        yield from ((Part.MISSING, _filled(step, child)) for step in _STEPS)


def _filled(template: str, node: ast.expr) -> ast.expr:
    return ast.parse(template.format(f"({ast.unparse(node)})"), mode="eval").body


def _of_block(owner: ast.FunctionDef | ast.For | ast.While | ast.If) -> Iterator[Edit]:
    """Edits that move a statement over the edge of a loop or an `if` in this block."""
    for index, inner in enumerate(owner.body):
        if not isinstance(inner, ast.For | ast.While | ast.If):
            continue
        before, after = owner.body[:index], owner.body[index + 1 :]
        first, last = inner.body[0], inner.body[-1]
        moves = []
        if len(inner.body) > 1:
            moves.append((last, [*before, _with_body(inner, inner.body[:-1]), last, *after]))
            moves.append((first, [*before, first, _with_body(inner, inner.body[1:]), *after]))
        if after:
            moves.append((after[0], [*before, _with_body(inner, [*inner.body, after[0]]), *after[1:]]))
        for start in before[-3:]:
            others = [each for each in before if each is not start]
            moves.append((start, [*others, _with_body(inner, [start, *inner.body]), *after]))
        yield from (Edit(Part.PLACE, moved.lineno, owner, "body", body) for moved, body in moves)


def _with_body(statement: ast.For | ast.While | ast.If, body: list[ast.stmt]) -> ast.stmt:
    changed = copy.copy(statement)
    changed.body = body
    return changed
