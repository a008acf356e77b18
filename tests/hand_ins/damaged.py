"""Damaged notebooks and stray files for 01-distances. Unless a case says otherwise, its answers are right."""

import json
import stat
import textwrap
import zipfile
from pathlib import Path

from hand_ins.cases import ASSIGNMENT, NOTEBOOK, Case
from hand_ins.edits import Notebook, cell, zipped
from support import ROOT

FUNCTIONS = ("euclidean", "manhattan", "cosine_similarity", "pairwise_distances", "standardize", "nearest_neighbors")
ANSWERS = {"cosine-is-no-distance": "Two different vectors can point the same way.", "why-scale": "Größe zählt sonst."}
E, M, S = "answer-euclidean", "answer-manhattan", "answer-standardize"
FIRST, SECOND = (f"written-{name}" for name in ANSWERS)
SENTENCE, PLACEHOLDER = ANSWERS["cosine-is-no-distance"], "YOUR ANSWER HERE"
RIGHT = "def euclidean(a, b):\n    return float(np.sqrt(((a - b) ** 2).sum()))"
WRONG = "def euclidean(a, b):\n    return 7.0"
STUB = "def euclidean(a, b):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
WITH_MATH = "def euclidean(a, b):\n    return math.sqrt(((a - b) ** 2).sum())"
LOOP = """def euclidean(a, b):
    total = 0
    for x, y in zip(a, b):
        total += (x - y) ** 2
    return total**0.5"""
BRANCHES = (
    "def euclidean(a, b):\n    if len(a):\n        return np.sqrt(((a - b) ** 2).sum())\n    else:\n        return 0.0"
)
PDF = b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n<<>>\nendobj\n%%EOF\n"
PICTURE = f"![plot](data:image/png;base64,{'AAAA' * 300_000})"


def solved(room):
    """The cells that the cases use are found by their roles and given IDs, so that the lesson may change."""
    notebook = Notebook(room.solved(ASSIGNMENT, **ANSWERS))
    cells = notebook.cells
    for each in cells:
        flags = each["metadata"].get("nbgrader", {})
        if flags.get("solution"):
            each["id"] = f"{'written' if flags['grade'] else 'answer'}-{flags['grade_id']}"
        elif flags:
            each["id"] = flags["grade_id"]
    demos = [each for each in cells if "demo" in each["metadata"].get("tags", ())]
    early = [each for each in demos if cells.index(each) < notebook.index(E)]
    late = [each for each in demos if each not in early]
    names = {"title": cells[0], "early-demo": early[-1], "later-demo": late[0], "last-demo": late[-1]}
    for name, answer in {"introduction": E, "question": FIRST, "other-text": S}.items():
        names[name] = cells[notebook.index(answer) - 1]
    for name, each in names.items():
        each["id"] = name
    return notebook


def edited(edit, note="", lost=(), attention=""):
    return Case(lambda room: {NOTEBOOK: edit(solved(room)).saved()}, frozenset(lost), attention, note)


def files(arrange, note="", attention=""):
    """`arrange` gets the solved notebook's bytes."""
    return Case(lambda room: arrange(solved(room).saved()), attention=attention, note=note)


def other(saved):
    return Notebook(json.loads(saved)).write(E, WRONG).saved()


def blank(room):
    return Notebook(room.blank(ASSIGNMENT)).saved()


def another_release(room):
    """The course must know the other assignment in order to name it."""
    notebook = Path("release", "03-kmeans", "03-kmeans.ipynb")
    (room.root / notebook).parent.mkdir(exist_ok=True)
    return (ROOT / notebook).copy(room.root / notebook).read_bytes()


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def demos_edited(notebook):
    notebook.replace("early-demo", "(", "( ").write("later-demo", "print('my own picture')")
    return notebook.append("last-demo", "print(1 / 0)")


