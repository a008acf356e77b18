"""A real `dask scheduler` with two workers on loopback."""

import json
import shlex
import shutil
import socket
import stat
import subprocess
from types import SimpleNamespace
from unittest import mock

import psutil
import pytest
from support import CLUSTERLAB, ENVIRONMENT, SCRIPTS, lost, wait_for

from autograder.authoring.current import ensure_built
from autograder.authoring.simulate import simulate_class
from autograder.judge.job import Job
from autograder.model.errors import UserError
from autograder.platforms import dask_tls

ASSIGNMENT = "03-kmeans"
ONE_THREAD_ON_LOOPBACK = ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]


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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:8786", "localhost:8786", "tcp://[::1]:1", "tls://grader.invalid"])
def test_loopback_and_tls_are_accepted(address):
    assert dask_tls.require_protected([address]) is None


@pytest.mark.parametrize(
    "address",
    [
        "tcp://192.0.2.1:8786",
        "grader.invalid:8786",
        "ws://grader.invalid:8786",
        "tcp://0.0.0.0:8786",
        "tcp://[::]:8786",
        "tcp://:8786",
        "tcp://localhost.invalid:8786",
        "tcp://127.0.0.1@grader.invalid:8786",
        "tcp://grader.invalid/127.0.0.1:8786",
    ],
)
def test_anything_else_is_refused_with_no_connection(address, monkeypatch):
    from autograder.platforms import dask

    monkeypatch.setattr(dask.distributed, "Client", lambda *_, **__: pytest.fail("it tried to connect"))
    with pytest.raises(UserError, match=r"without TLS.*clusterlab dask HOST"):
        next(dask.grade_on_cluster(None, [], address))


@pytest.mark.parametrize("hosts", [("0.0.0.0", "127.0.0.1"), ("127.0.0.1", "0.0.0.0")], ids=["scheduler", "worker"])
def test_a_cluster_that_also_listens_elsewhere_is_sent_nothing(new_classroom, monkeypatch, hosts):
    from autograder.platforms import dask

    client = mock.MagicMock()
    client.__enter__.return_value = client
    client.__exit__.return_value = False
    listener, worker = (SimpleNamespace(listen_address=f"tcp://{host}:8786") for host in hosts)
    client.run_on_scheduler = lambda function: function(SimpleNamespace(listeners=[listener]))
    client.run = lambda function, **_: {"worker": function(worker)}
    monkeypatch.setattr(dask.distributed, "Client", lambda *_, **__: client)
    course = new_classroom(ASSIGNMENT).course
    job = Job.of(course, ensure_built(course, ASSIGNMENT), sandbox=True)
    with pytest.raises(UserError, match=r"0\.0\.0\.0:8786 is open to other machines"):
        next(dask.grade_on_cluster(job, [], "tcp://127.0.0.1:8786"))
    client.register_plugin.assert_not_called()


@pytest.mark.slow
def test_the_printed_commands_make_a_cluster_for_this_key_alone(new_classroom, tmp_path):
    name = "01-distances"
    room = new_classroom(name)
    room.hand_in("anna", name, room.solved(name, manhattan="def manhattan(a, b):\n    return -1.0"))
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    address = f"tls://127.0.0.1:{port}"
    assert "has no key" in room.clusterlab("grade", name, "--scheduler", address, ok=False).stderr
    printed = room.clusterlab("dask", "127.0.0.1", "--port", port).stdout
    scheduler, worker, grade = (shlex.split(line) for line in printed.splitlines() if line.startswith("  "))
    key = dask_tls.key_file(room.root)
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    shutil.copy(key, tmp_path)
    commands = (scheduler, [*worker, *ONE_THREAD_ON_LOOPBACK, "--local-directory", tmp_path])
    processes = [subprocess.Popen(each, cwd=tmp_path, env=ENVIRONMENT, stderr=subprocess.DEVNULL) for each in commands]
    try:
        wait_for(lambda: any(each.laddr.port == port for each in psutil.Process(processes[0].pid).net_connections()))
        assert lost(room.grade(name, *grade[-2:])["anna"]) == {"manhattan"}
        listening = [c for p in processes for c in psutil.Process(p.pid).net_connections() if c.status == "LISTEN"]
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}

        room.clusterlab("dask", "127.0.0.1", "--renew")
        (line,) = room.clusterlab("grade", name, "--force", *grade[-2:], ok=False).stderr.splitlines()
        assert "this course's key" in line
    finally:
        for process in processes:
            process.kill()
            process.wait()
