"""Puts back what Colab's older libraries accept, so that code which was right there is right here.

Only what today's versions refuse is put back. Where both give a result and the two differ, a gap is noted.
"""

import ctypes
import functools
import gc
import sys
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.sandbox.gaps import Gap, GapKind
from autograder.sandbox.patching import around
from autograder.sandbox.watch import CELL_PREFIX, WATCH

# From CPython's object.h and typeslots.h: where a type keeps its number methods, and each one's place and ID.
_AS_NUMBER_PLACE = object.__basicsize__ // ctypes.sizeof(ctypes.c_void_p) + 10
_NUMBER_SLOTS = {"__int__": (16, 26), "__float__": (18, 11)}


def restore() -> None:
    """Changes the libraries that are imported, for this process and its forks."""
    _restore_numpy()
    for module, mend in (("pandas", _restore_pandas), ("sklearn", _restore_sklearn), ("matplotlib", _restore_cmap)):
        if module in sys.modules:
            mend()


def _add(owner: Any, **members: Any) -> None:
    for name, value in members.items():
        if not hasattr(owner, name):
            setattr(owner, name, value)


def _renamed(old: str, new: str) -> Callable[..., Any]:
    def call(function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if old in kwargs:
            kwargs[new] = kwargs.pop(old)
        return function(*args, **kwargs)

    return call


def _restore_numpy() -> None:
    _add(np, trapz=np.trapezoid, row_stack=np.vstack, in1d=lambda *args, **kwargs: np.isin(*args, **kwargs).ravel())
    around(np, "sum", _sum)
    around(np, "bincount", _bincount)
    around(np, "cross", _cross)
    around(np, "reshape", _reshape)
    around(np, "unique_values", lambda function, values: np.sort(function(values)))
    for name in ("percentile", "quantile", "nanpercentile", "nanquantile"):
        around(np, name, _renamed("interpolation", "method"))
    around(np.linalg, "eig", _eig)
    around(np.linalg, "eigvals", _eigvals)
    for name in _NUMBER_SLOTS:
        _convert_one_element_arrays(name)


def _sum(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    if args and type(args[0]) is types.GeneratorType:
        return sum(args[0])
    return function(*args, **kwargs)


def _bincount(function: Any, values: Any, /, *args: Any, **kwargs: Any) -> Any:
    if isinstance(values, list | tuple):
        values = np.array(values, dtype=np.intp)
    return function(values, *args, **kwargs)


def _cross(function: Any, /, a: Any, b: Any, *args: Any, **kwargs: Any) -> Any:
    if np.shape(a)[-1:] == np.shape(b)[-1:] == (2,) and not args and not kwargs:
        a, b = np.asarray(a), np.asarray(b)
        return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    return function(a, b, *args, **kwargs)


def _reshape(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    if "newshape" in kwargs:
        args = (*args, kwargs.pop("newshape"))
    return function(*args, **kwargs)


def _eig(function: Any, /, a: Any) -> Any:
    result = function(a)
    if np.iscomplexobj(a) or result.eigenvalues.imag.any():
        return result
    return result._make(part.real.copy() for part in result)


def _eigvals(function: Any, /, a: Any) -> Any:
    values = function(a)
    return values if np.iscomplexobj(a) or values.imag.any() else values.real.copy()


def _convert_one_element_arrays(name: str) -> None:
    """Lets an array of one element be a number in `float(a)`, `math.sqrt(a)`, `b[i] = a` and `"%f" % a`.

    All of them ask one slot of the compiled array type, which Python offers no way to set. It gets the function that
    any Python class has there, which looks the method up by its name.
    """
    original = getattr(np.ndarray, name)

    @functools.wraps(original)
    def convert(array: np.ndarray) -> Any:
        return original(np.asarray(array).reshape(()) if array.size == 1 else array)

    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_int)
    read_slot = prototype(("PyType_GetSlot", ctypes.pythonapi))
    place, slot = _NUMBER_SLOTS[name]
    pointers = ctypes.POINTER(ctypes.c_void_p)
    (members,) = gc.get_referents(vars(np.ndarray))
    members[name] = convert
    for kind in (np.ndarray, np.matrix):
        methods = ctypes.cast(ctypes.cast(id(kind), pointers)[_AS_NUMBER_PLACE], pointers)
        if not methods or methods[place] != read_slot(kind, slot):
            raise RuntimeError("this build of Python lays its types out in an unknown way")
        methods[place] = read_slot(type("Donor", (), {name: convert}), slot)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(np.ndarray))


def _restore_pandas() -> None:
    import pandas as pd
    from pandas.api.typing import DataFrameGroupBy, SeriesGroupBy

    _add(pd, value_counts=lambda values, *args, **kwargs: pd.Series(values).value_counts(*args, **kwargs))
    _add(pd.DataFrame, applymap=pd.DataFrame.map)
    _add(pd.Series, ravel=lambda series, order="C": series.to_numpy().ravel(order))
    _add(pd.Series, __float__=lambda series: float(series.to_numpy()), __int__=lambda series: int(series.to_numpy()))
    around(pd, "unique", _unique)
    around(pd.Series, "__getitem__", _by_label_or_position)
    for name in ("sum", "prod", "std", "var"):
        around(pd.DataFrame, name, _reduction)
    for table in (pd.DataFrame, pd.Series, DataFrameGroupBy, SeriesGroupBy):
        for name in ("agg", "aggregate", "transform"):
            around(table, name, _aggregation)
    # pandas makes this warning whether or not it is shown.
    pd.errors.ChainedAssignmentError.__init__ = lambda *_: _differs("a chained assignment in pandas")


def _differs(subject: str) -> None:
    WATCH.note(Gap(GapKind.VERSION, subject))


def _unique(function: Any, /, values: Any) -> Any:
    if isinstance(values, list | tuple):
        values = sys.modules["pandas"].Series(values).to_numpy()
    return function(values)


def _by_label_or_position(function: Any, series: Any, key: Any, /) -> Any:
    try:
        return function(series, key)
    except KeyError:
        # Frame 1 is the wrapper. pandas itself relies on the KeyError.
        from_notebook = sys._getframe(2).f_code.co_filename.startswith(CELL_PREFIX)
        if not from_notebook or series.index.inferred_type != "string" or np.asarray(key).dtype.kind != "i":
            raise
    return series.iloc[key]


def _reduction(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    if kwargs.get("axis", 0) is None:
        _differs("a sum or spread of a whole pandas table, which pandas 2 took for each column")
    return function(*args, **kwargs)


def _aggregation(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    waiting = [*args[1:], *kwargs.values()]
    for each in waiting:
        if isinstance(each, dict):
            waiting += each.values()
        elif isinstance(each, list | tuple):
            waiting += each
        elif each is np.std or each is np.var:
            _differs("`np.std` or `np.var` in a pandas aggregation, where pandas 2 divided by n - 1")
    return function(*args, **kwargs)


def _restore_sklearn() -> None:
    import sklearn.metrics

    around(sklearn.metrics, "pairwise_distances", _renamed("force_all_finite", "ensure_all_finite"))
    if manifold := sys.modules.get("sklearn.manifold"):
        around(manifold.TSNE, "__init__", _renamed("n_iter", "max_iter"))


def _restore_cmap() -> None:
    import matplotlib.cm
    import matplotlib.pyplot

    _add(matplotlib.cm, get_cmap=matplotlib.pyplot.get_cmap)
