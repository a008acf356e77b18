"""`clusterlab upgrade` and `init --from`, on a small course whose next version the tests make up."""

import json
import os
import shutil
import stat

import pytest
from click.testing import CliRunner

from autograder.authoring import new_course
from autograder.cli import main
from autograder.model.course import Course
from autograder.term import upgrade, upgrade_plan

GENERATORS = "def size():\n    return 3\n"


def notebook(*texts):
    flags = {"grade_id": "why", "grade": True, "solution": True, "locked": False, "points": 2, "schema_version": 3}
    cells = [{"cell_type": "markdown", "id": f"c{n}", "metadata": {}, "source": text} for n, text in enumerate(texts)]
    cells.append({"cell_type": "markdown", "id": "why", "metadata": {"nbgrader": flags}, "source": "Because."})
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


OLD = {
    "nbgrader_config.py": 'c.CourseDirectory.course_id = "clusterlab"\n',
    "source/one/one.ipynb": notebook("One", "Read data/a.csv"),
    "source/two/two.ipynb": notebook("Two", "Some words", "Last words"),
    "solutions/one/test_checks.py": "from generators import size\n",
    "solutions/two/marking.md": "Old notes\n",
    "datasets/a.csv": "1\n",
    "datasets/b.csv": "1\n",
    "datasets/generators.py": GENERATORS,
}
NEW = {path: text for path, text in OLD.items() if not path.endswith(".md")} | {
    "source/one/one.ipynb": notebook("One, improved", "Read data/a.csv"),
    "source/two/two.ipynb": notebook("Two, improved", "Some words", "Last words, improved"),
    "source/three/three.ipynb": notebook("Three"),
    "datasets/a.csv": "2\n",
    "datasets/b.csv": "2\n",
    "datasets/generators.py": GENERATORS.replace("3", "4") + "\n\ndef more():\n    return 5\n",
}


def encoded(files):
    return lambda: {path: text.encode() for path, text in files.items()}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(new_course, "bundled_files", encoded(OLD))
        return new_course.make_course(tmp_path_factory.mktemp("made") / "course").root


@pytest.fixture
def root(made, tmp_path, monkeypatch):
    root = shutil.copytree(made, tmp_path / "course", symlinks=True)
    monkeypatch.chdir(root)
    monkeypatch.setattr(upgrade_plan, "bundled_files", encoded(NEW))
    # These lessons have nothing for the judge to mark. The course from the first version tests that.
    monkeypatch.setattr(upgrade, "require_full_marks", lambda *_: None)
    return root


def clusterlab(*arguments, ok=True):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert (result.exit_code == 0) == ok, result.output
    return result.output


def lessons(root):
    files = [path for top in ("source", "solutions", "datasets") for path in (root / top).rglob("*") if path.is_file()]
    return {path.relative_to(root).as_posix(): path.read_text() for path in [*files, root / "nbgrader_config.py"]}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_it_shows_then_upgrades_then_undoes(root):
    before = lessons(root)
    shown = clusterlab("upgrade")
    assert "two\n  changed: two.ipynb\n  removed: marking.md\n" in shown
    assert lessons(root) == before
    clusterlab("upgrade", "--yes")
    assert lessons(root) == NEW | {"nbgrader_config.py": before["nbgrader_config.py"]}
    assert "Three" in (root / "release/three/three.ipynb").read_text()
    assert clusterlab("upgrade") == "Nothing to upgrade.\n"

    edit(root / "source/two/two.ipynb", "Some words", "A later edit")
    assert "edited-since" in clusterlab("upgrade", "--undo")
    assert lessons(root) == before
    assert not (root / "source/three").exists() and not (root / "release/three").exists()
    [kept] = root.glob(".clusterlab/upgrades/*/edited-since/source/two/two.ipynb")
    assert "A later edit" in kept.read_text()
    assert clusterlab("upgrade") == shown
    assert "no upgrade to undo" in clusterlab("upgrade", "--undo", ok=False)


def test_edits_stay_and_a_conflict_is_listed_once(root):
    master = root / "source/two/two.ipynb"
    edit(master, "Some words", "My words")
    edit(master, "Last words", "Last words, mine")
    printed = clusterlab("upgrade", "--yes")
    assert "source/two/two.ipynb: both you and the new version changed “Last words, mine…”" in printed
    cells = json.loads(master.read_text())["cells"]
    assert [cell["source"] for cell in cells] == ["Two, improved", "My words", "Last words, mine", "Because."]
    assert clusterlab("upgrade") == "Nothing to upgrade.\n"


