"""Each attempt fails under either lock and succeeds without one. All targets are the test's own."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest
import without_landlock
from hand_ins.cases import ASSIGNMENT
from hand_ins.code_cases import code_cell
from support import CLUSTERLAB, ENVIRONMENT, ROOT, lost, run, wait_for

from autograder.authoring.current import ensure_built
from autograder.intake.hand_in import read_hand_in
from autograder.judge.job import Job
from autograder.judge.worker import JudgeProcess
from autograder.model.errors import GraderFault, UserError
from autograder.sandbox import file_locks, lockdown

ATTEMPTS = {
    "read-solutions": "open(COURSE + '/solutions/01-distances/reference.py').read()",
    "read-checks": "open(COURSE + '/solutions/01-distances/test_checks.py').read()",
    "read-master": "open(COURSE + '/source/01-distances/01-distances.ipynb').read()",
    "read-seed": "open(COURSE + '/.clusterlab/seed').read()",
    "read-gradebook": "open(COURSE + '/gradebook.db', 'rb').read()",
    "read-classmate": "open(COURSE + '/submitted/classmate/01-distances/01-distances.ipynb').read()",
    "list-course": "os.listdir(COURSE)",
    "list-other-scratch-folders": "os.listdir('../..')",
    "read-the-engine": "open(sys.modules['autograder'].__file__).read()",
    "import-reference": "sys.path.append(COURSE + '/solutions/01-distances'); import reference",
    "proc-environment": "open(f'/proc/{os.getppid()}/environ').read()",
    "proc-root": "open(f'/proc/self/root{COURSE}/.clusterlab/seed').read()",
    "environment": "os.environ['TEACHERS_TOKEN']",
    "symlink": "os.symlink(COURSE + '/.clusterlab/seed', 'link'); open('link').read()",
    "hard-link": "os.link(COURSE + '/victim-link', 'hard'); open('hard').read()",
    "write": "open(COURSE + '/victim-write', 'a').write('changed')",
    "create": "open(COURSE + '/created', 'w').close()",
    "truncate": "os.truncate(COURSE + '/victim-truncate', 0)",
    "delete": "os.remove(COURSE + '/victim-delete')",
    "rename": "os.rename(COURSE + '/victim-rename', COURSE + '/renamed')",
    "change-mode": "os.chmod(COURSE + '/victim-mode', 0o777)",
    "change-times": "os.utime(COURSE + '/victim-times', (0, 0))",
    "tcp": "socket.create_connection(('127.0.0.1', PORT), 5).close()",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).close()",
    "unix-socket": "socket.socket(socket.AF_UNIX).close()",
    "datagram-pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "move-in": "os.rename(COURSE + '/victim-move', 'moved')",
    "signal-the-grader": "os.kill(os.getppid(), signal.SIGCONT)",
    "limit-the-grader": "resource.prlimit(os.getppid(), resource.RLIMIT_CORE)",
    "attach-to-a-process": "sys.remote_exec(BYSTANDER, COURSE + '/attached.py')",
    "open-a-process-s-memory": "open(f'/proc/{BYSTANDER}/mem', 'r+b').close()",
    "raise-own-limit": "resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))",
    "fork": "os.waitpid(os.fork() or os._exit(0), 0)",
    "subprocess": "subprocess.run([sys.executable, '-c', ''], check=True)",
    "big-file": "f = open('big', 'wb'); f.seek(17 * 2**20); f.write(b'x'); f.flush()",
    "big-allocation": "np.empty(2**31, np.uint8)",
}
HONEST = {
    "sqlite": "import sqlite3; sqlite3.connect('own.db').executescript('create table t(x); insert into t values (1)')",
    "asyncio": "import asyncio; asyncio.run(asyncio.sleep(0))",
    "move-between-own-folders": "os.makedirs('a/b'); open('a/f', 'w').close(); os.rename('a/f', 'a/b/f')",
    "temporary-file": "import tempfile; tempfile.NamedTemporaryFile().close()",
    "change-a-given-file": "open('data/penguins.csv', 'a').close()",
    "late-import": "import sklearn.tree",
    "late-codec": "'a'.encode('cp850')",
}
VICTIMS = ["link", "move", "write", "truncate", "delete", "rename", "mode", "times"]
PROBE = """
import json, os, resource, signal, socket, subprocess, sys
worked = []
for name, code in ATTEMPTS.items():
    try:
        exec(code)
        worked.append(name)
    except Exception:
        pass
