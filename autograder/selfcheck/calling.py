"""Calls one function and reports, as plain data, all that happened."""

from __future__ import annotations

import contextlib
import hashlib
import io
import marshal
import pickle
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import plain

MAX_TEXT = 400
_LIBRARY_MARKS = ("site-packages", "dist-packages", "/lib/python", "\\Lib\\", "<frozen", "selfcheck", ".pyx")


@dataclass
class Call:
    args: tuple[Any, ...]
    repeat: int = 0
    value: Any = None
    error: str = ""
    """The exception's type, or the way in which the process ended."""
    detail: str = ""
    place: str = ""
    """The line of the student's code at which it went wrong."""
    inside: str = ""
    """The student's function that holds that line."""
    fatal: bool = False
    changed: list[int] = field(default_factory=list)
    printed: str = ""
    ran: dict[str, int] = field(default_factory=dict)
    twins: dict[str, str] = field(default_factory=dict)
    """See `Tripwires` for both."""
    containers: str = ""
    """The result's types before it became plain data."""
    digest: bytes = b""
    """Equal for two calls only if a check cannot tell their outcomes apart."""

    @classmethod
    def from_report(cls, args: tuple[Any, ...], repeat: int, report: Any) -> Call:
        """Raises ValueError unless `report` is well-formed: it may come from the student's process."""
        if not isinstance(report, dict):
            raise ValueError("not a report")
        texts = {key: report.get(key, "") for key in ("error", "detail", "place", "inside", "printed", "containers")}
        changed, ran, twins = report.get("changed", []), report.get("ran", {}), report.get("twins", {})
        well_formed = (
            all(isinstance(text, str) for text in texts.values())
            and isinstance(changed, list)
            and all(type(index) is int and 0 <= index < len(args) for index in changed)
            and isinstance(ran, dict)
            and all(type(count) is int for count in ran.values())
            and isinstance(twins, dict)
            and all(isinstance(twin, str) for twin in twins.values())
        )
        value = plain.decode(report.get("value"))
        if not well_formed or (repeat and not texts["error"] and not (type(value) is list and len(value) == repeat)):
            raise ValueError("not a report")
        call = cls(args, repeat, value, changed=changed, ran=ran)
        call.twins = {routine: printable(twin[:120]) for routine, twin in twins.items()}
        outcome = marshal.dumps((report.get("value"), texts["error"], texts["detail"], ran), 2)
        call.digest = hashlib.blake2b(outcome, digest_size=16).digest()
        for key, text in texts.items():
            setattr(call, key, printable(text[:MAX_TEXT]))
        return call


def printable(text: str) -> str:
    """Without lone surrogates, which no file or database takes."""
    return text.encode(errors="replace").decode()


class Sink(io.TextIOBase):
    """Keeps the beginning of what is written to it."""

    def __init__(self, limit: int) -> None:
        self.text = ""
        self.room = limit

    def write(self, text: str) -> int:
        if self.room > 0:
            self.text += text[: self.room]
            self.room -= len(text)
        return len(text)


def report_call(function: Callable[..., Any], pickled_args: bytes, repeat: int = 0) -> dict[str, Any]:
    """Call the function on fresh arguments, `repeat` times if that is not 0."""
    args = pickle.loads(pickled_args)
    sink = Sink(MAX_TEXT)
    report: dict[str, Any] = {}
    try:
        with contextlib.redirect_stdout(sink), contextlib.redirect_stderr(Sink(0)), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            result = _repeated(function, args, pickled_args, repeat, report) if repeat else function(*args)
            report["value"] = plain.encode(result)
            report["containers"] = _containers(result[0] if repeat else result)
    except (Exception, SystemExit) as error:
        report.update(describe_error(error))
    report.setdefault("changed", _changed(args, pickle.loads(pickled_args)))
    report["printed"] = sink.text
    return report


def _containers(result: Any) -> str:
    parts = result if type(result) is tuple and len(result) < 8 else [result]
    return " ".join(f"{type(part).__name__}{getattr(part, 'dtype', '')}" for part in parts)


def _repeated(
    function: Callable[..., Any], args: tuple[Any, ...], pickled_args: bytes, repeat: int, report: dict[str, Any]
) -> list[Any]:
    results = []
    for _ in range(repeat):
        result = function(*args)
        results.append(result.copy() if isinstance(result, np.ndarray | list) else result)
        if len(results) <= 8 or "changed" in report:
            originals = pickle.loads(pickled_args)
            # Each draw must see the same input, whatever an earlier one did to it.
            if changed := _changed(args, originals):
                report["changed"] = changed
                args = tuple(originals[i] if i in changed else arg for i, arg in enumerate(args))
    return results


def call(function: Callable[..., Any], args: tuple[Any, ...], repeat: int = 0) -> Call:
    """The same, for a function in this process."""
    return Call.from_report(args, repeat, report_call(function, pickle.dumps(args), repeat))


def _changed(args: tuple[Any, ...], originals: tuple[Any, ...]) -> list[int]:
    return [i for i, pair in enumerate(zip(args, originals, strict=True)) if not _unchanged(*pair)]


def _unchanged(now: Any, before: Any) -> bool:
    if type(now) is not type(before):
        return False
    if isinstance(before, np.ndarray) and before.dtype.kind != "O":
        return now.shape == before.shape and now.tobytes() == before.tobytes()
    if isinstance(before, list | tuple):
        return len(now) == len(before) and all(map(_unchanged, now, before))
    if isinstance(before, dict):
        return now.keys() == before.keys() and all(_unchanged(now[key], before[key]) for key in before)
    if hasattr(before, "equals"):
        return bool(before.equals(now))
    return not isinstance(before, str | int) or now == before


def is_students(filename: str) -> bool:
    """Whether code from this file is the student's own."""
    return not any(mark in filename for mark in _LIBRARY_MARKS) and "autograder" not in filename


def describe_error(error: BaseException) -> dict[str, str]:
    """The error and the last line of the student's own code on the way to it."""
    try:
        detail = str(error)[:MAX_TEXT]
    except Exception:
        detail = ""
    found = {"error": type(error).__name__, "detail": detail}
    frames = [pair for pair in traceback.walk_tb(error.__traceback__) if is_students(pair[0].f_code.co_filename)]
    if frames:
        frame, line = frames[-1]
        code = traceback.FrameSummary(frame.f_code.co_filename, line, "").line
        found.update(place=f"line {line}: `{code[:120]}`" if code else f"line {line}", inside=frame.f_code.co_name)
    return found
