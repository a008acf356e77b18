"""Spares a check the work that it has done for another student.

A check's next call, and in the end its outcome, follow from the results so far. So past runs form a trie, keyed by
results. The student's function gets every call as before, and the check itself runs only when a result is new.
"""

import pickle
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from autograder.checks.functions import Caller
from autograder.selfcheck.calling import Call

MAX_NODES = 5000

type Request = tuple[str, tuple[Any, ...], int]
"""A function's name, its arguments, and how often to repeat the call."""


@dataclass
class _Node:
    request: Request | None = None
    """The check's next call, or None if it ends here."""
    reason: str | None = None
    after: dict[bytes, _Node] = field(default_factory=dict)
    """By the digest of the call's result."""


class Replays:
    def __init__(self) -> None:
        self._roots: dict[Hashable, _Node] = {}
        self._size = 0

    def run(
        self, check: Hashable, caller: Caller, judge: Callable[[Caller], str | None]
    ) -> tuple[list[Call], str | None]:
        """The calls, and why the check fails, if it does. `judge` really runs the check."""
        ahead: deque[tuple[Request, Call]] = deque()
        node = self._roots.get(check)
        while node and node.request:
            call = caller(*node.request)
            ahead.append((node.request, call))
            node = node.after.get(call.digest)
        if node:
            return [call for _, call in ahead], node.reason

        made: list[tuple[Request, Call]] = []
        strayed = False

        def call_once(name: str, args: tuple[Any, ...], repeat: int) -> Call:
            nonlocal strayed
            request = name, args, repeat
            # A check that draws its inputs without a seed asks for something else each time.
            if ahead and pickle.dumps(ahead[0][0]) != pickle.dumps(request):
                strayed = True
                ahead.clear()
            made.append(ahead.popleft() if ahead else (request, caller(*request)))
            return made[-1][1]

        reason = judge(call_once)
        if made and not strayed and self._size < MAX_NODES and not any(call.fatal for _, call in made):
            self._remember(check, made, reason)
        return [call for _, call in made], reason

    def _remember(self, check: Hashable, made: list[tuple[Request, Call]], reason: str | None) -> None:
        node = self._roots.setdefault(check, _Node())
        for request, call in made:
            self._size += call.digest not in node.after
            node.request = node.request or request
            node = node.after.setdefault(call.digest, _Node())
        node.reason = reason
