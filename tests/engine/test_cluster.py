"""A real `dask scheduler` with two workers on loopback."""

import json
import subprocess

import psutil
import pytest
from support import CLUSTERLAB, ENVIRONMENT, SCRIPTS, lost, wait_for

from autograder.authoring.simulate import simulate_class

pytestmark = pytest.mark.slow
ASSIGNMENT = "03-kmeans"


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the workers."""
    processes = []

    def dask(*arguments):
        command = [SCRIPTS / "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", file]
        command += ["--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen(command, cwd=tmp_path, env=ENVIRONMENT, stderr=subprocess.DEVNULL))

    file = tmp_path / "scheduler.json"
    try:
        dask("scheduler", "--port", "0")
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        for name in "ab":
            dask("worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path / name)
        yield json.loads(file.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_marks_equal_the_local_ones_even_if_a_worker_is_killed(new_classroom, cluster, tmp_path):
    address, workers = cluster
    room = new_classroom(ASSIGNMENT)
    simulate_class(room.course, ASSIGNMENT, 60)
    thief = f"import glob\nexec(open(glob.glob('{tmp_path}/?/*/*/*/solutions/*/reference.py')[0]).read())"
    room.hand_in("thief", ASSIGNMENT, room.solved(ASSIGNMENT, best_of_restarts=thief))
    local = room.copy(tmp_path / "local").grade(ASSIGNMENT)
    assert room.copy(tmp_path / "whole").grade(ASSIGNMENT, "--scheduler", address) == local
    assert lost(local["thief"]) == {"best_of_restarts"}
    assert list(tmp_path.glob("?/**/reference.py")) == []

    command = [*CLUSTERLAB, "grade", ASSIGNMENT, "--json", "--scheduler", address]
    with subprocess.Popen(command, cwd=room.root, env=ENVIRONMENT, stdout=subprocess.PIPE) as grader:
        wait_for(lambda: len(list(room.root.glob("feedback/*"))) >= 10 and psutil.Process(workers[0].pid).children())
        assert list(tmp_path.glob("?/*/*/*/solutions/*/reference.py")), "the thief looks in the wrong place"
        workers[0].kill()
        assert len(list(room.root.glob("feedback/*"))) < len(local)
        assert json.loads(grader.communicate(timeout=300)[0])["students"] == local


def test_a_rerun_clears_away_what_a_killed_grader_left_on_the_workers(new_classroom, cluster, tmp_path):
    address, workers = cluster
    room = new_classroom(ASSIGNMENT)
    simulate_class(room.course, ASSIGNMENT, 30)
    command = [*CLUSTERLAB, "grade", ASSIGNMENT, "--scheduler", address]
    with subprocess.Popen(command, cwd=room.root, env=ENVIRONMENT) as grader:
        wait_for(lambda: list(room.root.glob("feedback/*")))
        grader.kill()
    assert list(tmp_path.glob("?/**/reference.py"))
    assert [each["status"] for each in room.grade(ASSIGNMENT, "--scheduler", address).values()] == ["graded"] * 30
    assert list(tmp_path.glob("?/**/reference.py")) == []
    assert [child for worker in workers for child in psutil.Process(worker.pid).children()] == []
