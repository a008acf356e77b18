"""Recognises a piece of code or prose in a text, whatever its layout, quotes, comments and variables' names."""

import builtins
import functools
import keyword
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

# Fewer tokens than these occur in honest code by chance.
DISTINCTIVE_TOKENS = 14
DISTINCTIVE_SHAPE_TOKENS = 30
SHAPE_TOKENS_UNDER_NAME = 8
SHAPE_GAP = 40
"""Room between two lines of a renamed copy, for a comment or a line that students are given."""
PHRASE_WORDS = 6

_TOKEN = re.compile(r"\w+|[^\w\s]")
_LAYOUT = re.compile(r"[^\w+\-*/<>=%@\[\].]+")
_SHAPE_LAYOUT = re.compile(r"[^\w+\-*/<>=%@\[\].():]+")
_NUMBERS = re.compile(r"[\d.+\-]{60,}")
_NAME = re.compile(r"(?<![\w.])(def\s+\w+|[^\W\d]\w*)")
_FIXED_NAMES = {*keyword.kwlist, *vars(builtins)}
_COMMENT_OR_STRING = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|#.*""")
_DOCSTRING = re.compile(r'''^\s*("""|\'\'\').*?\1''', re.DOTALL | re.MULTILINE)


def squeezed(text: str) -> str:
    """Without the spaces, quotes, commas and round brackets that formatters and exporters change."""
    return _NUMBERS.sub("0", _LAYOUT.sub("", text))


def shape(text: str) -> str:
    """The code with every variable named alike. Attributes, built-ins and the names after `def` stay."""

    def unnamed(match: re.Match[str]) -> str:
        name = match[1]
        return name if name in _FIXED_NAMES or len(name.split()) == 2 else "_"

    return _SHAPE_LAYOUT.sub("", _NAME.sub(unnamed, text))


def code_lines(source: str) -> list[str]:
    """The lines that do something."""
    lines = _DOCSTRING.sub("", source).splitlines()
    return [code for line in lines if squeezed(code := _COMMENT_OR_STRING.sub(r"\1", line).strip())]


class Text:
    """A text to search, with its two forms made only once."""

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self.squeezed = squeezed(raw)

    @functools.cached_property
    def shape(self) -> str:
        return shape(self.raw)

    @functools.cached_property
    def letters(self) -> str:
        return re.sub(r"[\W\d_]+", "", self.raw).casefold()


@dataclass(frozen=True)
class Code:
    """Secret lines. Under the name of their function they are recognised, however few they are."""

    lines: tuple[str, ...]
    function: str = ""
    span: int = 0
    """The length of all the code that they are part of."""
    least_tokens: int = DISTINCTIVE_TOKENS

    @functools.cached_property
    def _weights(self) -> list[int]:
        return [len(_TOKEN.findall(line)) for line in self.lines]

    @functools.cached_property
    def _squeezed(self) -> list[str]:
        return [squeezed(line) for line in self.lines]

    @functools.cached_property
    def _shapes(self) -> list[str]:
        return [shape(line) for line in self.lines]

    def is_under_its_name(self, text: Text) -> bool:
        """Whether the text defines this function with most of these lines, or with their shape."""
        header = f"def{self.function}"
        if not self.function or header not in text.squeezed:
            return False
        if not re.search(rf"\bdef\s+{self.function}\s*[(\[]", text.raw):
            return False
        if self._share(self._squeezed, _after(header, text.squeezed, self.span)) >= 0.6:
            return True
        long_enough = sum(self._weights) >= SHAPE_TOKENS_UNDER_NAME
        return long_enough and self._share(self._shapes, _after(header, text.shape, self.span)) >= 0.8

    def is_quoted(self, text: Text, share: float) -> bool:
        """Whether this share of the lines stands close together in the text."""
        found = self._share(self._squeezed, _around(self._squeezed, text.squeezed, self.span))
        return found >= share and found * sum(self._weights) >= self.least_tokens

    def is_renamed(self, text: Text) -> bool:
        """Whether the text holds the lines, with other names."""
        if not self.function or sum(self._weights) < DISTINCTIVE_SHAPE_TOKENS or "return" not in text.squeezed:
            return False
        # Single lines without names are common. All of them in this order, and close together, are not.
        first, *rest = map(re.escape, self._shapes)
        pattern = first + "".join(f"(?>.{{0,{SHAPE_GAP}}}?{line})" for line in rest)
        return re.search(pattern, text.shape) is not None

    def _share(self, lines: list[str], windows: Iterable[str]) -> float:
        weighted = list(zip(lines, self._weights, strict=True))
        found = [sum(weight for line, weight in weighted if line in window) for window in windows]
        return max(found, default=0) / max(1, sum(self._weights))


@dataclass(frozen=True)
class Prose:
    """Secret sentences, recognised when half of their phrases occur."""

    source: str

    @functools.cached_property
    def _phrases(self) -> list[str]:
        words = re.findall(r"[^\W\d_]+", self.source.casefold())
        starts = range(0, len(words) - PHRASE_WORDS + 1, PHRASE_WORDS)
        return ["".join(words[start : start + PHRASE_WORDS]) for start in starts]

    def is_quoted(self, text: Text) -> bool:
        """Two phrases at least, so that a common one is no alarm."""
        found = sum(phrase in text.letters for phrase in self._phrases)
        return found >= max(2, len(self._phrases) / 2)


def _places(part: str, text: str) -> Iterator[int]:
    place = text.find(part)
    while place >= 0:
        yield place
        place = text.find(part, place + len(part))


def _after(header: str, text: str, span: int) -> Iterator[str]:
    return (text[place : place + span] for place in _places(header, text))


def _around(lines: list[str], text: str, span: int) -> Iterator[str]:
    for line in sorted(lines, key=len)[-3:]:
        yield from (text[max(0, place - span) : place + span] for place in _places(line, text))
