"""A student's folder for one assignment: fetching it, and handing it in through the exchange."""

import hashlib
import json
import os
import secrets
import shutil
from datetime import UTC, datetime
from pathlib import Path

from .merge import merge

EARLIER = "earlier versions"
_LEFT_OUT = {"__pycache__", "selfcheck", EARLIER}


class Refused(Exception):
    """The text says why, to the student."""


class Work:
    def __init__(self, home: Path, exchange: Path, assignment: str) -> None:
        self.assignment = assignment
        self.folder = home / assignment
        self._exchange = exchange
        self._release = exchange / "outbound" / assignment
        self._fetched = home / ".clusterlab" / assignment

    def notebooks(self) -> list[str]:
        """The release's, as paths from her home folder."""
        return [f"{self.assignment}/{path.name}" for path in sorted(self._release.glob("[!.]*.ipynb"))]

    def is_outdated(self) -> bool:
        """Whether the teacher has released something new since she fetched it."""
        note = self._fetched.with_name(f"{self.assignment}.digest")
        return note.exists() and self.folder.is_dir() and note.read_text() != self._release_digest()

    def _release_digest(self) -> str:
        hashed = hashlib.sha256()
        for name, path in _files(self._release).items():
            hashed.update(os.fsencode(name) + _content_digest(path))
        return hashed.hexdigest()

    def fetch(self) -> list[str]:
        """Brings what is missing or new. Nothing that she has made is lost. Returns what she should know."""
        if not self._release.is_dir():
            raise Refused("This assignment cannot be fetched just now. Try again, or tell your teacher.")
        news, release_digest = [], self._release_digest()
        for name, path in _files(self._release).items():
            new, target, record = path.read_bytes(), self.folder / name, self._fetched / name
            fetched = record.read_bytes() if record.exists() else None
            if not target.exists() or (new != fetched and target.read_bytes() == fetched):
                _write(target, new)
            elif new not in (fetched, target.read_bytes()):
                news.append(self._update(target, fetched, new))
            if new != fetched:
                _write(record, new)
        _write(self._fetched.with_name(f"{self.assignment}.digest"), release_digest.encode())
        return news

    def _update(self, target: Path, fetched: bytes | None, new: bytes) -> str:
        """Both she and the teacher have changed this file."""
        hers = target.read_bytes()
        merged = _merged(fetched, hers, new) if target.suffix == ".ipynb" else None
        if merged is None:
            beside = _unused(target.parent, f"{target.stem} (corrected)", target.suffix)
            _write(beside, new)
            return f"Your {target.name} stays as it is. Your teacher's corrected file is {beside.name}."
        _write(_unused(self.folder / EARLIER, target.stem, target.suffix), hers)
        _write(target, merged)
        return f"Your teacher has corrected {target.name}. Your answers are kept."

    def hand_in(self, account: str, on_screen: dict[str, bytes], limit: float) -> str:
        """`on_screen` goes before the files on the disk. Returns the name of the entry in the exchange."""
        on_disk = {name: path for name, path in _files(self.folder).items() if _LEFT_OUT.isdisjoint(Path(name).parts)}
        if not on_disk and not on_screen:
            raise Refused("There is nothing to hand in yet. Open the assignment first.")
        sizes = {name: path.stat().st_size for name, path in on_disk.items()}
        sizes |= {name: len(content) for name, content in on_screen.items()}
        if sum(sizes.values()) > limit:
            largest = max(sizes, key=sizes.__getitem__)
            raise Refused(f"Not handed in: the folder holds over {limit / 2**20:g} MB. Its largest file is {largest}.")
        files = {name: path.read_bytes() for name, path in on_disk.items() if name not in on_screen} | on_screen

        stamp = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S.%f UTC")
        entry = f"{account}+{self.assignment}+{stamp}+{secrets.token_hex(12)}"
        # nbgrader writes this last, so the grader takes it for the end. The time that counts is the kernel's.
        files["timestamp.txt"] = stamp.encode()
        # Under a hidden name until it is whole.
        draft = self._exchange / "inbound" / f".{secrets.token_hex(12)}"
        try:
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            # All of it has the exchange's group, which is the grader's.
            for path in [*draft.rglob("*"), draft]:
                path.chmod(0o750 if path.is_dir() else 0o640)
            draft.rename(draft.with_name(entry))
        except OSError as error:
            shutil.rmtree(draft, ignore_errors=True)
            raise Refused(f"Not handed in: {error.strerror}. Tell your teacher.") from None
        return entry


def _merged(fetched: bytes | None, hers: bytes, new: bytes) -> bytes | None:
    """None if her file is not a notebook any more."""
    try:
        notebook = merge(json.loads(fetched or new), json.loads(hers), json.loads(new))
    except ValueError, LookupError, TypeError, AttributeError:
        return None
    return json.dumps(notebook, indent=1).encode()


def _content_digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _files(folder: Path) -> dict[str, Path]:
    """Without hidden ones."""
    found = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {name: path for name, path in found.items() if "/." not in f"/{name}"}


def _unused(folder: Path, stem: str, suffix: str) -> Path:
    path, number = folder / f"{stem}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem} {number}{suffix}"
    return path


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(content)
    draft.replace(path)
