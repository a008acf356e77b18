"""Every text that a student could get out of a file. Formats are told by content, since a name proves nothing."""

import base64
import binascii
import bz2
import gzip
import html
import io
import logging
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from compression import zstd
from dataclasses import dataclass

import charset_normalizer

MAX_DEPTH = 8

_COMPRESSED: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b\x08": gzip.decompress,
    b"BZh": bz2.decompress,
    b"\xfd7zXZ\x00": lzma.decompress,
    b"\x5d\x00\x00": lzma.decompress,
    b"\x28\xb5\x2f\xfd": zstd.decompress,
}
_CLOSED_ARCHIVES = {b"7z\xbc\xaf\x27\x1c": "7z", b"Rar!\x1a\x07": "RAR", b"\x04\x22\x4d\x18": "LZ4"}
_BYTECODE = re.compile(rb"(..\r\n.{8,12})?[c\xe3].\x00\x00\x00.\x00\x00\x00|\x80.{0,20}(cloudpickle|dill)", re.DOTALL)
_PRINTABLE = re.compile(rb"[\t\n\r -~]{12,}")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{40,}(?:\r?\n[A-Za-z0-9+/]+)*")
_ESCAPE = re.compile(r"\\+(u[0-9a-fA-F]{4}|[nrt\"'/])")
_LINE_TAG = re.compile(r"<(?:br|/p|/div|/li|/tr|/pre|/w:p|w:br|/text:p|text:line-break)\b[^<>]*>")
_TAG = re.compile(r"</?[A-Za-z][\w:-]*(?:\s+[\w:-]+\s*=[^<>]*)?\s*/?>")
_LATEX_COLOUR = re.compile(r"\\PY\{[\w+]+\}\{((?:\\PYZ\w\w\{\}|[^{}])*)\}")
_LATEX_SIGN = re.compile(r"\\PYZ(\w\w)\{\}")
_LATEX_SIGNS = {"us": "_", "hy": "-", "lt": "<", "gt": ">", "sh": "#", "pc": "%", "dq": '"', "sq": "'"}


class Sealed(Exception):
    """A file cannot be looked into. The text names it, and says why."""


@dataclass(frozen=True)
class Reading:
    place: str
    text: str
    is_bytecode: bool = False


def readings(place: str, data: bytes, depth: int = 0) -> Iterator[Reading]:
    """The file's text in each way that it could be meant, and that of all the files packed into it."""
    if depth > MAX_DEPTH:
        raise Sealed(f"{place} is packed more than {MAX_DEPTH} times")
    packed = False
    for inner_place, inner in _unpacked(place, data):
        packed = True
        yield from readings(inner_place, inner, depth + 1)
    if packed:
        return
    if _BYTECODE.match(data):
        yield Reading(place, data.decode("latin-1"), is_bytecode=True)
    for text in _decoded(data):
        for plain in dict.fromkeys(_without_markup(text)):
            yield Reading(place, plain)
        for encoded in _BASE64.findall(_unescaped(text)) if depth < MAX_DEPTH else []:
            yield from _from_base64(place, encoded, depth)


def _unpacked(place: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    for start, kind in _CLOSED_ARCHIVES.items():
        if data.startswith(start):
            raise Sealed(f"{place} is a {kind} archive")
    for start, decompress in _COMPRESSED.items():
        if data.startswith(start):
            try:
                yield place, decompress(data)
            except EOFError:
                raise Sealed(f"{place} is a damaged archive") from None
            except Exception:
                pass  # other data can start with the same bytes
            return
    try:
        yield from _members(place, data)
    except Exception as error:
        raise Sealed(f"{place} is damaged, or locked with a password") from error


def _members(place: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    if data[257:262] == b"ustar":
        with tarfile.open(fileobj=io.BytesIO(data)) as tar:
            for member in tar:
                if member.isfile() and (file := tar.extractfile(member)):
                    yield f"{member.name} in {place}", file.read()
    elif data.startswith(b"PK\x03\x04") or zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for entry in archive.infolist():
                yield f"{entry.filename} in {place}", archive.read(entry)
    elif data.startswith(b"%PDF-"):
        import pypdf

        logging.getLogger("pypdf").setLevel(logging.CRITICAL)
        document = pypdf.PdfReader(io.BytesIO(data))
        yield place, "\n".join(page.extract_text() for page in document.pages).encode(errors="replace")
        for name, contents in document.attachments.items():
            yield from ((f"{name} in {place}", content) for content in contents)


def _decoded(data: bytes) -> Iterator[str]:
    """As a text file, and as the text that lies in a binary one, such as a pickle or a database."""
    if b"\0" not in data and data.decode(errors="ignore").encode() == data:
        yield data.decode()
        return
    guess = charset_normalizer.from_bytes(data).best()
    if guess is not None:
        yield str(guess)
    # Without its zero bytes, ASCII in UTF-16 or UTF-32 is plain ASCII.
    yield b"\n".join(_PRINTABLE.findall(data.replace(b"\0", b""))).decode()


def _unescaped(text: str) -> str:
    """Strings as JSON and Python write them."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        if code.startswith("u"):
            return chr(int(code[1:], 16))
        return {"n": "\n", "r": "", "t": " "}.get(code, code)

    return _ESCAPE.sub(character, text)


def _without_markup(text: str) -> Iterator[str]:
    """The text as it is, and as it would read if it were JSON, HTML, XML or LaTeX."""
    yield text
    if "\\PY{" in text:
        yield _LATEX_SIGN.sub(lambda match: _LATEX_SIGNS.get(match[1], ""), _LATEX_COLOUR.sub(r"\1", text))
    text = _unescaped(text)
    yield text
    yield html.unescape(_TAG.sub("", _LINE_TAG.sub("\n", text)))


def _from_base64(place: str, encoded: str, depth: int) -> list[Reading]:
    """Most long words are not base64 at all, so what cannot be read is no alarm."""
    letters = "".join(encoded.split())
    try:
        data = base64.b64decode(letters + "==" if len(letters) % 4 != 1 else letters[:-1])
        is_text = data[:30].replace(b"\0", b"").removeprefix(b"\xff\xfe").isascii()
        if is_text or data.startswith((b"PK", b"%PDF", *_COMPRESSED)):
            return list(readings(place, data, depth + 1))
    except binascii.Error, Sealed:
        pass
    return []
