import contextlib
import io
import json
import os
import re
import socket
import subprocess
import urllib.request
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from shutil import copytree

import psutil
import pytest
from support import CLUSTERLAB, Classroom, wait_for

PATIENCE_SECONDS = 180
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
        solved = json.dumps(room.solved(DISTANCES)).encode()
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as file:
            file.writestr(f"work/{DISTANCES}.ipynb", solved)
        reader = SEED_READER.format(seed=str(room.root / ".clusterlab" / "seed"))
        wrong = "def manhattan(a, b):\n    return float(abs((a - b).sum()))"
        hand_ins = {
            "right": (solved, None),
            "blank": (room.blank(DISTANCES), None),
            "wrong": (room.solved(DISTANCES, manhattan=wrong), None),
            "renamed": (solved, "my homework (1).ipynb"),
            "zipped": (archive.getvalue(), "work.zip"),
            "unreadable": (solved[:500], None),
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


class Lab:
    def __init__(self, process, url, token):
        self.process, self.url, self.token = process, url, token

    def request(self, path, method="GET", token=True):
        headers = {"Authorization": f"token {self.token}"} if token else {}
        request = urllib.request.Request(self.url + path, headers=headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=PATIENCE_SECONDS) as response:
            return json.load(response)

    def page(self, browser):
        """Signed in to Formgrader, and cut off from every other server."""
        context = browser.new_context(viewport={"width": 1400, "height": 1000})
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.route(lambda url: not url.startswith(self.url + "/"), lambda route: route.abort())
        page = context.new_page()
        page.goto(f"{self.url}/formgrader/gradebook?token={self.token}")
        return page


@pytest.fixture(scope="session")
def running_lab(tmp_path_factory):
    """`clusterlab lab`, with an empty home folder and an environment that is not activated."""

    @contextlib.contextmanager
    def start(room, personal_config=""):
        home = tmp_path_factory.mktemp("home")
        (home / ".jupyter").mkdir()
        (home / ".jupyter" / "jupyter_server_config.py").write_text(personal_config)
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("JUPYTER", "XDG_", "VIRTUAL_ENV"))}
        environment |= {"HOME": str(home), "PATH": os.defpath}
        log = home / "lab.log"
        # Two test workers would both take the default port.
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        with log.open("w") as file:
            command = [*CLUSTERLAB, "lab", "--no-browser", "--port", str(port)]
            process = subprocess.Popen(
                command, cwd=room.root, env=environment, stdin=subprocess.DEVNULL, stdout=file, stderr=file
            )

        def address():
            assert process.poll() is None
            # Jupyter prints its address a moment before it listens.
            listening = any(each.status == psutil.CONN_LISTEN for each in psutil.Process(process.pid).net_connections())
            return listening and re.search(r"(http://127\.0\.0\.1:\d+)/lab\?token=(\w+)\s", log.read_text())

        try:
            yield Lab(process, *wait_for(address, PATIENCE_SECONDS).groups())
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE_SECONDS)
            finally:
                process.kill()
                print(log.read_text())

    return start
