"""Python's and NumPy's error messages, in a beginner's words. Each says only what the message proves."""

from __future__ import annotations

import re
from typing import NamedTuple

from .calling import Call


class _Wording(NamedTuple):
    kind: str
    pattern: str
    """Searched for in `Type: message`. Its groups fill the gaps of `text`."""
    text: str


_SHAPE = r"(\([\d, ]*\))"
_LOOK = "Print each `.shape` just above that line."
_WHOLE = "`/` always gives a float, and `np.zeros` and `np.empty` make arrays of floats unless told otherwise."

# The first that fits is taken.
_WORDINGS = [
    _Wording("syntax-error", r"expected ':'", "A line that starts with `def`, `if`, `for` or `else` needs a colon."),
    _Wording(
        "syntax-error", r"^(?:Indentation|Tab)Error", "The indentation at that line does not fit the lines above."
    ),
    _Wording(
        "syntax-error", r"^SyntaxError.*(?:never closed|unmatched|does not match)", "The brackets do not pair up."
    ),
    _Wording("syntax-error", r"^SyntaxError", "The slip is in that line, or at the end of the line before it."),
    _Wording("endless-recursion", r"^RecursionError", "The calls nest too deeply. Does the function call itself?"),
    _Wording("exit", r"^SystemExit", "`exit()` ends the whole program. Use `return` to leave a function."),
    _Wording("division-by-zero", r"^ZeroDivisionError", "That line divides by 0. Which value is 0 for this input?"),
    # Names
    _Wording(
        "unknown-name",
        r"^NameError: name '(\w+)'",
        "Nothing is called `{}` there. Check its spelling and its import. A demo cell's variables do not exist at "
        "marking, so a function must work from its parameters.",
    ),
    _Wording(
        "no-value-yet",
        r"^UnboundLocalError.*variable '(\w+)'",
        "`{0}` is read before it has a value. A name that the function assigns anywhere is its own variable "
        "throughout, even if a function is called `{0}` too.",
    ),
    _Wording("unknown-name", r"^AttributeError: module '([\w.]+)' has no attribute '(\w+)'", "`{}` has no `{}`."),
    # Calls
    _Wording(
        "wrong-arguments",
        r"(\w+)\(\) (?:missing \d+ required|takes .* positional|got an unexpected keyword|got multiple values)",
        "The arguments given to `{}` do not fit its parameters. Compare the call with its `def` line or its help. "
        "An exercise must keep the parameters that the task gives it.",
    ),
    _Wording(
        "wrong-arguments",
        r"Cannot interpret '.*' as a data type|Field elements must be 2- or 3-tuples",
        "NumPy took an argument for the `dtype`. A shape, or the rows of an array, need their own pair of brackets.",
    ),
    _Wording(
        "not-called",
        r"'(?:builtin_function_or_method|method|function|numpy\._ArrayFunctionDispatcher|numpy\.ufunc)'",
        "That line uses a function itself where its result is needed. A call needs round brackets.",
    ),
    _Wording(
        "not-a-function",
        r"'(?:numpy\.)?(\w+)' object is not callable",
        "That line calls a value of type `{}` as if it were a function. Round brackets call and square ones index. "
        "Does a variable have a function's name, or is a `*` missing?",
    ),
    _Wording(
        "none-used",
        r"'NoneType'|NoneType which",
        "A value in that line is None. A function without `return` gives None, and so do `.sort()`, `.append()` "
        "and `shuffle`, which work in place.",
    ),
    # Operators
    _Wording(
        "caret-as-power",
        r"bitwise_xor|unsupported operand type\(s\) for \^",
        "`^` is not a power in Python. A power is written `**`.",
    ),
    _Wording(
        "truth-of-an-array",
        r"truth value of",
        "That line needs one True or False, but gets a whole array. `if`, `and`, `or`, `min` and `max` decide on one "
        "value at a time. Do you mean all of the entries, any of them, or each by itself?",
    ),
    _Wording(
        "integers-in-place",
        r"Cannot cast ufunc .* output",
        "That line stores decimals in an integer array, with an operator such as `+=` or `/=`. Where does the array "
        "get its type?",
    ),
    _Wording(
        "list-as-array",
        r"unsupported operand type.*'(?:list|tuple)'|can't multiply sequence|can only concatenate list"
        r"|'[<>]=?' not supported between instances of .*'list'|bad operand type for .*'list'",
        "That line calculates with a Python list or tuple. Only NumPy arrays calculate entry by entry.",
    ),
    _Wording(
        "list-as-array",
        r"'(list|tuple|set)' object has no attribute '(\w+)'",
        "That value is a Python {}, which has no `.{}`. Which type did you expect there?",
    ),
    _Wording(
        "array-as-list",
        r"'numpy\.ndarray' object has no attribute '(\w+)'",
        "That value is a NumPy array, which has no `.{}`. Which type did you expect there?",
    ),
    _Wording(
        "number-as-array",
        r"'(?:numpy\.)?(?:int|float|bool)\d*' (?:object )?(?:is not (?:iterable|subscriptable)|has no len|does not sup)"
        r"|invalid index to scalar|iteration over a 0-d|len\(\) of unsized|non-iterable (?:numpy\.)?(?:int|float)",
        "That line treats a single number as if it held several. Where does that value come from?",
    ),
    # Indices
    _Wording(
        "float-index",
        r"arrays used as indices must be of integer|indices must be integers.*, not (?:numpy\.)?float",
        f"That line indexes with floats, and an index must be an integer: even 2.0 will not do. {_WHOLE}",
    ),
    _Wording(
        "float-index",
        r"only integers, slices|slice indices must be integers",
        f"An index in that line is not an integer: even 2.0 will not do. {_WHOLE}",
    ),
    _Wording(
        "float-index",
        r"'(?:numpy\.)?float\d*' object cannot be interpreted as an integer|Cannot cast array data .*float.*int",
        f"That line gives a float where an integer is needed: even 2.0 will not do. {_WHOLE}",
    ),
    _Wording(
        "list-as-array",
        r"(?:list|tuple) indices must be integers or slices, not (?:tuple|list)",
        "That line indexes a Python list as if it were a NumPy array. A list takes one integer at a time.",
    ),
    _Wording(
        "array-as-number",
        r"only integer scalar arrays|'(?:numpy\.ndarray|list|tuple)' object cannot be interpreted as an integer",
        "That line gives several values where one integer is needed, such as in `range`, as an `axis`, or as the "
        "index of a Python list.",
    ),
    _Wording(
        "array-as-number",
        r"only (?:length-1|size-1|0-dimensional) arrays|can only convert an array of size 1",
        "That line gives an array where one number is needed. `float`, `int` and the functions of `math` take one "
        "number, while NumPy's functions take arrays.",
    ),
    _Wording(
        "index-too-large",
        r"index (-?\d+) is out of bounds for (?:axis \d+ with )?size (\d+)",
        "That line asks for position {} along an axis of length {}, and positions start at 0. Where does that index "
        "come from?",
    ),
    _Wording(
        "index-too-large",
        r"index out of range|kth\(=-?\d+\) out of bounds|indexers? (?:is|are) out-of-bounds",
        "That line asks for a position that does not exist for this input. Positions start at 0 and end at the "
        "length minus 1.",
    ),
    _Wording(
        "too-many-indices",
        r"array is (\d+)-dimensional, but (\d+) were indexed",
        f"That line uses {{1}} indices on a {{0}}-D array. {_LOOK}",
    ),
    _Wording(
        "no-such-axis",
        r"axis (-?\d+) is out of bounds for array of dimension (\d+)",
        f"That line asks for `axis={{}}` of a {{}}-D array. Axes are counted from 0. {_LOOK}",
    ),
    _Wording("missing-key", r"^KeyError: (.{1,60})", "That line looks up {}, which is not among the keys or labels."),
    _Wording(
        "unhashable",
        r"unhashable type: '(?:numpy\.)?(\w+)'",
        "That line uses a value of type `{}` as a member of a set or as a key, where only fixed values can stand.",
    ),
    # Shapes
    _Wording(
        "shapes-do-not-fit",
        rf"broadcast together with shapes {_SHAPE} {_SHAPE}",
        "That line combines arrays of shapes {} and {}. NumPy lines shapes up from the right, and each pair of "
        "lengths must be equal or hold a 1. Which axes did you mean to pair?",
    ),
    _Wording(
        "shapes-do-not-fit",
        rf"broadcast input array from shape {_SHAPE} into shape {_SHAPE}",
        "That line stores an array of shape {} in a place of shape {}. Which of the two is not what you meant?",
    ),
    _Wording(
        "shapes-do-not-fit",
        r"not aligned|mismatch in its core dimension",
        f"In a matrix product, the left array needs as many columns as the right one has rows. {_LOOK}",
    ),
    _Wording(
        "shapes-do-not-fit",
        r"boolean index did not match",
        f"The mask in that line is not as long as the axis that it selects from. {_LOOK}",
    ),
    _Wording(
        "shapes-do-not-fit",
        r"inhomogeneous shape",
        "That line builds one array from pieces of different sizes. Print the pieces.",
    ),
    _Wording(
        "array-as-number",
        r"setting an array element with a sequence",
        f"That line stores several values in a place for one number. {_LOOK}",
    ),
    _Wording(
        "shapes-do-not-fit",
        r"broadcast|cannot reshape|shape mismatch|must have same number of dimensions|must match exactly"
        r"|same size|must be (?:square|1-dimensional|a 2-dimensional)|[12]-?D array|at least two-dimensional",
        f"An array in that line does not have the shape that is needed there. {_LOOK}",
    ),
    _Wording(
        "unpacking",
        r"(?:too many|not enough) values to unpack",
        "The number of names left of `=` or `in` differs from the number of values. Print what is being unpacked.",
    ),
    _Wording(
        "empty",
        r"zero-size array|empty sequence|(?:arg|argument) is empty|from (?:an )?empty|need at least one array",
        "That line needs at least one value, but for this input it gets none. How can that come about?",
    ),
    # Mathematics
    _Wording(
        "probabilities",
        r"[Pp]robabilities (?:do not sum to 1|contain NaN|are not non-negative)",
        "The values given as `p` are no probabilities: each must be a number of 0 or more, and they must add up to 1.",
    ),
    _Wording(
        "outside-the-domain",
        r"math domain error|expected a (?:positive|nonnegative) input|expected a number in range",
        "A function of `math` gets a number for which it has no value, such as the logarithm of 0 or the root of a "
        "negative number.",
    ),
    _Wording(
        "too-few-to-draw",
        r"larger sample than population|Sample larger than population|Fewer non-zero entries in p",
        "That line wants more different items than it has to choose from. What does it choose from?",
    ),
    _Wording("singular-matrix", r"Singular matrix", "That line inverts a matrix that has no inverse. Print it."),
]


def in_plain_words(call: Call) -> tuple[str, str] | None:
    """The kind of this call's error, and what it means."""
    message = f"{call.error}: {call.detail}"
    for wording in _WORDINGS:
        if match := re.search(wording.pattern, message):
            return wording.kind, wording.text.format(*match.groups())
    return None


def is_syntax_error(call: Call) -> bool:
    """Whether Python could not read the code."""
    return call.error in ("SyntaxError", "IndentationError", "TabError")


def same_error(one: Call, other: Call) -> bool:
    """Whether two calls failed in the same way. An older recording holds only the error's type."""
    if one.error != other.error:
        return False
    if not one.detail or not other.detail:
        return True
    kinds = [(in_plain_words(call) or [None])[0] for call in (one, other)]
    return kinds[0] == kinds[1]
