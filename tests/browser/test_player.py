import json
import re
from itertools import cycle, islice
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.barcoded import write_with_one_key_frame
from tests.browser.video_page import (
    barcode_in,
    barcode_on_screen,
    go_to,
    open_video,
    press,
    resting_frame,
    saved_marks,
    timeline_point,
    wait_for,
    wait_until_ready,
)
from tests.installation import wait_until
from tests.support import AWKWARD_VIDEOS

EXPECTED = json.loads((AWKWARD_VIDEOS / "expected.json").read_text("utf-8"))["files"]
BARCODED = ["h264_bframes.mp4", "vfr.mp4", "gap_60s.ts", "repeated_timestamps.mkv"]
STEP_AND_COPY_STAND_IN = """(key) => {
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const isAtOnce = player.frame === player.position;
    return isAtOnce && document.querySelector(".stand-in canvas")?.toDataURL();
}"""
# Steps on to a stand-in, and back to another while the video element is following the first.
TURN_BACK_WHILE_CATCHING_UP = """async () => {
    const next = (name) => new Promise((resolve) => player.video.addEventListener(name, resolve));
    const stepIsAtOnce = (by) => (player.step(by), player.frame === player.position);
    if (!stepIsAtOnce(1)) return null;
    await next("seeking");
    if (!stepIsAtOnce(-1)) return null;
    await next("seeked");
    const elementIsAhead = player.video.currentTime > player.timesS[player.position + 1];
    return { showsLaterFrame: elementIsAhead && !document.querySelector(".stand-in canvas") };
}"""


@pytest.fixture(scope="module")
def urls(add_videos, tmp_path_factory):
    slow = write_with_one_key_frame(tmp_path_factory.mktemp("slow") / "one_key_frame.mp4", 640, 360)
    added = add_videos(slow, *(AWKWARD_VIDEOS / name for name in [*BARCODED, "single_frame.mp4"]))
    return {video["name"]: video["url"] for video in added["videos"]}


@pytest.mark.parametrize("name", BARCODED)
def test_the_frame_number_is_that_of_the_pixels(page, urls, name):
    barcodes, times_s = EXPECTED[name]["barcodes"], EXPECTED[name]["times_s"]
    last = len(barcodes) - 1
    before_longest_step = max(range(last), key=lambda at: times_s[at + 1] - times_s[at])

    def check(frame=None):
        shown = resting_frame(page)
        assert barcode_on_screen(page) == barcodes[shown]
        assert frame in (None, shown)
        return shown

    open_video(page, f"{urls[name]}?frame=37")
    check(37)
    assert page.evaluate("[...player.timesS]") == pytest.approx(times_s, abs=0.002)
    for frame in (last, 0, before_longest_step):
        go_to(page, frame)
        check(frame)
    press(page, "ArrowRight")
    check(before_longest_step + 1)
    press(page, ",")
    check(before_longest_step)

    go_to(page, 3)
    press(page, "-", "Space")
    wait_for(page, "player.frame > 8")
    press(page, "Space")
    paused_at = check()
    press(page, "m")
    assert saved_marks(page) == [paused_at]


def test_fast_keys_are_never_dropped(page, urls):
    open_video(page, urls["h264_bframes.mp4"] + "?run=&frame=10")
    page.evaluate(
        """(keys) => keys.forEach((key) => document.body.dispatchEvent(
            new KeyboardEvent("keydown", { key, bubbles: true })))""",
        [*["ArrowRight"] * 30, *[","] * 7, "."],
    )
    assert resting_frame(page) == barcode_on_screen(page) == 34
    press(page, "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft")
    assert resting_frame(page) == 59
    expect(page).to_have_url(re.compile(r"\?run=&frame=59$"))

    press(page, *"+" * 9)
    expect(page.locator("#speed")).to_have_text("8\N{MULTIPLICATION SIGN}")
    press(page, "Space")
    wait_for(page, "player.frame === 99")
    assert resting_frame(page) == barcode_on_screen(page) == 99
    press(page, *"-" * 9)
    expect(page.locator("#speed")).to_have_text("0.25\N{MULTIPLICATION SIGN}")

    page.evaluate("player.speed = 1; player.playRange(20, 25)")
    assert resting_frame(page) == barcode_on_screen(page) == 25


def test_steps_far_from_a_key_frame_show_the_right_picture_at_once(page, urls):
    open_video(page, urls["one_key_frame.mp4"])
    go_to(page, 60)
    stood_in = set()
    for key, frame in islice(cycle(zip(",,..", (59, 58, 59, 60), strict=True)), 40):
        picture = page.evaluate(STEP_AND_COPY_STAND_IN, key)
        assert resting_frame(page) == barcode_on_screen(page) == frame
        if picture:
            assert barcode_in(urlopen(picture).read()) == frame
            stood_in.add(key)
        if len(stood_in) == 2:
            break
    assert stood_in == {",", "."}

    expect(page.locator(".stand-in canvas")).to_have_count(0)
    assert barcode_on_screen(page) == frame
    press(page, ",", "Space")
    wait_for(page, "player.frame > 70")
    press(page, "Space")
    assert resting_frame(page) == barcode_on_screen(page)


