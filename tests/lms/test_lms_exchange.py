"""The exchange works with nbgrader's own classes on the other side."""

import inspect
import os
import shutil
import stat
import time
import zipfile

import pytest
from lms.simulated import KMEANS, NOTEBOOK, command, grade, imported, refusal, submit, without_tasks, work
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import default as exchange
from support import wait_for
from traitlets.config import Config

from autograder.intake.hand_in import read_hand_in
from autograder.platforms.collect import collect_download
from autograder.term.inbound import last_change


@pytest.fixture
def room(new_classroom):
    return without_tasks(new_classroom(KMEANS))


def stock(action, room, home, root=None, **layout):
    config = Config()
    config.Exchange.update(
        root=str(root or room.root / "exchange"), cache=str(home / "cache"), assignment_dir=str(home)
    )
    config.CourseDirectory.update(root=str(room.root), course_id=room.course.id, assignment_id=KMEANS, **layout)
    # nbgrader's own, even if a course's settings have handed it over in this process.
    start = inspect.unwrap(action.start)
    return start(action(coursedir=CourseDirectory(config=config), authenticator=Authenticator(), config=config))


def modes(root):
    return {path.relative_to(root): stat.S_IMODE(path.stat().st_mode) for path in [root, *root.rglob("*")]}


@pytest.mark.parametrize("shared", [False, True])
def test_layout_and_permissions_are_nbgraders(room, tmp_path, shared):
    if shared:
        with (room.root / "nbgrader_config.py").open("a") as file:
            file.write("c.CourseDirectory.groupshared = True\n")
    command(room, "release", KMEANS)
    theirs = tmp_path / "exchange"
    if shared:
        # nbgrader leaves the root of a shared exchange to the administrator.
        theirs.mkdir()
        theirs.chmod(0o2777)
    stock(exchange.ExchangeReleaseAssignment, room, tmp_path, theirs, groupshared=shared)
    assert modes(room.root / "exchange") == modes(theirs)
    with zipfile.ZipFile(room.root / "outbox" / f"{KMEANS}.zip") as archive:
        assert archive.read(f"{KMEANS}/{NOTEBOOK}") == (room.course.release / KMEANS / NOTEBOOK).read_bytes()
        assert f"{KMEANS}/selfcheck/__init__.py" in archive.namelist()


def test_fetch_submit_and_read_feedback_on_a_renamed_notebook(room, tmp_path):
    command(room, "release", KMEANS)
    stock(exchange.ExchangeFetchAssignment, room, tmp_path)
    (tmp_path / KMEANS / NOTEBOOK).unlink()
    (tmp_path / KMEANS / "mine.ipynb").write_bytes(work(room))
    stock(exchange.ExchangeSubmit, room, tmp_path, student_id="anna")
    assert grade(room)["anna"]["score"] == 20
    command(room, "feedback", KMEANS)
    stock(exchange.ExchangeFetchFeedback, room, tmp_path, student_id="anna")
    (page,) = (tmp_path / KMEANS / "feedback").glob("*/mine.html")
    assert page.read_bytes() == room.page("anna", KMEANS).read_bytes()
    assert stat.S_IMODE((room.root / "exchange" / room.course.id / "feedback").stat().st_mode) == 0o711


def test_the_last_to_arrive_is_the_newest_whatever_its_name_says_and_links_are_not_followed(room):
    first = submit(room, "anna", "2027-03-02 09:00:00", work(room, "old"))
    wait_for(lambda: time.time() > last_change(first).timestamp() + 0.02)
    entry = submit(room, "anna", "2001-03-01 09:00:00", work(room, "new"))
    entry.with_name(entry.name.replace("anna", "ben")).symlink_to(room.course.source / KMEANS)
    assert imported(room) == {"anna": "new"}
    assert read_hand_in(room.course, KMEANS, "anna").time == last_change(entry)
    assert abs(last_change(entry).timestamp() - time.time()) < 600
    assert read_hand_in(room.course, KMEANS, "ben").refused[0].reason == "is a link"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder to another account")
def test_an_entry_in_anothers_name_replaces_nothing(room):
    import pwd

    for login, day, tag in [("nobody", 1, "own"), ("nobody", 2, "forged")]:
        owner = pwd.getpwnam(login if tag == "own" else "daemon").pw_uid
        entry = submit(room, login, f"2027-03-0{day} 09:00:00", work(room, tag))
        for path in [entry, *entry.iterdir()]:
            os.chown(path, owner, -1)
    assert "belongs to the account daemon" in collect_download(room.course, KMEANS)[0]
    assert imported(room) == {"nobody": "own"}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder to another account")
def test_a_hard_link_to_the_master_is_not_read(room):
    entry = submit(room, "nobody", "2027-03-01 09:00:00", b"")
    for path in [entry, *entry.iterdir()]:
        shutil.chown(path, "nobody")
    (entry / "mine.ipynb").hardlink_to(room.course.masters(KMEANS)[0])
    assert imported(room) == {}
    assert "another account" in str(read_hand_in(room.course, KMEANS, "nobody").refused[0])


def test_a_course_without_settings_uses_its_own_exchange(room):
    (room.root / "nbgrader_config.py").unlink()
    command(room, "release", KMEANS)
    assert (room.root / "exchange" / "default_course" / "outbound" / KMEANS / NOTEBOOK).is_file()


def test_a_failed_build_leaves_the_old_release(room):
    command(room, "release", KMEANS)
    master = room.course.masters(KMEANS)[0]
    master.write_text(master.read_text("utf-8").replace("### END SOLUTION", "", 1), "utf-8")
    assert KMEANS in refusal(room, "release", KMEANS, "--due", "2027-03-01")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["release", "3-kmean"], "Did you mean"),
        (["release", KMEANS, "--due", "03/04/2027"], "ambiguous"),
        (["grade", KMEANS], "Nobody has handed in"),
        (["feedback", KMEANS], "clusterlab grade"),
        (["export", KMEANS, "-o", "x.csv"], "clusterlab grade"),
        (["export", "--all", "-o", "x.csv"], "clusterlab grade"),
        (["extend", KMEANS, "anna", "2027-03-01"], "no deadline"),
        (["students", "nowhere.csv"], "no file"),
    ],
)
def test_one_line_errors(room, arguments, cause):
    assert cause in refusal(room, *arguments)
