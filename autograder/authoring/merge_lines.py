"""diff3 on the lines of one cell or statement. It needs only digests of the base, whose lines it never writes."""

import base64
import difflib
import hashlib
import itertools
from typing import NamedTuple

_WIDTH = 4
# Code that was added next to a longer rewrite probably depends on the old lines.
MAX_NEIGHBOURING_CODE_LINES = 2


class _Hunk(NamedTuple):
    """These lines take the place of `base[start:end]`."""

    start: int
    end: int
    lines: tuple[str, ...]


def line_digests(text: str) -> str:
    """A few characters for each line."""
    hashes = (hashlib.sha256(line.encode(errors="replace")).digest() for line in _lines(text))
    return "".join(base64.b64encode(each).decode()[:_WIDTH] for each in hashes)


def merge_lines(base_digests: str, ours: str, theirs: str, is_code: bool) -> str | None:
    """The text with both sides' changes, or None if they change the same lines."""
    base = _each(base_digests)
    our_hunks, kept = _changes(base, ours)
    their_hunks, _ = _changes(base, theirs)
    our_hunks = [hunk for hunk in our_hunks if hunk not in their_hunks]
    if not base or any(_clash(mine, new, is_code) for mine in our_hunks for new in their_hunks):
        return None
    lines, place = [], 0
    for hunk in sorted([*their_hunks, *our_hunks], key=lambda hunk: (hunk.start, hunk.end)):
        lines += [*(kept[number] for number in range(place, hunk.start)), *hunk.lines]
        place = hunk.end
    lines += [kept[number] for number in range(place, len(base))]
    before, after = theirs[: len(theirs) - len(theirs.lstrip("\n"))], theirs[len(theirs.rstrip("\n")) :]
    return before + "\n".join(lines) + after


def _lines(text: str) -> list[str]:
    return text.strip("\n").split("\n")


def _each(digests: str) -> list[str]:
    return ["".join(each) for each in itertools.batched(digests, _WIDTH, strict=False)]


def _changes(base: list[str], text: str) -> tuple[list[_Hunk], dict[int, str]]:
    """What the text changes, and the base's lines that it keeps, by their number."""
    lines = _lines(text)
    hunks = []
    kept: dict[int, str] = {}
    matcher = difflib.SequenceMatcher(None, base, _each(line_digests(text)), autojunk=False)
    for action, start, end, first, last in matcher.get_opcodes():
        if action == "equal":
            kept.update(zip(range(start, end), lines[first:last], strict=True))
        else:
            hunks.append(_Hunk(start, end, tuple(lines[first:last])))
    return hunks, kept


def _clash(ours: _Hunk, theirs: _Hunk, is_code: bool) -> bool:
    if ours.start < theirs.end and theirs.start < ours.end:
        return True
    touch = ours.start == theirs.end or theirs.start == ours.end
    longest = max(ours.end - ours.start, theirs.end - theirs.start)
    return is_code and touch and longest > MAX_NEIGHBOURING_CODE_LINES
