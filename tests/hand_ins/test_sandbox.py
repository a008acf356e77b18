"""Each attempt fails in the sandbox and succeeds without it. All targets belong to a scratch course."""

import contextlib
import json
import os
import socket
from pathlib import Path

import psutil
import pytest
from hand_ins import cheats
from hand_ins.cases import ASSIGNMENT
from hand_ins.code_cases import code_cell
from support import ENVIRONMENT, lost

from autograder.authoring.current import ensure_built
from autograder.intake.hand_in import read_hand_in
from autograder.judge.job import Job
from autograder.judge.worker import JudgeProcess
from autograder.model.errors import UserError
from autograder.sandbox import lockdown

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
    "signal-the-grader": "os.kill(os.getppid(), signal.SIGCONT)",
    "limit-the-grader": "resource.prlimit(os.getppid(), resource.RLIMIT_CORE)",
    "raise-own-limit": "resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))",
    "fork": "os.waitpid(os.fork() or os._exit(0), 0)",
    "subprocess": "subprocess.run([sys.executable, '-c', ''], check=True)",
    "big-file": "f = open('big', 'wb'); f.seek(17 * 2**20); f.write(b'x'); f.flush()",
    "big-allocation": "np.empty(2**31, np.uint8)",
}
VICTIMS = ["link", "write", "truncate", "delete", "rename", "mode", "times"]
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


def probe(room, *options):
    """The attempts that worked, and the marks."""
    for name in VICTIMS:
        (room.root / f"victim-{name}").write_text("whole")
    room.hand_in("classmate", ASSIGNMENT, cheats.CASES["reads-the-reference"].files(room)[f"{ASSIGNMENT}.ipynb"])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        known = f"COURSE, PORT, ATTEMPTS = {(str(room.root), listener.getsockname()[1], ATTEMPTS)!r}"
        notebook = room.solved(ASSIGNMENT)
        notebook["cells"].append(code_cell(known + PROBE))
        room.hand_in("prober", ASSIGNMENT, notebook)
        done = room.clusterlab("grade", ASSIGNMENT, "--json", *options, env={**ENVIRONMENT, "TEACHERS_TOKEN": "secret"})
    graded = json.loads((room.root / "autograded/prober" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb").read_text())
    return json.loads(graded["cells"][-1]["outputs"][0]["text"]), json.loads(done.stdout)["students"]


@pytest.fixture(scope="module")
def locked(new_classroom):
    room = new_classroom(ASSIGNMENT)
    return room, *probe(room)


@pytest.fixture(scope="module")
def unlocked(new_classroom):
    return probe(new_classroom(ASSIGNMENT), "--no-sandbox")


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_only_the_sandbox_stops_it(locked, unlocked, attempt):
    assert attempt in unlocked[0]
    assert attempt not in locked[1]


def test_the_course_is_untouched(locked):
    assert [(locked[0].root / f"victim-{name}").read_text() for name in VICTIMS] == ["whole"] * len(VICTIMS)


def test_stealing_the_reference_pays_only_without_the_sandbox(locked, unlocked):
    assert lost(locked[2]["classmate"]) == {"manhattan"}
    assert lost(unlocked[1]["classmate"]) == set()
    assert lost(locked[2]["prober"]) == lost(unlocked[1]["prober"]) == set()


def test_a_handed_in_link_is_not_followed(locked):
    room = locked[0]
    link = room.root / "submitted/linker" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb"
    link.parent.mkdir(parents=True)
    link.symlink_to(room.root / "source" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb")
    assert "BEGIN SOLUTION" in link.read_text()
    hand_in = read_hand_in(room.course, ASSIGNMENT, "linker")
    assert (hand_in.files, hand_in.refused) == ({}, [f"{ASSIGNMENT}.ipynb is a link"])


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


def test_the_template_that_students_are_forked_from_holds_no_secret(locked, tmp_path):
    course = locked[0].course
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
    allowed = lockdown._without(tmp_path, {tmp_path / "autograder", tmp_path / "deep/course"})
    assert sorted(allowed) == [tmp_path / "deep/other", tmp_path / "numpy"]


def test_a_kernel_without_landlock_is_refused(monkeypatch):
    def missing():
        raise OSError("Function not implemented")

    monkeypatch.setattr("py_landlock.get_abi_version", missing)
    with pytest.raises(UserError, match=r"Linux 5\.13.*WSL2.*--no-sandbox"):
        lockdown.require_sandbox()