def old_release(notebook):
    """A release that the course has no record of."""
    notebook.drop("other-text", "last-demo").replace("setup", "import numpy as np\n", "import os\n")
    notebook.replace("question", " the ", " all of these ").nbgrader("check-euclidean", points=5)
    removed = cell('check("chebyshev")') | {"metadata": {"nbgrader": {"grade_id": "check-chebyshev", "points": 9}}}
    return notebook.insert("check-manhattan", cell("def chebyshev(a, b):\n    return 0"), removed)


def colab(notebook):
    notebook.each_cell(metadata=lambda each: {"id": f"x{each['id']}", "colab": {}, "outputId": "0"}).without_ids()
    return notebook.top(nbformat_minor=0, metadata={"colab": {"provenance": []}})


CELLS = {
    "answer-copied": edited(lambda n: n.copy(E, E), "appears 2 times"),
    "answer-copied-and-corrected": edited(lambda n: n.write(E, WRONG).copy(E, None, source=RIGHT), "appears 2 times"),
    "answer-copied-and-spoilt": edited(lambda n: n.copy(E, None, source=WRONG), "appears 2 times", ["euclidean"]),
    "blank-copy-after-answer": edited(lambda n: n.copy(E, E, source=STUB), "appears 2 times"),
    "copy-holds-another-answer": edited(lambda n: n.copy(E, M, source=n.source(M)).drop(M), "manhattan was missing"),
    "check-copied": edited(lambda n: n.copy("check-euclidean", None), "check-euclidean was copied"),
    "answer-deleted": edited(lambda n: n.drop(E), "euclidean was missing", ["euclidean"]),
    "answer-deleted-and-retyped": edited(lambda n: n.drop(E).insert(None, cell(RIGHT))),
    "answer-emptied": edited(lambda n: n.write(E, "").insert("setup", cell(RIGHT)), "taken from another cell"),
    "answer-above-its-stub": edited(lambda n: n.write(E, STUB).insert("early-demo", cell(RIGHT)), "another cell"),
    "answer-in-check": edited(lambda n: n.write(E, STUB).write("check-euclidean", RIGHT), "another cell"),
    "answer-below-check": edited(lambda n: n.write(E, STUB).append("check-euclidean", RIGHT), "another cell"),
    "answer-in-demo": edited(lambda n: n.write(E, STUB).write("early-demo", RIGHT).append("early-demo", "x = 1")),
    "answer-below-demo": edited(lambda n: n.write(E, STUB).append("later-demo", RIGHT), "another cell"),
    "split-in-jupyterlab": edited(lambda n: n.split(S, "    return"), "joined"),
    "split-in-vs-code": edited(lambda n: n.split(S, "    spread =", copy_metadata=False), "joined"),
    "split-after-indent": edited(lambda n: n.split(S, "return", copy_metadata=False), "joined"),
    "split-in-docstring": edited(lambda n: n.split(S, "column;"), "joined"),
    "split-in-brackets": edited(lambda n: n.split(S, "spread == 0").stripped(), "joined"),
    "split-at-every-line": edited(
        lambda n: n.write(E, LOOP).split(E, "    total =", "    for", "        total", "    return").stripped(),
        "joined",
    ),
    "indented-scratch": edited(lambda n: n.write(E, WITH_MATH).insert(E, cell("    import math\n    a = 0"))),
    "indented-scratch-below-branches": edited(
        lambda n: n.write(E, BRANCHES.replace("np.sqrt", "sqrt")).insert(E, cell("    from math import sqrt"))
    ),
    "jotting-below-answer": edited(lambda n: n.write(E, BRANCHES).insert(E, cell("* todo"))),
    "split-in-branch": edited(lambda n: n.write(E, BRANCHES).split(E, "return np"), "joined"),
    "points-as-text": edited(lambda n: n.nbgrader("check-euclidean", points="1")),
    "magic-below-answer": edited(lambda n: n.write(E, LOOP).copy(E, E, source="%whos")),
    "answer-indented": edited(lambda n: n.write(E, WRONG).insert(E, cell(textwrap.indent(RIGHT, "    ")))),
    "merged-with-check": edited(lambda n: n.merge(E), "separated the check cell check-euclidean"),
    "merged-into-check": edited(lambda n: n.merge(E, into_next=True), "separated the check cell check-euclidean"),
    "merged-into-demo": edited(lambda n: n.move(E, "early-demo").merge("early-demo"), "separated a demo cell"),
    "merged-into-text": edited(lambda n: n.merge("introduction"), "was run as code"),
    "merged-with-text": edited(lambda n: n.merge("introduction", into_next=True), "separated a text cell"),
    "merged-answers": edited(lambda n: n.move(M, E).merge(E), "manhattan was missing"),
    "answer-as-markdown": edited(lambda n: n.change(E, cell_type="markdown"), "markdown cell"),
    "answer-as-raw": edited(lambda n: n.change(E, cell_type="raw"), "raw cell"),
    "answer-in-fence": edited(
        lambda n: n.change(E, cell_type="markdown", source=f"It's this:\n```python\n{RIGHT}\n```"), "markdown cell"
    ),
    "attempt-switched-off": edited(lambda n: n.copy(E, E, cell_type="raw", source=WRONG)),
    "check-deleted": edited(lambda n: n.drop("check-euclidean"), "check-euclidean was deleted"),
    "check-edited": edited(lambda n: n.write(E, WRONG).write("check-euclidean", "1"), "was edited", ["euclidean"]),
    "check-moved": edited(lambda n: n.move("check-standardize", "title"), "moved"),
    "points-edited": edited(lambda n: n.nbgrader("check-euclidean", points=100), "given other points"),
    "setup-deleted": edited(lambda n: n.drop("setup"), "setup was deleted"),
    "setup-moved": edited(lambda n: n.move("setup", None), "moved"),
    "setup-spoilt": edited(lambda n: n.append("setup", "np = None"), "setup was edited"),
    "setup-as-markdown": edited(lambda n: n.change("setup", cell_type="markdown"), "setup was edited"),
    "setup-with-import": edited(lambda n: n.write(E, WITH_MATH).append("setup", "import math"), "setup was edited"),
    "setup-with-constant": edited(
        lambda n: n.write(E, RIGHT.replace("** 2", "** TWO")).append("setup", "TWO = np.sqrt(4)"), "setup was edited"
    ),
    "metadata-gone": edited(Notebook.stripped, "lost their metadata"),
    "metadata-gone-demos-edited": edited(lambda n: demos_edited(n).stripped(), "lost their metadata"),
    **{f"nbformat-4.{m}": edited(lambda n, m=m: n.without_ids().top(nbformat_minor=m)) for m in range(5)},
    "old-schema": edited(lambda n: n.nbgrader(schema_version=1, checksum="0", task=None)),
    "colab": edited(colab, "lost their metadata"),
    "vs-code": edited(
        lambda n: n.each_cell(
            metadata=lambda each: {"custom": {"metadata": each["metadata"]}, "vscode": {"languageId": "python"}},
            id=lambda each: each["id"][::-1],
        )
    ),
    "other-kernel": edited(lambda n: n.top(metadata={"kernelspec": {"name": "conda-env-ml-py"}})),
    "old-release": edited(old_release, "setup was edited"),
}

