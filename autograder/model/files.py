"""File operations that leave either the old state or the new one, whenever the process dies."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path


def write_atomically(path: Path, content: str | bytes, mode: int | None = None) -> None:
    """With `mode`, the file has no other while it holds anything."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that the next attempt replaces what a killed one left.
    draft = path.with_name(f".{path.name}.draft")
    try:
        if mode is not None:
            draft.touch(mode)
            draft.chmod(mode)
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def write_if_changed(path: Path, content: str) -> None:
    if not path.is_file() or path.read_bytes() != content.encode():
        write_atomically(path, content)


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Replaces the folder with one that holds just these files."""
    draft = folder.with_name(f".{folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    for name, content in files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(content)
    replace_folder(draft, folder)


def replace_folder(draft: Path, folder: Path) -> None:
    old = folder.with_name(f".{folder.name}.old")
    shutil.rmtree(old, ignore_errors=True)
    if folder.exists():
        folder.rename(old)
    draft.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def files_under(folder: Path) -> list[Path]:
    """Without hidden files and bytecode, and without entering linked folders."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in found if path.is_file())


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="replace")
        hashed.update(len(data).to_bytes(8) + data)
    return hashed.hexdigest()[:32]


def digest_files(paths: Iterable[Path]) -> str:
    return digest(*(part for path in paths if path.is_file() for part in (path.name, path.read_bytes())))
