"""Temporary folders. Student code can fill its own with anything, to any depth."""

import contextlib
import itertools
import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.model.settings import MEGABYTE, Limits


def is_overfull(folder: Path, limits: Limits, given: dict[str, bytes]) -> bool:
    """`given` are the files that it began with, which do not count."""
    entries = -2 * len(given)
    size = -sum(map(len, given.values()))
    waiting = [str(folder)]
    while waiting and entries <= limits.scratch_files:
        try:
            with os.scandir(waiting.pop()) as listing:
                for entry in listing:
                    entries += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    waiting += [entry.path] if entry.is_dir(follow_symlinks=False) else []
        except FileNotFoundError, NotADirectoryError:
            continue
        except OSError:
            return True
    return entries > limits.scratch_files or size > limits.scratch_mb * MEGABYTE


def read(folder: Path) -> dict[str, bytes]:
    """The ordinary files in a folder that is not overfull."""
    files = {}
    for parent, _, names in folder.walk():
        for path in (parent / name for name in names):
            with contextlib.suppress(OSError):
                if stat.S_ISREG(path.lstat().st_mode) and parent.name != "__pycache__":
                    files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


def remove(folder: Path) -> None:
    """Lifts subfolders to the top before entering them, so that depth cannot overflow a path or the stack."""
    lifted = (folder / f"{token}-{n}" for token in [secrets.token_hex(4)] for n in itertools.count())
    waiting = [folder]
    with contextlib.suppress(OSError):
        while waiting:
            current = waiting.pop()
            with os.scandir(current) as listing:
                entries = list(listing)
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(Path(entry.path).rename(next(lifted)))
                else:
                    os.unlink(entry.path)
    shutil.rmtree(folder, ignore_errors=True)


@contextlib.contextmanager
def workspace(record: Path) -> Iterator[Path]:
    """A private folder for one run. `record` names it, so that the next run can clear up after a killed one."""
    if record.exists():
        left = Path(record.read_text())
        if left.name.startswith("clusterlab-") and left.is_dir() and not left.is_symlink():
            remove(left)
    folder = Path(tempfile.gettempdir()).resolve() / f"clusterlab-{secrets.token_hex(8)}"
    record.write_text(str(folder))
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        remove(folder)
        record.unlink()
