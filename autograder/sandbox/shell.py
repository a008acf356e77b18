"""The surroundings that notebook code expects, made quiet, repeatable and safe to leave unattended."""

import builtins
import importlib
import os
import random
import shutil
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.sandbox import colab, selfcheck_stub
from autograder.sandbox.cosmetics import DRAWING
from autograder.sandbox.gaps import Gap, GapKind
from autograder.sandbox.kernel import Kernel
from autograder.sandbox.output import quick_print
from autograder.sandbox.patching import around
from autograder.sandbox.substitutes import SUBSTITUTES
from autograder.sandbox.watch import WATCH

_LIBRARIES = (
    "matplotlib.pyplot",
    "pandas",
    "scipy.cluster.hierarchy",
    "scipy.spatial.distance",
    "scipy.stats",
    "sklearn.cluster",
    "sklearn.manifold",
    "sklearn.metrics",
    "sklearn.preprocessing",
)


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


def make_shell() -> Kernel:
    """The shell, with the libraries that are imported so far made ready for it."""
    kernel = Kernel.create()
    kernel.enable_matplotlib()
    colab.restore()
    DRAWING.install()
    SUBSTITUTES.install()
    builtins.print = quick_print
    warnings.showwarning = lambda *_, **__: None
    # The sandbox refuses to change modes and times, and a copy is as good without them.
    shutil.copymode = shutil.copystat = lambda *_, **__: None
    around(os, "system", _noting_failure)
    selfcheck_stub.install()
    return kernel


def _noting_failure(system: Any, /, command: str) -> int:
    """A refused `os.system` raises nothing."""
    status = system(command)
    if status:
        WATCH.note(Gap(GapKind.PROGRAM))
    return status


def fix_randomness() -> None:
    """The same hand-in gets the same marks, even if it draws from an unseeded generator."""
    random.seed(0)
    np.random.seed(0)
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]
