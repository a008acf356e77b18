"""Who may use which route, over HTTP."""

import http.client
import json
from urllib.parse import urlencode, urlsplit

import pytest
from desk_class import KMEANS, answer_by, written_parts

from autograder.desk.routes import ROUTES
from autograder.record.gradebook import Gradebook

FOR_ASSISTANTS = {"", "marking", "answers", "open", "hold", "save", "class", "now"}
TOKEN = "0123456789abcdef"


@pytest.fixture(scope="module")
def room(graded, tmp_path_factory):
    return graded.copy(tmp_path_factory.mktemp("guards") / "course")


@pytest.fixture(scope="module")
def ask(room, running_desk):
    with running_desk(room) as url:
        address = urlsplit(url)

        def ask(method, path, who="teacher", token=TOKEN, body=None, **fields):
            headers = {"Cookie": f"_xsrf={TOKEN}; who={who}"} | ({"X-XSRFToken": token} if token else {})
            connection = http.client.HTTPConnection(address.netloc)
            target = f"{address.path}{path.replace('NAME', KMEANS)}?{urlencode(fields)}"
            connection.request(method, target, body and json.dumps(body), headers)
            with connection.getresponse() as response:
                return response.status, response.getheader("Location") or response.read().decode()

        yield ask


def facts(room):
    with Gradebook(room.course) as gradebook:
        return gradebook.store.facts(KMEANS)


def test_every_route_needs_a_login_and_every_change_its_token(room, ask):
    before = facts(room)
    for route in ROUTES:
        status, reply = ask(route.method, route.path, who="")
        assert status == 403 or (status == 302 and "/login?" in reply), route.path
        if route.method == "POST":
            assert ask("POST", route.path, token=None, student="anna")[0] == 403, route.path
            assert ask("POST", route.path, token="f" * 16, student="anna")[0] == 403, route.path
            assert ask("GET", route.path, student="anna")[0] == 405, route.path
    assert facts(room) == before


def test_an_assistant_marks_and_does_nothing_else(room, ask):
    for route in ROUTES:
        last = route.path.removeprefix("/assignments/NAME/").removeprefix("marking/").removeprefix("class/")
        assert (ask(route.method, route.path, who="kim")[0] != 403) == (last in FOR_ASSISTANTS), route.path
    assert "The master's cell" in ask("GET", "/assignments/NAME/marking")[1]
    assert "The master's cell" not in ask("GET", "/assignments/NAME/marking", who="kim")[1]

    anna, question = answer_by(room, "anna"), written_parts(room)[0].name
    entry = {"part": anna.line.part.key, "answer": anna.id, "seen": "", "mark": {"ticks": ["mass"]}}
    exercise = entry | {"part": anna.attempt.lines[0].part.key}
    assert ask("POST", "/assignments/NAME/marking/save", "kim", body=[exercise], question=question)[0] == 400
    assert ask("POST", "/assignments/NAME/marking/save", "kim", body=[entry], question=question)[0] == 200
    assert answer_by(room, "anna").line.mark.by == "kim"


def test_names_stay_on_the_server_until_they_are_asked_for(ask):
    opening = {"seat": "one"}
    assert "Ben" not in ask("POST", "/assignments/NAME/marking/open", body=opening)[1].title()
    assert "Ben" in ask("POST", "/assignments/NAME/marking/open", body=opening | {"names": True})[1]
    assert "Clara" in ask("GET", "/assignments/NAME/class")[1]
    assert "Clara" not in ask("GET", "/assignments/NAME/class", projector=1)[1].title()


def test_bad_input_gets_its_cause_and_changes_nothing(room, ask):
    before = facts(room)
    refusals = {
        "There is no student": ("POST", "/assignments/NAME/excuse", {"student": "nobody"}),
        "is not a date": ("POST", "/assignments/NAME/deadline", {"due": "soon"}),
        "whole number": ("POST", "/assignments/NAME/practice", {"shown": "scores", "attempts": "1.5"}),
        "is not a number": ("POST", "/assignments/NAME/pick", {"student": "anna", "attempt": "inf"}),
        "There is no assignment": ("GET", "/assignments/99-none/marking", {}),
        "There is no class": ("GET", "", {"class": "9Z"}),
        "holds no file": ("GET", "/outbox", {"file": "../nbgrader_config.py"}),
    }
    for cause, (method, path, fields) in refusals.items():
        status, reply = ask(method, path, **fields)
        assert status == 400 and cause in reply, reply
    assert facts(room) == before
