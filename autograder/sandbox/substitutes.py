"""Substitutes for Colab's own library, and for those that only show or speed things up."""

import importlib.machinery
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any

from autograder.sandbox.cosmetics import Inert
from autograder.sandbox.gaps import Gap, GapKind
from autograder.sandbox.watch import WATCH
from autograder.selfcheck.calling import is_students

_DISPENSABLE = """
    seaborn plotly bokeh altair plotnine holoviews hvplot yellowbrick mplcursors adjustText celluloid scienceplots
    ipympl livelossplot graphviz termcolor colorama tabulate prettytable icecream loguru rich
    alive_progress progressbar fastprogress numba google
"""
# These would fetch or calculate something.
_BEYOND_A_SUBSTITUTE = ("load_dataset", "data", "userdata", "vectorize", "guvectorize")


class ProgressBar:
    """tqdm's bar, which counts and shows nothing."""

    def __init__(self, iterable: Any = None, desc: Any = None, total: Any = None, *_: Any, **options: Any) -> None:
        self.iterable, self.desc, self.total, self.n = iterable, desc, total, options.get("initial", 0)
        if total is None and hasattr(iterable, "__len__"):
            self.total = len(iterable)

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            yield item
            self.n += 1

    def __len__(self) -> int:
        return self.total

    def __bool__(self) -> bool:
        return True

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(Inert(Gap(GapKind.LIBRARY, "tqdm")), name)

    def update(self, n: float = 1) -> None:
        """Counts on."""
        self.n += n

    @staticmethod
    def write(text: Any, *_: Any, **__: Any) -> None:
        """Prints a line."""
        print(text)

    @staticmethod
    def pandas(*_: Any, **__: Any) -> None:
        """Gives tables their `progress_apply`."""
        from pandas import DataFrame, Series
        from pandas.api.typing import DataFrameGroupBy, SeriesGroupBy

        for table in (DataFrame, Series, DataFrameGroupBy, SeriesGroupBy):
            table.progress_apply = table.apply
        DataFrame.progress_map, Series.progress_map = DataFrame.map, Series.map


def _counted(*limits: int, **_: Any) -> ProgressBar:
    return ProgressBar(range(*limits))


def _passed_on(iterable: Iterable[Any], *_: Any, **__: Any) -> Iterable[Any]:
    return iterable


def _mapped(function: Any, *iterables: Iterable[Any], **_: Any) -> list[Any]:
    return list(map(function, *iterables, strict=False))


_WORKING: dict[str, dict[str, Any]] = {
    "tqdm": {
        **dict.fromkeys(("tqdm", "tqdm_notebook"), ProgressBar),
        **dict.fromkeys(("trange", "tnrange"), _counted),
        **dict.fromkeys(("tmap", "thread_map", "process_map"), _mapped),
        "tenumerate": lambda iterable, start=0, **_: enumerate(iterable, start),
        "tzip": lambda *iterables, **_: zip(*iterables, strict=False),
    },
    "alive_progress": {"alive_it": ProgressBar},
    "progressbar": {"progressbar": _passed_on},
    "fastprogress": {"progress_bar": ProgressBar, "master_bar": ProgressBar},
    "numba": {"prange": range},
    "rich": {"track": _passed_on, "print": print},
    "termcolor": {"colored": lambda text, *_, **__: str(text)},
    "icecream": {"ic": lambda *values: values[0] if len(values) == 1 else values or None},
}


class _Substitute(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        library = self.__name__.partition(".")[0]
        gap = Gap(GapKind.LIBRARY, library)
        if name == "__all__":
            return list(_WORKING.get(library, ()))
        if name.startswith("__"):
            raise AttributeError(name)
        if name in _WORKING.get(library, ()):
            return _WORKING[library][name]
        if name in _BEYOND_A_SUBSTITUTE:
            WATCH.note(gap)
        if library in _WORKING and name in ("auto", "autonotebook", "notebook", "std", "contrib", "progress"):
            return self
        return Inert(gap)


class Substitutes:
    """An import hook. Progress bars are always replaced, since thousands of them are slow; the rest only if missing."""

    def __init__(self) -> None:
        self.in_use: set[str] = set()
        """The missing libraries whose substitutes do less than they would."""

    def install(self) -> None:
        """Takes effect for the student's own imports."""
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        """See `importlib.abc.MetaPathFinder`."""
        library = name.partition(".")[0]
        if not isinstance(sys.modules.get(library), _Substitute) and not self._replaces(name):
            return None
        if library not in _WORKING:
            self.in_use.add(library)
        return importlib.machinery.ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def _replaces(self, name: str) -> bool:
        if name not in ("tqdm", "google.colab", *_DISPENSABLE.split()) or not _student_is_importing():
            return False
        return name in ("tqdm", "google.colab") or importlib.machinery.PathFinder.find_spec(name) is None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> types.ModuleType:
        """See `importlib.abc.Loader`."""
        return _Substitute(spec.name)

    def exec_module(self, module: types.ModuleType) -> None:
        """A substitute has no code to run."""


def _student_is_importing() -> bool:
    """A library that looks for an optional one must not find a substitute."""
    frame = sys._getframe(3)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("importlib"):
        frame = frame.f_back
    return is_students(frame.f_code.co_filename)


SUBSTITUTES = Substitutes()
