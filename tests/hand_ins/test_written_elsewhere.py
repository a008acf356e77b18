"""Code that works on the student's own computer is marked right, or its mark waits. Her own mistakes still cost."""

import pytest
from hand_ins.cases import ASSIGNMENT
from hand_ins.code_cases import MANHATTAN, manhattan_with, notebook_case
from judging import verdicts

from autograder.model.notes import Cause
from autograder.model.verdict import ExerciseResult


def body(*lines, **cells):
    return notebook_case(manhattan="\n    ".join(["def manhattan(a, b):", *lines]), **cells)


def after(line, **cells):
    return notebook_case(manhattan=manhattan_with(line), **cells)


SLOW = "sum(range(10**11))"
TABLE = "import pandas as pd; table = pd.DataFrame({'a': a, 'b': b})"
RIGHT = {
    "progress-bars": body(
        "with tqdm(total=2) as bar: bar.update(1); bar.set_description('x'); tqdm.write('y')",
        "return sum(abs(a[i] - b[i]) for i in tqdm(trange(len(a)), desc='z'))",
        first="from tqdm.notebook import tqdm\nfrom tqdm import trange",
    ),
    "libraries-that-only-show": after(
        "sns.scatterplot(x=a, y=b).set(title='t'); px.line(a).show(); print(Fore.RED + 'x', colored('y', 'red'))",
        first="import seaborn as sns, plotly.express as px\nfrom colorama import Fore\nfrom termcolor import colored",
    ),
    "colab": after(
        "output.clear(); math.pi",
        first="from google.colab import drive, output\ndrive.mount('/content/drive')\n!unzip -qo a.zip\n%cd a\n"
        "import math",
    ),
    "compiled": notebook_case(first="from numba import njit", manhattan=f"@njit(cache=True)\n{MANHATTAN}"),
    "imported-together": after("math.pi", first="import absent_library, math"),
    "unused-library": notebook_case(first="import absent_library as absent\nmodel = absent.Model()"),
    "animation": after(
        "for _ in range(9): clear_output(wait=True); fig, (left, right) = plt.subplots(1, 2); line, = left.plot(a); "
        "plt.scatter(a, b); plt.savefig('/content/a.png'); plt.show(); display(fig); plt.pause(1); sleep(0.3)",
        first="from time import sleep\nfrom IPython.display import clear_output",
    ),
    "animation-on-one-figure": after(
        "for _ in range(40): ax.clear(); ax.scatter(a, b); fig.canvas.draw()", first="fig, ax = plt.subplots()"
    ),
    "reads-its-plot": body("return plt.plot(abs(a - b))[0].get_ydata().sum()"),
    "waits-for-the-clock": after("t = time.time()\n    while time.time() < t + 2: time.sleep(1)", first="import time"),
    "constant-after-slow-code": notebook_case(
        first=f"{SLOW}\n" * 5, manhattan=f"ZERO = np.finfo(float).eps * 0\n{MANHATTAN} + ZERO"
    ),
    "sum-of-a-generator": body("return np.sum(abs(x - y) for x, y in zip(a, b))"),
    "one-element-arrays": body(
        "import math; total, out = np.abs(a - b).sum(keepdims=True), np.zeros(int(np.ones((1, 1))))",
        "import pandas as pd; out[0] = total; assert float(np.matrix([[2]])) == int(pd.Series([2])) == 2",
        "return math.fabs(np.array([float(out)]))",
    ),
    "removed-names": body(
        "from numpy import trapz; assert np.in1d([[1]], [1]).shape == (1,) and np.cross([1, 0], [0, 1]) == 1",
        "return trapz([0, *np.reshape(abs(np.row_stack([a]) - b), newshape=-1), 0])",
    ),
    "real-eigenvalues": body(
        "w, V = np.linalg.eig(np.diag(abs(a - b))); assert np.linalg.eig([[0, 1], [-1, 0]])[0].imag.any()",
        "return sum(value for value, _ in sorted(zip(w.tolist(), V.T.tolist())))",
    ),
    "pandas-2": body(TABLE, "return sum(abs(row[0] - row[1]) for _, row in table.applymap(float).iterrows())"),
    "scikit-learn-1.6": after("assert TSNE(n_iter=300).max_iter == 300", first="from sklearn.manifold import TSNE"),
    "python-3.15": notebook_case(
        manhattan="lazy import math\ndef manhattan(a, b):\n    assert {**{i: i} for i in (1, 2)} == {1: 1, 2: 2}\n"
        "    return math.fsum([*row for row in [abs(a - b)]])"
    ),
}
WAITS = {
    "missing-library": (Cause.MISSING_LIBRARY, body("import absent_library", "return absent_library.f(a, b)")),
    "missing-decorator": (
        Cause.MISSING_LIBRARY,
        notebook_case(first="from absent_library import jit", manhattan=f"@jit\n{MANHATTAN}"),
    ),
    "missing-through-a-helper": (
        Cause.MISSING_LIBRARY,
        after("helper()", first="from absent_library import *\nscale = one()\ndef helper(): return scale"),
    ),
    "substitute-as-a-value": (Cause.MISSING_LIBRARY, after("float(sns.f())", first="import seaborn as sns")),
    "name-reused": (Cause.MISSING_LIBRARY, after("lib", first="import absent_library as lib", last="manhattan = 3")),
    "optional-but-needed": (
        Cause.MISSING_LIBRARY,
        after("lib.f()", first="try: import absent_library as lib\nexcept ImportError: print('Install it')"),
    ),
    "slow-constant": (Cause.SKIPPED_CODE, after("scale", first=f"scale = {SLOW}")),
    "slowly-filled-table": (Cause.SKIPPED_CODE, after("table[1]", first=f"table = {{}}\ntable[1] = {SLOW}")),
    "numpy-1": (Cause.OTHER_VERSION, after("np.Inf")),
    "removed-method": (Cause.OTHER_VERSION, after("np.zeros(1).tostring()")),
    "read-only-table": (Cause.OTHER_VERSION, after(f"{TABLE}; table['a'].values[0] = 1")),
    "lost-keyword": (Cause.OTHER_VERSION, after(f"{TABLE}; table.fillna(method='ffill')")),
    "chained-assignment": (
        Cause.OTHER_VERSION,
        body(TABLE, "table['a'][:] = abs(a - b)", "return table['a'].sum()"),
    ),
    "sum-of-each-column": (Cause.OTHER_VERSION, body(TABLE, "return np.sum(abs(table.diff(axis=1)))['b']")),
    "grouping-column": (Cause.OTHER_VERSION, after(f"{TABLE}; table.groupby('a').apply(lambda g: g['a'])")),
    "log-on-colab": (Cause.SANDBOX_REFUSAL, after("open('/content/log.txt', 'a')")),
    "processes": (Cause.SANDBOX_REFUSAL, after("import multiprocessing; multiprocessing.Pool(2)")),
}
OWN = {
    "misspelt-library": after("import nunpy"),
    "misspelt-submodule": after("import scipy.spacial"),
    "misspelt-function": after("np.trapzz"),
    "misspelt-keyword": after(f"{TABLE}; table.fillna(0, metod='ffill')"),
    "misspelt-name-beside-a-missing-library": after("totl", first="import absent_library"),
    "syntax": after("[*row for row in]"),
    "wrong-with-a-progress-bar": body("return sum(tqdm(a - b))", first="from tqdm import tqdm"),
    "wrong-with-a-plot": body("sns.histplot(a); plt.plot(b)", "return a[99]", first="import seaborn as sns"),
    "wrong-after-slow-code": body("return sum(a - b)", first=f"a = {SLOW}"),
    "wrong-with-an-optional-library": body(
        "try: import absent_library", "except ImportError: pass", "return sum(a - b)"
    ),
    "array-as-a-number": after("float(np.ones(2))"),
    "reads-the-seed": after("open(root + '/.clusterlab/seed')", first="root = COURSE"),
    "opens-a-socket": after("import socket; socket.socket()"),
}
USES_EUCLIDEAN = "def pairwise_distances(A, B):\n    return np.array([[euclidean(a, b) for b in B] for a in A])"
WAITING_EUCLIDEAN = "def euclidean(a, b):\n    import absent_library"
FOLLOW_ON = {
    "right-after-waiting": notebook_case(euclidean=WAITING_EUCLIDEAN, pairwise_distances=USES_EUCLIDEAN),
    "wrong-after-waiting": notebook_case(euclidean=WAITING_EUCLIDEAN, pairwise_distances=f"{USES_EUCLIDEAN} + 1"),
}


