"""A released lesson in JupyterLab: its pictures before anything is run, and its explorer."""

import json

import pytest

KMEANS = "03-kmeans"


@pytest.mark.slow
def test_pictures_show_on_opening_and_a_slider_moves_the_explorer(new_classroom, running_lab, browser):
    from playwright.sync_api import expect

    room = new_classroom(KMEANS)
    notebook = room.blank(KMEANS)
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] in ("setup-1", "explore-steps")]
    (room.root / "release" / KMEANS / "short.ipynb").write_text(json.dumps(notebook))
    with running_lab(room) as lab:
        page = lab.page(browser)
        page.goto(f"{lab.url}/lab/tree/release/{KMEANS}/short.ipynb?token={lab.token}")
        stored = page.get_by_alt_text("Six groups with six centroids")
        stored.wait_for()
        assert stored.evaluate("image => image.decode().then(() => image.naturalWidth)") > 300
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        picture = page.locator("img.widget-image")
        before = picture.get_attribute("src")
        page.locator(".noUi-handle").press("ArrowRight")
        expect(page.locator(".widget-readout")).to_have_text("1", timeout=120_000)
        expect(picture).not_to_have_attribute("src", before, timeout=120_000)
        expect(page.get_by_text("No picture for these values")).to_have_count(0)
