"""The desk in Chromium, with no network."""

import csv
import io
import json
import re
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from desk_class import KMEANS, MARKUP, USUAL, answer_by, notebook, share, written_parts
from lab import PATIENCE_SECONDS, offline_page
from playwright.sync_api import expect
from support import wait_for

from autograder.authoring.simulate import MODEL_NAME
from autograder.model.people import Student
from autograder.record.gradebook import Gradebook

pytestmark = pytest.mark.slow
expect.set_options(timeout=PATIENCE_SECONDS * 1000)

IN = f"/assignments/{KMEANS}"
TABLET = {"width": 768, "height": 1024}
WITHOUT_A_BOX = "cards => cards.filter(card => getComputedStyle(card).display == 'contents').map(card => card.id)"


def visitor(browser, url, who="teacher"):
    page = offline_page(browser, url.rpartition("/")[0])
    page.context.add_cookies([{"name": "who", "value": who, "url": url}])
    return page


def press(page, *keys):
    """A marker waits until she sees the answer."""
    for key in keys:
        page.locator("#desk[aria-busy=false]").wait_for(state="attached")
        page.keyboard.press(key)


def settled(page):
    expect(page.locator("#saved")).not_to_have_text("Saving…")


def faults(page):
    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], each["nodes"][0]["html"]) for each in serious]


def test_every_screen_is_accessible_fits_a_tablet_and_keeps_text_text(room, running_desk, browser):
    wrong = "def inertia(X, labels, centroids):\n    return float(((X - centroids[labels]) ** 2).sum(axis=1).mean())"
    work = room.solved(KMEANS, inertia=f"# {MARKUP}\n{wrong}")
    work["cells"].append({"cell_type": "code", "metadata": {}, "source": f"print({MARKUP!r})", "outputs": []})
    for student in ("absent", MARKUP):
        room.hand_in(student, KMEANS, work)
    room.grade(KMEANS)
    eve = answer_by(room, "eve")
    with running_desk(room) as url:
        page, errors = visitor(browser, url), []
        page.set_viewport_size(TABLET)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{url}{IN}/copies")
        page.get_by_role("button", name="Compare the hand-ins").click()
        page.locator(".pair mark").first.wait_for()
        page.goto(f"{url}{IN}/class")
        mistake = page.get_by_role("link", name="inertia").first.get_attribute("href").partition("/desk")[2]

        shows_markup = [f"{IN}/{each}" for each in ("attention", "answers", "class", "copies")]
        shows_markup += [f"{IN}/{each}?student=eve" for each in ("by-hand", "feedback", "notebook")]
        shows_markup += [f"{IN}/marking?answer={eve.id}", mistake, "/students", "/student?student=eve"]
        for address in ["", IN, f"{IN}/marking", f"{IN}/rubric", "/student/sheet?student=absent", *shows_markup]:
            assert page.goto(url + address).ok, address
            if "/marking" in address:
                page.locator(".answer").wait_for()
            if address in shows_markup:
                assert MARKUP in page.locator("main").text_content().replace("\u2060", ""), address
            assert page.locator(".injected, [href^=javascript i]").count() == 0, address
            assert page.evaluate("document.documentElement.scrollWidth") <= TABLET["width"], address
            assert page.locator(".card").evaluate_all(WITHOUT_A_BOX) == [], address
            assert faults(page) == [], address
        page.emulate_media(color_scheme="dark")
        page.goto(f"{url}{IN}/class")
        assert faults(page) == [] and errors == []

        # The grid follows the record without a reload.
        with Gradebook(room.course) as gradebook:
            gradebook.save_students([Student("new", "Newcomer")])
        expect(page.locator(".grid tr", has_text="Newcomer")).to_contain_text("not handed in")


