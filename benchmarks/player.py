"""The video's page in Chromium: how soon it works, what it weighs, and how fast frames show."""

import json
import random
import shutil
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import footage
from benchmarks.harness import Figure
from tests.installation import PASSWORD, Installation, wait_until

LOADS = 3
PLACES = 11
# A person's pace: how long they look at a new place, and at the next frame.
LOOK_MS = 700
GLANCE_MS = 150

WATCH_LOAD = """
window.ready = new Promise((resolve) => document.addEventListener("video-ready", ({ detail }) => {
  window.player = detail.player;
  resolve(performance.now());
}));
window.charted = new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error("The page drew no charts.")), 120000);
  const look = () => document.querySelector("#charts .scatterlayer path")
    ? resolve(performance.now()) : requestAnimationFrame(look);
  look();
});
"""
TIME_MOVES = """async (moves) => {
  const timesMs = [];
  for (const [move, pauseMs] of moves) {
    const started = performance.now();
    if (typeof move === "number") player.seek(move);
    else document.body.dispatchEvent(new KeyboardEvent("keydown", { key: move, bubbles: true }));
    // A picture that was ready in advance has still to be painted.
    if (player.frame === player.position) {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }
    while (player.frame !== player.position) {
      await new Promise((resolve) => player.addEventListener("frame", resolve, { once: true }));
    }
    timesMs.push(performance.now() - started);
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
  return timesMs;
}"""
TIME_SLIDER = """async (name) => {
  const slider = document.querySelector(`input[name=${name}]`);
  const chart = document.querySelector("#time-charts");
  const timesMs = [];
  for (let value = 0; value <= 10; value++) {
    await new Promise((resolve) => setTimeout(resolve, 400));
    const started = performance.now();
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
    await new Promise((resolve) => chart.once("plotly_react", resolve));
    await new Promise(requestAnimationFrame);
    timesMs.push(performance.now() - started);
  }
  return timesMs;
}"""
BYTES_BUT_VIDEO = """performance.getEntries()
  .filter(({ name }) => !name.endsWith("copy.mp4"))
  .reduce((sum, { transferSize = 0 }) => sum + transferSize, 0)"""
# Counting hours of video would take minutes, and compete with the browser for the cores.
# Each long video is the clip played over and over, so it gets the clip's signals over and over.
REPEAT_SIGNALS = """
import numpy as np
from analysis.signals import Signals
from dashboard.jobs.queue import cancel
clip, video = Video.objects.get(name={clip!r}), Video.objects.get(name={name!r})
cancel(video.job)
Video.objects.filter(pk=video.pk).update(job=None)
frames = video.project.sampling.frames(video.table)
(video.folder / "signals").mkdir(exist_ok=True)
for path in (clip.folder / "signals").iterdir():
    short = Signals.load(path)
    rows = np.arange(len(frames)) % len(short)
    repeated = {{name: values[rows] for name, values in short.channels.items()}}
    Signals.on(video.table, frames, repeated).save(video.folder / "signals" / path.name)
"""


def measure() -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder)).start() as site,
        sync_playwright() as playwright,
    ):
        site.add_accounts("owner")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        signed_in = _sign_in(browser, site.url)

        def fresh_page() -> Page:
            """With nothing in its cache."""
            context = browser.new_context(
                storage_state=signed_in, viewport={"width": 1440, "height": 900}
            )
            context.add_init_script(WATCH_LOAD)
            return context.new_page()

        clip = _add(site, footage.clip_480p(), "--wait")
        ready_s, _, megabytes = _loads((fresh_page() for _ in range(LOADS)), clip)
        yield Figure("Video page, to first frame and working keys", ready_s, "s", at_most=0.7)
        yield Figure("Video page over the wire, with Plotly", megabytes, "MB", at_most=1.6)
        yield from _moves(fresh_page(), clip, "20 s of 480p")

        for what, path in (("480p", footage.hour_480p()), ("1080p", footage.hour_1080p())):
            hour = _add_long(site, path)
            yield from _moves(fresh_page(), hour, f"an hour of {what}")
        for detector, setting in ("trit", "tolerance"), ("surge", "sensitivity"):
            yield _slider(fresh_page(), hour, detector, setting)

        long = _add_long(site, footage.eight_hours_240p())
        ready_s, charted_s, _ = _loads((fresh_page() for _ in range(LOADS)), long)
        yield Figure("Video page, 8 hours, to first frame and working keys", ready_s, "s")
        yield Figure("Video page, 8 hours, to charts drawn", charted_s, "s", at_most=1.5)


def _sign_in(browser: Browser, url: str) -> Any:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}/accounts/login/")
        page.get_by_label("Username").fill("owner")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(f"{url}/")
        return context.storage_state()


def _add(site: Installation, path: Path, *options: str) -> str:
    added = site.run("add", path, "--project", "Player", "--owner", "owner", "--json", *options)
    return str(site.url + json.loads(added.stdout)["videos"][0]["url"])


def _add_long(site: Installation, path: Path) -> str:
    url = _add(site, path)
    unplayable = "SELECT id FROM videos_video WHERE duration_s IS NULL"
    wait_until(lambda: not site.rows(unplayable), f"{path.name} to be playable", 1800)
    site.shell(REPEAT_SIGNALS.format(clip=footage.clip_480p().name, name=path.name))
    return url


def _loads(pages: Iterator[Page], url: str) -> list[float]:
    """The medians of: seconds to working keys, seconds to charts, and megabytes."""
    loads = []
    for page in pages:
        page.goto(url)
        ready_ms, charted_ms = page.evaluate("Promise.all([ready, charted])")
        loads.append((ready_ms / 1000, charted_ms / 1000, page.evaluate(BYTES_BUT_VIDEO) / 1e6))
        page.context.close()
    return [median(column) for column in zip(*loads, strict=True)]


def _slider(page: Page, url: str, detector: str, setting: str) -> Figure:
    page.goto(f"{url}?detector={detector}")
    page.evaluate("charted")
    took_ms = median(page.evaluate(TIME_SLIDER, setting))
    page.context.close()
    return Figure(f"A {detector} slider, to charts redrawn, one hour", took_ms, "ms", at_most=100)


def _moves(page: Page, url: str, what: str) -> Iterator[Figure]:
    """From the key press, or the seek, until the browser reports that frame as presented."""
    page.goto(url)
    page.evaluate("charted")
    places = iter(
        random.Random(0).sample(range(9, page.evaluate("player.lastFrame") - 9), 3 * PLACES)
    )

    def timed(keys: str, look_ms: int) -> tuple[list[float], list[float]]:
        """Seeks and steps, at many places: their cost depends on where the key frames are."""
        seeks, steps = [], []
        for place in islice(places, PLACES):
            moves = [(place, look_ms), *((key, GLANCE_MS) for key in keys)]
            seek_ms, *steps_ms = page.evaluate(TIME_MOVES, moves)
            seeks.append(seek_ms)
            steps += steps_ms
        return seeks, steps

    seeks, on = timed("....", LOOK_MS)
    more_seeks, back = timed(",,,,", LOOK_MS)
    _, hasty = timed(",", 0)
    page.context.close()
    pace = f"{LOOK_MS} ms after a seek, then one each {GLANCE_MS} ms"
    yield Figure(f"Frame step on, {what}", median(on), "ms", at_most=50, detail=pace)
    yield Figure(f"Frame step back, {what}", median(back), "ms", at_most=50, detail=pace)
    yield Figure(f"Frame step straight after a seek, {what}", median(hasty), "ms")
    yield Figure(f"Seek, {what}", median(seeks + more_seeks), "ms", at_most=125)
