import contextlib
import json
import subprocess
import sys
from pathlib import Path

import pytest
from desk_class import ANSWERS, KMEANS, MARKUP, RUBRIC, notebook, written_parts
from lab import free_port, is_listening, running_lab  # noqa: F401 - a fixture
from support import wait_for

from autograder.model.people import Student
from autograder.record.gradebook import Gradebook
from autograder.term.grade import Options, grade
from autograder.term.live import LiveRecord


@pytest.fixture(scope="session")
def graded(new_classroom):
    """Students who answer only the first question, and three hand-ins for Attention. Tests change copies of it."""
    room = new_classroom(KMEANS)
    question = written_parts(room)[0]
    (room.course.solutions / KMEANS / "rubric.toml").write_text(RUBRIC.replace("QUESTION", question.name))
    for student, answer in ANSWERS.items():
        room.hand_in(student, KMEANS, notebook(room, answer))
    room.hand_in("cut", KMEANS, b'{"cells": [', f"{MARKUP}.ipynb")
    for name in ("first", "second"):
        room.hand_in("two", KMEANS, notebook(room, f"My {name} idea is in this file."), f"{name}.ipynb")
    listed = [*ANSWERS.keys() - {"stranger"}, "cut", "two", "absent"]
    with Gradebook(room.course) as gradebook:
        gradebook.save_students(
            Student(each, each.title(), MARKUP * (each == "eve"), class_name="7A") for each in listed
        )
    grade(room.course, KMEANS, Options(jobs=1))
    return room


@pytest.fixture
def room(graded, tmp_path):
    return graded.copy(tmp_path / "course")


@pytest.fixture
def record(room):
    with LiveRecord(room.root) as record:
        yield record


@pytest.fixture(scope="session")
def running_desk(tmp_path_factory):
    """The desk alone under a base address, as a hub serves it. Yields its address."""

    @contextlib.contextmanager
    def start(room):
        port, home = free_port(), tmp_path_factory.mktemp("home")
        settings = json.dumps({"port": port, "base_url": "/services/staff/"})
        command = [sys.executable, Path(__file__).with_name("server.py"), settings]
        with subprocess.Popen(command, cwd=room.root, env={"HOME": str(home)}) as process:
            try:
                wait_for(lambda: is_listening(process))
                yield f"http://127.0.0.1:{port}/services/staff/desk"
            finally:
                process.kill()

    return start
