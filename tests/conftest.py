import shutil

import pytest
from filelock import FileLock
from support import CLUSTERLAB, Classroom, run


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


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)
