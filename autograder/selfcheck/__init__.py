"""The self-check: tries your functions on public examples, offline. Your mark comes from hidden checks."""

from __future__ import annotations

import functools
import json
import os
import sys
from pathlib import Path
from typing import Any

from .examples import Verdict, comparison, try_examples

__all__ = ["check", "ready"]


def check(name: str) -> None:
    """Say whether the notebook's function of this name passes its public examples, with a hint if not."""
    verdict = _verdict(name, sys._getframe(1).f_globals)
    # nbgrader's Validate button notices only errors.
    if not verdict.passed and os.environ.get("NBGRADER_EXECUTION"):
        raise AssertionError(verdict.text)
    print(verdict.text)


def ready(*names: str) -> bool:
    """Whether all these exercises pass their public examples. If not, say which are missing."""
    namespace = sys._getframe(1).f_globals
    waiting = [f"`{name}`" for name in names if not _verdict(name, namespace).passed]
    if waiting:
        print(f"○ This cell waits for {', '.join(waiting)}. Run it again when the check passes.")
    return not waiting


@functools.cache
def _records() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("examples.json").read_text(encoding="utf-8"))["exercises"]


def _verdict(name: str, namespace: dict[str, Any]) -> Verdict:
    if name not in _records():
        return Verdict(False, f"✗ This assignment has no exercise `{name}`. It has: {', '.join(_records())}.")
    return try_examples(name, namespace, _records()[name], comparison(_records()[name]))
