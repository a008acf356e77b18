"""Reads zip files into memory, and refuses each entry that could do harm."""

import io
import lzma
import stat
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.intake.hand_in import MAX_DEPTH, MAX_FILES, HandIn, Refusal, is_clutter
from autograder.model.notes import Cause
from autograder.model.settings import MEGABYTE, Limits

MAX_NESTING = 2
MAX_ZIPS = 10
MAX_ENTRIES = 50_000
MAX_NAME_BYTES = 240
MAX_PATH_BYTES = 1000
_ENTRY_SIGNATURE = b"PK\x01\x02"
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    RuntimeError,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
)


def entry_parts(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    return PurePosixPath(entry.filename.replace("\\", "/")).parts


def _refusal(name: str, entry: zipfile.ZipInfo, room: float, limits: Limits) -> Refusal | None:
    parts = entry_parts(entry)
    if ".." in parts or parts[0].startswith("/") or parts[0].endswith(":"):
        return Refusal(name, "points outside the zip")
    if stat.S_ISLNK(entry.external_attr >> 16):
        return Refusal(name, "is a link")
    lengths = [len(part.encode(errors="replace")) for part in parts]
    if len(parts) > MAX_DEPTH or max(lengths) > MAX_NAME_BYTES or sum(lengths) > MAX_PATH_BYTES:
        return Refusal(name, "has too long a name")
    if entry.file_size > room:
        return Refusal.too_large(name, limits)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the others without a bound on memory.
        return Refusal(name, "uses a compression other than zip's usual one")
    return None


def read_entries(
    archive: zipfile.ZipFile, entries: Iterable[tuple[str, zipfile.ZipInfo]], hand_in: HandIn, limits: Limits
) -> None:
    """Adds each entry to the hand-in under the given name, or to its refusals."""
    room = limits.hand_in_mb * MEGABYTE - sum(map(len, hand_in.files.values()))
    # Notebooks first, so that bulky extras cannot crowd them out.
    for name, entry in sorted(entries, key=lambda pair: not pair[0].lower().endswith(".ipynb")):
        parts = entry_parts(entry)
        if not parts or entry.filename.endswith(("/", "\\")) or (".." not in parts and any(map(is_clutter, parts))):
            continue
        if len(hand_in.files) + len(hand_in.refused) > MAX_FILES:
            hand_in.refused.append(Refusal.too_many(name[:200]))
            return
        if refusal := _refusal(name[:200], entry, room, limits):
            hand_in.refused.append(refusal)
            continue
        room -= entry.file_size
        try:
            with archive.open(entry) as file:
                content = file.read(entry.file_size + 1)
        except ZIP_ERRORS as error:
            why = "it has a password" if entry.flag_bits & 1 else error
            hand_in.refused.append(Refusal(name, f"cannot be unpacked: {why}"))
            continue
        while hand_in.files.get(name, content) != content:
            # It keeps its name, so that neither of the two seems the properly named one.
            path = PurePosixPath(name)
            name = str(path.parent / f"duplicate-{len(hand_in.files)}" / path.name)
        hand_in.files[name] = content


def unzipped(hand_in: HandIn, limits: Limits) -> HandIn:
    """The hand-in with each zip replaced by a folder of that name."""
    result = HandIn(hand_in.student, dict(hand_in.files), list(hand_in.refused))
    opened = 0
    for _ in range(MAX_NESTING):
        for name in [name for name in result.files if name.lower().endswith(".zip")]:
            content, opened = result.files.pop(name), opened + 1
            if opened > MAX_ZIPS:
                result.refused.append(
                    Refusal(name, f"was not opened: a hand-in may hold {MAX_ZIPS} zips", Cause.TOO_LARGE)
                )
                continue
            # Counted without opening it, which takes seconds for a million entries.
            if content.count(_ENTRY_SIGNATURE) > MAX_ENTRIES:
                result.refused.append(Refusal(name, f"has more than {MAX_ENTRIES:,} entries", Cause.TOO_LARGE))
                continue
            try:
                with zipfile.ZipFile(io.BytesIO(content)) as archive:
                    entries = ((f"{name}/{'/'.join(entry_parts(each))}", each) for each in archive.infolist())
                    read_entries(archive, entries, result, limits)
            except ZIP_ERRORS:
                result.refused.append(Refusal(name, "is not a whole zip file"))
    return result
