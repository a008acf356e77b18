"""`clusterlab watch` beside a class that hands in through nbgrader's exchange. The tests run in this order."""

import contextlib
import hashlib
import html
import json
import re
import secrets
import subprocess
from datetime import UTC, datetime

import pytest
from support import CLUSTERLAB, ENVIRONMENT, wait_for

from autograder.record.gradebook import Gradebook

pytestmark = pytest.mark.slow

LESSON = "01-distances"
PATIENCE = 300

# Every input that it gets goes out through the error of the first check, or through her own.
SMUGGLER = """
def manhattan(a, b):
    raise ValueError(f"saw {a.tolist()} and {b.tolist()}")
"""
CHECKS = '''

def test_manhattan_on_a_fixed_input(student):
    """A fixed input"""
    assert student.manhattan(np.array([4321.0]), np.array([0.0])) == 4321
'''


class Watched:
    def __init__(self, room):
        self.room, self.log = room, room.root.parent / "watch.log"
        self.exchange = room.root / "exchange" / room.course.id

    def start(self):
        with self.log.open("w") as log:
            command = [*CLUSTERLAB, "watch", "--jobs", "1"]
            self.process = subprocess.Popen(command, cwd=self.room.root, env=ENVIRONMENT, stdout=log, stderr=log)
        self.wait(lambda: "Watching" in self.log.read_text())

    def wait(self, condition):
        def while_running():
            assert self.process.poll() is None, self.log.read_text()
            return condition()

        return wait_for(while_running, PATIENCE)

    def hand_in(self, student, notebook):
        """As `nbgrader submit` does. Returns where her nbgrader looks for the page."""
        stamp, secret = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f UTC}", secrets.token_hex(64)
        entry = self.exchange / "inbound" / f"{student}+{LESSON}+{stamp}+{secrets.token_hex(6)}"
        entry.mkdir()
        (entry / f"{LESSON}.ipynb").write_text(notebook if isinstance(notebook, str) else json.dumps(notebook))
        (entry / "submission_secret.txt").write_text(secret)
        (entry / "timestamp.txt").write_text(stamp)
        return self.exchange / "feedback" / f"{hashlib.md5((secret + LESSON).encode()).hexdigest()}.html"

    def answer(self, student, notebook):
        page = self.hand_in(student, notebook)
        self.wait(page.exists)
        return html.unescape(page.read_text())

    def standing(self, student):
        with Gradebook(self.room.course) as gradebook:
            return gradebook.standings(LESSON, [student]).everyone.get(student)

    def deciding(self, student, exercise):
        """The result that counts, once every attempt of hers is judged."""

        def judged():
            standing = self.standing(student)
            return standing and all(each.judged and each.judged.current for each in standing.attempts) and standing

        return next(line for line in self.wait(judged).lines if line.part.name == exercise)


@pytest.fixture(scope="module")
def watched(new_classroom):
    room = new_classroom(LESSON)
    with (room.root / "solutions" / LESSON / "test_checks.py").open("a") as checks:
        checks.write(CHECKS)
    watched = Watched(room)
    watched.start()
    try:
        room.clusterlab("release", LESSON, "--due", "2099-01-01")
        yield watched
    finally:
        watched.process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            watched.process.wait(PATIENCE)
        watched.process.kill()
        print(watched.log.read_text())


def is_full(page, exercise):
    return bool(re.search(rf'<h2>{exercise} \s*<span class="good">', page))


def test_a_release_made_later_is_answered_and_grade_agrees(watched):
    page = watched.answer("right", watched.room.solved(LESSON))
    assert is_full(page, "manhattan")
    assert "practice run" in page
    assert watched.deciding("right", "manhattan").automatic > 0
    exercises = watched.room.grade(LESSON)["right"]["exercises"]
    assert all(each["score"] == each["max_score"] for each in exercises.values())
    assert "already watching" in watched.room.clusterlab("watch", ok=False).stderr