@pytest.fixture(scope="module")
def graded(new_classroom, tmp_path_factory):
    room = new_classroom(ASSIGNMENT)
    room.configure(exercise_seconds=4, statement_seconds=0.5, notebook_seconds=1.2)
    cases = RIGHT | OWN | FOLLOW_ON | {name: case for name, (_, case) in WAITS.items()}
    for student, case in cases.items():
        case.hand_in(room, student)
    return verdicts(room, ASSIGNMENT, cases, tmp_path_factory.mktemp("judge"))


def not_full(verdict):
    assert verdict.problem is None
    exercises = [result for result in verdict.results if isinstance(result, ExerciseResult)]
    return {result.name: result for result in exercises if result.share < 1}


@pytest.mark.parametrize("student", RIGHT)
def test_right_work_gets_full_marks(graded, student):
    assert not_full(graded[student]) == {}


@pytest.mark.parametrize("student", WAITS)
def test_what_the_grader_cannot_know_waits(graded, student):
    ((name, result),) = not_full(graded[student]).items()
    assert name == "manhattan"
    assert result.waits and result.waits.cause is WAITS[student][0], result.message
    assert result.waits.remedy and not result.hint


@pytest.mark.parametrize("student", OWN)
def test_her_own_mistake_costs_points(graded, student):
    ((name, result),) = not_full(graded[student]).items()
    assert (name, result.waits) == ("manhattan", None)


def test_the_remedy_is_the_same_for_one_library(graded):
    students = ("missing-library", "missing-decorator")
    (remedy,) = {not_full(graded[student])["manhattan"].waits.remedy for student in students}
    assert "absent_library" in remedy


def test_an_exercise_after_a_waiting_one_is_marked_with_the_stand_in(graded):
    assert list(not_full(graded["right-after-waiting"])) == ["euclidean"]
    results = not_full(graded["wrong-after-waiting"])
    assert results["euclidean"].waits and not results["pairwise_distances"].waits