@pytest.mark.parametrize("sign", ["exchange/course/outbound/one/x", "outbox/one.zip", "submitted/ann/one/one.ipynb"])
def test_an_assignment_in_use_stays_with_all_that_it_uses_until_asked(root, sign):
    (root / sign).parent.mkdir(parents=True, exist_ok=True)
    (root / sign).touch()
    assert "one stays as it is: students have it" in clusterlab("upgrade", "--yes")
    now = lessons(root)
    assert all(now[path] == OLD[path] for path in ("source/one/one.ipynb", "datasets/a.csv"))
    assert all(now[path] == NEW[path] for path in ("source/two/two.ipynb", "datasets/b.csv"))
    assert now["datasets/generators.py"] == NEW["datasets/generators.py"].replace("4", "3")

    assert "Release it again" in clusterlab("upgrade", "--yes", "--released", "one")
    assert lessons(root) == NEW | {"nbgrader_config.py": now["nbgrader_config.py"]}
    assert "add --released one" in clusterlab("upgrade", "--undo", ok=False)


def test_nothing_changes_if_a_merged_assignment_does_not_build(root):
    edit(root / "source/two/two.ipynb", "Some words", "### BEGIN SOLUTION")
    before = lessons(root)
    assert "add --skip two" in clusterlab("upgrade", "--yes", ok=False)
    assert lessons(root) == before
    clusterlab("upgrade", "--yes", "--skip", "two")
    assert [lessons(root)[path] for path in ("source/one/one.ipynb", "source/two/two.ipynb")] == [
        NEW["source/one/one.ipynb"],
        before["source/two/two.ipynb"],
    ]


def test_removed_and_own_assignments_are_left_alone(root):
    (root / "source/two").rename(root / "source/three")
    assert "three stays as it is: it is your own" in clusterlab("upgrade", "--yes")
    assert [path.name for path in Course(root).masters("three")] == ["two.ipynb"]
    assert Course(root).assignments() == ["one", "three"]


def test_an_upgrade_that_was_killed_is_taken_back(root, monkeypatch):
    before = lessons(root)
    with monkeypatch.context() as killed:
        killed.setattr(upgrade, "_rebuild", lambda *_: 1 / 0)
        killed.setattr(upgrade, "_restore", lambda *_: None)
        with pytest.raises(ZeroDivisionError):
            clusterlab("upgrade", "--yes")
    assert lessons(root) != before
    assert "was interrupted" in clusterlab("upgrade")
    assert lessons(root) == before


def test_the_next_term_has_the_lessons_and_settings_and_no_students(root, tmp_path):
    edit(root / "source/two/two.ipynb", "Some words", "My words")
    (root / "solutions/two/rubric.toml").write_text("# mine\n")
    with (root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Clusterlab.late_percent_per_day = 7\nc.CourseDirectory.root = '{root}'\n")
    for path in ("submitted/Zenobia/one/one.ipynb", "marks.csv", "reports/one.html"):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text("Zenobia")
    (root / "source/draft").mkdir()
    (root / "source/draft/draft.ipynb").write_text("{")

    folder = tmp_path / "next" / "course"
    assert "Copied, but not built: draft/draft.ipynb" in clusterlab("init", folder, "--from", root)
    old, new = Course(root), Course(folder)
    assert (new.root, new.settings.late_percent_per_day) == (folder, 7)
    assert new.seed != old.seed and new.id != old.id
    assert lessons(folder) | {"nbgrader_config.py": ""} == lessons(root) | {"nbgrader_config.py": ""}
    assert not [path for path in folder.rglob("*") if path.is_file() and b"Zenobia" in path.read_bytes()]
    os.chdir(folder)
    assert "two, with your edits" in clusterlab("upgrade")


def test_a_next_term_that_would_share_the_gradebook_is_not_made(root, tmp_path):
    (root / "nbgrader_config.py").write_text(f"c.CourseDirectory.db_url = 'sqlite:///{tmp_path}/marks.db'\n")
    assert "both terms would share" in clusterlab("init", tmp_path / "next", "--from", root, ok=False)
    assert "not a course folder" in clusterlab("init", tmp_path / "next", "--from", tmp_path, ok=False)
    assert not (tmp_path / "next").exists()


def test_a_new_course_is_private(made):
    folders = [path for path in made.iterdir() if path.is_dir()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in folders} == {0o700}
    assert {"/*.csv", "/*.zip", "*.bak"} <= set((made / ".gitignore").read_text().split())
