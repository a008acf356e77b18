"""Messages between the judge and a student's process: pickle towards the student, JSON with a size limit back."""

import json
import pickle
import socket
from collections.abc import Callable
from typing import Any

MAX_MESSAGE_BYTES = 8 * 2**20
POLL_SECONDS = 0.05
MAX_THREADS = 64
MAX_FIGURES = 12
_HEADER = 4


class Broken(Exception):
    """The other side has gone, or does not keep to the protocol."""


def _framed(payload: bytes) -> bytes:
    return len(payload).to_bytes(_HEADER) + payload


class StudentEnd:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._reader = connection.makefile("rb")

    def receive(self) -> Any:
        """None once the judge has gone."""
        payload = self._reader.read(int.from_bytes(self._reader.read(_HEADER)))
        return pickle.loads(payload) if payload else None

    def send(self, message: dict[str, Any]) -> None:
        self._connection.sendall(_framed(json.dumps(message).encode()))


class JudgeEnd:
    """Never blocks for long: `watch(idle)` is called between attempts, and raises to end the wait."""

    def __init__(self, connection: socket.socket, watch: Callable[[bool], None]) -> None:
        connection.settimeout(POLL_SECONDS)
        self._connection = connection
        self._watch = watch
        self._buffer = bytearray()

    def send(self, message: Any) -> None:
        rest = memoryview(_framed(pickle.dumps(message)))
        while rest:
            rest = rest[self._patiently(self._connection.send, rest) :]

    def receive(self) -> dict[str, Any]:
        size = int.from_bytes(self._read(_HEADER))
        if size > MAX_MESSAGE_BYTES:
            raise Broken("sent more data than any answer needs")
        try:
            message = json.loads(self._read(size))
        except ValueError, RecursionError:
            message = None
        if not isinstance(message, dict):
            raise Broken("disturbed the connection to the grader")
        return message

    def _read(self, size: int) -> bytes:
        while len(self._buffer) < size:
            data = self._patiently(self._connection.recv, 2**16)
            if not data:
                raise Broken
            self._buffer += data
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        return taken

    def _patiently(self, operation: Callable[[Any], Any], argument: Any) -> Any:
        idle = False
        while True:
            self._watch(idle)
            try:
                return operation(argument)
            except TimeoutError:
                idle = True
            except OSError:
                raise Broken from None
