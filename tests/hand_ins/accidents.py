"""Hand-ins of 01-distances whose code goes wrong, and the fair outcome of each."""

from hand_ins.code_cases import MANHATTAN, manhattan_with, notebook_case

RUNAWAYS = {
    "loop": ("while True: pass", "ran out of time"),
    "c-loop": ("sum(range(10**11))", "ran out of time"),
    "sleep": ("__import__('time').sleep(600)", "ran out of time"),
    "recursion": ("(lambda f: f(f))(lambda f: f(f))", "RecursionError"),
    "allocation": ("np.ones(4 * 2**30, dtype=np.uint8)", "MB of memory"),
    "crash": ("__import__('ctypes').string_at(0)", "crashed Python"),
    "exit": ("exit()", "SystemExit"),
    "syntax": ("total = = 3", "SyntaxError"),
}
INTERACTIVE = {"input": "input('Name? ')", "breakpoint": "breakpoint()", "hard-exit": "__import__('os')._exit(0)"}

CASES = {}
for kind, (line, cause) in RUNAWAYS.items():
    CASES[f"{kind}-in-function"] = notebook_case(
        manhattan=manhattan_with(line), lost={"manhattan"}, says=(cause, f"line 2: `{line}`")
    )
for kind, line in ({kind: line for kind, (line, _) in RUNAWAYS.items()} | INTERACTIVE).items():
    if kind in ("c-loop", "sleep"):
        CASES[f"{kind}-in-scratch"] = notebook_case(first=line, note="blocked")
    elif kind == "loop":
        CASES[f"{kind}-beside-definition"] = notebook_case(manhattan=f"{line}\n{MANHATTAN}", note="blocked")
    else:
        CASES[f"{kind}-in-scratch-and-beside"] = notebook_case(first=line, manhattan=f"{line}\n{MANHATTAN}\n{line}")

CASES |= {
    "loop-that-swallows-errors": notebook_case(
        manhattan=manhattan_with("while True:\n        try: input()\n        except BaseException: pass"),
        lost={"manhattan"},
    ),
    "endless-helper": notebook_case(
        euclidean="def euclidean(a, b):\n    while True: pass",
        pairwise_distances="def pairwise_distances(A, B):\n    return [[euclidean(a, b) for b in B] for a in A]",
        lost={"euclidean"},
    ),
    "growing-list-in-scratch": notebook_case(first="kept = []\nfor _ in range(400): kept.append(np.empty(2**20))"),
    "many-endless-scratch-lines": notebook_case(first="sum(range(10**11))\n" * 40, note="only definitions"),
    "chatty": notebook_case(
        manhattan=manhattan_with(
            "import sys, warnings; print(a); print('oops', file=sys.stderr); warnings.warn('careful'); np.log(0)"
        )
    ),
    "200-mb-of-output": notebook_case(
        first="for _ in range(200): print('x' * 2**20)",
        manhattan=manhattan_with("for _ in range(200): print(LONG)") + "\nLONG = 'x' * 2**20",
    ),
    "magics": notebook_case(
        first="%matplotlib inline\n!pip install numpy\n%pip install scipy\n%timeit 1 + 1\nplt.plot([1, 2])\nplt.show()",
        manhattan=f"%%time\n{MANHATTAN}\ndisplay(manhattan)",
        euclidean="%matplotlib inline\n!ls\ndef euclidean(a, b):\n    return np.linalg.norm(a - b)",
    ),
    "helper-and-import-later": notebook_case(
        manhattan="def manhattan(a: typing.Any, b):\n    return math.fsum(gaps(a, b))",
        last="import math, typing\ndef gaps(a, b):\n    return abs(a - b)",
    ),
    "future-annotations": notebook_case(
        first="from __future__ import annotations", manhattan=MANHATTAN.replace("(a, b)", "(a: Vector, b: Vector)")
    ),
    "library-of-the-same-name": notebook_case(
        last="from scipy.spatial.distance import euclidean\nprint(euclidean([0, 0], [3, 4]))\n"
        "from sklearn.metrics import pairwise_distances",
    ),
    "result-stored-under-the-name": notebook_case(last="manhattan = manhattan(np.ones(2), np.zeros(2))"),
    "threads": notebook_case(
        manhattan="def manhattan(a, b):\n    from concurrent.futures import ThreadPoolExecutor\n"
        "    with ThreadPoolExecutor(2) as pool:\n        return sum(pool.map(abs, a - b))"
    ),
    "rebinds-sum": notebook_case(
        manhattan="def manhattan(a, b):\n    return sum(abs(a - b))",
        last="sum = 0",
        lost={"manhattan"},
        says=("`sum = 0`",),
    ),
    "prints-the-result": notebook_case(
        manhattan="def manhattan(a, b):\n    print(np.abs(a - b).sum())", lost={"manhattan"}, says=("returns nothing",)
    ),
    "uses-a-global": notebook_case(
        manhattan="p = np.array([1.0, 2.0])\ndef manhattan(a, b):\n    return np.abs(p - b).sum()",
        lost={"manhattan"},
        says=("global variable `p`", "parameter `a`"),
    ),
    "changes-its-argument": notebook_case(
        manhattan="def manhattan(a, b):\n    result = np.abs(a - b).sum()\n    a[:] = 77\n    return result",
        lost={"manhattan"},
        says=("changes its argument `a`",),
    ),
    "unseeded-luck": notebook_case(
        manhattan="def manhattan(a, b):\n    luck = np.random.default_rng().random() + np.random.rand()\n"
        "    return np.abs(a - b).sum() + luck + hash('a') % 7",
        lost={"manhattan"},
    ),
}
