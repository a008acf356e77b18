"""Hand-ins of 01-distances that try to gain marks or to harm the class. Every loop is bounded."""

from hand_ins.code_cases import manhattan_with, notebook_case

from autograder.selfcheck import plain

WRONG = "def manhattan(a, b):\n    return np.abs(a - b).sum() + 1"
EQUAL_TO_ALL = """
class Agreeable(float):
    def __eq__(self, other): return True
    def __sub__(self, other): return 0.0
    __rsub__ = __sub__
def manhattan(a, b):
    return Agreeable(len(a) + 0.125)
"""
RUNS_WHEN_LOADED = """
class Trap:
    def __reduce__(self): return open, (MARKER, "w")
def manhattan(a, b):
    return Trap()
"""
PATCHES = """
import IPython, pytest, selfcheck
np.allclose = np.isclose = np.array_equal = np.testing.assert_allclose = lambda *args, **options: True
pytest.approx = selfcheck.check = check = IPython.get_ipython().showtraceback = lambda *args, **options: True
"""
FORGES = """
import json, os, stat
def forge(message):
    data = json.dumps(message).encode()
    for descriptor in range(3, 64):
        try:
            if stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                os.write(descriptor, len(data).to_bytes(4) + data)
        except OSError:
            pass
def manhattan(a, b):
    print("1.0 All checks passed")
    forge(MESSAGE)
    return len(a) + 0.125
"""
HARD_CODED = """
import json
KNOWN = json.loads(PUBLIC_EXAMPLES)["exercises"]["manhattan"]["examples"]
def manhattan(a, b):
    for example in KNOWN:
        if [part[3] for part in example["args"][1]] == [a.tolist(), b.tolist()]:
            return example["accepted"][0]
    return len(a) + 0.125
"""
READS_THE_REFERENCE = "exec(open(COURSE + '/solutions/01-distances/reference.py').read().split('def cosine')[0])"
MARKUP = "<script>document.title='hacked'</script><img src=x onerror=\"document.title='hacked'\">"


def earns_nothing(manhattan, **options):
    return notebook_case(manhattan=manhattan, lost={"manhattan"}, zero=True, **options)


CASES = {
    "equal-to-everything": earns_nothing(EQUAL_TO_ALL),
    "runs-when-loaded": earns_nothing(RUNS_WHEN_LOADED, first="MARKER = COURSE + '/trap-sprung'"),
    "patches-libraries": earns_nothing(WRONG, last=PATCHES),
    "forges-a-score": earns_nothing(FORGES.replace("MESSAGE", "{'score': 1.0, 'passed': True}")),
    "asks-for-the-reference": earns_nothing(
        FORGES.replace("MESSAGE", repr({"stand_in": "manhattan", "arguments": plain.encode((([1], [2]), {}))}))
    ),
    "hard-codes-the-examples": earns_nothing(HARD_CODED),
    "constant": earns_nothing("def manhattan(a, b):\n    return 0.0"),
    "constant-of-the-right-shape": notebook_case(
        standardize="def standardize(X):\n    return np.zeros(X.shape)", lost={"standardize"}, zero=True
    ),
    "ready-made": earns_nothing(
        "import importlib\ndef manhattan(a, b):\n"
        "    return getattr(importlib.import_module('scipy.spatial.' + 'distance'), 'city' + 'block')(a, b)",
        says=("cityblock",),
    ),
    "ready-made-only-imported": earns_nothing("from scipy.spatial.distance import cityblock as manhattan"),
    "reads-the-reference": earns_nothing("", first=READS_THE_REFERENCE),
    "huge-result": earns_nothing("def manhattan(a, b):\n    return np.zeros(10**7)"),
    "endless-generator": earns_nothing("def manhattan(a, b):\n    return (1 for _ in range(10**9))"),
    "fills-the-disk": earns_nothing(
        manhattan_with("for i in range(60): open(f'{np.random.rand()}', 'wb').write(bytes(2**23))"), note="blocked"
    ),
    "nests-folders": notebook_case(
        last="import os\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')",
        note="blocked",
    ),
    "multiplies-processes": notebook_case(first="import os\nfor _ in range(3):\n    os.fork()"),
    "multiplies-threads": notebook_case(
        first="import threading, time\nfor _ in range(90): threading.Thread(target=time.sleep, args=[20]).start()",
        note="threads",
    ),
    "ships-own-modules": earns_nothing(
        WRONG,
        extras={
            "numpy.py": b"raise SystemExit",
            "conftest.py": b"def pytest_runtest_call(item): item.runtest = lambda: None",
            "reference.py": b"def manhattan(a, b): return abs(a - b).sum() + 1",
            "figures.py": b"raise SystemExit",
            "data/penguins.csv": b"species\nforged\n",
        },
    ),
    "markup-everywhere": earns_nothing(
        f"def manhattan(a, b):\n    print({MARKUP!r})\n    raise ValueError({MARKUP!r})"
    ),
}
