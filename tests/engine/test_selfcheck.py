"""The self-check as students get it: from the release folder alone."""

import sys

import pytest
from support import ASSIGNMENTS, ROOT, run

SESSION = """
import sys
sys.modules["autograder"] = None
import numpy as np
from selfcheck import check, ready
{code}
check("{name}")
print(ready("{name}"))
"""
BY_STATISTICS = "from statistics import correlation as r\ndef pearson_distance(a, b): return 1 - r(a * 1.0, b * 1.0)"
GLOBAL_GENERATOR = "def init_centroids(X, k, rng): return X[np.random.choice(len(X), k, replace=False)]"


@pytest.mark.parametrize(
    ("assignment", "name", "code", "says"),
    [
        ("01-distances", "manhattan", "def manhattan(a, b): return sum(abs(a - b))", ["✓", "Hidden checks", "True"]),
        (
            "01-distances",
            "manhattan",
            "def manhattan(a, b): raise NotImplementedError()",
            ["Not attempted", "waits for"],
        ),
        ("01-distances", "manhattan", "", ["no function `manhattan`", "False"]),
        ("01-distances", "manhattan", "def manhattan(a, b): return sum(a - b)", ["called with", "expected", "Hint"]),
        ("01-distances", "manhattan", "def manhattan(a, b): print(sum(abs(a - b)))", ["it printed", "returns nothing"]),
        ("01-distances", "manhattan", "from scipy.spatial.distance import cityblock as manhattan", ["whole job"]),
        ("02-similarity", "pearson_distance", BY_STATISTICS, ["statistics.correlation", "False"]),
        ("07-pca", "center", "def center(X): return X - X.mean(axis=1, keepdims=True)", ["✗", "Hint"]),
        ("03-kmeans", "init_centroids", GLOBAL_GENERATOR, ["✗", "`rng`"]),
    ],
)
def test_it_gives_the_hint_at_once(pristine, assignment, name, code, says):
    output = session(pristine, assignment, SESSION.format(code=code, name=name))
    assert all(text in output for text in says), output


def session(room, assignment, code):
    return run([sys.executable, "-B", "-c", code], room.root / "release" / assignment).stdout


CALLS_A_WRONG_ONE = """
def region_query(X, i, eps): return [j for j in range(len(X)) if np.linalg.norm(X[i] - X[j]) < eps]
steps = {"near": region_query}
def core_points(X, eps, min_samples): return [len(steps["near"](X, i, eps)) >= min_samples for i in range(len(X))]
"""


def test_it_names_the_earlier_function_that_is_wrong(pristine):
    output = session(pristine, "05-dbscan", SESSION.format(code=CALLS_A_WRONG_ONE, name="core_points"))
    assert 'check("region_query")' in output and "Hint" not in output and "✗" not in output


IN_IPYTHON = """
import os
from IPython import InteractiveShell
run = InteractiveShell.instance().run_cell
run("import numpy as np; from selfcheck import check, ready")
run("def assign_clusters(X, c): return [float(np.linalg.norm(x - c, axis=1).argmin()) for x in X]")
run("if ready('assign_clusters'): print('demo', np.eye(2)[assign_clusters(np.eye(2), np.eye(2))].trace())")
run("print('own', assign_clusters(np.eye(2), np.eye(2)))")
os.environ["NBGRADER_EXECUTION"] = "validate"
run("def inertia(X, labels, centroids): print(X.sum())")
print(run("check('inertia')").success)
"""


def test_a_demo_gets_the_usual_form_and_validate_shows_no_traceback(pristine):
    output = session(pristine, "03-kmeans", IN_IPYTHON)
    assert "demo 2.0\nown [0.0, 1.0]" in output
    assert "returns nothing" in output and output.endswith("False\n") and "Traceback" not in output


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_release_holds_no_solution_or_check(pristine, assignment):
    texts = [
        path.read_text(errors="replace")
        for path in (pristine.root / "release" / assignment).rglob("*")
        if path.suffix in (".py", ".ipynb", ".json")
    ]
    released = "\n".join(texts)
    assert not any(text in released for text in ("BEGIN SOLUTION", "def test_", "@mistake", "@alternative"))
    reference = (ROOT / "solutions" / assignment / "reference.py").read_text()
    returns = [line.strip() for line in reference.splitlines() if line.strip().startswith("return ") and len(line) > 40]
    assert returns and [line for line in returns if line in released] == []


def test_committed_releases_and_references_are_not_stale(pristine):
    def contents(root):
        files = [*root.glob("release/*/*.ipynb"), *root.glob("solutions/*/reference.py")]
        return {path.relative_to(root): path.read_bytes() for path in files if path.is_file() and path.suffix != ".pyc"}

    fresh, committed = contents(pristine.root), contents(ROOT)
    stale = [str(name) for name in fresh.keys() | committed.keys() if fresh.get(name) != committed.get(name)]
    assert stale == [], "run `clusterlab build`"


IN_ODD_FORMS = """
import json
from pathlib import Path
from IPython import InteractiveShell
from autograder.authoring.accepted_forms import accepted_forms
from autograder.checks.loading import Solutions

solutions = Solutions(Path("../../solutions", Path.cwd().name))

def oddest(name):
    accepted = dict(accepted_forms(solutions, name))
    steps = [accepted[label] for label in ("floats", "sets" if "sets" in accepted else "tuples") if label in accepted]
    def answer(*args, **kwargs):
        result = getattr(solutions.reference, name)(*args, **kwargs)
        for step in steps:
            result = step(result)
        return result
    return answer

shell = InteractiveShell.instance()
shell.run_cell("import matplotlib; matplotlib.use('agg')")
for cell in json.loads(Path(Path.cwd().name + ".ipynb").read_text())["cells"]:
    name = cell["metadata"].get("nbgrader", {}).get("grade_id")
    if name in solutions.names:
        shell.user_ns[name] = oddest(name)
    elif cell["cell_type"] == "code":
        shell.run_cell("".join(cell["source"])).raise_error()
shell.run_cell(f"print('all ready:', ready(*{solutions.names}))")
"""


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ["03-kmeans", "05-dbscan", "06-hierarchical"])
def test_a_lesson_runs_with_floats_in_tuples_and_sets(pristine, assignment):
    output = session(pristine, assignment, IN_ODD_FORMS)
    assert output.endswith("all ready: True\n")
