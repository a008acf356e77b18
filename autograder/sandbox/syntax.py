"""Rewrites Python 3.15's syntax for an older Python. Every line keeps its number."""

import contextlib
import io
import re
import tokenize
from dataclasses import dataclass

_LAZY_IMPORT = re.compile(r"^([ \t]*)lazy[ \t]+(?=import\s|from\s)", re.MULTILINE)
# What replaces the star, and what goes before the closing bracket.
_FLATTENED = {
    "*": ("_item for _items in (", ") for _item in _items"),
    "**": ("_key: _value for _items in (", ") for _key, _value in {**_items}.items()"),
}


@dataclass
class _Bracket:
    star: tokenize.TokenInfo | None = None
    """A star that comes first in it, while it may still be a comprehension's."""
    is_comprehension: bool = False


def for_older_python(source: str) -> str:
    """Handles unpacking in comprehensions (PEP 798) and lazy imports (PEP 810)."""
    lines = source.split("\n")
    for (row, column), length, text in sorted(_comprehension_edits(source), reverse=True):
        lines[row - 1] = lines[row - 1][:column] + text + lines[row - 1][column + length :]
    return _LAZY_IMPORT.sub(r"\1", "\n".join(lines))


def _comprehension_edits(source: str) -> list[tuple[tuple[int, int], int, str]]:
    edits = []
    brackets = [_Bracket()]
    opening = ""
    with contextlib.suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type not in (tokenize.OP, tokenize.NAME):
                opening = opening if token.type in (tokenize.NL, tokenize.COMMENT) else ""
                continue
            text, bracket = token.string, brackets[-1]
            if text in ("(", "[", "{"):
                brackets.append(_Bracket())
            elif text in (")", "]", "}") and len(brackets) > 1:
                brackets.pop()
                if bracket.star and bracket.is_comprehension:
                    start, end = _FLATTENED[bracket.star.string]
                    edits += [(bracket.star.start, len(bracket.star.string), start), (token.start, 0, end)]
            elif (text == "*" and opening) or (text == "**" and opening == "{"):
                bracket.star = token
            elif text == "for":
                bracket.is_comprehension = True
            elif text == "," and not bracket.is_comprehension:
                bracket.star = None
            opening = text if text in ("(", "[", "{") else ""
    return edits
