"""Formgrader, in the server that `clusterlab lab` starts."""

import json
import urllib.error
from urllib.parse import quote, urlsplit

import psutil
import pytest

from autograder.model.people import Student
from autograder.record.gradebook import Gradebook

pytestmark = pytest.mark.slow

NAME = "01-distances"
OPEN_TO_ALL = "c.ServerApp.ip = '127.0.0.2'\nc.ServerApp.token = ''\nc.IdentityProvider.token = ''\n"


def markup(place):
    return f"<img src=x class=injected onerror=window.injected='{place}'>"


FOLDER = f"\";window.injected='folder';\"{markup('folder')}"
LINKS = f"""{markup("answer")}

[one](javascript:window.injected=1) [two][2] ![three](http://127.0.0.1/injected.png) <javascript:window.injected=1>
[a web page](https://example.org/)

[2]: java&#115;cript:window.injected=1
"""


@pytest.fixture(scope="module")
def room(new_classroom, mixed_class):
    room = new_classroom(NAME)
    mixed_class(room)
    notebook = room.solved(NAME, **{"why-scale": LINKS})
    code = f"print({markup('output')!r})\nraise ValueError({markup('error')!r})"
    notebook["cells"] += [
        {"cell_type": "raw", "metadata": {"raw_mimetype": "text/html"}, "source": markup("raw")},
        {"cell_type": "code", "metadata": {}, "source": code, "execution_count": 1, "outputs": []},
    ]
    notebook["cells"][-1]["outputs"] = [
        {"output_type": "display_data", "metadata": {}, "data": {"text/html": markup("saved")}}
    ]
    room.hand_in(FOLDER, NAME, notebook)
    room.hand_in("named", NAME, b"{", markup("file") + ".ipynb")
    room.hand_in("renamed", NAME, b"last Tuesday, I think", "timestamp.txt")
    room.hand_in("zipped", NAME, b"2026-03-01 12:00:00.5 CET", "timestamp.txt")
    with Gradebook(room.course) as gradebook:
        gradebook.save_students([Student("named", markup("first"), markup("last"), markup("email"))])
    return room


@pytest.fixture(scope="module")
def expected(room, tmp_path_factory):
    return room.copy(tmp_path_factory.mktemp("twin") / "course").grade(NAME)


@pytest.fixture(scope="module")
def lab(room, expected, running_lab):
    with running_lab(room, OPEN_TO_ALL) as lab:
        for student in expected:
            press(lab, f"submission/{NAME}/{quote(student)}/autograde")
        yield lab


def press(lab, button):
    reply = lab.request(f"/formgrader/api/{button}", "POST")
    assert reply["success"], reply


