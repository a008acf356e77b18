"""The surroundings that notebook code expects, made quiet, repeatable and safe to leave unattended."""

import builtins
import importlib
import random
import sys
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.sandbox import selfcheck_stub
from autograder.selfcheck.calling import Sink

_LIBRARIES = (
    "matplotlib.pyplot",
    "pandas",
    "scipy.cluster.hierarchy",
    "scipy.spatial.distance",
    "scipy.stats",
    "sklearn.cluster",
    "sklearn.metrics",
    "sklearn.preprocessing",
)
_IGNORED_MAGICS = ("matplotlib", "pip", "conda", "uv", "load_ext", "autoreload", "config", "timeit", "debug", "pdb")


def import_libraries(names: Iterable[str] = _LIBRARIES) -> None:
    for name in names:
        try:
            importlib.import_module(name)
        except Exception:
            # The notebook's own import will report it.
            continue


def warm_up() -> None:
    """First uses allocate buffers, find thread pools and import more. Done before the fork, they are done once."""
    import pandas as pd
    import scipy.linalg
    from sklearn.cluster import KMeans

    sample = np.random.default_rng(0).normal(size=(12, 3))
    scipy.linalg.eigh(np.cov(sample.T))
    np.linalg.svd(sample @ sample.T)
    labels = KMeans(2, n_init=1).fit_predict(pd.DataFrame(sample))
    repr(pd.DataFrame(sample).groupby(labels).mean())


def make_shell() -> Any:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.magics_manager.magics["line"].update(dict.fromkeys(_IGNORED_MAGICS, lambda line: None))
    shell.system = lambda command: print("Shell commands are not run at grading.")  # type: ignore[method-assign]
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    warnings.simplefilter("ignore")
    builtins.print = _print
    selfcheck_stub.install()
    return shell


_builtin_print = print


def _print(*values: Any, **options: Any) -> None:
    """Output past the limit is not even formatted, so a chatty loop stays fast."""
    target = options.get("file") or sys.stdout
    if type(target) is not Sink or target.room > 0:
        _builtin_print(*values, **options)


def fix_randomness() -> None:
    """The same hand-in gets the same marks, even if it draws from an unseeded generator."""
    random.seed(0)
    np.random.seed(0)
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]
