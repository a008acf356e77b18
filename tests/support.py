"""A scratch course, driven through the command line as a teacher would."""

import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

from autograder.authoring.simulate import MODEL_NAME, answered, model_answers
from autograder.model.course import Course

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = Path(sysconfig.get_path("scripts"))
ENVIRONMENT = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}", "COLUMNS": "200"}
CLUSTERLAB = [sys.executable, "-P", "-m", "autograder"]
ASSIGNMENTS = sorted(folder.name for folder in (ROOT / "source").iterdir())


def run(command, cwd, ok=True, **options):
    options = {"env": ENVIRONMENT, "timeout": 600, **options}
    done = subprocess.run([str(part) for part in command], cwd=cwd, capture_output=True, text=True, **options)
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def open_to_all(folder, spare_place):
    """The folder itself, or a copy if the way to it leads through one like root's home."""
    folder = Path(folder).resolve()
    if all(each.stat().st_mode & stat.S_IXOTH for each in (folder, *folder.parents)):
        return folder
    return shutil.copytree(folder, spare_place, symlinks=True, copy_function=link_or_copy)


class Classroom:
    def __init__(self, root):
        self.root = root

    @property
    def course(self):
        return Course(self.root)

    def copy(self, target, *assignments):
        """A course of its own that holds only these assignments, or all."""
        others = {name for name in ASSIGNMENTS if assignments and name not in assignments}
        shutil.copytree(self.root, target, symlinks=True, ignore=lambda _, names: others & set(names))
        return Classroom(target)

    def configure(self, **settings):
        with (self.root / "nbgrader_config.py").open("a") as file:
            file.writelines(f"c.Clusterlab.{name} = {value!r}\n" for name, value in settings.items())

    def clusterlab(self, *arguments, ok=True, **options):
        return run([*CLUSTERLAB, *arguments], self.root, ok, **options)

    def nbgrader(self, *arguments, ok=True):
        return run([SCRIPTS / "nbgrader", *arguments], self.root, ok)

    def grade(self, assignment, *arguments):
        return json.loads(self.clusterlab("grade", assignment, *arguments, "--json").stdout)["students"]

    def blank(self, assignment):
        return answered(self.course, assignment, {})

    def solved(self, assignment, **answers):
        """The release with the model answers, written ones included, except for those given by cell ID."""
        return answered(self.course, assignment, model_answers(self.course, assignment) | answers)

    def hand_in(self, student, assignment, content, name=None):
        path = self.root / "submitted" / student / assignment / (name or f"{assignment}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, bytes):
            # Her own name, for the personal tasks. It stands in a Python string inside JSON.
            signed = json.dumps(json.dumps(student, ensure_ascii=False)[1:-1])[1:-1]
            content = json.dumps(content, indent=1).replace(MODEL_NAME, signed).encode()
        path.write_bytes(content)
        return path

    def page(self, student, assignment):
        return self.root / "feedback" / student / assignment / f"{assignment}.html"


def scores(result):
    return {name: exercise["score"] for name, exercise in result["exercises"].items()}


def lost(result):
    """The exercises below full marks, of a student who was graded."""
    assert result["status"] == "graded", result["notes"]
    return {name for name, each in result["exercises"].items() if each["score"] < each["max_score"]}
