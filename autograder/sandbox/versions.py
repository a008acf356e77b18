"""Recognises errors that come from a change between versions of Python or a library.

The tables hold what differs between Colab's libraries (NumPy 2.1, pandas 2.2, SciPy 1.16, scikit-learn 1.6), NumPy 1,
Python 3.15 and the grader's. What `colab.py` puts back never gets this far.
"""

import inspect
import re
import sys

_NAMES_ELSEWHERE = {
    "numpy": "itemset newbyteorder ptp tostring",
    "pandas": """backfill pad first last bool swapaxes view fillna grouper dtypes is_numeric is_integer is_floating
        is_boolean is_object is_categorical""",
    "scipy": "kron find_repeats odr sph_harm lpn lpmn clpmn kulczynski1 kulsinski sokalmichener trapz simps cumtrapz",
    "sklearn": """PassiveAggressiveClassifier PassiveAggressiveRegressor parallel_backend get_feature_names
        load_boston plot_confusion_matrix""",
    "matplotlib": "plot_date register_cmap",
    "math": "fmax fmin isnormal issubnormal signbit integer",
    "builtins": "frozendict sentinel",
    "re": "prefixmatch",
    "typing": "TypeForm NoExtraItems disjoint_base",
}
_KEYWORDS_ELSEWHERE = {
    "align": "method limit fill_axis broadcast_axis",
    "AgglomerativeClustering": "affinity",
    "apply": "convert_dtype",
    "Birch": "copy",
    "boxplot": "labels vert",
    "corrcoef": "bias ddof",
    "fillna": "method downcast",
    "groupby": "axis",
    "KMeans": "n_jobs precompute_distances",
    "LogisticRegression": "penalty multi_class n_jobs",
    "map": "arg",
    "MDS": "dissimilarity",
    "OneHotEncoder": "sparse",
    "replace": "limit method",
    "rolling": "axis",
    "sqrtm": "disp blocksize",
}
# Python and the libraries give these changes no exception type of their own.
_BEHAVIOURS = {
    r"not numpy\.bool|'numpy\.bool' object cannot be interpreted as an integer": "a NumPy truth value as an index",
    r"truth value of an empty array": "the truth value of an empty array",
    r"(destination|output array|underlying array) is read-only": "writing into the array of a pandas table",
    r"Invalid value .* for dtype": "a value that changes a pandas column's type",
    r"requires a Series, Index, ExtensionArray": "a list where pandas wants an array",
}
_EXPIRED = re.compile(r"(`np\.\w+`) was removed in")
_KEYWORD = re.compile(r"([\w.]+)\(\) got an unexpected keyword argument '(\w+)'")


def change_behind(error: BaseException) -> str:
    """What other versions have and this one lacks, or nothing if the error is the same in all."""
    message = error.args[0] if error.args and type(error.args[0]) is str else ""
    if isinstance(error, AttributeError):
        if expired := _EXPIRED.match(message):
            return expired[1]
        return _lost_name(_library_of(error.obj), error.name) or _grouping_column(error.name)
    if isinstance(error, ImportError):
        module, name = error.name or "", getattr(error, "name_from", None)
        return _lost_name(module.partition(".")[0], name or module.rpartition(".")[2])
    if isinstance(error, NameError):
        return _lost_name("builtins", error.name)
    if isinstance(error, KeyError):
        return _grouping_column(message)
    if isinstance(error, TypeError | ValueError):
        behaviours = (name for pattern, name in _BEHAVIOURS.items() if re.search(pattern, message))
        return _lost_keyword(message) or next(behaviours, "")
    return ""


def _library_of(owner: object) -> str:
    module = owner.__name__ if inspect.ismodule(owner) else type(owner).__module__
    return str(module).partition(".")[0]


def _lost_name(library: str, name: str | None) -> str:
    return f"`{name}`" if name in _NAMES_ELSEWHERE.get(library, "").split() else ""


def _lost_keyword(message: str) -> str:
    match = _KEYWORD.match(message)
    if match:
        function = match[1].removesuffix(".__init__").rpartition(".")[2]
        if match[2] in _KEYWORDS_ELSEWHERE.get(function, "").split():
            return f"`{function}({match[2]}=...)`"
    return ""


def _grouping_column(missing: str | None) -> str:
    """pandas 2 also gave the function in `groupby(...).apply` the columns that made the groups."""
    frame = sys._getframe().f_back if missing else None
    while frame:
        if frame.f_code.co_qualname == "GroupBy.apply":
            columns = frame.f_locals["self"].exclusions
            if any(column == missing or repr(column) in str(missing) for column in columns):
                return "the grouping column inside `groupby(...).apply`"
        frame = frame.f_back
    return ""
