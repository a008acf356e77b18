"""A limit on CPU time within one process."""

import contextlib
import signal
from collections.abc import Iterator


class OutOfTime(BaseException):
    """Not an `Exception`, so that the code under the limit does not catch it."""


@contextlib.contextmanager
def cpu_limit(seconds: float, error: BaseException, timer: str = "PROF") -> Iterator[None]:
    """Raise `error` after that time. Limits can nest if they use different timers: `PROF` and `VIRTUAL`."""

    def interrupt(*_: object) -> None:
        raise error

    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGPROF if timer == "PROF" else signal.SIGVTALRM, interrupt)
    signal.setitimer(getattr(signal, f"ITIMER_{timer}"), seconds)
    try:
        yield
    finally:
        signal.setitimer(getattr(signal, f"ITIMER_{timer}"), 0)
