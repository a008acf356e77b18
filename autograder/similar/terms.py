"""Values as terms, such as `sum(Pow(x, 2))`, in which the usual spellings of one operation are the same."""

from collections.abc import Sequence

_SYNONYMS = {
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mult",
    "divide": "Div",
    "negative": "USub",
    "dot": "MatMult",
    "matmul": "MatMult",
    "pow": "Pow",
    "power": "Pow",
    "transpose": "T",
    "absolute": "abs",
    "fabs": "abs",
    "amax": "max",
    "amin": "min",
    "average": "mean",
    "arange": "range",
    "empty": "zeros",
    "flatten": "ravel",
    "identity": "eye",
    "'inf'": "inf",
    "NotEq": "Eq",
    "IsNot": "Is",
    "NotIn": "In",
    "GtE": "Lt",
    "LtE": "Gt",
    "Tuple": "List",
}
"""A comparison is the same as its negation, because the branches of an `if` can change places."""
_CONVERSIONS = frozenset({"float", "int", "bool", "list", "tuple", "array", "asarray", "astype", "tolist", "item"})
_WITHOUT_EFFECT = _CONVERSIONS | {"copy", "keys", "reshape", "expand_dims", "Not"}
_COMMUTATIVE = frozenset({"Add", "Mult", "Eq", "And", "Or", "BitAnd", "BitOr", "min", "max", "minimum", "maximum"})


class Term:
    """An operation with its operands, or a leaf. Terms share operands, so they are compared by identity."""

    __match_args__ = ("label", "operands")

    def __init__(self, label: str, operands: Sequence[Term] = (), line: int = 0) -> None:
        self.label = label
        self.operands = operands
        self.line = line
        self.with_children: int = self._digest([hash(each.label) for each in operands])
        self.with_grandchildren: int = self._digest([each.with_children for each in operands])

    def _digest(self, operands: list[int]) -> int:
        if self.label in _COMMUTATIVE:
            operands.sort()
        return hash((self.label, *operands))


INDEX = Term("index")
"""The variable of a loop that counts."""


def term(label: str, operands: Sequence[Term], line: int) -> Term:
    """The operation in its canonical spelling."""
    label = _SYNONYMS.get(label, label)
    match label, operands:
        case _, [value, *_] if label in _WITHOUT_EFFECT:
            return value
        case "Gt", [left, right]:
            return Term("Lt", [right, left], line)
        case "square", [value]:
            return Term("Pow", [value, Term("2")], line)
        case "Mult", [left, right] if left.with_grandchildren == right.with_grandchildren:
            return Term("Pow", [left, Term("2")], line)
        case ("Mult", [value, Term("0.5")]) | ("Mult", [Term("0.5"), value]):
            return Term("Div", [value, Term("2")], line)
        case "Pow", [value, Term("0.5")]:
            return Term("sqrt", [value], line)
        case "range", [Term("0"), stop] | [Term("0"), stop, Term("1")]:
            return Term("range", [stop], line)
        case "Subscript", [Term("shape", [value]), Term("0")]:
            return Term("len", [value], line)
        case "Subscript", [values, Term("index", [])]:
            return Term("each", [values], line)
        case "Subscript", [values, Term("List", [Term("Slice", []), Term("index", [])])]:
            return Term("each", [Term("T", [values], line)], line)
        case "Subscript", [Term("List", items), Term(position)] if position.isdecimal() and int(position) < len(items):
            return items[int(position)]
        case "each", [Term("range", [_])]:
            return INDEX
        case "each", [Term("enumerate", [values, *_])]:
            return Term("List", [INDEX, Term("each", [values], line)], line)
        case "each", [Term("zip", sequences)]:
            return Term("List", [Term("each", [values], line) for values in sequences], line)
        case "Add", [Term("0"), value] | [value, Term("0")]:
            # A running total starts at zero.
            return Term("sum", [Term("collect", [value], line)], line)
    return Term(label, operands, line)