def test_no_deciding_input_gets_out(watched):
    page = watched.answer("smuggler", watched.room.solved(LESSON, manhattan=SMUGGLER))
    deciding = watched.deciding("smuggler", "manhattan").result.checks
    assert "4321" in deciding[-1].arguments
    assert "saw [" in page
    assert "4321" not in page
    assert [check.arguments for check in deciding if check.arguments and check.arguments in page] == []
    # The data of a personal task is the same in every run.
    assert "<h2>same_topic" not in page


def test_hard_coding_all_that_was_shown_earns_nothing(watched):
    table = {}
    for _ in range(40):
        code = (
            f"def manhattan(a, b):\n    table, key = {table!r}, str([a.tolist(), b.tolist()])\n"
            "    if key not in table:\n        raise ValueError('<' + key + '>')\n    return table[key]"
        )
        page = watched.answer("coder", watched.room.solved(LESSON, manhattan=code))
        shown = re.findall(r"<(\[\[[-+\d.e, \[\]]+\]\])>", page)
        if not shown:
            break
        table |= {key: sum(abs(x - y) for x, y in zip(*json.loads(key), strict=True)) for key in shown}
    assert len(table) > 3
    assert watched.deciding("coder", "manhattan").automatic == 0


def test_an_endless_loop_and_a_flood_do_not_hold_a_classmate_up(watched):
    endless = watched.room.solved(LESSON, manhattan="def manhattan(a, b):\n    import time\n    time.sleep(1000)")
    stuck = watched.hand_in("endless", endless)
    watched.wait(lambda: watched.standing("endless"))
    blank, solved = watched.room.blank(LESSON), watched.room.solved(LESSON)
    flood = [watched.hand_in("flood", blank) for _ in range(24)]
    classmate = watched.hand_in("quick", solved)

    watched.wait(lambda: stuck.exists() and all(page.exists() for page in flood))
    assert sum(page.stat().st_mtime_ns < classmate.stat().st_mtime_ns for page in flood) <= 16
    assert len(watched.standing("flood").attempts) == 24


def test_the_teacher_sets_what_is_shown_how_many_count_and_the_pause(watched):
    room, wrong = watched.room, watched.room.solved(LESSON, manhattan=SMUGGLER)
    room.clusterlab("practice", LESSON, "--show", "scores")
    page = watched.answer("scores", wrong)
    assert "<td>manhattan</td>" in page
    assert "saw [" not in page

    room.clusterlab("practice", LESSON, "--show", "nothing", "--count", "2", "--pause", "600")
    page = watched.answer("limited", wrong)
    assert "Attempt 1 was handed in" in page
    assert "manhattan" not in page
    assert "could not be tried" in watched.answer("damaged", "{ not a notebook")

    paused, beyond = watched.hand_in("limited", room.solved(LESSON)), watched.hand_in("limited", wrong)
    watched.wait(lambda: len(watched.standing("limited").attempts) == 3)
    assert watched.deciding("limited", "manhattan").automatic > 0
    assert not paused.exists()
    room.clusterlab("practice", LESSON, "--pause", "0", "--show", "everything")
    watched.wait(paused.exists)
    assert not beyond.exists()


def test_a_killed_watch_catches_up_and_leaves_a_returned_page_alone(watched):
    room = watched.room
    returned = watched.hand_in("early", room.solved(LESSON))
    watched.wait(returned.exists)
    watched.deciding("early", "manhattan")
    watched.process.kill()
    watched.process.wait()
    room.clusterlab("grade", LESSON)
    room.clusterlab("feedback", LESSON)
    final = returned.read_text()
    assert "practice run" not in final
    missed = watched.hand_in("meanwhile", room.solved(LESSON))

    watched.start()
    watched.wait(missed.exists)
    assert returned.read_text() == final
    assert len(watched.standing("early").attempts) == 1


def test_a_changed_check_is_picked_up(watched):
    room = watched.room
    with (room.root / "solutions" / LESSON / "test_checks.py").open("a") as checks:
        checks.write(
            '\n\ndef test_manhattan_anew(student, reference, rng):\n    """A brand-new check"""\n'
            "    a, b = pair(rng, 4)\n    same_distances(student.manhattan(a, b), reference.manhattan(a, b))\n"
        )
    assert "A brand-new check" in watched.answer("after", room.solved(LESSON, manhattan=SMUGGLER))