def test_two_markers_and_two_tabs_lose_no_mark(room, running_desk, browser):
    with running_desk(room) as url:
        kim, lou = visitor(browser, url, "kim"), visitor(browser, url, "lou")
        kim.goto(f"{url}{IN}/marking")
        expect(kim.locator(".answer")).to_have_text(USUAL)
        assert kim.locator("ins").all_inner_texts() == ["not"]
        lou.goto(f"{url}{IN}/marking")
        assert "mass" not in lou.locator(".answer").inner_text()

        press(kim, "1", "2", "a")
        settled(kim)
        assert [share(room, each) for each in ("anna", "ben", "clara")] == [0.75] * 3
        press(kim, "u", "u")
        expect(kim.get_by_role("checkbox", name="the units")).not_to_be_checked()
        assert [share(room, each) for each in ("anna", "ben", "clara")] == [0.5, 0.5, None]

        # Kim's second tab shows the same answer, and the first one changes the mark behind its back.
        tab = kim.context.new_page()
        tab.goto(kim.url)
        expect(tab.get_by_text("kim has this answer open too")).to_be_visible()
        press(kim, "c")
        kim.keyboard.type("Think of the 2 units.")
        press(kim, "Control+Enter")
        expect(kim.locator(".answer")).to_contain_text("are not so")
        press(tab, "0")
        expect(tab.get_by_role("alert")).to_contain_text("Not saved. kim has changed the mark")
        expect(tab.locator("#comment")).to_have_value("Think of the 2 units.")
        assert (share(room, "anna"), share(room, "ben")) == (0.5, 0.5)

        # Two keys for each of the rest.
        press(kim, "0", "Enter", "f", "Enter")
        expect(kim.get_by_text("Other markers or tabs have the last 1 answer open")).to_be_visible()
        press(lou, "2", "Enter")
        expect(lou.get_by_role("heading", name="All answers to")).to_be_visible()
    given = {(answer_by(room, each).line.mark.by, share(room, each)) for each in ("clara", "eve", "stranger")}
    assert given == {("kim", 0), ("kim", 1), ("lou", 0.25)}


def test_a_reloaded_tab_gets_its_own_answer_again(room, running_desk, browser):
    with running_desk(room) as url:
        kim = visitor(browser, url, "kim")
        # The old page's last request may come after the new page's first, or never.
        kim.add_init_script("const send = fetch; fetch = (to, how) => send(how?.keepalive ? 'data:,' : to, how)")
        shown = []
        for _ in range(2):
            kim.goto(f"{url}{IN}/marking")
            shown.append(kim.locator(".answer").inner_text())
    assert shown == [USUAL, USUAL]


def as_upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def moodle_download(room):
    """Its zip and its worksheet. Mia was a day late, and Noah's file is cut off."""
    solved = json.dumps(room.solved(KMEANS))
    works = {name: solved.replace(MODEL_NAME, name) for name in ("Lea Berger", "Mia Huber")} | {
        "Noah Wolf": solved[:99]
    }
    archive = io.BytesIO()
    rows = ["Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"]
    rows[0] += "Last modified (submission),Last modified (grade),Feedback comments"
    with zipfile.ZipFile(archive, "w") as file:
        for number, (name, work) in enumerate(works.items(), 1):
            file.writestr(f"{name}_{number}_assignsubmission_file/work.ipynb", work)
            time = f"{11 if name == 'Mia Huber' else 9} March 2026 10:00"
            rows.append(f"Participant {number},{name},{name[:3]}@example.org,Submitted,,100.00,Yes,{time},-,")
    return as_upload("moodle.zip", archive.getvalue()), as_upload("grades.csv", "\n".join(rows).encode())