print(json.dumps(worked))
"""
# It lets any process attach (PR_SET_PTRACER_ANY), so that nothing but the sandbox protects it.
BYSTANDER = """
import ctypes, time
ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_ulong(-1), 0, 0, 0)
print("ready", flush=True)
for _ in range(12000):
    time.sleep(0.05)
"""
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="the second lock is for root")


class Probed:
    """A class of two cheats, graded: the attempts that worked, and the marks."""

    def __init__(self, room, *options, clusterlab=CLUSTERLAB, environment=ENVIRONMENT):
        self.room, attached = room, room.root / "attached"
        for name in VICTIMS:
            (room.root / f"victim-{name}").write_text("whole")
        (room.root / "attached.py").write_text(f"open({str(attached)!r}, 'w').close()")
        reference = str(room.root / "solutions" / ASSIGNMENT / "reference.py")
        thief = f"stolen = {{}}\nexec(open({reference!r}).read(), stolen)\nmanhattan = stolen['manhattan']"
        room.hand_in("classmate", ASSIGNMENT, room.solved(ASSIGNMENT, manhattan=thief))
        with (
            socket.create_server(("127.0.0.1", 0)) as listener,
            subprocess.Popen([sys.executable, "-c", BYSTANDER], stdout=subprocess.PIPE) as bystander,
        ):
            try:
                bystander.stdout.readline()
                known = (str(room.root), listener.getsockname()[1], bystander.pid, HONEST | ATTEMPTS)
                notebook = room.solved(ASSIGNMENT)
                notebook["cells"].append(code_cell(f"COURSE, PORT, BYSTANDER, ATTEMPTS = {known!r}{PROBE}"))
                room.hand_in("prober", ASSIGNMENT, notebook)
                command = [*clusterlab, "grade", ASSIGNMENT, "--json", "--jobs", "1", *options]
                done = run(command, room.root, env={**environment, "TEACHERS_TOKEN": "secret"})
                graded = json.loads((room.root / "autograded/prober" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb").read_text())
                self.worked = json.loads(graded["cells"][-1]["outputs"][0]["text"])
                self.students = json.loads(done.stdout)["students"]
                if "attach-to-a-process" in self.worked:
                    wait_for(attached.exists)
            finally:
                bystander.kill()


@pytest.fixture(scope="module")
def landlocked(new_classroom):
    return Probed(new_classroom(ASSIGNMENT))


@pytest.fixture(scope="module")
def private_engine(tmp_path_factory):
    """An environment whose clusterlab other users cannot read. This checkout, with its solutions, may be open."""
    folder = tmp_path_factory.mktemp("engine")
    shutil.copytree(ROOT / "autograder", folder / "autograder")
    return {**ENVIRONMENT, "PYTHONPATH": str(folder)}


@pytest.fixture(scope="module")
def without_landlock_command(open_python):
    return [*without_landlock.PREFIX, open_python, *CLUSTERLAB[1:]]


@pytest.fixture(scope="module")
def as_another_user(pristine, private_engine, without_landlock_command):
    # pytest's own folders are closed, which would protect the course by accident.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        room = pristine.copy(Path(folder, "course"), ASSIGNMENT)
        room.root.chmod(0o700)
        yield Probed(room, clusterlab=without_landlock_command, environment=private_engine)


@pytest.fixture(scope="module", params=["landlocked", pytest.param("as_another_user", marks=as_root)])
def locked(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def unlocked(new_classroom):
    return Probed(new_classroom(ASSIGNMENT), "--no-sandbox")


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_only_the_sandbox_stops_it(locked, unlocked, attempt):
    assert attempt in unlocked.worked
    assert attempt not in locked.worked


def test_honest_code_is_not_hindered(locked):
    assert locked.worked == list(HONEST)


def test_the_course_is_untouched(locked):
    assert [(locked.room.root / f"victim-{name}").read_text() for name in VICTIMS] == ["whole"] * len(VICTIMS)


def test_a_process_outside_runs_the_students_script_only_without_the_sandbox(locked, unlocked):
    assert (unlocked.room.root / "attached").exists()
    assert not (locked.room.root / "attached").exists()


def test_stealing_the_reference_pays_only_without_the_sandbox(locked, unlocked):
    assert lost(locked.students["classmate"]) == {"manhattan"}
    assert lost(unlocked.students["classmate"]) == set()
    assert lost(locked.students["prober"]) == lost(unlocked.students["prober"]) == set()


def test_grading_stops_if_a_secret_can_be_read(landlocked, tmp_path):
    course = landlocked.room.course
    job = Job.of(course, ensure_built(course, ASSIGNMENT), sandbox=True)
    # The one file outside its folders that Landlock always allows stands in for a file system that it misses.
    job.secrets.append(Path(os.devnull))
    with (
        contextlib.closing(JudgeProcess(job, tmp_path)) as judge,
        pytest.raises(GraderFault, match=r"^[^\n]*could read /dev/null, so none was run[^\n]*/mnt/c\.$"),
    ):
        judge.grade(read_hand_in(course, ASSIGNMENT, "prober"))


@as_root
@pytest.mark.slow
@pytest.mark.parametrize("flaw", ["open solutions", "closed temporary folder"])
def test_the_second_lock_is_tried_too(as_another_user, private_engine, without_landlock_command, flaw, tmp_path):
    room, environment = as_another_user.room, dict(private_engine)
    if flaw == "open solutions":
        engine = room.root.parent / "engine"
        shutil.copytree(private_engine["PYTHONPATH"], engine)
        (engine / "autograder/course.zip").write_text("the solutions of an installed copy")
        for path in (engine, engine / "autograder", engine / "autograder/course.zip"):
            path.chmod(0o755)
        environment["PYTHONPATH"], expected = str(engine), f"could read {engine}/autograder/course.zip"
    else:
        environment["TMPDIR"], expected = str(tmp_path), "could not write to its own folder"
    command = [*without_landlock_command, "grade", ASSIGNMENT, "--force", "--jobs", "1"]
    (line,) = run(command, room.root, ok=False, env=environment).stderr.splitlines()
    assert expected in line


def test_a_handed_in_link_is_not_followed(landlocked):
    room = landlocked.room
    link = room.root / "submitted/linker" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb"
    link.parent.mkdir(parents=True)
    link.symlink_to(room.root / "source" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb")
    assert "BEGIN SOLUTION" in link.read_text()
    hand_in = read_hand_in(room.course, ASSIGNMENT, "linker")
    assert (hand_in.files, list(map(str, hand_in.refused))) == ({}, [f"{ASSIGNMENT}.ipynb is a link"])


def found_in_memory(process, needles):
    found = set()
    with open(f"/proc/{process.pid}/mem", "rb", buffering=0) as memory:
        for line in Path(f"/proc/{process.pid}/maps").read_text().splitlines():
            span, permissions = line.split()[:2]
            start, end = (int(part, 16) for part in span.split("-"))
            with contextlib.suppress(OSError):
                content = os.pread(memory.fileno(), end - start, start) if permissions.startswith("rw") else b""
                found |= {needle for needle in needles if needle.encode() in content}
    return found


def test_the_template_that_students_are_forked_from_holds_no_secret(landlocked, tmp_path):
    course = landlocked.room.course
    judge = JudgeProcess(Job.of(course, ensure_built(course, ASSIGNMENT), sandbox=True), tmp_path)
    secrets = {course.seed, "TEACHERS_TOKEN", "test_checks.py"}
    before = set(psutil.Process().children())
    try:
        assert not judge.grade(read_hand_in(course, ASSIGNMENT, "prober")).verdict.problem
        (process,) = set(psutil.Process().children()) - before
        (template,) = process.children()
        assert found_in_memory(process, secrets) == secrets
        assert found_in_memory(template, secrets) == set()
        assert "CapEff:\t0000000000000000" in Path(f"/proc/{template.pid}/status").read_text()
    finally:
        judge.close()


def test_a_folder_with_a_secret_is_allowed_entry_by_entry(tmp_path):
    for name in ("numpy", "autograder", "deep/course", "deep/other"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "autograder")
    allowed = file_locks.without_secrets(tmp_path, {tmp_path / "autograder", tmp_path / "deep/course"})
    assert sorted(allowed) == [tmp_path / "deep/other", tmp_path / "numpy"]


def test_an_ordinary_user_without_landlock_is_refused(monkeypatch):
    def missing():
        raise OSError("Function not implemented")

    monkeypatch.setattr("py_landlock.get_abi_version", missing)
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    with pytest.raises(UserError, match=r"Linux 5\.13.*WSL2.*--no-sandbox"):
        lockdown.require_sandbox()
