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
        ("07-pca", "center", "def center(X): return X - X.mean(axis=1, keepdims=True)", ["✗", "Hint"]),
        ("03-kmeans", "init_centroids", GLOBAL_GENERATOR, ["✗", "`rng`"]),
    ],
)
def test_it_gives_the_hint_at_once(assignment, name, code, says):
    output = run(
        [sys.executable, "-B", "-c", SESSION.format(code=code, name=name)], ROOT / "release" / assignment
    ).stdout
    assert all(text in output for text in says), output


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_release_holds_no_solution_or_check(assignment):
    texts = [
        path.read_text(errors="replace")
        for path in (ROOT / "release" / assignment).rglob("*")
        if path.suffix in (".py", ".ipynb", ".json")
    ]
    released = "\n".join(texts)
    assert not any(text in released for text in ("BEGIN SOLUTION", "def test_", "@mistake", "@alternative"))
    reference = (ROOT / "solutions" / assignment / "reference.py").read_text()
    returns = [line.strip() for line in reference.splitlines() if line.strip().startswith("return ") and len(line) > 40]
    assert returns and [line for line in returns if line in released] == []


def test_committed_releases_and_references_are_not_stale(pristine):
    def contents(root):
        files = [*root.glob("release/**/*"), *root.glob("solutions/*/reference.py")]
        return {path.relative_to(root): path.read_bytes() for path in files if path.is_file() and path.suffix != ".pyc"}

    fresh, committed = contents(pristine.root), contents(ROOT)
    stale = [str(name) for name in fresh.keys() | committed.keys() if fresh.get(name) != committed.get(name)]
    assert stale == [], "run `clusterlab build`"
