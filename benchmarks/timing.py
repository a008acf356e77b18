"""Times whole commands, as a teacher would run them."""

import contextlib
import os
import subprocess
import sysconfig
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT["PATH"] = sysconfig.get_path("scripts") + os.pathsep + ENVIRONMENT["PATH"]


@dataclass
class Timing:
    seconds: float
    megabytes: float
    """The peak of all processes together, with shared pages counted once (PSS); 0 unless asked for."""


def timed(folder: Path, *commands: list[str], memory: bool = False) -> Timing:
    """Runs the commands at once, and waits for all."""
    peak, finished = [0], threading.Event()

    def watch() -> None:
        while memory and not finished.wait(1):
            total = 0
            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    total += process.memory_full_info().pss
            peak[0] = max(peak[0], total)

    threading.Thread(target=watch, daemon=True).start()
    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        running = [subprocess.Popen(each, cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log) for each in commands]
        codes = [process.wait() for process in running]
        seconds = time.perf_counter() - began
        finished.set()
        if any(codes):
            log.seek(0)
            raise RuntimeError(f"{commands} failed:\n{log.read()[-3000:].decode(errors='replace')}")
    return Timing(seconds, peak[0] / 2**20)


def seconds(folder: Path, command: str) -> float:
    return timed(folder, command.split()).seconds
