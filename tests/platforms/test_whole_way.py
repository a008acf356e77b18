"""One assignment's whole way through a real JupyterLab, as a student and as the teacher."""

import csv
import getpass
import json

import pytest
from support import lost

from autograder.authoring.simulate import signature

pytestmark = pytest.mark.slow

NAME = "01-distances"
STUDENT = getpass.getuser()
COMMENT = "Well argued."


def is_save(response):
    return response.request.method == "PUT" and response.ok


def open_from_menu(page, label):
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.locator(".lm-Menu").get_by_text(label, exact=True).click()


def validate(page):
    page.locator("#fetched_assignments_list").get_by_role("button", name="Validate").click()
    dialog = page.locator(".jp-Dialog")
    text = dialog.inner_text()
    dialog.get_by_role("button", name="OK").click()
    return text


def with_first_answers_left(solved, untouched):
    """The solved notebook without its first answers, and those by position. Typing all of them takes minutes."""
    pairs = enumerate(zip(solved["cells"], untouched["cells"], strict=True))
    answered = [position for position, (ours, blank) in pairs if ours["source"] != blank["source"]]
    left = {position: solved["cells"][position]["source"] for position in answered[:2]}
    for position in left:
        solved["cells"][position] = untouched["cells"][position]
    return solved, left


def type_answers(page, answers):
    """Walks down the cells with the keyboard, because JupyterLab draws only those in view."""
    page.locator(".jp-Notebook .jp-Cell .jp-InputPrompt").first.click()
    for position in range(max(answers) + 1):
        active = f'.jp-Cell.jp-mod-active[data-windowed-list-index="{position}"]'
        page.locator(f"{active}:focus").wait_for()
        if answer := answers.get(position):
            page.keyboard.press("Enter")
            page.locator(f"{active} .cm-content:focus").wait_for()
            page.keyboard.press("Control+a")
            # In one piece, or the editor would indent each line again.
            page.keyboard.insert_text(answer)
            page.keyboard.press("Escape")
            page.locator(f"{active}:focus").wait_for()
        page.keyboard.press("ArrowDown")
    with page.expect_response(lambda response: is_save(response) and "/api/contents/" in response.url):
        page.keyboard.press("Control+s")


def test_release_to_export(new_classroom, running_lab, browser, tmp_path):
    room = new_classroom(NAME)
    room.clusterlab("release", NAME)
    with running_lab(room) as lab:
        page = lab.page(browser)
        page.goto(f"{lab.url}/lab?token={lab.token}")
        page.locator(".jp-Launcher").wait_for()

        # The student
        open_from_menu(page, "Assignment List")
        page.get_by_role("button", name="Fetch", exact=True).click()
        fetched = page.locator("#fetched_assignments_list")
        fetched.get_by_text(NAME).first.click()
        file = room.root / "student-view" / NAME / f"{NAME}.ipynb"
        untouched = json.loads(file.read_text())
        assert not (room.root / NAME).exists()
        assert "failed" in validate(page)

        begun, answers = with_first_answers_left(room.solved(NAME, **signature(STUDENT)), untouched)
        file.write_text(json.dumps(begun))
        fetched.get_by_text(NAME).last.click()
        page.locator(".jp-Notebook .jp-RenderedMarkdown h1").wait_for()
        page.screenshot(path=tmp_path / "lesson.png")
        type_answers(page, answers)
        assert set(answers.values()) <= {"".join(cell["source"]) for cell in json.loads(file.read_text())["cells"]}
        page.get_by_role("tab", name="Assignments").click()
        assert "Success" in validate(page)
        fetched.get_by_role("button", name="Submit").click()
        submitted = page.locator("#submitted_assignments_list")
        submitted.get_by_role("button", name="Fetch Feedback").wait_for()

        # The teacher
        room.hand_in("untouched", NAME, untouched)
        results = room.grade(NAME)
        mine = results[STUDENT]
        assert not lost(mine) and mine["notes"] == [] and not mine["final"]
        assert (results["untouched"]["status"], results["untouched"]["score"]) == ("graded", 0)

        open_from_menu(page, "Formgrader")
        formgrader = page.frame_locator("iframe[src*=formgrader]")
        formgrader.get_by_text("released", exact=True).wait_for()
        page.screenshot(path=tmp_path / "formgrader.png")
        formgrader.get_by_role("link", name="Manual Grading").click()
        formgrader.get_by_role("link", name="Mark answers").click()
        for question in mine["written"]:
            formgrader.get_by_role("navigation", name="Question").get_by_role("link", name=question).click()
            formgrader.locator(f'#desk[data-question="{question}"] #points').fill("0.5")
            formgrader.locator("#comment").fill(COMMENT)
            formgrader.get_by_role("button", name="Next").click()
            formgrader.get_by_text(f"All answers to {question} are marked").wait_for()
        page.screenshot(path=tmp_path / "marking.png")
        total = mine["score"] + 0.5 * len(mine["written"])
        room.clusterlab("feedback", NAME)

        # The student again
        page.get_by_role("tab", name="Assignments").click()
        submitted.get_by_role("button", name="Fetch Feedback").click()
        submitted.get_by_text("view feedback").wait_for()
        page.screenshot(path=tmp_path / "assignments.png")
        (feedback,) = file.parent.glob("feedback/*/*.html")
        assert f"{total:g} / {mine['max_score']:g}" in feedback.read_text() and COMMENT in feedback.read_text()

        room.clusterlab("export", NAME, "--to", "csv", "-o", "marks.csv")
    with (room.root / "marks.csv").open(encoding="utf-8-sig") as marks:
        exported = {row["student_id"]: float(row["score"]) for row in csv.DictReader(marks)}
    assert exported == {STUDENT: total, "untouched": 0}
