"""Cuts a text into shingles: small overlapping pieces, most of which a disguise leaves as they are.

They are pairs of nearby words for sentences, subtrees for code, and runs of tokens for code that does not parse.
"""

import builtins
import keyword
import re
from collections.abc import Iterable, Iterator

from autograder.similar.evidence import Sign
from autograder.similar.structure import Subtree, subtrees

type Shingle = Subtree | tuple[str, ...]
type Token = tuple[str, int]
"""With its line."""

RUN_OF_TOKENS = 5
NEARBY_WORDS = 3
STEM_LENGTH = 5
_FIXED_NAMES = frozenset([*keyword.kwlist, *vars(builtins), "np", "pd", "plt", "math"])
_WORD = re.compile(r"\w{3,}|\d+")
_COMMENT = re.compile(
    r"""(?P<comment>\#.* | \"\"\"(?s:.*?)(?:\"\"\"|\Z) | \'\'\'(?s:.*?)(?:\'\'\'|\Z))
      | (?P<string>"[^"\n]*+"? | '[^'\n]*+'?)""",
    re.VERBOSE,
)
# Python's own tokenizer gives up on a syntax error, and a shared one is good evidence.
# Brackets, commas and white space match nothing, because formatters add and remove them.
_CODE = re.compile(
    r"(?P<name>[^\W\d]\w*+) | (?P<fixed>\.[^\W\d]\w*+ | \d[\w.]*+ | [-+*/%@<>=!&|^~:\[{]=?) |" + _COMMENT.pattern,
    re.VERBOSE,
)


def shingles(text: str, sign: Sign) -> set[Shingle]:
    """The text's distinct shingles."""
    return {shingle for shingle, _ in _with_lines(text, sign)}


def lines_with(wanted: set[Shingle], text: str, sign: Sign) -> list[tuple[int, int]]:
    """The ranges of lines, counted from 1, on which one of these shingles lies."""
    lines = {line for shingle, line in _with_lines(text, sign) if shingle in wanted}
    firsts = sorted(line for line in lines if line - 1 not in lines)
    lasts = sorted(line for line in lines if line + 1 not in lines)
    return list(zip(firsts, lasts, strict=True))


def _with_lines(text: str, sign: Sign) -> Iterable[tuple[Shingle, int]]:
    match sign:
        case Sign.STRUCTURE:
            found = subtrees(text)
            return _runs(_code_tokens(text)) if found is None else found
        case Sign.COMMENT:
            return _nearby_pairs(_comment_stems(text))
        case Sign.SENTENCE:
            return _nearby_pairs(_stems(text, 1))


def _runs(tokens: list[Token]) -> Iterator[tuple[Shingle, int]]:
    for start in range(len(tokens) - RUN_OF_TOKENS + 1):
        words, lines = zip(*tokens[start : start + RUN_OF_TOKENS], strict=True)
        for line in set(lines):
            yield words, line


def _nearby_pairs(stems: list[Token]) -> Iterator[tuple[Shingle, int]]:
    """Skip-grams without order: most outlast a changed word or a turned phrase."""
    for distance in range(1, NEARBY_WORDS + 1):
        for (stem, line), (other, other_line) in zip(stems, stems[distance:], strict=False):
            pair = (stem, other) if stem < other else (other, stem)
            yield pair, line
            if other_line != line:
                yield pair, other_line


def _stems(text: str, first_line: int) -> list[Token]:
    lines = enumerate(text.casefold().split("\n"), first_line)
    return [(word[:STEM_LENGTH], number) for number, line in lines for word in _WORD.findall(line)]


def _comment_stems(code: str) -> list[Token]:
    comments = (match for match in _COMMENT.finditer(code) if match.lastgroup == "comment")
    return [stem for comment in comments for stem in _stems(comment[0], _line(comment))]


def _line(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1


def _code_tokens(text: str) -> list[Token]:
    """Every name that a student can choose becomes the same token."""
    tokens = []
    for match in _CODE.finditer(text):
        match match.lastgroup:
            case "name":
                tokens.append((match[0] if match[0] in _FIXED_NAMES else "name", _line(match)))
            case "fixed":
                tokens.append((match[0], _line(match)))
            case "string":
                tokens.append((match[0].strip("'\""), _line(match)))
    return tokens
