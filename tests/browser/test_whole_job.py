"""From a first start to scores, as a new user gets there."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.browser.charts import trace
from tests.browser.video_page import wait_until_ready
from tests.browser.waiting import eventually
from tests.installation import PASSWORD, Installation
from tests.support import tritwatch_json


@pytest.fixture
def first_start(browser, tmp_path):
    with Installation(tmp_path).start() as installation:
        yield installation


def downloaded_rows(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text())))


def test_upload_mark_and_score(first_start, open_page, clips, tmp_path):
    labels, broken = tmp_path / "labels.csv", tmp_path / "broken.mp4"
    labels.write_text("video,time_s,label\nlate.mp4,20,panic\n")
    broken.write_text("This is not a video.")
    page = open_page(base_url=first_start.url)
    page.goto(first_start.first_account_url)

    # Eight actions lead from the link to an exported mark.
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.locator("#chooser").set_input_files([labels, broken, clips["scatter"], clips["late"]])
    expect(page.locator("tr[data-state=ready]")).to_have_count(2)
    expect(page.locator("tr[data-state=failed]")).to_contain_text("broken.mp4 is not a video")
    # While anything is on its way up, a video opens in another tab.
    expect(page.locator(".label-import")).to_be_visible()
    expect(page.locator("#uploads li")).to_have_count(0)
    page.get_by_role("link", name="scatter.mp4").click()
    wait_until_ready(page)
    expect(page.locator("#video-scores")).to_contain_text("not reviewed yet")
    charts = page.locator("#time-charts")
    width = charts.bounding_box()["width"] - 56 - 12
    charts.click(position={"x": 56 + width * 96.5 / 144, "y": 60})
    page.wait_for_url("**frame=96*")
    page.keyboard.press("m")
    expect(page.locator("[data-score=F1]")).to_have_text("1.00")
    (exported,) = downloaded_rows(page, "Export")
    assert (exported["video"], exported["frame"], exported["time_s"]) == (
        "scatter.mp4",
        "96",
        "16.0",
    )

    counted = tritwatch_json("count", clips["scatter"], "--counter", "blobs,cascade,flow")
    for counter, counts in counted["counts"].items():
        assert trace(page, counter) == {"x": pytest.approx(counted["times_s"]), "y": counts}
    for detector in "trit", "surge":
        alarms = tritwatch_json("detect", clips["scatter"], "--detector", detector)["alarms"]
        drawn = trace(page, f"{detector.title()} alarms")["x"]
        assert alarms
        assert drawn == pytest.approx([alarm["time_s"] for alarm in alarms])

    @eventually
    def mark_is_drawn():
        assert trace(page, "onsets")["x"] == [16, 16, None]

    assert trace(page, "windows")["x"] == [2.5, 2.5, 24, 24]
    assert trace(page, "trit threshold")["y"] == [0.85, 0.85]

    page.get_by_role("link", name="Videos", exact=True).click()
    expect(page.locator(".label-import")).to_contain_text("Would add 1 mark")
    page.get_by_role("button", name="Import labels").click()
    expect(page.locator("#headline")).to_contain_text("F1 1.00")
    page.get_by_role("link", name="Scores", exact=True).click()
    expect(page.locator("#pooled tbody tr")).to_have_count(4)
    expect(page.locator("#per-video tbody tr")).to_have_count(2)
    rows = downloaded_rows(page, "Scores CSV")
    pooled = next(row for row in rows if row["video"] == "(all videos)")
    assert (pooled["detector"], pooled["tp"], pooled["fp"], pooled["fn"]) == (
        "surge",
        "2",
        "0",
        "0",
    )
    command = first_start.run("export", "scores", "--project", "First project")
    assert list(csv.DictReader(io.StringIO(command.stdout))) == rows
