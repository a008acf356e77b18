"""A zip or a folder that the teacher names, as one list of entries."""

import contextlib
import io
import os
import stat
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, cast

from autograder.intake.archives import ZIP_ERRORS, entry_parts, read_entries
from autograder.intake.hand_in import HandIn, is_clutter
from autograder.model.errors import UserError
from autograder.model.settings import Limits

MAX_ENTRIES = 200_000
_UTF8_FLAG = 0x800


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    info: zipfile.ZipInfo

    @property
    def path(self) -> str:
        return "/".join(self.parts)


@dataclass
class Download:
    name: str
    entries: list[Entry]
    _archive: zipfile.ZipFile
    _limits: Limits

    def read(self, files: list[tuple[str, Entry]]) -> HandIn:
        hand_in = HandIn("")
        read_entries(self._archive, ((name, entry.info) for name, entry in files), hand_in, self._limits)
        return hand_in


class _Folder:
    """Looks enough like a zip for the same limits and refusals to apply."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def infolist(self) -> Iterator[zipfile.ZipInfo]:
        waiting = [self._root]
        for folder in waiting:
            for path in sorted(each for each in folder.iterdir() if not is_clutter(each.name)):
                status = path.lstat()
                if stat.S_ISDIR(status.st_mode) and os.access(path, os.R_OK | os.X_OK):
                    waiting.append(path)
                    # An empty folder is a student too.
                    yield zipfile.ZipInfo(path.relative_to(self._root).as_posix() + "/")
                    continue
                info = zipfile.ZipInfo(path.relative_to(self._root).as_posix())
                info.date_time = datetime.fromtimestamp(status.st_mtime, UTC).timetuple()[:6]
                info.file_size, info.external_attr, info.CRC = status.st_size, status.st_mode << 16, 0
                yield info

    def open(self, entry: zipfile.ZipInfo) -> IO[bytes]:
        if not stat.S_ISREG(entry.external_attr >> 16):
            raise OSError("it is not an ordinary file")
        return io.FileIO(self._root / entry.filename)


def _parts(info: zipfile.ZipInfo) -> tuple[str, ...]:
    path = "\0".join(entry_parts(info))
    if not info.flag_bits & _UTF8_FLAG:
        # macOS writes UTF-8 without saying so.
        with contextlib.suppress(UnicodeError):
            path = path.encode("cp437").decode()
    parts = unicodedata.normalize("NFC", path.encode(errors="replace").decode()).split("\0")
    return (*parts, "") if info.filename.endswith(("/", "\\")) else tuple(parts)


@contextlib.contextmanager
def open_download(path: Path, limits: Limits) -> Iterator[Download]:
    """A folder's entry ends in an empty part."""
    if not path.is_dir() and not path.is_file():
        raise UserError(f"There is no zip or folder {path}. Check the name.")
    with contextlib.ExitStack() as stack:
        try:
            archive = (
                cast(zipfile.ZipFile, _Folder(path)) if path.is_dir() else stack.enter_context(zipfile.ZipFile(path))
            )
        except ZIP_ERRORS:
            raise UserError(f"{path.name} is not a whole zip file. Download it again, or name a folder.") from None
        entries = []
        for count, info in enumerate(archive.infolist()):
            if count >= MAX_ENTRIES:
                raise UserError(f"{path} holds more than {MAX_ENTRIES:,} files. Name one that holds just the hand-ins.")
            parts = _parts(info)
            if any(parts) and not any(is_clutter(part) and part != ".." for part in parts):
                entries.append(Entry(parts, info))
        yield Download(path.resolve().name, entries, archive, limits)