def test_from_an_empty_course_to_the_lms_with_a_killed_server(new_classroom, running_lab, browser):
    room = new_classroom(KMEANS)
    room.configure(late_percent_per_day=10, timezone="Europe/Vienna")
    (room.course.solutions / KMEANS / "rubric.toml").unlink()
    archive, worksheet = moodle_download(room)
    first, *others = written_parts(room)
    with running_lab(room) as lab:
        page = lab.page(browser)

        def link(name):
            return page.get_by_role("link", name=name).first

        def button(name):
            return page.get_by_role("button", name=name, exact=True).first

        link("Add your class").click()
        names = "name,email\nLea Berger,Lea@example.org\nMia Huber,Mia@example.org\nNoah Wolf,Noa@example.org"
        page.get_by_label("A class list").set_input_files(as_upload("class.csv", names.encode()))
        button("Add the students").click()
        page.get_by_text("3 students listed").wait_for()

        link("Overview").click()
        link("Release").click()
        page.get_by_label("Due, if you like").fill("2026-03-10T18:00")
        button("Release").click()
        assert (
            f"{KMEANS}/{KMEANS}.ipynb"
            in zipfile.ZipFile(io.BytesIO(downloaded(page, link(f"{KMEANS}.zip")))).namelist()
        )

        page.get_by_label("The LMS's zip").set_input_files(as_upload("cut.zip", archive["buffer"][:50]))
        button("Grade").click()
        expect(page.get_by_role("alert")).to_contain_text("cut.zip is not a whole zip file")
        page.get_by_label("The LMS's zip").set_input_files(archive)
        page.get_by_label("Moodle's worksheet").set_input_files(worksheet)
        button("Grade").click()
        link("1 hand-in for your attention").click()
        replacement = as_upload("new.ipynb", json.dumps(notebook(room, USUAL)).encode())
        page.get_by_label("Other files for Noah Wolf").set_input_files(replacement)
        button("Upload instead").click()
        page.get_by_text("Graded 1 hand-in;").wait_for()
        link("Mark answers").click()

        link("Write a rubric").click()
        page.get_by_label("Text of item 1").fill("Complete.")
        page.get_by_label("Points of item 1").fill(str(first.points))
        button("Save the rubric").click()
        page.get_by_role("checkbox", name="Complete.").wait_for()
        press(page, "1", "Enter")
        expect(page.locator(".answer")).to_have_text(USUAL)

        lab.process.kill()
        lab.process.wait()
        press(page, "1")
        expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
        assert (share(room, "lea-berger"), share(room, "noah-wolf")) == (1, None)

    with running_lab(room, after=lab):
        expect(page.locator("#saved")).to_contain_text("Saved")
        assert share(room, "noah-wolf") == 1
        press(page, "Enter", "Enter")
        for question in others:
            page.locator(f'#desk[data-question="{question.name}"] .answer').wait_for()
            press(page, "f", "Enter", "Enter")
        page.get_by_role("heading", name="Deadline").wait_for()

        page.get_by_label("Student", exact=True).fill("Mia Huber")
        page.get_by_label("Until").fill("2026-03-12T18:00")
        button("Extend").click()
        expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"1 mark would change.*Mia Huber", re.DOTALL))
        assert answer_by(room, "mia-huber").standing.late_penalty > 0 and faults(page) == []
        button("Apply").click()
        page.get_by_text("1 mark changed").wait_for()

        page.get_by_label("Shown before the deadline").select_option("Only scores")
        page.get_by_label("Attempts").fill("3")
        button("Save").click()
        page.get_by_text("The rules for practice are saved").wait_for()
        with Gradebook(room.course) as gradebook:
            practice = gradebook.ledger(KMEANS).practice
        assert (practice.shown, practice.attempts) == ("scores", 3)

        link("Students").click()
        link("Noah Wolf").click()
        link("Marks").click()
        page.get_by_label("Points for inertia").fill("1")
        button("Save the marks").click()
        page.get_by_text("The marks are saved").wait_for()
        noah = answer_by(room, "noah-wolf").standing
        assert noah.score == first.points + 1

        link("Steps").click()
        button("Hand back feedback").click()
        assert len(zipfile.ZipFile(io.BytesIO(downloaded(page, link("feedback-moodle.zip")))).namelist()) == 3
        page.locator("select[name=target]").select_option("Moodle")
        page.get_by_label("The LMS's worksheet").set_input_files(worksheet)
        table = downloaded(page, button("Export")).decode("utf-8-sig")
        wait_for(lambda: not list(room.course.private.glob("upload-*")))
    grades = {row["Full name"]: float(row["Grade"]) for row in csv.DictReader(io.StringIO(table))}
    assert grades == pytest.approx({"Lea Berger": 100, "Mia Huber": 100, "Noah Wolf": noah.score_out_of(100)}, abs=0.01)
