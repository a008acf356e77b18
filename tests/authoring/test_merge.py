"""The three-way merge behind `clusterlab upgrade`."""

import json
import tomllib

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.authoring.merge import merge
from autograder.authoring.parts import fingerprint

INTRO = "Clusters are groups of points that lie close together"
OUTRO = "That is all for today so hand in your notebook"


def text(source, cell_id):
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": source}


def question(source, points):
    flags = {"grade_id": "why", "grade": True, "solution": True, "points": points}
    return text(source, "why") | {"metadata": {"nbgrader": flags}}


def merged(path, *versions):
    base, ours, theirs = (each if each is None else each.encode() for each in versions)
    result = merge(path, base and fingerprint(path, base), ours, theirs)
    return result.content and result.content.decode(), result.conflicts


def merged_cells(*versions):
    content, conflicts = merged("a.ipynb", *(json.dumps({"cells": cells, "nbformat_minor": 5}) for cells in versions))
    return json.loads(content)["cells"], conflicts


def sources(cells):
    return ["".join(cell["source"]) for cell in cells]


def test_a_saved_notebook_is_no_edit():
    code = {"cell_type": "code", "id": "a", "metadata": {}, "source": "x = 1\nx", "outputs": []}
    saved = code | {"source": ["x = 1\n", "x"], "outputs": [{"text": "1"}], "metadata": {"tags": [], "scrolled": True}}
    assert merged_cells([code], [saved], [text(INTRO, "b")]) == ([text(INTRO, "b")], [])


def test_edits_additions_and_deletions_survive_new_cell_ids():
    base = [text(INTRO, "0"), text("Delete me", "1"), text("Old words", "2"), text(OUTRO, "3")]
    ours = [text(INTRO + " in Graz", "0"), text("Mine", "4"), base[2], base[3]]
    theirs = [text(each, str(n)) for n, each in enumerate(["A title", INTRO, "Delete me", "Others", OUTRO])]
    cells, conflicts = merged_cells(base, ours, theirs)
    assert (sources(cells), conflicts) == (["A title", INTRO + " in Graz", "Mine", "Others", OUTRO], [])
    assert len({cell["id"] for cell in cells}) == len(cells)


def test_a_true_conflict_keeps_the_teachers_cell_and_is_listed():
    ours = [text(INTRO + " in Graz", "0"), text(OUTRO, "1")]
    theirs = [text("A title", "0"), text(INTRO + " in space", "1"), text(OUTRO, "2")]
    cells, [conflict] = merged_cells([text(INTRO, "0"), ours[1]], ours, theirs)
    assert sources(cells) == ["A title", INTRO + " in Graz", OUTRO]
    assert conflict == "both you and the new version changed “Clusters are groups of points that…”"


def test_new_words_and_the_teachers_points_do_not_conflict():
    assert merged_cells([question("Old", 2)], [question("Old", 5)], [question("New", 2)]) == ([question("New", 5)], [])
    cells, [conflict] = merged_cells([question("Old", 2)], [question("Old", 5)], [question("New", 3)])
    assert cells == [question("New", 5)]
    assert "the points of `why`" in conflict


def test_changes_to_different_lines_of_a_cell_both_stay():
    base, ours, theirs = (
        "import a\nfrom b import c",
        "import a\nfrom b import c\nimport z",
        "import a\nfrom b import c, d",
    )
    cells, conflicts = merged_cells(*([text(each, "0") | {"cell_type": "code"}] for each in (base, ours, theirs)))
    assert (sources(cells), conflicts) == (["import a\nfrom b import c, d\nimport z"], [])
    base = "x = 1\n\nTABLE = {\n    'a': 1,\n    'b': 2,\n}\n"
    ours, theirs = base.replace("}", "    'mine': 3,\n}"), base.replace("'a': 1", "'a': 7")
    assert merged("t.py", base, ours, theirs) == (ours.replace("'a': 1", "'a': 7"), [])


def test_code_added_to_lines_that_are_rewritten_is_a_conflict():
    base = "def f():\n    a = 1\n    b = 2\n    c = 3\n"
    ours, theirs = base + "    assert c\n", "def f():\n    pass\n"
    assert merged("t.py", base, ours, theirs) == (ours, ["both you and the new version changed `f`"])


def test_the_teachers_order_stays():
    a, b, c = (text(name, name) for name in "abc")
    assert sources(merged_cells([a, b], [b, a], [a, c, b])[0]) == ["b", "a", "c"]


def test_added_checks_stay_with_the_imports_that_they_need():
    base = "import math\nimport os\n\n\ndef test_a():\n    assert math.pi and os\n"
    mine = "\n\n# Mine\ndef test_mine():\n    assert math.e\n"
    theirs = "import sys\n\n\ndef test_a():\n    assert sys\n\n\ndef test_b():\n    pass\n"
    assert merged("t.py", base, base + mine, theirs) == ("import math\n" + theirs + mine, [])


def test_tables_and_sections_merge_one_by_one():
    base = '[a]\nhint = "old"\n\n[[b.items]]\nx = 1\n\n[[b.items]]\nx = 2\n'
    content, conflicts = merged("r.toml", base, base.replace("x = 2", "x = 3"), base.replace("old", "new"))
    assert (tomllib.loads(content), conflicts) == ({"a": {"hint": "new"}, "b": {"items": [{"x": 1}, {"x": 3}]}}, [])
    base = "## a\none\n## b\ntwo\n"
    assert merged("m.md", base, base.replace("one", "1"), base.replace("two", "2")) == ("## a\n1\n## b\n2\n", [])


def test_whole_files():
    assert merged("d.csv", "1\n", "1\r\n", "2\n") == ("2\n", [])
    assert merged("d.csv", "1\n", None, "1\n") == (None, [])
    assert merged("d.csv", "1\n", "1\n", None) == (None, [])
    for base, ours, theirs in [("1", "2", "3"), ("1", "2", None), ("1", None, "3"), (None, "2", "3")]:
        content, conflicts = merged("d.csv", base, ours, theirs)
        assert (content, len(conflicts)) == (ours, 1)
    assert merged("t.py", "a = 1", "a = (", "a = 2")[0] == "a = ("


STEPS = st.lists(st.sampled_from(["keep", "keep", "edit", "rewrite", "delete", "add"]), min_size=6, max_size=6)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(STEPS, STEPS, st.booleans())
def test_no_edit_is_lost_and_no_news_is_dropped_in_silence(our_steps, their_steps, renumbered):
    base = [text(f"w{n} x{n} y{n} z{n}", str(n)) for n in range(6)]

    def version(steps, who):
        cells = []
        for cell, step in zip(base, steps, strict=True):
            own = f"{who}{cell['id']}"
            edited, rewritten = text(f"{cell['source']} {own}", cell["id"]), text(own, cell["id"])
            results = {"keep": [cell], "edit": [edited], "rewrite": [rewritten], "add": [cell, text(own, own)]}
            cells += results.get(step, [])
        return cells

    ours, theirs = version(our_steps, "our"), version(their_steps, "new")
    if renumbered:
        theirs = [cell | {"id": str(n)} for n, cell in enumerate(theirs)]
    cells, conflicts = merged_cells(base, ours, theirs)
    result, old = sources(cells), set(sources(base))
    assert len(set(result)) == len({cell["id"] for cell in cells}) == len(cells)
    assert set(sources(ours)) - old <= set(result)
    assert len(set(sources(theirs)) - old - set(result)) <= len(conflicts)
    assert old & set(result) == old & set(sources(ours)) & set(sources(theirs))
