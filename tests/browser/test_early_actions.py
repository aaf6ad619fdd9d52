"""What a person does before a script or an answer has arrived is neither lost nor misread."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.video_page import open_video, press, saved_marks
from tests.support import AWKWARD_VIDEOS

# Every module imports this one, so none runs without it.
MODULES = "**/common/dom.js"


@pytest.fixture(scope="module")
def project(add_videos):
    return add_videos(AWKWARD_VIDEOS / "grey.mp4", AWKWARD_VIDEOS / "av1.mp4")


@contextmanager
def held_back(page, pattern):
    held = []
    page.route(pattern, lambda route: held.append(route))
    yield
    for route in held:
        route.continue_()
    page.unroute(pattern)


def test_deleting_asks_and_filters_work_before_the_modules_run(page, project):
    with held_back(page, MODULES):
        page.goto(project["videos"][0]["url"], wait_until="commit")
        page.get_by_label("More about this video").click()
        page.get_by_role("button", name="Delete video").click()
        expect(page.locator("#confirm")).to_contain_text("to the bin?")
    with held_back(page, MODULES):
        page.goto(project["project_url"], wait_until="commit")
        page.get_by_label("Show").select_option("stopped")
        expect(page.get_by_text("No video matches")).to_be_visible()


def test_an_early_tick_limits_an_assignment(page, project):
    with held_back(page, MODULES):
        page.goto(f"{project['project_url']}team/assignments/", wait_until="commit")
        page.get_by_label("Select grey.mp4").check()
    page.get_by_role("checkbox", name="owner").check()
    page.get_by_role("button", name="Give to each").click()
    expect(page.get_by_text("owner: to do")).to_have_count(1)


def test_a_count_typed_too_early_makes_no_mark(page, project):
    open_video(page, project["videos"][0]["url"])
    with held_back(page, "**/counting.js"), page.expect_request("**/counting.js"):
        page.get_by_role("button", name="Count", exact=True).click()
        press(page, "2")
    expect(page.locator("#count-place")).to_contain_text("Sample 1 of")
    assert saved_marks(page) == []


def test_the_first_tag_can_be_filtered_by_without_a_reload(page, project):
    page.goto(project["project_url"])
    views = {"name": "views.csv", "mimeType": "text/csv", "buffer": b"video,view\nav1.mp4,lateral"}
    page.locator("#chooser").set_input_files(views)
    page.get_by_label("Tag", exact=True).select_option("lateral")
    expect(page).to_have_url(re.compile("tag=lateral"))
    expect(page.locator("#videos .name")).to_have_text(["av1.mp4"])
