"""The parts of the hub and of watch that need neither root nor a server."""

import copy
import json
import logging
import os
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta

import nbformat
import pytest
from support import wait_for

from autograder.hub.folder import Options
from autograder.hub.people import Register
from autograder.hub.preflight import require_open_python
from autograder.hub.server import school_settings
from autograder.hub.slips import slips_page
from autograder.hub.spawner import enforce_memory
from autograder.hub.student.merge import merge
from autograder.hub.student.work import Refused, Work
from autograder.hub.throttle import Throttle
from autograder.intake.hand_in import HandIn
from autograder.judge.job import Graded
from autograder.model.errors import UserError
from autograder.model.people import Route, Student
from autograder.model.verdict import Verdict
from autograder.record import facts
from autograder.record.ledger import fold
from autograder.term.watch import judges, policy


def options(listen="127.0.0.1", teachers=("teacher",), assistants=()):
    return Options(listen, 8000, "school.example", None, None, teachers, assistants, 1024, 60, None)


def test_beyond_loopback_there_is_no_way_without_tls():
    assert options().url == "http://school.example:8000/"
    assert {options(address).url for address in ("0.0.0.0", "::", "192.0.2.7")} == {"https://school.example:8000/"}


def test_logins_and_accounts_are_distinct_and_never_pass_to_another_student():
    register = Register()
    ids = ["Anna", "anna", "teacher", "Jörg Ö", "李", "a.b@school.example", "a-b-school-example", "x" * 90, "x" * 91]
    register.enrol(map(Student, ids), options(), "class")
    logins = {person.student: person.login for person in register.students}
    assert [logins[each] for each in ids[:5]] == ["anna2", "anna", "teacher2", "jorg-o", "student"]
    accounts = {person.account for person in register.students}
    assert len(accounts) == len(ids)
    assert max(map(len, accounts)) <= 32

    register.enrol([Student("ANNA")], options(), "class")
    assert register.active("anna") is None
    assert register.find("ANNA").login == "anna3"
    with pytest.raises(UserError, match="a student's login"):
        register.enrol([], options(assistants=("anna",)), "class")


def test_a_slip_shows_a_name_as_text_and_its_password_works():
    register = Register()
    register.enrol([Student("eve", "<script>")], options(), "class")
    eve = register.find("eve")
    eve.reset()
    assert eve.has_password(eve.slip)
    assert not eve.has_password("")
    assert "<script>" not in slips_page([eve], "")


def test_wrong_passwords_lock_one_device_out_for_a_minute():
    now = [0]
    throttle = Throttle(lambda: now[0])
    assert [throttle.admit("anna", "ben's") for _ in range(100)].count(True) == 5
    assert throttle.admit("anna", "hers")
    assert sum(throttle.admit("anna", f"device {number}") for number in range(100)) == 24
    now[0] = 60
    assert throttle.admit("anna", "ben's")


def test_a_python_that_others_cannot_reach_is_named(tmp_path):
    (tmp_path / "python").touch(0o755)
    tmp_path.chmod(0o700)
    with pytest.raises(UserError, match="is closed to them"):
        require_open_python(tmp_path / "python")


def test_a_schools_login_is_read_and_a_wrong_one_refused(tmp_path):
    file = tmp_path / "jupyterhub_config.py"
    file.write_text("c.JupyterHub.authenticator_class = 'pam'")
    assert school_settings(file).JupyterHub.authenticator_class == "pam"
    file.write_text("c.JupyterHub.authenticator_class = 'not_installed.Login'")
    with pytest.raises(UserError, match="not_installed"):
        school_settings(file)


def test_a_students_largest_process_ends_when_her_sum_is_too_much(monkeypatch):
    import psutil

    code = "import sys; held = b'x' * int(sys.argv[1]) * 2**20; print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server, large, small = started = [
        subprocess.Popen([sys.executable, "-c", code, str(size)], **pipes) for size in (60, 40, 10)
    ]
    try:
        hers = []
        for process in started:
            process.stdout.readline()
            hers.append(psutil.Process(process.pid))
            hers[-1].info = hers[-1].as_dict(["uids", "memory_info"])
        monkeypatch.setattr(psutil, "process_iter", lambda _: hers)
        enforce_memory({os.getuid()}, 105 * 2**20, {server.pid}, logging.getLogger())
        assert large.wait(60) == -9
        assert (server.poll(), small.poll()) == (None, None)
    finally:
        for process in started:
            process.communicate()


