import re

import pytest
from playwright.sync_api import expect

from tests.browser.video_page import (
    go_to,
    open_video,
    press,
    resting_frame,
    saved_marks,
    timeline_point,
    wait_for,
    wait_until_ready,
)
from tests.browser.waiting import eventually
from tests.installation import PASSWORD
from tests.support import AWKWARD_VIDEOS

NAMES = [
    *("av1.mp4", "fps_25.mkv", "fps_29.97.mp4", "fragmented.mp4", "grey.mp4"),
    *("h264_bframes.mp4", "hevc.mp4", "mjpeg.avi", "moov_at_end.mp4", "vfr.mp4"),
]
CHANGES = "**/changes/"


@pytest.fixture(scope="module")
def unused_urls(site, add_videos):
    videos = add_videos(*(AWKWARD_VIDEOS / name for name in NAMES))["videos"]
    video_id = re.search(r"\d+", videos[0]["url"])[0]
    site.shell(
        f"project = Video.objects.get(pk={video_id}).project\n"
        "project.memberships.create(user=User.objects.get(username='labeller'), role=2)\n"
        "project.memberships.create(user=User.objects.get(username='viewer'), role=1)"
    )
    return iter(video["url"] for video in videos)


@pytest.fixture
def url(unused_urls):
    """A video that no other test has touched."""
    return next(unused_urls)


def test_marking_by_keys(page, url):
    open_video(page, url + "?frame=5")
    press(page, "ArrowRight", "ArrowRight", "m", "m", "2", ".", ".", ".", "e", "n")
    page.keyboard.type("<b>me 1</b>\n")
    go_to(page, 20)
    press(page, "1")
    fields = ("frame", "end_frame", "label", "note")
    both = [(7, 10, "fight", "<b>me 1</b>"), (20, None, "panic", "")]
    assert saved_marks(page, *fields) == both
    expect(page.locator("#mark-list li").first).to_contain_text("fight <b>me 1</b>")

    press(page, "[")
    assert resting_frame(page) == 7
    press(page, "]", ",", "g")
    assert saved_marks(page) == [7, 19]
    press(page, "Delete")
    assert saved_marks(page) == [7]
    press(page, "Control+z", "Control+z")
    assert saved_marks(page, *fields) == both
    press(page, "Control+z", "Control+Shift+z")
    assert saved_marks(page, *fields) == both

    go_to(page, 21)
    press(page, "-", "-", "Space")
    wait_for(page, "player.frame > 22")
    shown = page.evaluate(
        """() => {
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "m", bubbles: true }));
            return player.frame;
        }"""
    )
    assert saved_marks(page) == [7, 20, shown]

    press(page, "r")
    expect(page).not_to_have_url(re.compile(url))

    @eventually
    def is_reviewed():
        assert page.request.get(url + "marks/").json()["reviewed"]


def test_marking_by_mouse_and_bringing_back(page, url):
    open_video(page, url)
    page.mouse.click(*timeline_point(page, 10))
    page.get_by_label("One frame on").click()
    page.get_by_role("button", name="Mark onset").click()
    page.mouse.click(*timeline_point(page, 20))
    page.get_by_role("button", name="End E").click()
    for start, into_frame, stop in ((20, 1, 25), (11, 0, 4)):
        page.mouse.move(*timeline_point(page, start, into_frame))
        page.mouse.down()
        page.mouse.move(*timeline_point(page, stop), steps=3)
        page.mouse.up()
    page.get_by_label("Class", exact=True).select_option("obstacle")
    assert saved_marks(page, "frame", "end_frame", "label") == [(4, 25, "obstacle")]

    page.get_by_label("Delete mark").click()
    assert saved_marks(page) == []
    page.get_by_role("button", name="Reviewed, nothing happens").click()
    expect(page.locator("#nothing-happens")).to_be_visible()
    open_video(page, url)
    page.get_by_text("1 deleted").click()
    page.get_by_role("button", name="Bring back").click()
    assert saved_marks(page, "frame", "end_frame") == [(4, 25)]
    page.get_by_role("button", name="History").click()
    expect(page.locator("#history")).to_contain_text("Moved from frame 11 to 4")
    expect(page.locator("#history li").last).to_contain_text("Brought backowner, ")


def test_changes_wait_for_the_server_and_are_applied_once(page, url, unused_urls):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    open_video(page, url + "?frame=5")
    # The page's route comes first. This one lies beneath it, so that no retry slips between them.
    page.context.route(CHANGES, lambda route: route.abort())
    page.route(CHANGES, lose_the_answer)
    press(page, "m", ".", "g")
    expect(page.locator("#saving")).to_contain_text("2 changes wait in this browser")
    page.unroute_all(behavior="wait")
    press(page, ".", "3")
    open_video(page, url)
    expect(page.locator("#mark-list li")).to_have_count(2)

    open_video(page, next(unused_urls))
    expect(page.locator("#saving")).to_contain_text("3 changes wait")
    page.context.unroute_all(behavior="wait")
    assert saved_marks(page) == []
    first, second = page.request.get(url + "marks/").json()["marks"]
    assert (first["frame"], second["frame"]) == (6, 7)
    assert len(page.request.get(f"{url}marks/{first['id']}/history/").json()["history"]) == 2
    expect(page.locator(".toasts")).to_be_empty()
    assert page.evaluate("localStorage.length") == 0


