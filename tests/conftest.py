import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from filelock import FileLock
from support import CLUSTERLAB, Classroom, open_to_all, run


@pytest.fixture(scope="session")
def pristine(tmp_path_factory, worker_id):
    """One `clusterlab init` for all workers. Tests change only copies of it."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared if worker_id == "master" else shared.parent
    with FileLock(shared / "pristine.lock"):
        if not (shared / "pristine").exists():
            run([*CLUSTERLAB, "init", "pristine"], shared)
            (shared / "pristine" / ".clusterlab" / "seed").write_text("the-tests-own-secret-seed\n")
    return Classroom(shared / "pristine")


@pytest.fixture(scope="session")
def new_classroom(pristine, tmp_path_factory):
    """`new_classroom("03-kmeans")` is a fresh course that holds just that assignment."""
    return lambda *assignments: pristine.copy(tmp_path_factory.mktemp("room") / "course", *assignments)


@pytest.fixture(scope="session")
def open_python():
    """This environment's Python, in a place where other accounts can read its libraries."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield open_to_all(sys.prefix, Path(folder, "environment")) / "bin" / "python"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)
