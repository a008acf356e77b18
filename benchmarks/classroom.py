"""How soon `clusterlab watch` answers: one hand-in, a class at once, and a burst. Takes about two minutes."""

import argparse
import contextlib
import hashlib
import secrets
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import psutil
from baselines import stock_nbgrader
from blind_class import simulate_blind_class
from timing import ENVIRONMENT, seconds

from autograder.model.course import Course
from autograder.record.gradebook import Gradebook
from autograder.term.exchange import Exchange

ASSIGNMENT = "03-kmeans"
SINGLES, CLASS = 9, 30
PATIENCE_SECONDS = 900


def wait(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise RuntimeError("watch has stopped answering")
        time.sleep(0.1)


@contextlib.contextmanager
def watching(course: Course) -> Iterator[psutil.Process]:
    log = course.root.with_name("watch.log")
    with log.open("w") as file:
        process = subprocess.Popen(["clusterlab", "watch"], cwd=course.root, env=ENVIRONMENT, stdout=file)
    try:
        wait(lambda: "Watching" in log.read_text() or process.poll())
        yield psutil.Process(process.pid)
    finally:
        process.terminate()
        process.wait()


def hand_in(course: Course, students: list[Path]) -> list[float]:
    """All at once, as nbgrader would. Returns the seconds until each one's page was there."""
    inbound, drafts, pages = Exchange(course).inbound, {}, []
    for student in students:
        stamp, secret = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f UTC}", secrets.token_hex(64)
        draft = (student / ASSIGNMENT).copy(inbound / f".{student.name}")
        (draft / "submission_secret.txt").write_text(secret)
        (draft / "timestamp.txt").write_text(stamp)
        drafts[draft] = inbound / f"{student.name}+{ASSIGNMENT}+{stamp}+{secrets.token_hex(6)}"
        key = hashlib.md5((secret + ASSIGNMENT).encode(), usedforsecurity=False).hexdigest()
        pages.append(inbound.with_name("feedback") / f"{key}.html")
    began = time.time()
    for draft, entry in drafts.items():
        draft.rename(entry)
    wait(lambda: all(page.exists() for page in pages))
    if any("practice run" not in page.read_text() for page in pages):
        raise RuntimeError("a page holds no feedback")
    return sorted(page.stat().st_mtime - began for page in pages)


def marked(course: Course) -> int:
    """How many hand-ins have the verdict that counts."""
    with Gradebook(course) as gradebook:
        return gradebook.db.execute("SELECT count(*) FROM clusterlab_verdict").fetchone()[0]


def megabytes(process: psutil.Process) -> float:
    total = 0
    for each in [process, *process.children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            total += each.memory_full_info().pss
    return total / 2**20


def measure(folder: Path, burst: int) -> None:
    seconds(folder, "clusterlab init course")
    course = Course(folder / "course")
    seconds(course.root, f"clusterlab release {ASSIGNMENT}")
    simulate_blind_class(course, ASSIGNMENT, SINGLES + CLASS + burst, seed=1)
    stock = stock_nbgrader(course, ASSIGNMENT, 1, folder / "stock")
    print(f"stock nbgrader, one hand-in: {stock:.1f} s", flush=True)
    students = sorted(Path(shutil.move(course.submitted, folder / "class")).iterdir())

    with watching(course) as process:
        singles = []
        for count, student in enumerate(students[:SINGLES], 1):
            singles += hand_in(course, [student])
            wait(lambda count=count: marked(course) == count)  # type: ignore[misc]
        median = statistics.median(singles)
        print(f"one hand-in: median {median:.2f} s of {SINGLES}, slowest {max(singles):.2f} s", flush=True)
        print(f"  {stock / median:.0f} times sooner than stock nbgrader")

        times = hand_in(course, students[SINGLES : SINGLES + CLASS])
        print(f"{CLASS} at once: median {statistics.median(times):.1f} s, last {times[-1]:.1f} s")
        print(f"  memory of watch and its judges: {megabytes(process):.0f} MB; load {psutil.getloadavg()[0]:.1f}")
        wait(lambda: marked(course) == SINGLES + CLASS)

        if burst:
            times = hand_in(course, students[SINGLES + CLASS :])
            print(f"{burst} at once, all answered: median {statistics.median(times):.0f} s, last {times[-1]:.0f} s")
    with Gradebook(course) as gradebook:
        recorded = sum(len(dossier.attempts) for dossier in gradebook.ledger(ASSIGNMENT).dossiers.values())
    print(f"on record: {recorded} of {len(students)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--burst", type=int, default=400)
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), parser.parse_args().burst)