def test_a_stand_in_stays_while_the_video_element_is_on_another_frame(page, urls):
    open_video(page, urls["one_key_frame.mp4"])

    def turn_back():
        go_to(page, 60)
        expect(page.locator(".stand-in canvas")).to_have_count(0)
        page.wait_for_timeout(1000)
        return page.evaluate(TURN_BACK_WHILE_CATCHING_UP)

    assert wait_until(turn_back, "both neighbours' pictures") == {"showsLaterFrame": False}


def test_a_frame_that_the_browser_fails_to_report_is_asked_for_again(page, urls):
    page.add_init_script(
        """const request = HTMLVideoElement.prototype.requestVideoFrameCallback;
        HTMLVideoElement.prototype.requestVideoFrameCallback = function (report) {
            return request.call(this, (now, frame) => {
                if (frame.mediaTime < 1 || window.wasLost) return report(now, frame);
                window.wasLost = true;
                this.requestVideoFrameCallback(report);
            });
        };"""
    )
    open_video(page, urls["h264_bframes.mp4"])
    go_to(page, 50)
    assert page.evaluate("wasLost")
    assert barcode_on_screen(page) == 50


def test_the_shown_frame_is_marked_when_the_picture_lags_behind_the_clock(page, urls):
    open_video(page, urls["vfr.mp4"])
    page.evaluate(
        """() => {
            const { get, set } = Object.getOwnPropertyDescriptor(
                HTMLMediaElement.prototype, "currentTime");
            Object.defineProperty(player.video, "currentTime", {
                get() { return get.call(this) + 5; }, set });
        }"""
    )
    press(page, "-", "-", "Space")
    wait_for(page, "player.frame > 0")
    first_shown = page.evaluate("player.frame")
    mark_now = (
        'document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "m", bubbles: true}))'
    )
    shown = wait_for(page, f"player.frame > {first_shown}", f"({mark_now}, player.frame)")
    assert shown in saved_marks(page)


def test_a_gap_is_told_and_played_over(page, urls):
    open_video(page, urls["gap_60s.ts"])
    expect(page.locator(".warnings summary")).to_contain_text("The recording has a gap")
    after_gap = page.evaluate("player.frameAt(player.gapsS[0][1])")
    go_to(page, after_gap - 2)
    press(page, "Space")
    wait_for(page, f"player.frame >= {after_gap}")
    ranges_s = "Array.from({length: played.length}, (_, at) => played.end(at) - played.start(at))"
    assert sum(page.evaluate(f"(({{played}}) => {ranges_s})(player.video)")) < 30


def test_the_timeline_zooms_to_single_frames_and_previews(page, urls):
    open_video(page, urls["vfr.mp4"])
    for part in ("#player", "#timeline", "#mark-area", "#charts", "#verdict"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollHeight") == 900

    page.mouse.move(*timeline_point(page, 40))
    page.mouse.wheel(0, -3000)
    wait_for(page, "view.spanS < 8.1 * player.table.stepS")
    page.mouse.click(*timeline_point(page, 41))
    assert resting_frame(page) == 41
    page.mouse.move(*timeline_point(page, 40))
    expect(page.locator(".preview")).to_contain_text("frame 40")
    expect(page.locator(".preview video")).to_be_visible()

    press(page, "Home")
    assert page.evaluate("view.startS") == 0
    page.get_by_label("Show the whole recording").click()
    assert page.evaluate("view.endS === player.durationS")
    press(page, "?")
    expect(page.locator("#keys")).to_contain_text("Reviewed, next video")


def test_a_single_frame_can_be_watched(page, urls):
    open_video(page, urls["single_frame.mp4"] + "?frame=500")
    press(page, "ArrowRight", "Space", "ArrowUp")
    assert resting_frame(page) == barcode_on_screen(page) == 0


def test_a_missing_rate_is_asked_for_and_the_player_then_opens(site, page):
    project = ["--project", "No rate", "--owner", "owner", "--wait", "--json"]
    added = site.run("add", AWKWARD_VIDEOS / "raw_no_rate.h264", *project, check=False)
    (video,) = json.loads(added.stdout)["videos"]
    page.goto(video["url"])
    page.get_by_label("Frames per second").fill("12.5")
    page.get_by_role("button", name="Use this rate").click()
    wait_until_ready(page)
    open_video(page, video["url"] + "?frame=25")
    expect(page.locator("#time")).to_have_text("0:02.000")
    assert barcode_on_screen(page) == 25
