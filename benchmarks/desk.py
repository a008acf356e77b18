"""Times the desk with a class of 400: `python benchmarks/desk.py`.

Grading 400 hand-ins for each assignment would take most of the time, so a few simulated students are graded, and the
class is made from their verdicts. Every student has files and written answers of her own.
"""

import argparse
import contextlib
import http.client
import json
import random
import re
import secrets
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import msgspec
import psutil
from timing import ENVIRONMENT

from autograder.authoring.new_course import make_course
from autograder.authoring.simulate import simulate_class
from autograder.model.course import Course
from autograder.model.people import Student
from autograder.model.rubric import read_rubrics
from autograder.model.scheme import read_scheme
from autograder.model.verdict import TaskResult, Verdict, WrittenAnswer
from autograder.record.facts import Excused
from autograder.record.gradebook import Gradebook
from autograder.record.history import read_kept
from autograder.term import submitted
from autograder.term.grade import Options, grade
from autograder.term.live import LiveRecord
from autograder.term.marking import Entry, Mark, give
from autograder.term.marking_queue import Queue, questions

MARKED = "03-kmeans"
PATTERNS = 5
WORDS_AN_ANSWER = 60


def make_class(course: Course, assignment: str, size: int) -> None:
    """All answers are marked, but for half of those in the assignment that is timed."""
    simulate_class(course, assignment, PATTERNS)
    graded = grade(course, assignment, Options(jobs=1)).standings.handed_in.values()
    patterns = [each.counted for each in graded if each.counted]
    students = [
        Student(f"student-{number:04}", class_name=f"7{'ABCD'[number % 4]}") for number in range(size - PATTERNS)
    ]
    for number, student in enumerate(students):
        folder = course.submitted / student.id / assignment
        folder.mkdir(parents=True)
        for name, content in read_kept(course, patterns[number % PATTERNS].attempt.files).files.items():
            (folder / name).write_bytes(content + b" " * (number + 1))

    words = re.findall(r"[a-z]+", course.masters(assignment)[0].read_text())
    rules, rng = read_scheme(course, assignment).rules, random.Random(0)
    with Gradebook(course) as gradebook, gradebook.transaction():
        gradebook.save_students(students)
        submitted.take_in(gradebook, assignment)
        ledger = gradebook.ledger(assignment)
        for number, student in enumerate(students):
            judged = patterns[number % PATTERNS].judged
            assert judged
            verdict = _as_her_own(judged.verdict, student.id, lambda: " ".join(rng.choices(words, k=WORDS_AN_ANSWER)))
            files = ledger.dossier(student.id).attempts[0].files
            gradebook.store.save_verdict(assignment, files.digest, rules, verdict, {})
        gradebook.record(assignment)

    with LiveRecord(course.root) as record:
        for question in questions(record.standings(assignment)):
            answers = Queue(record.standings(assignment), question).answers[:: 2 if assignment == MARKED else 1]
            give(record, assignment, [Entry(question.key, each.id, "", Mark(question.points)) for each in answers], "a")


def _as_her_own(verdict: Verdict, student: str, new_answer: Callable[[], str]) -> Verdict:
    own = msgspec.json.decode(msgspec.json.encode(verdict), type=Verdict)
    for result in own.results:
        if isinstance(result, WrittenAnswer):
            result.answer, result.attempted = new_answer(), True
        elif isinstance(result, TaskResult):
            result.signed_as = student
    return own


class Client:
    """Times requests by the clock, and by the CPU time that the server takes for them."""

    def __init__(self, server: psutil.Process, port: int, token: str) -> None:
        self._server, self._token = server, token
        self._connection = http.client.HTTPConnection("127.0.0.1", port)
        self.timings: dict[str, list[tuple[float, float]]] = {}

    def ask(self, label: str, path: str, body: object = None, **query: str) -> Any:
        """Returns the reply to a POST."""
        began, used = time.perf_counter(), sum(self._server.cpu_times()[:2])
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        headers = {"Authorization": f"token {self._token}"}
        self._connection.request(method, f"/desk{path}?{urlencode(query)}", content, headers)
        response = self._connection.getresponse()
        reply = response.read()
        timing = time.perf_counter() - began, sum(self._server.cpu_times()[:2]) - used
        if response.status != 200:
            raise RuntimeError(f"{path}: {response.status} {reply[-2000:]!r}")
        self.timings.setdefault(label, []).append(timing)
        return None if body is None else json.loads(reply)


@contextlib.contextmanager
def served(course: Course) -> Iterator[Client]:
    """A Jupyter Server with the desk."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port, token = spare.getsockname()[1], secrets.token_hex(16)
    options = [f"--port={port}", "--allow-root", "--no-browser", "--log-level=ERROR"]
    command = [sys.executable, "-m", "jupyter_server", *options, "--ServerApp.jpserver_extensions=autograder.desk=True"]
    with subprocess.Popen(command, cwd=course.root, env=ENVIRONMENT | {"JUPYTER_TOKEN": token}) as process:
        try:
            server = psutil.Process(process.pid)
            while process.poll() is None and not server.net_connections():
                time.sleep(0.2)
            yield Client(server, port, token)
        finally:
            process.terminate()


def time_screens(client: Client, course: Course, repeats: int) -> None:
    """Each right after another process has changed the timed assignment, and then again."""
    within = f"/assignments/{MARKED}"
    screens = {"overview": "", "steps": within, "students": "/students", "a student": "/student"}
    screens |= {name: f"{within}/{name}" for name in ("marking", "answers", "attention", "class", "copies")}
    client.ask("first screen after a start", "")
    for _ in range(repeats):
        for label, path in screens.items():
            with Gradebook(course) as gradebook:
                is_excused = gradebook.ledger(MARKED).dossier("student-0000").excused
                gradebook.record(
                    MARKED, [Excused(assignment=MARKED, student="student-0000", excused=not is_excused)], ()
                )
            client.ask(f"{label}, after a change", path, student="student-0001")
            client.ask(label, path, student="student-0001")


def time_marking(client: Client, course: Course, count: int) -> None:
    """One rubric key and Enter, for this many answers."""
    name, items = next(iter(read_rubrics(course, MARKED).items()))
    part, within = read_scheme(course, MARKED).part(name).key, f"/assignments/{MARKED}/marking"
    shown = client.ask("first answer", f"{within}/open", {"seat": "one"}, question=name)
    for _ in range(count):
        entry = {"part": part, "answer": shown["lead"], "seen": "", "mark": {"ticks": [items[0].id]}}
        client.ask("saving a key", f"{within}/save", [entry], question=name)
        opening = {"seat": "one", "answer": shown["lead"], "move": "open"}
        shown = client.ask("next answer", f"{within}/open", opening, question=name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=400)
    parser.add_argument("--assignments", type=int, default=10, help="how many the class has handed in")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        course = make_course(Path(folder, "course"))
        for name in sorted(course.assignments(), key=lambda name: name != MARKED)[: arguments.assignments]:
            make_class(course, name, arguments.students)
        with served(course) as client:
            time_screens(client, course, arguments.repeats)
            time_marking(client, course, min(30, arguments.students // 4))
    print(f"{'Median of':30} {'requests':>8} {'wall ms':>8} {'CPU ms':>8}")
    for label, timings in client.timings.items():
        wall, cpu = (statistics.median(column) * 1000 for column in zip(*timings, strict=True))
        print(f"{label:30} {len(timings):8} {wall:8.0f} {cpu:8.0f}")


if __name__ == "__main__":
    main()
