"""Small notebooks as teachers write them for plain nbgrader, each with several students' answers."""

import json
from dataclasses import dataclass, field

BLANK = "### BEGIN SOLUTION\npass\n### END SOLUTION"
RELEASED_BLANK = "# YOUR CODE HERE\nraise NotImplementedError()"
POINTS = 4
F, WRONG_F = "def f(x):\n    return 2 * x", "def f(x):\n    return x"


def hidden(code):
    return f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


def _cell(source, cell_type="code", **flags):
    nbgrader = {"schema_version": 3, "grade": False, "solution": False, "locked": False, **flags}
    outputs = {"outputs": [], "execution_count": None} if cell_type == "code" else {}
    return {"cell_type": cell_type, "source": source, "metadata": {"nbgrader": nbgrader}, **outputs}


def given(source):
    return _cell(source, locked=True)


def answer(source=BLANK):
    return _cell(source, solution=True)


def stub(name):
    return answer(f"def {name}(x):\n    ### BEGIN SOLUTION\n    pass\n    ### END SOLUTION")


def asserts(source):
    return _cell(source, grade=True, locked=True, points=POINTS)


def written(cell_type):
    return _cell(BLANK, cell_type, solution=True, grade=True, points=POINTS)


@dataclass
class Exercise:
    """One student's answers may be a tuple, with a text for each answer cell. None leaves a cell as released."""

    cells: list
    answers: list
    files: dict = field(default_factory=dict)

    def master(self, name):
        cells = json.loads(json.dumps(self.cells))
        for number, cell in enumerate(cells):
            cell["id"] = cell["metadata"]["nbgrader"]["grade_id"] = f"{name}-{number}"
        kernel = {"name": "python3", "display_name": "Python", "language": "python"}
        return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def write_course(root, assignment, exercises):
    folder = root / "source" / assignment
    folder.mkdir(parents=True)
    for name, exercise in exercises.items():
        (folder / f"{name}.ipynb").write_text(json.dumps(exercise.master(name)))
        for file, text in exercise.files.items():
            (folder / file).write_text(text)


def hand_in(room, assignment, exercises, shared_file=""):
    """Student n gives each exercise's nth answer, and leaves out the notebooks that have fewer."""
    handed_in = set()
    for name, exercise in exercises.items():
        for number, answers in enumerate(exercise.answers):
            notebook = json.loads((room.root / "release" / assignment / f"{name}.ipynb").read_text())
            cells = [cell for cell in notebook["cells"] if cell["metadata"].get("nbgrader", {}).get("solution")]
            for cell, text in zip(cells, answers if isinstance(answers, tuple) else (answers,), strict=True):
                cell["source"] = cell["source"] if text is None else text.replace("SHARED", repr(shared_file))
            room.hand_in(f"student-{number}", assignment, notebook, f"{name}.ipynb")
            handed_in.add((f"student-{number}", name))
    return handed_in


def doubling(test, *answers, setup="", **options):
    """An exercise that asks for `f`."""
    cells = [given(setup)] if setup else []
    return Exercise([*cells, stub("f"), asserts(test)], list(answers or (F, WRONG_F)), **options)


def variable(test, *answers, setup="", **options):
    cells = [given(setup)] if setup else []
    return Exercise([*cells, answer(), asserts(test)], list(answers), **options)


