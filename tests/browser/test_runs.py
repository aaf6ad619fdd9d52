import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.waiting import eventually

NAME = "<b>late & %{x} $y$.mp4"


@pytest.fixture(scope="module")
def runs_url(site, add_videos, clips, tmp_path_factory):
    """A marked project's Runs tab. One video's name is full of markup."""
    renamed = shutil.copy(clips["late"], tmp_path_factory.mktemp("named") / NAME)
    videos = add_videos(clips["scatter"], renamed, clips["quiet"])["videos"]
    ids = {video["name"]: int(video["url"].split("/")[-2]) for video in videos}
    project_id = site.shell(f"""
from analysis.events import Event
from dashboard.labels.marks import add_mark, set_reviewed
owner, videos = User.objects.get(username="owner"), Video.objects.in_bulk()
add_mark(videos[{ids["scatter.mp4"]}], owner, Event(96, label="panic"))
add_mark(videos[{ids[NAME]}], owner, Event(120, label="fight"))
set_reviewed(videos[{ids["quiet.mp4"]}], owner, True)
print(videos[{ids[NAME]}].project_id)
""")
    return f"/projects/{project_id.strip()}/runs/"


def start(page, runs_url, prepare=lambda: None):
    page.goto(runs_url)
    page.get_by_role("link", name="New run").click()
    prepare()
    page.get_by_role("button", name="Start the run").click()
    expect(page.get_by_role("region", name="Headline")).to_contain_text("Chance levels")
    return re.search(r"Run (\d+)", page.get_by_role("heading", level=1).inner_text())[1]


def expect_charts(page):
    expect(page.locator("[data-chart]:visible .cartesianlayer .xtick").first).to_be_visible()
    expect(page.locator(".js-plotly-plot:visible")).to_have_count(4)
    expect(page.locator("[data-chart=timeline]:visible .ytick").first).to_have_text(NAME)


def click_first_onset(page):
    """Plotly listens on a layer above its points, so this clicks the place and not the element."""
    point = page.locator("[data-chart=timeline] .scatterlayer .point").first

    @eventually
    def chart_listens():
        page.mouse.move(0, 0)
        point.hover(force=True)
        expect(page.locator("[data-chart=timeline].opens-moment .hovertext")).to_be_visible(
            timeout=2000
        )

    point.click(force=True)


def test_a_run_is_explored_saved_and_shared(page, open_page, runs_url, tmp_path):
    start(page, runs_url)
    expect(page.get_by_role("heading", name="Held out (leave-one-out)")).to_be_visible()
    page.get_by_role("link", name="Strict").click()
    expect(page.get_by_role("region", name="Headline")).to_contain_text("2 s before to 5 s after")
    expect_charts(page)
    run_url = page.url

    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as report:
        page.get_by_role("link", name="HTML report").click()
    report.value.save_as(tmp_path / "report.html")
    offline, requests = open_page(offline=True), []
    offline.on("request", lambda request: requests.append(request.url))
    offline.goto((tmp_path / "report.html").as_uri())
    expect_charts(offline)
    offline.get_by_role("button", name="Paper").click()
    expect(offline.get_by_role("region", name="Headline")).to_contain_text("13.5 s before")
    expect_charts(offline)
    for suffix, signature in ("SVG", b"<svg"), ("PNG", b"\x89PNG"):
        with offline.expect_download() as picture:
            offline.locator(f"[data-chart=widths]:visible [data-title='Save as {suffix}']").click()
        assert Path(picture.value.path()).read_bytes().startswith(signature)
    assert [url for url in requests if url.startswith("http")] == []

    click_first_onset(page)
    page.wait_for_url(re.compile(r"/videos/\d+/\?.*frame=\d+"))
    expect(page.get_by_text("Opened from Run")).to_be_visible()

    page.goto(run_url)
    page.get_by_role("link", name="Share").click()
    page.get_by_label("Include the footage").check()
    page.get_by_role("button", name="Create link").click()
    visitor = open_page()
    visitor.goto(page.get_by_label("Address of the link").input_value())
    expect_charts(visitor)
    click_first_onset(visitor)
    expect(visitor.locator("video")).to_have_js_property("videoWidth", 320)


def test_two_runs_are_compared(page, runs_url):
    def never_alarm():
        page.get_by_label("Trit descriptor").check()
        expect(page.locator("output")).to_have_text("250 grid points")
        page.get_by_label("Fixed settings").check()
        page.get_by_label("Tolerance, T: value", exact=True).fill("1000")

    deaf = start(page, runs_url, never_alarm)
    tuned = start(page, runs_url, lambda: page.get_by_label("Tuned on all videos").check())
    page.goto(runs_url)
    for number in deaf, tuned:
        expect(page.get_by_role("button", name="Compare", exact=True)).to_be_disabled()
        page.get_by_label(f"Compare run {number}", exact=True).check()
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.get_by_role("region", name="What changed")).to_contain_text("Trit descriptor")
    expect(page.get_by_role("region", name="Onsets gained")).to_contain_text("scatter.mp4 at 0:16")
    expect(page.get_by_role("region", name="Onsets lost")).to_contain_text("None.")
