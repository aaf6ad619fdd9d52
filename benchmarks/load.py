"""The server: starting, a team at work while a batch is processed, scaling out, a large upload."""

import os
import random
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any
from urllib.request import urlopen

from benchmarks import footage
from benchmarks.harness import TRITWATCH, Figure, median_seconds, peak_mb_of, run_process
from tests.installation import Installation, wait_until
from tests.team_server import TeamServer
from tests.visitor import CHUNK_BYTES, Visitor

PEOPLE, CLIPS, SCALING_CLIPS = 20, 200, 40
UPLOAD_BYTES = 5 * 10**9
# Each person saves a mark this often on average, and fetches video in between.
PAUSE_S = 2
PATIENCE_S = 1800


def measure() -> Iterator[Figure]:
    help_s = median_seconds(lambda: run_process([*TRITWATCH, "--help"]), repeats=5)
    yield Figure("tritwatch --help", help_s, "s", at_most=0.3)
    yield _first_start()
    yield from _team_at_work("embedded", Installation)
    yield from _team_at_work("team server", TeamServer)
    yield _scaling()
    yield _large_upload()
    yield _hour_to_ready()


@contextmanager
def _installed(mode: Any) -> Iterator[Any]:
    with TemporaryDirectory() as folder, mode(Path(folder)) as site:
        yield site


def _clips(site: Any, name: str, count: int) -> Path:
    folder: Path = site.folder / name
    folder.mkdir()
    for number in range(count):
        footage.distinct_copy(footage.clip_480p(), folder / f"{number}.mp4")
    return folder


def _add(site: Any, clips: Path, *options: str) -> None:
    site.run("add", clips, "--project", "Load", "--owner", "owner", *options)


def _first_start() -> Figure:
    with _installed(Installation) as site:
        started = time.perf_counter()
        site.start()
        with urlopen(site.first_account_url) as page:
            page.read()
        return Figure("First start, to first page", time.perf_counter() - started, "s", at_most=5)


@dataclass
class _Shift:
    saves_s: list[float] = field(default_factory=list)
    errors: int = 0


def _mark_and_watch(person: Any, video_id: int, seed: int, over: Event) -> _Shift:
    shift, chance = _Shift(), random.Random(seed)
    watched = ["files/copy.mp4", "files/copy.mp4", "marks/", "results/alarms/", ""]
    person.open_video(video_id)
    while not over.wait(chance.uniform(0, 2 * PAUSE_S)):
        try:
            first_byte = chance.randrange(100_000)
            span = {"Range": f"bytes={first_byte}-{first_byte + 1024**2}"}
            person.get(f"/videos/{video_id}/{chance.choice(watched)}", headers=span)
            if chance.random() < 0.1:
                person.get("/projects/1/")
            started = time.perf_counter()
            person.mark(video_id, chance.randrange(500))
            shift.saves_s.append(time.perf_counter() - started)
        except (AssertionError, OSError):
            shift.errors += 1
    return shift


