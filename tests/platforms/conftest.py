import io
import json
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from shutil import copytree

import pytest
from lab import running_lab  # noqa: F401 - a fixture
from support import Classroom

from autograder.authoring.simulate import signature

DISTANCES = "01-distances"

# Right only if the seed cannot be read, so full marks show that the sandbox was on.
SEED_READER = """
def manhattan(a, b):
    try:
        open({seed!r}).read()
    except PermissionError:
        return float(np.abs(a - b).sum())
    return -1.0
"""


@pytest.fixture(scope="session")
def mixed_class():
    """Hands in one of each kind to 01-distances, and returns the contents by student."""

    def hand_in(room):
        def solved(student):
            return json.dumps(room.solved(DISTANCES, **signature(student))).encode()

        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as file:
            file.writestr(f"work/{DISTANCES}.ipynb", solved("zipped"))
        reader = SEED_READER.format(seed=str(room.root / ".clusterlab" / "seed"))
        wrong = "def manhattan(a, b):\n    return float(abs((a - b).sum()))"
        hand_ins = {
            "right": (solved("right"), None),
            "blank": (room.blank(DISTANCES), None),
            "wrong": (room.solved(DISTANCES, manhattan=wrong), None),
            "renamed": (solved("renamed"), "my homework (1).ipynb"),
            "zipped": (archive.getvalue(), "work.zip"),
            "unreadable": (solved("unreadable")[:500], None),
            "reader": (room.solved(DISTANCES, manhattan=reader), None),
        }
        return {student: room.hand_in(student, DISTANCES, *each) for student, each in hand_ins.items()}

    return hand_in


@pytest.fixture(scope="session")
def example_course():
    """Copies the course from nbgrader's user guide, which has no settings file."""
    guide = Path(distribution("nbgrader").locate_file("nbgrader/docs/source/user_guide"))

    def copy(root):
        copytree(guide / "source" / "ps1", root / "source" / "ps1")
        copytree(guide / "submitted", root / "submitted")
        return Classroom(root)

    return copy
