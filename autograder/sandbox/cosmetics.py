"""Pauses and plots only show a function's work, so they cost it no time."""

import dis
import inspect
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.sandbox.gaps import Gap
from autograder.sandbox.patching import around
from autograder.sandbox.watch import GapError

LONGEST_PAUSE_SECONDS = 10
"""A longer sleep is no part of an animation, and takes its time."""
_PYPLOT = "figure gcf gca axes subplot subplot_mosaic subplot2grid show pause draw savefig colorbar setp sca close"


class Inert:
    """Stands for something that is only looked at. It takes any call, and refuses to be calculated with."""

    def __init__(self, gap: Gap | None = None) -> None:
        vars(self)["_gap"] = gap

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # As a decorator, it leaves the function as it is.
        is_decorating = len(args) == 1 and not kwargs and inspect.isfunction(args[0])
        return args[0] if is_decorating else self

    def __getitem__(self, key: Any) -> Inert:
        return self

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def __enter__(self) -> Inert:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def __str__(self) -> str:
        return ""

    def __format__(self, specification: str) -> str:
        return ""

    def __add__(self, other: Any) -> Any:
        # A colour code before a text.
        return other if isinstance(other, str | Inert) else self._refuse()

    __radd__ = __add__

    def __iter__(self) -> Iterator[Inert]:
        """Only `line, = ax.plot(...)` and the like say how many items they expect."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if dis.opname[operation] != "UNPACK_SEQUENCE":
            self._refuse()
        return iter([self] * count)

    def _refuse(self, *_: Any, **__: Any) -> Any:
        message = "this value is not worked out at grading"
        raise GapError(self._gap, message) if self._gap else TypeError(message)

    __bool__ = __len__ = __float__ = __index__ = __array__ = __lt__ = __gt__ = __le__ = __ge__ = _refuse
    __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __pow__ = _refuse


class Drawing:
    """A switch for Matplotlib. One plot takes longer than all the checks of an exercise."""

    def __init__(self) -> None:
        self.enabled = True
        self.left_out = False
        """Whether anything was not drawn."""

    def install(self) -> None:
        """Puts the switch into the functions that make, fill and render figures."""
        from matplotlib import animation, pyplot
        from matplotlib.axes import Axes
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        plots = [name for name, value in vars(Axes).items() if inspect.isfunction(value) and name[0] != "_"]
        switched = {
            pyplot: _PYPLOT.split(),
            Axes: [*plots, "clear", "cla"],
            Figure: ["savefig", "add_subplot", "clear", "tight_layout"],
            FigureCanvasAgg: ["draw"],
            animation.Animation: ["save", "to_jshtml", "to_html5_video"],
        }
        for owner, names in switched.items():
            for name in names:
                around(owner, name, self._draw)
        around(pyplot, "subplots", self._subplots)

    def _draw(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if self.enabled:
            return function(*args, **kwargs)
        self.left_out = True
        return Inert()

    def _subplots(self, function: Any, /, nrows: int = 1, ncols: int = 1, **options: Any) -> Any:
        if self.enabled:
            return function(nrows, ncols, **options)
        self.left_out = True
        axes = np.empty((nrows, ncols), dtype=object)
        axes.fill(Inert())
        if not options.get("squeeze", True):
            return Inert(), axes
        return Inert(), axes.item() if axes.size == 1 else axes.squeeze()


def skip_pauses() -> None:
    """Makes a short sleep move the clocks on instead."""
    skipped = 0.0

    def sleep(function: Any, seconds: float, /) -> None:
        nonlocal skipped
        if 0 < seconds <= LONGEST_PAUSE_SECONDS and threading.active_count() == 1:
            skipped += seconds
        else:
            function(seconds)

    around(time, "sleep", sleep)
    for clock in ("time", "monotonic", "perf_counter"):
        around(time, clock, lambda function, *_: function() + skipped)


DRAWING = Drawing()