def notebook(**cells):
    """Names that begin with `answer` are answer cells."""
    made = []
    for name, source in cells.items():
        marks = {"nbgrader": {"grade_id": name, "solution": True}} if name.startswith("answer") else {}
        made.append({"id": name, "cell_type": "markdown", "source": source, "metadata": marks})
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": made}


def test_a_merge_keeps_all_that_she_typed_and_takes_the_corrections():
    fetched = notebook(text="typo", answer1="todo", answer2="todo", demo="demo", answer3="todo", gone="old", lost="a")
    hers = notebook(
        text="typo", answer1="mine", own="notes", answer2="todo", demo="tried", answer3="mine 3", gone="old"
    )
    hers["cells"].append({**copy.deepcopy(hers["cells"][1]), "id": "copied", "source": "second try"})
    new = notebook(text="fixed", answer1="todo!", answer2="todo!", demo="demo!", added="new", lost="a")
    merged = merge(fetched, hers, new)
    nbformat.validate(merged)
    sources = [cell["source"] for cell in merged["cells"]]
    assert sources == ["fixed", "mine", "notes", "todo!", "demo!", "tried", "mine 3", "second try", "new", "a"]


def test_fetching_overwrites_nothing_and_a_hand_in_takes_the_screen(tmp_path):
    release, inbound = tmp_path / "exchange" / "outbound" / "a", tmp_path / "exchange" / "inbound"
    release.mkdir(parents=True)
    inbound.mkdir()
    work = Work(tmp_path / "home", tmp_path / "exchange", "a")
    names = ["a.ipynb", "data.csv", "figures.py"]
    for name in names:
        (release / name).write_text(json.dumps(notebook(answer="todo")))
    assert work.fetch() == []
    (work.folder / "a.ipynb").write_text("{ damaged")
    (work.folder / "figures.py").write_text("hers")
    assert work.fetch() == []

    corrected = json.dumps(notebook(answer="corrected"))
    for name in names:
        (release / name).write_text(corrected)
    assert work.is_outdated()
    assert len(work.fetch()) == 2
    assert not work.is_outdated()
    assert {path.name: path.read_text() for path in work.folder.iterdir()} == {
        "a.ipynb": "{ damaged",
        "figures.py": "hers",
        **dict.fromkeys(["data.csv", "a (corrected).ipynb", "figures (corrected).py"], corrected),
    }

    with pytest.raises(Refused, match=r"big\.txt"):
        work.hand_in("anna", {"big.txt": bytes(9000)}, 8000)
    entry = work.hand_in("anna", {"a.ipynb": b"on the screen"}, 8000)
    assert os.listdir(inbound) == [entry]
    assert (inbound / entry / "a.ipynb").read_text() == "on the screen"


def test_a_pause_delays_feedback_and_the_limit_ends_it():
    start = datetime(2030, 1, 1, tzinfo=UTC)
    history = [
        facts.HandedIn(
            student="anna",
            receipt=str(minute),
            files=facts.Files(str(minute), ""),
            route=Route.EXCHANGE,
            time=start + timedelta(minutes=minute),
        )
        for minute in (0, 2, 3, 15, 40, 60)
    ]
    planned = policy.schedule(fold(history).dossier("anna"), facts.Practice(attempts=5, pause_minutes=10))
    shown = {attempt.delivery.receipt: (moment - start).seconds // 60 for attempt, moment in planned}
    assert shown == {"0": 0, "3": 10, "15": 20, "40": 40}


def test_students_who_never_finish_hold_nobody_else_up(monkeypatch, tmp_path):
    release = threading.Event()

    class Judge:
        def __init__(self, *_):
            pass

        def grade(self, hand_in):
            if hand_in.student.startswith("endless"):
                release.wait()
            return Graded(Verdict())

        def close(self):
            release.set()

    monkeypatch.setattr(judges, "JudgeProcess", Judge)
    monkeypatch.setattr(judges, "SLOW_SECONDS", 0.01)
    bench, pool, done = judges.Bench(None, lambda: HandIn(""), wanted=2), judges.Judges(1, tmp_path, None), []

    def task(student):
        return judges.Task(bench, student, lambda: HandIn(student), lambda _: done.append(student), urgent=True)

    tasks = [task(student) for student in [*["endless"] * 20, "endless 2", "endless 3", "anna"]]

    def step():
        pool.start(tasks, [bench])
        pool.finish(0.01)
        return done

    try:
        assert wait_for(step) == ["anna"]
    finally:
        pool.close()
