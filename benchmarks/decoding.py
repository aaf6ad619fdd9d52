"""Reading samples from a video, and making one ready for marking."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from analysis.sampling import Sampling
from analysis.video.browser_copy import write_browser_copy
from analysis.video.probe import probe
from analysis.video.reader import read_grey
from analysis.video.thumbnails import write_thumbnails
from benchmarks import footage
from benchmarks.harness import CACHE, ROOT, TRITWATCH, Figure, Usage, median_seconds, run_process

STRIDE = 20
MAX_SIDE = 640
FFMPEG = ["ffmpeg", "-v", "error", "-nostdin", "-y", "-i"]


def measure() -> Iterator[Figure]:
    for title, path in ("480p", footage.two_minutes_480p()), ("1080p", footage.clip_1080p()):
        ours_s = median_seconds(partial(_read_samples, path))
        rivals: dict[str, Callable[[], object]] = {
            "OpenCV's read loop": partial(_opencv_loop, path),
            "bare ffmpeg": partial(run_process, [*FFMPEG, str(path), "-f", "null", "-"]),
        }
        for rival, work in rivals.items():
            what = f"Probe and read every {STRIDE}th frame of {title}, against {rival}"
            yield _speed_up(what, ours_s, median_seconds(work), at_least=None)

    long = footage.two_minutes_1080p()
    detect_s = median_seconds(partial(run_process, [*TRITWATCH, "detect", long]))
    bare_s = median_seconds(partial(run_process, [*FFMPEG, str(long), "-f", "null", "-"]))
    yield Figure(
        "tritwatch detect on 2 min of 1080p, as a multiple of bare ffmpeg's time",
        detect_s / bare_s,
        "x",
        at_most=1.25,
        detail=f"{detect_s:.2f} s against {bare_s:.2f} s",
    )

    hour = _make_ready_apart(footage.hour_1080p())
    yield Figure(
        "Peak memory, making an hour of 1080p H.264 ready", hour.peak_mb, "MB", at_most=500
    )

    hevc = footage.clip_1080p_to_reencode()
    with TemporaryDirectory(dir=CACHE) as folder:
        x264 = run_process([*FFMPEG, hevc, "-c:v", "libx264", Path(folder) / "copy.mp4"])
    ours_s = median_seconds(partial(make_ready, hevc))
    yield _speed_up("1080p HEVC to ready, against x264's defaults", ours_s, x264.seconds, 5)
    yield Figure("Peak memory for that", _make_ready_apart(hevc).peak_mb, "MB", at_most=500)


def make_ready(path: Path) -> None:
    """All that the ingest job does with the file."""
    with TemporaryDirectory(dir=CACHE) as name:
        folder, info = Path(name), probe(path)
        write_browser_copy(path, info, folder / "copy.mp4")
        write_thumbnails(path, info, folder)
        info.save(folder / "info.npz")


def _make_ready_apart(path: Path) -> Usage:
    """In a process of its own, so that its peak memory can be told."""
    code = (
        "import pathlib, sys; sys.path.insert(0, sys.argv[1]); from benchmarks import decoding; "
        "decoding.make_ready(pathlib.Path(sys.argv[2]))"
    )
    return run_process([sys.executable, "-c", code, ROOT, path])


def _speed_up(what: str, ours_s: float, theirs_s: float, at_least: float | None) -> Figure:
    detail = f"{ours_s:.2f} s against {theirs_s:.2f} s"
    return Figure(what, theirs_s / ours_s, "x", at_least=at_least, detail=detail)


def _read_samples(path: Path) -> None:
    info = probe(path)
    for _ in read_grey(path, info, Sampling(stride=STRIDE).frames(info.timed()), max_side=MAX_SIDE):
        pass


def _opencv_loop(path: Path) -> None:
    capture = cv2.VideoCapture(str(path))
    number = 0
    while (read := capture.read())[0]:
        if number % STRIDE == 0:
            cv2.cvtColor(read[1], cv2.COLOR_BGR2GRAY)
        number += 1
    capture.release()
