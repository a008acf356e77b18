"""Child processes that use one core each, and end with their parent."""

import os
import pkgutil
import signal
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

# Inputs are tiny, so library threads only get in each other's way.
SINGLE_THREADED = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def core_count() -> int:
    """The cores that this process may use: in a container, its quota and not the host's."""
    import joblib

    return int(joblib.cpu_count())


def die_with_parent(parent: int) -> None:
    if sys.platform == "linux":
        import pyprctl

        pyprctl.set_pdeathsig(signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)


def map_in_processes(function: str, tasks: Sequence[tuple[Any, ...]], jobs: int) -> Iterator[Any]:
    """`function` is a `module:name`, so that only the children import its libraries."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    os.environ.update(SINGLE_THREADED)
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, die_with_parent, (os.getpid(),)) as pool:
        yield from pool.map(_call, [function] * len(tasks), tasks)


def _call(function: str, arguments: tuple[Any, ...]) -> Any:
    return pkgutil.resolve_name(function)(*arguments)


def python_command(module: str, *arguments: str) -> list[str]:
    """Runs the module's `main` with this process's import path, and never with the working directory on it."""
    # Another user may reach a folder, and yet not the link to it: pyenv keeps its links in root's home.
    entries = [str(Path(entry).resolve()) for entry in sys.path if entry and Path(entry).resolve() != Path.cwd()]
    package_home = str(Path(__file__).resolve().parents[2])
    statements = [
        "import encodings, os, sys",
        "encodings.__path__[:] = map(os.path.realpath, encodings.__path__)",
        f"sys.path[:] = {[*entries, package_home]!r}",
        "import autograder",
        "del sys.path[-1]",
        f"from {module} import main",
        "main(*sys.argv[1:])",
    ]
    return [sys.executable, "-P", "-c", "; ".join(statements), *arguments]