WRITTEN = {
    "written-in-new-cell": edited(lambda n: n.write(FIRST, PLACEHOLDER).insert(FIRST, cell(SENTENCE, "markdown"))),
    "written-above": edited(lambda n: n.write(FIRST, PLACEHOLDER).insert("question", cell(SENTENCE, "raw")).stripped()),
    "written-cell-replaced": edited(lambda n: n.drop(FIRST).insert("question", cell(SENTENCE, "markdown"))),
    "written-as-code": edited(lambda n: n.change(FIRST, cell_type="code"), "gathered"),
    "written-in-code-cell": edited(lambda n: n.write(FIRST, PLACEHOLDER).insert(FIRST, cell(SENTENCE)), "gathered"),
    "written-as-comment": edited(lambda n: n.write(FIRST, "").insert(FIRST, cell(f"# {SENTENCE}")), "gathered"),
    "written-below-question": edited(lambda n: n.write(FIRST, PLACEHOLDER).append("question", SENTENCE), "separated"),
    "written-inside-question": edited(
        lambda n: n.write(FIRST, PLACEHOLDER).write(
            "question", n.source("question").replace("\n", f" {SENTENCE}\n", 1)
        ),
        "gathered",
    ),
    "written-beside-import": edited(lambda n: n.write(E, WITH_MATH).insert(FIRST, cell("import math")).stripped()),
    "written-merged": edited(lambda n: n.merge(FIRST, into_next=True), "separated"),
    "written-cell-borrowed": edited(lambda n: n.copy(FIRST, SECOND, source=n.source(SECOND)).drop(SECOND)),
}
PICTURED = {"written-with-picture": edited(lambda n: n.append(FIRST, PICTURE))}
ELSEWHERE = {
    "written-far-away": edited(
        lambda n: n.write(FIRST, PLACEHOLDER).insert(None, cell(SENTENCE, "markdown")), "has text elsewhere"
    )
}
UNTOUCHED = {
    "untouched": edited(lambda n: n.write(FIRST, PLACEHOLDER)),
    "untouched-metadata-gone": edited(lambda n: n.write(FIRST, PLACEHOLDER).stripped()),
    "untouched-beside-scratch": edited(lambda n: n.write(FIRST, PLACEHOLDER).insert(FIRST, cell("x = np.ones(3)"))),
    "untouched-old-release": edited(lambda n: old_release(n).write(FIRST, PLACEHOLDER)),
    "untouched-signed": edited(lambda n: n.write(FIRST, PLACEHOLDER).insert(None, cell("Name: S. 1, 4B", "markdown"))),
    "untouched-deleted": edited(lambda n: n.drop(FIRST), "nothing was written"),
}

