"""Cuts a text into shingles: small overlapping pieces, most of which a disguise leaves as they are.

They are runs of words for sentences, subtrees for code, and runs of tokens for code that does not parse.
"""

import builtins
import keyword
import re
from collections.abc import Iterator

from autograder.similar.evidence import Sign
from autograder.similar.structure import subtrees

type Shingle = tuple[str, ...]
type Token = tuple[str, int]
"""With its offset in the text."""

LENGTH = {Sign.STRUCTURE: 5, Sign.COMMENT: 3, Sign.SENTENCE: 3}
_FIXED_NAMES = frozenset([*keyword.kwlist, *vars(builtins), "np", "pd", "plt", "math"])
_WORD = re.compile(r"\w+")
# Python's own tokenizer gives up on a syntax error, and a shared one is good evidence.
# Brackets, commas and white space match nothing, because formatters add and remove them.
_CODE = re.compile(
    r"""(?P<name>[^\W\d]\w*+)
      | (?P<fixed>\.[^\W\d]\w*+ | \d[\w.]*+ | [-+*/%@<>=!&|^~:\[{]=?)
      | (?P<comment>\#.* | \"\"\"(?s:.*?)(?:\"\"\"|\Z) | '''(?s:.*?)(?:'''|\Z))
      | (?P<string>"[^"\n]*+"? | '[^'\n]*+'?)""",
    re.VERBOSE,
)


def shingles(text: str, sign: Sign) -> set[Shingle]:
    """The text's distinct shingles."""
    if sign is Sign.STRUCTURE and (found := subtrees(text)) is not None:
        return {subtree for subtree, _ in found}
    return set(_runs([word for word, _ in _tokens(text, sign)], LENGTH[sign]))


def lines_with(wanted: set[Shingle], text: str, sign: Sign) -> list[tuple[int, int]]:
    """The ranges of lines, counted from 1, on which one of these shingles lies."""
    lines = {line for shingle, line in _with_lines(text, sign) if shingle in wanted}
    firsts = sorted(line for line in lines if line - 1 not in lines)
    lasts = sorted(line for line in lines if line + 1 not in lines)
    return list(zip(firsts, lasts, strict=True))


def _with_lines(text: str, sign: Sign) -> Iterator[tuple[Shingle, int]]:
    if sign is Sign.STRUCTURE and (found := subtrees(text)) is not None:
        yield from found
        return
    tokens = _tokens(text, sign)
    lines = [text.count("\n", 0, offset) + 1 for _, offset in tokens]
    for start, shingle in enumerate(_runs([word for word, _ in tokens], LENGTH[sign])):
        for line in lines[start : start + len(shingle)]:
            yield shingle, line


def _runs(words: list[str], length: int) -> Iterator[Shingle]:
    return zip(*(words[start:] for start in range(length)), strict=False)


def _tokens(text: str, sign: Sign) -> list[Token]:
    match sign:
        case Sign.STRUCTURE:
            return _code_tokens(text)
        case Sign.COMMENT:
            comments = (match for match in _CODE.finditer(text) if match.lastgroup == "comment")
            return [word for comment in comments for word in _words(text, *comment.span())]
        case Sign.SENTENCE:
            return _words(text, 0, len(text))


def _words(text: str, start: int, end: int) -> list[Token]:
    return [(match[0].casefold(), match.start()) for match in _WORD.finditer(text, start, end)]


def _code_tokens(text: str) -> list[Token]:
    """Every name that a student can choose becomes the same token."""
    tokens = []
    for match in _CODE.finditer(text):
        match match.lastgroup:
            case "name":
                tokens.append((match[0] if match[0] in _FIXED_NAMES else "name", match.start()))
            case "fixed":
                tokens.append((match[0], match.start()))
            case "string":
                tokens.append((match[0].strip("'\""), match.start()))
    return tokens