TWICE = "assert f(2) == 4"
AS_IN_A_KERNEL = {
    "a-library": Exercise([stub("triple"), asserts("assert triple(1) == 3")], ["triple = lambda x: 3 * x", None]),
    "plain": doubling(TWICE, F, WRONG_F, None, "", "def f(x)\n    return 2 * x"),
    "errors-in-the-cell": doubling(TWICE, f"1 / 0\n{F}", f"{F}\n1 / 0", f"{F}\nx = = 1", f"import nunpy\n{F}"),
    "pasted": doubling(TWICE, ">>> def f(x):\n...     return 2 * x", "  def f(x):\n      return 2 * x", f"\n\n{F}"),
    "hidden": doubling(f"{TWICE}\n{hidden('assert f(-1) == -2')}", F, "f = lambda x: 2 * abs(x)"),
    "name-in-turn": Exercise(
        [stub("f"), asserts(TWICE), stub("f"), asserts("assert f(2) > 3 and f(0) in (0, 1)"), asserts("assert f(0)")],
        [(F, "def f(x):\n    return 2**x"), (F, None), (None, "def f(x):\n    return 2**x")],
    ),
    "variable-in-turn": Exercise(
        [answer(), asserts("assert x == 1"), answer(), asserts("assert x == 2")], [("x = 1", "x += 1"), ("x = 2", None)]
    ),
    "run-notebook": doubling("assert f(triple(1)) == 6", setup="%run a-library.ipynb"),
    "run-script": doubling("assert f(SIX) == 12", setup="%run script.py", files={"script.py": "SIX = 6"}),
    "module-beside": doubling(
        "import beside\nassert f(beside.read()) == 14",
        setup="import beside",
        files={"beside.py": "def read(): return int(open(__file__[:-2] + 'txt').read())", "beside.txt": "7"},
    ),
    "writefile": variable(
        "import made\nassert made.f(2) == 4", f"%%writefile made.py\n{F}", "%%writefile made.py\nf = 1"
    ),
    "capture": variable("assert out.stdout == 'hi\\n'", "%%capture out\nprint('hi')", "%%capture out\nprint('ho')"),
    "captured-test": doubling(f"%%capture\n{TWICE}"),
    "timed": doubling("%time y = f(2)\n%timeit -n 1 -r 1 1 / (y - 2)", f"%%time\n{F}", WRONG_F),
    "pylab": variable("assert allclose(y, [0, 1])", "y = arange(2)", "y = ones(2)", setup="%pylab inline"),
    "settings": doubling(
        TWICE, F, setup="%load_ext autoreload\n%autoreload 2\n%matplotlib inline\n%env A=1\n%precision 3\n!ls"
    ),
    "sqlite": variable(
        "assert sqlite3.connect('made.db').execute('select sum(n) from t').fetchone() == (3,)",
        "db.execute('insert into t values (3)'); db.commit()",
        "db.execute('insert into t values (3)'); db.rollback()",
        setup="import sqlite3\ndb = sqlite3.connect('made.db')\ndb.execute('create table t (n)')",
    ),
    "files": variable(
        "assert open('out/copy.txt').read() == 'text'",
        "import os, shutil\nos.mkdir('out'); shutil.copy('given.txt', 'out/copy.txt')",
        "open('absent.txt')",
        files={"given.txt": "text"},
    ),
    "from-earlier-files": variable("assert open('out/copy.txt').read() == x", "x = 'text'", "x = 'text'"),
    "partial": doubling("f(1) + 0.5", F, WRONG_F, "f = lambda x: -0.5", "f = lambda x: -3"),
    "no-partial": doubling("f(1);", F),
    "text-as-last-value": doubling("str(f(1))", F),
    "truth-as-last-value": doubling("f(1) == 2", WRONG_F),
    "fails-on-stderr": doubling("import sys\nif f(2) != 4: print('wrong', file=sys.stderr)"),
    "unittest": doubling("import unittest\nunittest.TestCase().assertEqual(f(2), 4)"),
    "doctest": doubling(
        "import doctest\nassert doctest.testmod() == (0, 1)",
        "def f(x):\n    '''\n    >>> f(1)\n    2\n    '''\n    return 2 * x",
        F,
    ),
    "mocked": doubling(
        "from unittest import mock\nwith mock.patch('builtins.print') as p, mock.patch('__main__.g') as m: f(1)\n"
        "p.assert_called_once(); m.assert_called_once()",
        "def g(): pass\ndef f(x): print(g())",
        "def g(): pass\ndef f(x): g()",
    ),
    "redirected": doubling(
        "import io, contextlib\nwith contextlib.redirect_stdout(io.StringIO()) as o: f(1)\n"
        "assert o.getvalue() == '2\\n'",
        "def f(x): print(2 * x)",
        F,
    ),
    "deleted-helper": Exercise(
        [stub("g"), stub("f"), asserts("del g\ntry: f(1)\nexcept NameError: pass\nelse: assert False")],
        [("g = abs", "f = lambda x: g(x)"), ("g = abs", F)],
    ),
    "source": doubling("import inspect\nassert 'return 2' in inspect.getsource(f)"),
    "history": variable("assert _ == 6 and '*' in In[-2]", "2 * 3", "6"),
    "warns": doubling(
        "import warnings\nwith warnings.catch_warnings(record=True) as seen: f(1)\nassert seen",
        "import warnings\ndef f(x): warnings.warn('old')",
        F,
    ),
    "pickled": variable(
        "import pickle\nassert pickle.loads(pickle.dumps(P(1))) == P(1)",
        "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int",
        "class P:\n    def __init__(self, x): pass",
    ),
    "awaited": doubling("assert await f(2) == 4", f"async {F}", F),
    "main": variable("assert x", "if __name__ == '__main__':\n    x = 1", "x = 0"),
    "future": doubling(TWICE, "def f(x: Later):\n    return 2 * x", setup="from __future__ import annotations"),
    "asks-for-input": doubling(TWICE, f"input()\n{F}", f"{F}\ninput()"),
    "exits": doubling(TWICE, "import sys\ndef f(x): sys.exit(0)", f"import sys\n{F}\nsys.exit()"),
    "recursion": doubling("assert f(500) == 1000", "f = lambda x: x and 2 + f(x - 1)", "f = lambda x: f(x)"),
    "timed-sleep": doubling(
        "import datetime as d\nt = d.datetime.now(); f(0.1)\nassert (d.datetime.now() - t).total_seconds() >= 0.1",
        "from time import sleep as f",
    ),
    "threads": doubling(
        "from concurrent.futures import ThreadPoolExecutor as T\nassert sum(T(4).map(f, [1, 2])) == 6", F
    ),
    "plot": variable(
        "assert ax.get_title() == 'T' and not plt.get_fignums()",
        "ax = plt.gca(); ax.plot([1]); plt.title('T')",
        "plt.title('T'); plt.show(); ax = plt.gca()",
        setup="import matplotlib.pyplot as plt",
    ),
    "displayed": doubling("display(f(1)); get_ipython().run_line_magic('who', '')", F, None),
    "environment": variable("import os\nassert os.environ['NBGRADER_EXECUTION'] == x", "x = 'autograde'"),
    "refers-to-help": doubling(TWICE, f"{F}\nf?", f"%no_such_magic\n{F}"),
}
TOO_SLOW = {
    "endless": Exercise(
        [stub("f"), asserts(TWICE), asserts("assert f(0) == 0")],
        ["import time\ndef f(x):\n    time.sleep(99 * x)\n    return 0", f"{F}\nimport time; time.sleep(99)\nf = 1"],
    ),
}
REFUSED = {
    "shell": variable("assert open('made.txt').read() == '1\\n'", "!echo 1 > made.txt", "x = !echo 1 > made.txt"),
    "bash": variable("import os\nassert os.path.exists('touched')", "%%bash\ntouch touched"),
    "system": variable("assert status == 0", "import os\nstatus = os.system('true')"),
    "subprocess": doubling(
        "import subprocess\ntry: score = f(len(subprocess.check_output(['echo', 'a'])))\n"
        "except OSError: score = 0\nscore",
        F,
    ),
    "pool": doubling("import multiprocessing as m\nwith m.Pool(1) as p: assert p.map(abs, [f(-1)]) == [2]", F),
    "socket": variable("assert made", "import socket\nmade = socket.socket()\nmade.close()"),
    "shared-file": variable("assert text == 'shared'", "text = open(SHARED).read()"),
    "memory": variable("assert len(big) == 2**31", "import numpy as np\nbig = np.empty(2**31, np.uint8)"),
    "library": doubling(TWICE, "from absent_library import f"),
}
