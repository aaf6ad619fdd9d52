"""All that can be done with one video, through each interface, from a short clip to an hour."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import psutil

from benchmarks import footage
from benchmarks.harness import TRITWATCH, Figure, median_seconds, peak_mb_of, run_process
from benchmarks.interfaces import (
    PATIENCE_S,
    Action,
    Interfaces,
    Timings,
    fresh_installation,
    side_by_side,
    timed,
)
from tests.installation import wait_until
from tests.visitor import CHUNK_BYTES

SIZES = {
    "20 s of 480p": footage.clip_480p,
    "10 min of 480p": footage.ten_minutes_480p,
    "an hour of 1080p": footage.hour_1080p,
}
PROJECT_NAME, PROJECT = "One video", "/projects/1/"
NEWEST = "SELECT * FROM videos_video ORDER BY id DESC LIMIT 1"


def measure() -> Iterator[Figure]:
    timings, peaks_mb = {}, {}
    for size, make in SIZES.items():
        with fresh_installation() as users:
            users.page.post("/", {"name": PROJECT_NAME})
            timings[size] = _adding(users, make())
            counting_s, peaks_mb[size] = _counting(users)
            timings[size]["Job: all counters and detectors"] = counting_s
            timings[size] |= timed(_on_the_server(users), repeats=5)
        timings[size] |= timed(_on_the_file(make()), repeats=1)
    yield from side_by_side(timings)
    for size, peak_mb in peaks_mb.items():
        yield Figure(f"Peak memory of a job, {size}", peak_mb, "MB", at_most=500)


def _adding(users: Interfaces, video: Path) -> Timings:
    """From the first byte to ready for marking. Only the last copy is kept, to be counted."""
    site = users.site
    ways: dict[str, Callable[[Path], object]] = {
        "Page": partial(users.page.upload, PROJECT),
        "API": partial(_upload_by_api, users),
        "Command": partial(site.run, "add", "--project", PROJECT_NAME, "--owner", "owner"),
    }

    def until_ready(add: Callable[[Path], object], copy: Path) -> None:
        add(copy)
        wait_until(lambda: site.rows(NEWEST)[0].duration_s, "ingest", PATIENCE_S)

    timings = {}
    for interface, add in ways.items():
        for earlier in site.rows(NEWEST):
            users.api("DELETE", f"videos/{earlier.id}")
            site.wait_for_jobs()
        copy = footage.distinct_copy(video, site.folder / f"{interface}.mp4")
        timings[f"{interface}: add"] = median_seconds(partial(until_ready, add, copy), 1)
        copy.unlink()
    return timings


def _upload_by_api(users: Interfaces, video: Path) -> None:
    size_bytes, name = video.stat().st_size, b64encode(video.name.encode()).decode()
    described = {"Upload-Length": str(size_bytes), "Upload-Metadata": f"filename {name}"}
    upload = users.api("POST", f"{PROJECT}uploads", headers=described).headers["Location"]
    with video.open("rb") as file:
        for at in range(0, size_bytes, CHUNK_BYTES):
            place = {"Upload-Offset": str(at), "Content-Type": "application/offset+octet-stream"}
            users.api("PATCH", upload, headers=place, data=file.read(CHUNK_BYTES))


def _counting(users: Interfaces) -> tuple[float, float]:
    """The seconds from ready for marking to results, and the most that any process has held."""
    site, peaks_mb = users.site, [0.0]

    def has_ended() -> bool:
        states = {job.state for job in site.rows("SELECT state FROM jobs_job")}
        if "failed" in states:
            raise SystemExit(site.log.read_text())
        for process in site.processes():
            with suppress(OSError, psutil.Error):
                peaks_mb.append(peak_mb_of(process.pid))
        return states.isdisjoint({"queued", "running"})

    seconds = median_seconds(lambda: wait_until(has_ended, "the counts", PATIENCE_S), 1)
    return seconds, max(peaks_mb)


def _on_the_server(users: Interfaces) -> dict[str, Action]:
    site, page, get = users.site, users.page, partial(users.api, "GET")
    [video] = site.rows(NEWEST)
    on_page, in_api, frames = f"/videos/{video.id}/", f"videos/{video.id}", count(0, 30)
    page.open_video(video.id)
    samples = get(f"{in_api}/counts").json()["frames"]
    manual = {"frames": samples, "counts": [frame % 7 for frame in samples]}
    counts = "frame,count\n" + "".join(f"{frame},{frame % 7}\n" for frame in samples)
    return {
        "Page: open the video": lambda: (page.get(on_page), page.get(f"{on_page}frames/")),
        "Page: save a mark": lambda: page.mark(video.id, next(frames)),
        "API: save a mark": lambda: users.api(
            "POST", f"{in_api}/marks", json={"frame": next(frames)}
        ),
        "Page: count curves": lambda: page.get(f"{on_page}results/counts/"),
        "API: count curves": lambda: get(f"{in_api}/counts"),
        "Page: alarms and their scores": lambda: page.get(f"{on_page}results/alarms/"),
        "API: alarms": lambda: get(f"{in_api}/alarms"),
        "Command: export alarms": lambda: site.run("export", "alarms", "--project", PROJECT_NAME),
        "Page: explain a moment": lambda: page.get(f"{on_page}results/why/?frame={samples[-1]}"),
        "Page: import manual counts": lambda: page.post(
            f"{on_page}counts/import/", files={"file": ("counts.csv", counts)}
        ),
        "API: store manual counts": lambda: users.api("PATCH", f"{in_api}/counts", json=manual),
    }


def _on_the_file(video: Path) -> dict[str, Action]:
    return {
        f"Command: {name}": partial(run_process, [*TRITWATCH, name, video, "--json"])
        for name in ("probe", "count", "detect")
    }
