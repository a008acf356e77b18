"""clusterlab as teachers install it: outside the checkout, and without root's rights."""

import json
import os
import shutil
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest
from support import ASSIGNMENTS, ROOT, Classroom, lost, open_to_all, run

pytestmark = pytest.mark.slow

NAME = "01-distances"
NOBODY = 65534
LIBRARIES = Path(sysconfig.get_path("purelib"))
PROJECT = [".ci", ".gitignore", "autograder", "datasets", "release", "solutions", "source"]
PROJECT += ["nbgrader_config.py", "pyproject.toml", "README.md"]

ARCHIVE_READER = """
def manhattan(a, b):
    try:
        open({archive!r}, "rb").read(1)
    except PermissionError:
        return float(np.abs(a - b).sum())
    return -1.0
"""


class Installation:
    """A new environment that borrows only the dependencies from the one that runs the tests."""

    def __init__(self, folder, python, requirement, libraries=LIBRARIES):
        self.folder, self.scripts = folder, folder / "venv" / "bin"
        self.options = {"env": {"PATH": os.defpath, "HOME": str(folder), "LANG": "C.UTF-8"}}
        self.options["env"] |= {k: v for k, v in os.environ.items() if k.startswith(("OPENBLAS_", "LD_LIBRARY"))}
        run([python, "-m", "venv", "--without-pip", "venv"], folder)
        (packages,) = (folder / "venv" / "lib").glob("*/site-packages")
        self.package = packages / "autograder"
        (packages / "dependencies.pth").write_text(f"{libraries}\n")
        install = ["install", "--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed", requirement]
        self.run("python", "-m", "pip", "--no-cache-dir", *install)
        # Their own installation would have made these.
        for script, module in (("nbgrader", "nbgrader.apps.nbgraderapp"), ("alembic", "alembic.config")):
            (self.scripts / script).write_text(f"#!{self.scripts / 'python'}\nfrom {module} import main\nmain()\n")
            (self.scripts / script).chmod(0o755)

    def run(self, program, *arguments, cwd="."):
        return run([self.scripts / program, *arguments], self.folder / cwd, **self.options)

    def released_course(self):
        assert self.run("python", "-c", "import autograder; print(*autograder.__path__)").stdout == f"{self.package}\n"
        self.run("clusterlab", "init", "my course")
        self.run("clusterlab", "release", NAME, cwd="my course")
        room = Classroom(self.folder / "my course")
        assert room.course.assignments() == ASSIGNMENTS
        assert (self.package / "course.zip").is_file()
        reader = ARCHIVE_READER.format(archive=str(self.package / "course.zip"))
        room.hand_in("right", NAME, room.solved(NAME))
        room.hand_in("blank", NAME, room.blank(NAME))
        room.hand_in("reader", NAME, room.solved(NAME, manhattan=reader))
        return room

    def assert_fair_marks(self, room):
        results = json.loads(self.run("clusterlab", "grade", NAME, "--json", cwd=room.root).stdout)["students"]
        assert not lost(results["right"])
        assert not lost(results["reader"]), "the submission could read the installed solutions"
        assert (results["blank"]["status"], results["blank"]["score"]) == ("graded", 0)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The project as it is now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    for name in PROJECT:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "The project"]):
        run([*git, *command], folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """By way of the source distribution, and from a checkout that has been used as a course."""
    for secret in (".clusterlab/seed", "gradebook.db", f"submitted/anna/{NAME}/{NAME}.ipynb"):
        (repository / secret).parent.mkdir(parents=True, exist_ok=True)
        (repository / secret).write_text("private")
    folder = tmp_path_factory.mktemp("dist")
    run([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, repository], folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_one_package_and_just_the_course(wheel):
    with zipfile.ZipFile(wheel) as outer, zipfile.ZipFile(outer.open("autograder/course.zip")) as course:
        assert {name.split("/")[0] for name in outer.namelist() if ".dist-info/" not in name} == {"autograder"}
        tops = {name.split("/")[0] for name in course.namelist()}
        assert tops == {"source", "solutions", "datasets", "nbgrader_config.py"}
        # `build` links these to the release; copies would go stale.
        assert not [name for name in course.namelist() if name.startswith("source/") and "/selfcheck/" in name]
        assert not [name for name in course.namelist() if name.startswith(f"source/{NAME}/data/")]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_runs_a_course(origin, wheel, repository, tmp_path):
    installed = Installation(tmp_path, sys.executable, wheel if origin == "wheel" else f"git+{repository.as_uri()}")
    assert "30 graded now" in installed.run("clusterlab", "demo").stdout
    assert len(list((tmp_path / "demo" / "feedback").glob("*/*/*.html"))) == 30
    room = installed.released_course()
    installed.assert_fair_marks(room)
    installed.run("clusterlab", "gradescope", NAME, "-o", "../bundle.zip", cwd=room.root)
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert "engine/autograder/judge/judge.py" in bundle.namelist()
        assert "engine/autograder/course.zip" not in bundle.namelist()


@pytest.mark.skipif(os.geteuid() != 0, reason="all other tests already run as an ordinary user")
def test_an_ordinary_user_can_grade(wheel):
    with tempfile.TemporaryDirectory() as folder:
        # The environment's `python` is a link, and its way may lead through root's home even if its end does not.
        interpreter = Path(sys.executable).resolve()
        prefix = open_to_all(interpreter.parents[1], Path(folder, "python"))
        libraries = open_to_all(LIBRARIES, Path(folder, "site-packages"))
        installed = Installation(Path(folder), prefix / "bin" / interpreter.name, wheel, libraries)
        # A Python that was moved no longer finds its own shared library.
        installed.options["env"].setdefault("LD_LIBRARY_PATH", str(prefix / "lib"))
        os.chown(folder, NOBODY, NOBODY)
        installed.options |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        room = installed.released_course()
        installed.run("nbgrader", "autograde", NAME, cwd=room.root)
        assert room.page("right", NAME).stat().st_uid == NOBODY
        assert "0 graded now, 3 unchanged" in installed.run("clusterlab", "grade", NAME, cwd=room.root).stdout
        installed.assert_fair_marks(room)
        shutil.rmtree(room.root / "autograded")
        installed.assert_fair_marks(room)