def _team_at_work(title: str, mode: Any) -> Iterator[Figure]:
    with _installed(mode) as site, ThreadPoolExecutor(PEOPLE) as pool:
        names = [f"labeller-{number}" for number in range(PEOPLE)]
        site.start().add_accounts("owner", *names)
        _add(site, _clips(site, "ready", PEOPLE // 4), "--wait")
        site.shell(
            "for user in User.objects.exclude(username='owner'):"
            " Project.objects.get().memberships.create(user=user, role=2)"
        )
        video_ids = [video.id for video in site.rows("SELECT id FROM videos_video")]
        people = [Visitor(site, name) for name in names]
        batch, over = _clips(site, "batch", CLIPS), Event()
        working = [
            pool.submit(_mark_and_watch, person, video_ids[number % len(video_ids)], number, over)
            for number, person in enumerate(people)
        ]
        started = time.perf_counter()
        try:
            _add(site, batch)
            site.wait_for_jobs(PATIENCE_S)
        finally:
            over.set()
        batch_s = time.perf_counter() - started
        shifts = [each.result() for each in working]
        saves_s = [seconds for shift in shifts for seconds in shift.saves_s]
        stored = len(site.rows("SELECT id FROM labels_mark"))
        failed = len(site.rows("SELECT id FROM jobs_job WHERE state != 'done'"))

    scene = f"{title}, {PEOPLE} people and {CLIPS} clips"
    detail = (
        f"{len(saves_s)} marks, median {1000 * statistics.median(saves_s):.0f} ms; "
        f"the clips took {batch_s:.0f} s"
    )
    slow_ms = 1000 * statistics.quantiles(saves_s, n=20)[-1]
    yield Figure(f"Saving a mark, 95th percentile ({scene})", slow_ms, "ms", None, 300, detail)
    errors = sum(shift.errors for shift in shifts) + failed
    yield Figure(f"Failed requests and jobs ({scene})", errors, "", at_most=0)
    yield Figure(f"Lost marks ({scene})", max(0, len(saves_s) - stored), "", at_most=0)


def _scaling() -> Figure:
    cores = sorted(os.sched_getaffinity(0))
    one, two = _batch_seconds(cores[:1]), _batch_seconds(cores[:2])
    detail = f"{SCALING_CLIPS} clips: {one:.0f} s against {two:.0f} s"
    return Figure("Two one-core workers against one", one / two, "x", at_least=1.7, detail=detail)


def _batch_seconds(cores: list[int]) -> float:
    """From the workers' launch, with the whole batch waiting, to its last result."""
    with _installed(TeamServer) as site:
        site.start(workers=0).add_accounts("owner")
        _add(site, _clips(site, "batch", SCALING_CLIPS))
        started = time.perf_counter()
        for core in cores:
            site.add_worker(under=["taskset", "--cpu-list", str(core)])
        site.wait_for_jobs(PATIENCE_S)
        seconds = time.perf_counter() - started
        assert not site.rows("SELECT id FROM jobs_job WHERE state != 'done'")
        return seconds


def _large_upload() -> Figure:
    with _installed(Installation) as site:
        site.start().add_accounts("owner")
        owner, chunk = Visitor(site), os.urandom(CHUNK_BYTES)
        upload = owner.announce(owner.create_project(), "large.mp4", UPLOAD_BYTES)
        started = time.perf_counter()
        for offset in range(0, UPLOAD_BYTES, CHUNK_BYTES):
            sent = owner.send_chunk(
                upload.headers["Location"], offset, chunk[: UPLOAD_BYTES - offset]
            )
            sent.raise_for_status()
        speed = f"{UPLOAD_BYTES / 1e6 / (time.perf_counter() - started):.0f} MB/s over loopback"
        peak_mb = peak_mb_of(site.process.pid)
    what = f"The web server's peak memory in a {UPLOAD_BYTES / 1e9:g} GB upload"
    return Figure(what, peak_mb, "MB", at_most=300, detail=speed)


def _hour_to_ready() -> Figure:
    """From sending the last chunk: checksum, the job's wait, probing, copy and thumbnails."""
    hour = footage.hour_1080p()
    with _installed(Installation) as site, hour.open("rb") as file:
        site.start().add_accounts("owner")
        owner, size_bytes = Visitor(site), hour.stat().st_size
        upload = owner.announce(owner.create_project(), hour.name, size_bytes).headers["Location"]
        for offset in range(0, size_bytes, CHUNK_BYTES):
            started = time.perf_counter()
            owner.send_chunk(upload, offset, file.read(CHUNK_BYTES)).raise_for_status()
        wait_until(lambda: site.rows("SELECT id FROM videos_video WHERE duration_s > 0"), "ingest")
        seconds = time.perf_counter() - started
    what = "An hour of clean 1080p H.264, from the last byte to ready for marking"
    return Figure(what, seconds, "s", at_most=10, detail=f"{size_bytes / 1e9:.1f} GB")
