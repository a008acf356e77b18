"""The feedback page and the class report, in a real browser with the network off."""

import re

import numpy as np
import pytest
from hand_ins.cheats import MARKUP

from autograder.authoring.simulate import simulate_class
from autograder.judge.pictures import side_by_side
from autograder.pages.markup import inline_code, markdown

ASSIGNMENT = "03-kmeans"
FARTHEST = "def assign_clusters(X, centroids):\n    return ((X[:, None] - centroids) ** 2).sum(axis=2).argmax(axis=1)"
ANSWER = rf"Because $\frac{{a}}{{b}} < 1$. {MARKUP} $\text{{<img src=x>}} \href{{javascript:alert(1)}}{{x}}$ ![](http://127.0.0.1:9/x)"
STUDENT = '<i>Zoë & "co" #1'


@pytest.fixture(scope="module")
def room(new_classroom):
    room = new_classroom(ASSIGNMENT)
    simulate_class(room.course, ASSIGNMENT, 5)
    room.hand_in(STUDENT, ASSIGNMENT, room.solved(ASSIGNMENT, assign_clusters=FARTHEST, **{"why-scale": ANSWER}))
    room.hand_in("scanner", ASSIGNMENT, b"%PDF-1.7", "homework.pdf")
    room.grade(ASSIGNMENT)
    return room


@pytest.fixture
def tab(browser):
    """A phone with no network. The page must ask for nothing but itself."""
    context = browser.new_context(offline=True, viewport={"width": 360, "height": 740})
    tab, requests = context.new_page(), []
    tab.on("request", lambda request: requests.append(request.url))
    yield tab
    assert [url for url in requests if not (url.startswith("file:") and url.endswith(".html"))] == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert tab.locator("script, img, i").count() == 0
    context.close()


def test_the_feedback_page(room, tab):
    tab.goto(room.page(STUDENT, ASSIGNMENT).as_uri())
    text = tab.inner_text("body")
    for shown in (STUDENT, "Hint.", "Called with", "Your result", "Expected", "argmax", "<script>", "charged once"):
        assert shown in text
    assert tab.locator("figure:visible svg circle").count() >= 6
    above, below = (tab.locator("blockquote mfrac > *").nth(i).bounding_box() for i in (0, 1))
    assert above["y"] < below["y"]
    assert tab.pdf().startswith(b"%PDF")


def test_the_class_report(room, tab):
    tab.goto((room.root / "reports" / f"{ASSIGNMENT}.html").as_uri())
    text = tab.inner_text("body")
    for shown in (
        "6 graded",
        "Difficulty by exercise",
        "What to teach again",
        "homework.pdf",
        "Waiting for your marks",
    ):
        assert shown in text
    assert sum(int(each.split()[0]) for each in tab.locator(".histogram > div").all_inner_texts() if "\n" in each) == 6
    tab.get_by_role("link", name=STUDENT).last.click()
    assert STUDENT in tab.title()


def test_an_unreadable_hand_in_shows_no_zero(room):
    page = room.page("scanner", ASSIGNMENT).read_text()
    assert "This is not a zero" in page and 'class="total"' not in page


def test_a_label_has_its_centres_colour_in_both_pictures():
    X, centres = np.array([[0, 0], [4, 1], [9, 9]]), np.array([[0, 1], [5, 1], [8, 8]])
    panels = side_by_side("labels", (X, centres), [2, 2, 1], np.array([0, 1, 2])).split("</figure>")[:2]
    for panel, labels in zip(panels, ([2, 2, 1], [0, 1, 2]), strict=True):
        crosses = re.findall(r'stroke="(#\w+)"', panel)
        assert len(set(crosses)) == 3
        assert re.findall(r'fill="(#\w+)"', panel) == [crosses[label] for label in labels]


def test_backticks_mark_code_and_nothing_else_is_markup():
    assert inline_code("`a < b` <b>") == "<code>a &lt; b</code> &lt;b&gt;"


def test_formulas_carry_no_markup():
    html = markdown(ANSWER)
    assert "<mfrac>" in html
    assert not any(text in html for text in ("<img", "<script", "href="))