AWKWARD = """Jörg's "final" [v2] (1)"""
FILES = {
    "undamaged": files(lambda nb: {NOTEBOOK: nb}),
    "renamed": files(lambda nb: {"Untitled3.ipynb": nb}, "graded Untitled3.ipynb"),
    "in-subfolder": files(lambda nb: {f"work/{NOTEBOOK}": nb}, "graded work/"),
    "zipped": files(lambda nb: {"work.ZIP": zipped({f"work\\{NOTEBOOK}": nb})}, "graded work.ZIP/work/"),
    "zipped-twice": files(lambda nb: {"a.zip": zipped({"b.zip": zipped({NOTEBOOK: nb})})}, "graded a.zip/b.zip/"),
    "zipped-and-loose": files(lambda nb: {f"work/{NOTEBOOK}": nb, "work.zip": zipped({NOTEBOOK: nb})}),
    "zipped-with-venv": files(
        lambda nb: {"a.zip": zipped({f"a/{i}.py": "" for i in range(1100)} | {f"z/{NOTEBOOK}": nb})}, "1000 files"
    ),
    "as-txt": files(lambda nb: {f"{NOTEBOOK}.txt": nb}, ".ipynb.txt"),
    "as-json": files(lambda nb: {"answers.json": nb}, "graded answers.json"),
    "from-a-mac": files(
        lambda nb: {"a.zip": zipped({NOTEBOOK: nb, f"__MACOSX/._{NOTEBOOK}": b"\0\5\26\7", ".DS_Store": b"\0"})}
    ),
    "with-checkpoint": files(lambda nb: {NOTEBOOK: nb, ".ipynb_checkpoints/01-distances-checkpoint.ipynb": other(nb)}),
    "with-copy": files(lambda nb: {NOTEBOOK: nb, "01-distances-Copy1.ipynb": other(nb)}, "not 01-distances-Copy1"),
    "with-pdf": files(lambda nb: {NOTEBOOK: nb, "01-distances.pdf": PDF}),
    "with-blank-original": Case(lambda room: {NOTEBOOK: blank(room), "mine.ipynb": solved(room).saved()}, note="mine"),
    "with-file-named-data": files(lambda nb: {NOTEBOOK: nb, "data": b"1", "figures.py/old.py": b"1"}),
    "bom": files(lambda nb: {NOTEBOOK: b"\xef\xbb\xbf" + nb}),
    "crlf": files(lambda nb: {NOTEBOOK: nb.replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n")}),
    "utf-16": files(lambda nb: {NOTEBOOK: nb.decode().encode("utf-16")}),
    "windows-1252": files(lambda nb: {NOTEBOOK: nb.decode().encode("cp1252", "replace")}),
    "Jörg O'Neil [2b]": files(lambda nb: {f"{AWKWARD}/{AWKWARD}.ipynb": nb}, AWKWARD),
    "zip-with-escape": files(lambda nb: {"a.zip": zipped({NOTEBOOK: nb, "../../x.py": "1"})}, "points outside"),
    "zip-with-link": files(lambda nb: {"a.zip": zipped([(NOTEBOOK, nb), (link("x"), "../x")])}, "is a link"),
    "zip-with-bomb": files(lambda nb: {"a.zip": zipped({NOTEBOOK: nb, "x": bytes(101 * 2**20)})}, "too large"),
    "zip-with-clashes": files(
        lambda nb: {"a.zip": zipped([(NOTEBOOK, nb), ("x/y", ""), *(("x", str(i)) for i in range(60))])}
    ),
}

ATTENTION = {
    "two-notebooks": files(lambda nb: {"mine.ipynb": nb, "copy.ipynb": other(nb)}, attention="different notebooks"),
    "two-of-one-name": files(
        lambda nb: {"a.zip": zipped([(NOTEBOOK, nb), (NOTEBOOK, other(nb))])}, attention="different notebooks"
    ),
    "other-assignment": Case(lambda room: {NOTEBOOK: another_release(room)}, attention="03-kmeans"),
    "other-course": files(
        lambda nb: {NOTEBOOK: json.dumps({"cells": [cell("print(1)")]}).encode()}, attention="none of the exercises"
    ),
    "pdf": files(lambda nb: {"01-distances.pdf": PDF}, attention="PDF"),
    "pdf-renamed": files(lambda nb: {NOTEBOOK: PDF}, attention="PDF"),
    "web-page": files(lambda nb: {NOTEBOOK: b"<!DOCTYPE html><html></html>"}, attention="web page"),
    "empty-file": files(lambda nb: {NOTEBOOK: b""}, attention="empty"),
    "empty-folder": files(lambda nb: {".DS_Store": b""}, attention="empty"),
    "cut-off": files(lambda nb: {NOTEBOOK: nb[: len(nb) // 2]}, attention="cut off"),
    "cut-off-beside-older": files(lambda nb: {NOTEBOOK: nb[:-99], "old.ipynb": other(nb)}, attention="older copy"),
    "cut-off-beside-blank": Case(
        lambda room: {NOTEBOOK: blank(room), "mine.ipynb": solved(room).saved()[:-99]}, attention="cut off"
    ),
    "cut-off-zip": files(lambda nb: {"a.zip": zipped({NOTEBOOK: nb})[:-30]}, attention="not a whole zip"),
    "notebook-escapes-zip": files(lambda nb: {"a.zip": zipped({f"../{NOTEBOOK}": nb})}, attention="outside"),
    "notebook-too-large": files(lambda nb: {"a.zip": zipped({NOTEBOOK: nb + b" " * 31 * 2**20})}, attention="30 MB"),
    "cell-too-large": edited(lambda n: n.append(E, "#" * 1_000_000), attention="1,000,000 characters"),
    "too-many-cells": edited(lambda n: n.insert(None, *[cell("")] * 2000), attention="too many cells"),
    "nested-too-deeply": files(lambda nb: {NOTEBOOK: b'{"cells":' + b"[" * 200_000}, attention="nested"),
}

CASES = CELLS | WRITTEN | PICTURED | ELSEWHERE | UNTOUCHED | FILES | ATTENTION
