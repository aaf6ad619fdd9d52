"""Driving a video's page."""

import cv2
import numpy as np
from playwright.sync_api import expect

from tests.reference.barcode import read_index

KEEP_PARTS = "document.addEventListener('video-ready', ({detail}) => Object.assign(window, detail))"
PLAYER_STATE = """JSON.stringify(player, ["frame", "position", "video", "seeking", "readyState"])"""


def open_video(page, url):
    """Once this returns, the keys work, and scripts can use `player`, `view` and `marks`."""
    page.add_init_script(KEEP_PARTS)
    page.goto(url)
    wait_until_ready(page)
    return page


def wait_until_ready(page):
    page.locator(".workbench[data-ready]").wait_for()


def wait_for(page, condition, result="null"):
    """Playwright's own wait_for_function needs eval, which the page's security policy forbids."""
    return page.evaluate(
        f"""async () => {{
            const deadline = Date.now() + 60000;
            while (!({condition})) {{
                if (Date.now() > deadline) throw new Error("Stuck: " + {PLAYER_STATE});
                await new Promise((resolve) => setTimeout(resolve, 10));
            }}
            return {result};
        }}"""
    )


def resting_frame(page):
    """The frame number that the page shows, once the player has stopped moving."""
    at_rest = "!player.playing && !player.video.seeking && player.frame === player.position"
    return int(wait_for(page, at_rest, "document.querySelector('#frame').value"))


def go_to(page, frame):
    page.locator("#frame").fill(str(frame))
    page.keyboard.press("Enter")
    assert resting_frame(page) == frame


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def barcode_in(picture):
    return read_index(cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE))


def barcode_on_screen(page):
    return barcode_in(page.screenshot(clip=page.locator(".picture").bounding_box(), type="jpeg"))


def saved_marks(page, *fields):
    """What the server holds, once the page says that all is saved."""
    expect(page.locator("#saving")).to_have_text("Saved")
    state = page.request.get(page.url.split("?")[0] + "marks/").json()
    live = [mark for mark in state["marks"] if not mark["deleted"]]
    return [tuple(mark[name] for name in fields) if fields else mark["frame"] for mark in live]


def timeline_point(page, frame, into_frame=0.5):
    """Where a frame is on the timeline, in the lane of the marks."""
    box = page.locator("#timeline canvas").bounding_box()
    time_s = f"player.timesS[{frame}] + {into_frame} * player.table.stepS"
    share = page.evaluate(f"({time_s} - view.startS) / view.spanS")
    return box["x"] + share * box["width"], box["y"] + 34
