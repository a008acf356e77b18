"""Slows the guessing of passwords."""

import time
from collections import deque
from collections.abc import Callable

WINDOW_SECONDS = 60
TRIES_FROM_ONE_DEVICE = 5
TRIES_FOR_ONE_LOGIN = 30


class Throttle:
    """A sliding window of wrong tries. One device cannot use up a login's, so a classmate locks nobody out."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._tries: deque[tuple[float, str, str]] = deque()

    def admit(self, login: str, address: str) -> bool:
        """Counts the try as wrong until `forgive`, so that tries at the same moment count too."""
        now = self._clock()
        while self._tries and self._tries[0][0] <= now - WINDOW_SECONDS:
            self._tries.popleft()
        addresses = [source for _, name, source in self._tries if name == login]
        if len(addresses) >= TRIES_FOR_ONE_LOGIN or addresses.count(address) >= TRIES_FROM_ONE_DEVICE:
            return False
        self._tries.append((now, login, address))
        return True

    def forgive(self, login: str, address: str) -> None:
        """The password was right."""
        self._tries = deque(each for each in self._tries if each[1:] != (login, address))
