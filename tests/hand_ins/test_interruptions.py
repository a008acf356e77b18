"""The grader is killed, runs out of disk, or has company. A rerun always ends with the undisturbed marks."""

import contextlib
import os
import random
import resource
import sqlite3
import subprocess
import time

import psutil
import pytest
from support import CLUSTERLAB, ENVIRONMENT

from autograder.authoring.simulate import simulate_class

pytestmark = pytest.mark.slow

ASSIGNMENT = "01-distances"
STUDENTS = 16


@pytest.fixture(scope="module")
def ungraded(new_classroom):
    room = new_classroom(ASSIGNMENT)
    room.configure(exercise_seconds=1)
    simulate_class(room.course, ASSIGNMENT, STUDENTS)
    room.hand_in(
        "sleeper",
        ASSIGNMENT,
        room.solved(ASSIGNMENT, manhattan="def manhattan(a, b):\n    import time; time.sleep(120)"),
    )
    room.clusterlab("build")
    return room


@pytest.fixture(scope="module")
def undisturbed(ungraded, tmp_path_factory):
    """The results, and how long they took."""
    room = ungraded.copy(tmp_path_factory.mktemp("undisturbed") / "course")
    began = time.monotonic()
    return room.grade(ASSIGNMENT), time.monotonic() - began


@pytest.fixture
def room(ungraded, tmp_path):
    (tmp_path / "temporary").mkdir()
    return ungraded.copy(tmp_path / "course")


def start(room):
    environment = {**ENVIRONMENT, "TMPDIR": str(room.root.parent / "temporary")}
    output = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(
        [*CLUSTERLAB, "grade", ASSIGNMENT], cwd=room.root, env=environment, start_new_session=True, **output
    )


def survivors(grader):
    """Everything that it started is in its session."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if os.getsid(process.pid) == grader.pid and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def assert_rerun_is_whole(room, undisturbed):
    assert room.grade(ASSIGNMENT) == undisturbed[0]
    with contextlib.closing(sqlite3.connect(room.root / "gradebook.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert all(room.page(student, ASSIGNMENT).read_text().endswith("</html>") for student in undisturbed[0])
    assert list((room.root.parent / "temporary").iterdir()) == []
    assert list(room.root.rglob("*.draft")) == []


@pytest.mark.parametrize("moment", range(6))
def test_killed_at_a_random_moment(room, undisturbed, moment):
    grader = start(room)
    time.sleep(random.Random(moment).uniform(0.05, 1) * undisturbed[1])
    grader.kill()
    grader.wait()
    psutil.wait_procs(survivors(grader), timeout=5)
    assert survivors(grader) == []
    assert_rerun_is_whole(room, undisturbed)


@pytest.mark.parametrize("depth", [1, 2], ids=["judge", "template"])
def test_a_killed_helper_process_costs_no_mark(room, undisturbed, depth):
    grader = start(room)
    while not list(room.root.glob("feedback/*")):
        assert grader.poll() is None
        time.sleep(0.02)
    victim = psutil.Process(grader.pid)
    for _ in range(depth):
        victim = victim.children()[0]
    victim.kill()
    assert grader.wait(120) == 0
    assert " 0 graded now" in room.clusterlab("grade", ASSIGNMENT).stdout
    assert_rerun_is_whole(room, undisturbed)


def test_two_graders_at_once_while_formgrader_writes(room, undisturbed):
    graders = [start(room), start(room)]
    with contextlib.closing(sqlite3.connect(room.root / "gradebook.db", timeout=60)) as formgrader:
        while any(grader.poll() is None for grader in graders):
            with formgrader:
                formgrader.execute("UPDATE course SET id = id")
                time.sleep(0.05)
            time.sleep(0.3)
    assert [grader.returncode for grader in graders] == [0, 0]
    assert_rerun_is_whole(room, undisturbed)


@pytest.mark.parametrize("room_left", [4_000, 150_000])
def test_a_full_disk_stops_the_run_with_one_line(room, undisturbed, room_left):
    """A limit on file size makes writes fail as a full disk does."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room_left, resource.RLIM_INFINITY))

    done = room.clusterlab("grade", ASSIGNMENT, ok=False, preexec_fn=limit)
    assert done.stderr.startswith("Error: ") and done.stderr.count("\n") == 1
    assert_rerun_is_whole(room, undisturbed)
