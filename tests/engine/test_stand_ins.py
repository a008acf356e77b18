"""A wrong `region_query` or `euclidean` costs nothing more, however it is written and however it is reached."""

import functools

import pytest
from support import ROOT

from autograder.authoring.charged_once import run_cell
from autograder.checks.loading import Solutions
from autograder.judge.local import LocalAnswers
from autograder.judge.marker import Marker

NEAR = "np.flatnonzero(np.linalg.norm(X - X[i], axis=1) < eps)"
WRONG = f"def region_query(X, i, eps):\n    return {NEAR}\n"
CORE = "def core_points(X, eps, min_samples):\n    return [{} >= min_samples for i in range(len(X))]\n"
COUNT = CORE.format("len(region_query(X, i, eps))")
BY_REFERENCE = CORE.format("len(near(X, i, eps))")
DECORATOR = "def logged(f):\n    def wrapper(*args):\n        return f(*args)\n    return wrapper\n"
REGISTER = "found = []\ndef register(f):\n    found.append(f)\n    return lambda *args: f(*args)\n"
CALLABLE = "class Timed:\n    def __init__(self, f): self.f = f\n    def __call__(self, *a): return self.f(*a)\n"

NOTEBOOKS = {
    "list": WRONG.replace(NEAR, f"{NEAR}.tolist()") + CORE.format("len(region_query(X, i, eps) + [0]) - 1"),
    "set": WRONG.replace(NEAR, f"set({NEAR})") + CORE.format("len(region_query(X, i, eps) - {i}) + 1"),
    "floats": WRONG.replace(NEAR, f"{NEAR} * 1.0") + CORE.format("len(np.ldexp(region_query(X, i, eps), 1))"),
    "generator": WRONG.replace("return", "yield from") + CORE.format("sum(1 for _ in region_query(X, i, eps))"),
    "blank, used as a list": "def region_query(X, i, eps):\n    raise NotImplementedError()\n"
    + CORE.format("len(region_query(X, i, eps) + [0]) - 1"),
    "renamed": f"def region_query(X, at, radius):\n    i, eps = at, radius\n    return {NEAR}\n"
    + CORE.format("len(region_query(X, radius=eps, at=i))"),
    "reordered": WRONG.replace("X, i, eps", "X, eps, i") + CORE.format("len(region_query(X, eps, i))"),
    "extra keyword": WRONG.replace("eps):", "eps, *, verbose=False):")
    + CORE.format("len(region_query(X, i, eps, verbose=True))"),
    "extra required": WRONG.replace("eps):", "eps, metric):") + CORE.format("len(region_query(X, i, eps, 'l2'))"),
    "lists as arguments": WRONG.replace("    return", "    X = np.array(X)\n    return")
    + CORE.format("len(region_query(X.tolist(), float(i), eps))"),
    "alias": f"{WRONG}near = region_query\n{BY_REFERENCE}",
    "partial": f"import functools\n{WRONG}near = functools.partial(region_query)\n{BY_REFERENCE}",
    "closure": f"{DECORATOR}{WRONG}near = logged(region_query)\n{BY_REFERENCE}",
    "decorated": f"{DECORATOR}@logged\n{WRONG}{COUNT}",
    "decorated by a class": f"{CALLABLE}@Timed\n{WRONG}near = [region_query]\n"
    + CORE.format("len(near[0](X, i, eps))"),
    "registered": f"{REGISTER}@register\n{WRONG}" + CORE.format("len(found[0](X, i, eps))"),
    "dict": f"{WRONG}steps = {{'q': region_query}}\n" + CORE.format("len(steps['q'](X, i, eps))"),
    "class": f"{WRONG}class Index:\n    near = staticmethod(region_query)\n"
    + CORE.format("len(Index.near(X, i, eps))"),
    "default": WRONG + BY_REFERENCE.replace("min_samples):", "min_samples, *, near=region_query):"),
    "by text": WRONG + CORE.format("len(globals()['region_query'](X, i, eps))"),
}
NO_ROOT = "def euclidean(a, b):\n    return ((a - b) ** 2).sum({})\n"
ALL_AT_ONCE = "def pairwise_distances(A, B):\n    return euclidean(A[:, None], B[None])\n"


@functools.cache
def marker(assignment):
    return Marker(Solutions(ROOT / "solutions" / assignment), "stand-ins")


def mark(assignment, code, *names):
    notebook = run_cell(f"import numpy as np\n{code}", {"__name__": "__main__"})
    return marker(assignment).mark_all(LocalAnswers(notebook), names)


@pytest.mark.parametrize("kind", NOTEBOOKS)
def test_the_caller_keeps_its_marks(kind):
    helper, caller = mark("05-dbscan", NOTEBOOKS[kind], "region_query", "core_points")
    assert helper.share < 1
    assert (caller.share, caller.follow_on) == (1, ["region_query"]), caller.message


def test_a_caller_with_its_own_mistake_still_pays_for_it():
    code = NOTEBOOKS["list"].replace(">= min_samples", "> min_samples")
    assert mark("05-dbscan", code, "region_query", "core_points")[1].share < 1


def test_a_helper_that_is_never_called_is_not_mentioned():
    code = WRONG + CORE.format("(np.linalg.norm(X - X[i], axis=1) <= eps).sum()")
    assert mark("05-dbscan", code, "region_query", "core_points")[1].follow_on == []


def test_an_extra_parameter_that_changes_the_result_keeps_its_meaning():
    counting = "def region_query(X, i, eps, count=False):\n    d = np.linalg.norm(X - X[i], axis=1)\n"
    counting += "    return (d <= eps).sum() if count else np.flatnonzero(d < eps)\n"
    code = counting + CORE.format("region_query(X, i, eps, count=True)")
    assert mark("05-dbscan", code, "region_query", "core_points")[1].share == 1


@pytest.mark.parametrize(("axis", "right"), [("axis=-1", True), ("", False)])
def test_a_stand_in_works_row_by_row_only_if_her_function_does(axis, right):
    caller = mark("01-distances", NO_ROOT.format(axis) + ALL_AT_ONCE, "euclidean", "pairwise_distances")[1]
    assert (caller.share == 1) == right