def test_loopback_and_token_whatever_the_personal_settings(lab):
    connections = psutil.Process(lab.process.pid).net_connections()
    assert {each.laddr.ip for each in connections if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    assert lab.request("/api/contents")["type"] == "directory"
    with pytest.raises(urllib.error.HTTPError, match="403"):
        lab.request("/api/contents", token=False)


def test_the_autograde_button_gives_the_same_marks(lab, expected):
    shown = lab.request(f"/formgrader/api/submissions/{NAME}")
    # nbgrader's tables cannot say that a score is unknown.
    assert {each["student"]: each["score"] for each in shown} == pytest.approx(
        {student: result["score"] or 0 for student, result in expected.items()}
    )
    assert expected["reader"]["score"] == expected["zipped"]["score"] == expected["right"]["score"] > 0
    assert all(each["autograded"] for each in shown)
    assert next(each for each in shown if each["student"] == "unreadable")["needs_manual_grade"]


def test_the_generate_buttons(lab, room):
    room.page("right", NAME).unlink()
    (room.root / "release" / NAME / "selfcheck" / "__init__.py").unlink()
    press(lab, f"assignment/{NAME}/assign")
    press(lab, f"assignment/{NAME}/generate_feedback")
    assert "Feedback for right" in room.page("right", NAME).read_text()
    assert (room.root / "release" / NAME / "selfcheck" / "__init__.py").exists()


def test_the_exchange_buttons_follow_no_link(lab, room):
    press(lab, f"assignment/{NAME}/release")
    exchange = room.root / "exchange" / room.course.id
    entry = exchange / "inbound" / f"linker+{NAME}+2026-03-01 12:00:00.000000 UTC+abc"
    entry.mkdir()
    (entry / f"{NAME}.ipynb").symlink_to(room.root / "source" / NAME / f"{NAME}.ipynb")
    (entry / "submission_secret.txt").write_text("secret")
    (entry / "timestamp.txt").write_text("2026-03-01 12:00:00.000000 UTC")
    for button in ("assignment/{}/collect", "submission/{}/linker/autograde", "assignment/{}/release_feedback"):
        press(lab, button.format(NAME))
    (page,) = (exchange / "feedback").iterdir()
    assert "is a link" in page.read_text()
    assert not list((room.root / "submitted" / "linker").rglob("*.ipynb"))


def test_a_refused_release_shows_as_a_failure(lab, room):
    press(lab, f"assignment/{NAME}/release")
    outbound = room.course.exchange / room.course.id / "outbound"
    leak = room.course.source / NAME / "my_notes.py"
    leak.write_text((room.course.solutions / NAME / "reference.py").read_text())
    try:
        reply = lab.request(f"/formgrader/api/assignment/{NAME}/release", "POST")
    finally:
        leak.unlink()
    assert not reply["success"] and leak.name in reply["log"] + reply.get("error", "")
    assert list(outbound.rglob("*.ipynb")) and not list(outbound.rglob(leak.name))


def test_moving_the_deadline_leaves_extensions_where_they_were(lab, room):
    def move(day):
        body = {"duedate_notimezone": f"2031-03-{day} 12:00:00", "duedate_timezone": "UTC"}
        lab.request(f"/formgrader/api/assignment/{NAME}", "PUT", body=body)

    def deadlines():
        with Gradebook(room.course) as gradebook:
            everyone = gradebook.standings(NAME).everyone
        return everyone["right"].due.day, everyone["wrong"].due.day

    move(10)
    room.clusterlab("extend", NAME, "right", "2031-03-20 12:00 UTC")
    assert deadlines() == (20, 10)
    move(15)
    assert deadlines() == (20, 15)
    move(12)
    assert deadlines() == (20, 12)


def test_manual_grading_leads_to_the_desk(lab, browser):
    page = lab.page(browser)
    marking = f"/desk/assignments/{NAME}/marking"
    for address, target in {"": "/desk", f"/{NAME}": marking, f"/{NAME}/{NAME}": marking}.items():
        assert page.goto(f"{lab.url}/formgrader/gradebook{address}").ok
        assert urlsplit(page.url).path == target


def test_students_text_stays_text(lab, browser):
    page = lab.page(browser)
    ids = {each["student"]: each["id"] for each in lab.request(f"/formgrader/api/submitted_notebooks/{NAME}/{NAME}")}
    places = {
        f"manage_submissions/{NAME}": ["folder", "first", "last"],
        "manage_students": ["folder", "first", "last", "email"],
        f"manage_students/{quote(FOLDER)}": ["folder"],
        f"manage_students/{quote(FOLDER)}/{NAME}": ["folder"],
        f"submissions/{ids['named']}/": ["first", "last", "file"],
        f"submissions/{ids[FOLDER]}/": ["folder", "answer", "raw"],
    }
    for address, shown in places.items():
        page.goto(f"{lab.url}/formgrader/{address}")
        page.locator("#main-table a, input.score").first.wait_for(state="attached")
        text = page.locator("body").text_content().replace("\u2060", "").replace("\u2019", "'")
        assert [place for place in shown if markup(place) not in text] == [], address
        assert page.locator(".injected, [src*=injected], [href^=javascript i]").count() == 0, address
        assert page.evaluate("window.injected") is None, address
    assert page.get_by_role("link", name="a web page").get_attribute("href") == "https://example.org/"


def test_a_course_without_settings_is_graded_by_the_engine_too(example_course, running_lab, browser, tmp_path):
    room = example_course(tmp_path)
    # Here, unlike beside hidden checks, what a cell prints or raises is shown.
    notebook = room.root / "submitted" / "hacker" / "ps1" / "problem1.ipynb"
    content = json.loads(notebook.read_text())
    code = f"print('<' + {markup('output')[1:]!r})\nraise ValueError('<' + {markup('error')[1:]!r})"
    content["cells"].append({"cell_type": "code", "metadata": {}, "source": code, "outputs": []})
    notebook.write_text(json.dumps(content))
    with running_lab(room) as lab:
        for student in ("bitdiddle", "hacker"):
            press(lab, f"submission/ps1/{student}/autograde")
        shown = lab.request("/formgrader/api/submissions/ps1")
        assert [(each["score"], each["max_score"]) for each in shown] == [(1.5, 13), (3.0, 13)]
        assert (room.root / "reports" / "ps1.html").exists()
        notebooks = lab.request("/formgrader/api/submitted_notebooks/ps1/problem1")
        page = lab.page(browser)
        page.goto(f"{lab.url}/formgrader/submissions/{next(n['id'] for n in notebooks if n['student'] == 'hacker')}/")
        text = page.locator("body").text_content()
        assert markup("output") in text and markup("error") in text
        assert page.locator(".injected").count() == 0
