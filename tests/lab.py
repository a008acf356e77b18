"""`clusterlab lab` as a test's server, and a browser that reaches nothing else."""

import contextlib
import json
import os
import re
import socket
import subprocess
import urllib.request
from urllib.parse import urlsplit

import psutil
import pytest
from support import CLUSTERLAB, wait_for

PATIENCE_SECONDS = 180


def free_port():
    """Two test workers would both take the default port."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def is_listening(process):
    assert process.poll() is None
    return any(each.status == psutil.CONN_LISTEN for each in psutil.Process(process.pid).net_connections())


def offline_page(browser, url):
    """In a browser profile of its own, cut off from every other server."""
    context = browser.new_context(viewport={"width": 1400, "height": 1000})
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    context.route(lambda address: not address.startswith(url + "/"), lambda route: route.abort())
    return context.new_page()


class Lab:
    def __init__(self, process, home, url, token):
        self.process, self.home, self.url, self.token = process, home, url, token

    def request(self, path, method="GET", token=True, body=None):
        headers = {"Authorization": f"token {self.token}"} if token else {}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=PATIENCE_SECONDS) as response:
            return json.load(response)

    def page(self, browser):
        """Signed in at the desk."""
        page = offline_page(browser, self.url)
        page.goto(f"{self.url}/desk?token={self.token}")
        return page


@pytest.fixture(scope="session")
def running_lab(tmp_path_factory):
    """`clusterlab lab`, with an empty home folder and an environment that is not activated."""

    @contextlib.contextmanager
    def start(room, personal_config="", after=None):
        """With `after`, in the home folder and on the port of that earlier one."""
        home = after.home if after else tmp_path_factory.mktemp("home")
        (home / ".jupyter").mkdir(exist_ok=True)
        (home / ".jupyter" / "jupyter_server_config.py").write_text(personal_config)
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("JUPYTER", "XDG_", "VIRTUAL_ENV"))}
        environment |= {"HOME": str(home), "PATH": os.defpath}
        log = home / "lab.log"
        port = urlsplit(after.url).port if after else free_port()
        with log.open("w") as file:
            command = [*CLUSTERLAB, "lab", "--no-browser", "--port", str(port)]
            process = subprocess.Popen(
                command, cwd=room.root, env=environment, stdin=subprocess.DEVNULL, stdout=file, stderr=file
            )

        def address():
            # Jupyter prints its address a moment before it listens.
            return is_listening(process) and re.search(
                r"(http://127\.0\.0\.1:\d+)/desk\?token=(\w+)\s", log.read_text()
            )

        try:
            yield Lab(process, home, *wait_for(address, PATIENCE_SECONDS).groups())
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE_SECONDS)
            finally:
                process.kill()
                print(log.read_text())

    return start
