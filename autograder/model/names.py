"""Students' names, and the IDs made from them."""

import itertools
import re
import unicodedata
from collections.abc import Container

from autograder.model.files import digest

MAX_ID_BYTES = 100
# Invisible, but part of the spelling in Persian and Indic scripts.
_JOINERS = "\u200c\u200d"
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def name_key(name: str) -> str:
    """What is left of a name after an LMS has made a file name of it."""
    return "".join(filter(_is_letter, unicodedata.normalize("NFKC", name).casefold()))


def tidy_name(name: str) -> str:
    """Formgrader shows names unescaped, so angle brackets become their look-alikes."""
    printable = "".join(
        each if each.isprintable() or each in _JOINERS else " " for each in unicodedata.normalize("NFC", name)
    )
    return " ".join(printable.replace("<", "‹").replace(">", "›").split())


def first_and_last(name: str) -> tuple[str, str]:
    last, comma, first = tidy_name(name).partition(",")
    if not comma:
        first, _, last = last.rpartition(" ")
    return first.strip(), last.strip()


def safe_id(text: str) -> str:
    """A folder name on any system, which means nothing in HTML, JavaScript, a URL, a glob or a spreadsheet."""
    kept = "".join(each if _is_letter(each) or each in " _.@()" else "-" for each in unicodedata.normalize("NFC", text))
    kept = re.sub("-{3,}", "-", kept).encode()[:MAX_ID_BYTES].decode(errors="ignore").strip(" .-@")
    return f"student-{kept}".rstrip("-") if not kept or _DEVICES.match(kept) else kept


def login_id(login: str) -> str:
    """The login itself, if it is safe. Different logins never get the same ID."""
    return login if safe_id(login) == login else f"{safe_id(login)}-{digest(login)[:6]}"


def unused_id(wanted: str, number: str, used: Container[str]) -> str:
    """`used` holds case-folded IDs, because some file systems ignore case."""
    numbered = f"{wanted}-{number}" if number else wanted
    choices = itertools.chain([wanted, numbered], (f"{numbered}-{count}" for count in itertools.count(2)))
    return next(each for each in choices if each.casefold() not in used)