def test_changes_outlast_an_expired_sign_in(page, url):
    open_video(page, url + "?frame=9")
    page.context.clear_cookies(name="sessionid")
    press(page, "m")
    page.locator("#saving").get_by_role("link", name="Sign in").click()
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    wait_until_ready(page)
    assert saved_marks(page) == [9]


def test_two_windows_never_overwrite_each_other(page, sign_in, url):
    open_video(page, url + "?frame=5")
    press(page, "m")
    assert saved_marks(page) == [5]
    other_browser = open_video(sign_in("owner"), url)
    other_tab = open_video(page.context.new_page(), url)
    press(other_tab, "]", ".", "g", ".", ".", "m")
    assert saved_marks(other_tab) == [6, 8]
    expect(page.locator("#mark-list li")).to_have_count(2)

    press(other_browser, "]", ",", "g")
    expect(other_browser.locator(".toasts")).to_contain_text("changed in another window")
    assert saved_marks(other_browser) == [6, 8]
    expect(other_browser.locator("#mark-list li").first).to_contain_text("#6")


def test_other_peoples_marks_are_read_only(site, page, sign_in, url):
    labeller = open_video(sign_in("labeller"), url + "?frame=5")
    press(labeller, "m")
    assert saved_marks(labeller) == [5]
    open_video(page, url)
    press(page, "]", "Delete", ".", "m")
    assert saved_marks(page, "frame", "author") == [(5, "labeller"), (6, "owner")]

    viewer = open_video(sign_in("viewer"), url)
    press(viewer, "]", "m", "Delete")
    assert resting_frame(viewer) == 5
    expect(viewer.get_by_role("button", name="Mark onset")).to_have_count(0)
    expect(viewer.locator("#mark-list li")).to_have_count(2)

    site.shell(
        f"video = Video.objects.get(pk={re.search('[0-9]+', url)[0]})\n"
        "video.marks.filter(author__username='owner').update(agreed=True)\n"
        "video.reviews.create(author=User.objects.get(username='owner'), agreed=True)"
    )
    labeller.evaluate("marks.refresh()")
    expect(labeller.locator("#standing")).to_contain_text("your own no longer count")
    expect(labeller.locator("#mark-list .counts")).to_contain_text("#6")


def test_counting_can_be_left_resumed_and_imported(page, url):
    def stored():
        expect(page.locator("#saving")).to_have_text("Saved")
        return page.request.get(url + "counts/").json()["counts"]

    def open_counting():
        open_video(page, url)
        page.get_by_role("button", name="Count", exact=True).click()

    open_counting()
    expect(page.locator("#count-place")).to_contain_text("Sample 1 of")
    # One task, so that a busy machine cannot part the digits.
    page.evaluate(
        """["1", "2", "Enter", "Enter"].forEach((key) => document.body.dispatchEvent(
            new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true })))"""
    )
    press(page, "0")
    expect(page.locator("#count-place")).to_contain_text("Sample 4 of")
    press(page, "9", "Control+z")
    assert stored()[:4] == [12, 12, 0, None]
    assert saved_marks(page) == []

    open_counting()
    expect(page.locator("#count-place")).to_contain_text("Sample 4 of")
    expect(page.locator("#count-state")).to_contain_text("Unfinished")
    frames = page.request.get(url + "counts/").json()["frames"]
    assert resting_frame(page) == frames[3]
    table = "frame,count\n" + "".join(f"{frame},7\n" for frame in frames)
    file = {"name": "counts.csv", "mimeType": "text/csv", "buffer": table.encode()}
    page.locator("#count-file").set_input_files(file)
    page.get_by_role("button", name="Replace them").click()
    expect(page.locator("#count-state")).to_have_text("All counted")
    assert stored() == [7] * len(frames)


def test_drawing_a_mask_for_two_videos(page, url, unused_urls):
    other = next(unused_urls)
    open_video(page, url)
    page.get_by_role("button", name="Mask", exact=True).click()
    box = page.locator(".drawing svg.mask").bounding_box()

    def at(x, y):
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    page.mouse.move(*at(0.5, 0.25))
    page.mouse.down()
    page.mouse.move(*at(1.1, -0.05), steps=2)
    page.mouse.up()
    for corner in ((0.1, 0.9), (0.3, 0.5), (0.5, 0.9), (0.1, 0.9)):
        page.mouse.click(*at(*corner))
    page.get_by_role("button", name="Use this mask").click()
    page.get_by_label("Name of the mask").fill("Clock <i>")
    page.locator(f".choices [value='{re.search('[0-9]+', other)[0]}']").check()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#mask-in-force")).to_have_text("Mask: Clock <i>")

    open_video(page, other)
    expect(page.locator("svg.mask polygon")).to_have_count(2)
    (mask,) = page.request.get(other + "mask/").json()["masks"]
    corners = [share for region in mask["polygons"] for corner in region for share in corner]
    drawn = [0.5, 0.25, 1, 0.25, 1, 0, 0.5, 0, 0.1, 0.9, 0.3, 0.5, 0.5, 0.9]
    assert corners == pytest.approx(drawn, abs=0.005)
