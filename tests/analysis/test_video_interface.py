"""Refusals, limits, stored facts, sizes and cancelling."""

import json
import subprocess
import sys
import threading

import av
import cv2
import numpy as np
import pytest

from analysis.cores import in_order, thread_count
from analysis.errors import InputError, UnansweredError
from analysis.video.browser_copy import write_browser_copy
from analysis.video.info import VideoInfo
from analysis.video.playback import frame_edges
from analysis.video.probe import probe
from analysis.video.reader import read_grey
from analysis.video.thumbnails import write_thumbnails
from analysis.video.writer import write_video
from tests.analysis.test_video_awkward import barcodes
from tests.reference.barcode import draw, read_index
from tests.support import AWKWARD_VIDEOS, ROOT

CLIP = AWKWARD_VIDEOS / "h264_bframes.mp4"
RATELESS = AWKWARD_VIDEOS / "raw_no_rate.h264"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{CLIP}\n".encode(), "playlist"),
        (f"ffconcat version 1.0\nfile '{CLIP}'\n".encode(), "playlist"),
        (b'<?xml version="1.0"?>\n<MPD><BaseURL>clip.mp4</BaseURL></MPD>', "playlist"),
        (cv2.imencode(".jpg", draw(1))[1].tobytes(), "single picture"),
        (cv2.imencode(".png", draw(1))[1].tobytes(), "single picture"),
        (np.random.default_rng(1).bytes(50_000), "not a video"),
        ((AWKWARD_VIDEOS / "fps_25.mkv").read_bytes()[:100], "incomplete"),
        (CLIP.read_bytes()[:2040], "incomplete"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(content, cause, tmp_path):
    (tmp_path / "original").write_bytes(content)
    with pytest.raises(InputError, match=f"^upload.mp4 .*{cause}"):
        probe(tmp_path / "original", name="upload.mp4")


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        probe(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        probe(tmp_path / "gone.mp4")
    with pytest.raises(InputError, match="cannot be read"):
        probe(CLIP / "inside.mp4")


@pytest.mark.parametrize("suffix", ["mp4", "ts", "mkv"])
def test_too_many_pixels(suffix, tmp_path):
    path = tmp_path / f"huge.{suffix}"
    with av.open(str(path), "w") as output:
        stream = output.add_stream("libx264", 25, {"preset": "ultrafast"}, width=8192, height=4800)
        stream.thread_count = 1
        frame = av.VideoFrame.from_ndarray(np.zeros((7200, 8192), np.uint8), "yuv420p")
        output.mux([*stream.encode(frame), *stream.encode(None)])
    with pytest.raises(InputError, match=r"limit .*35,389,440 pixels"):
        probe(path)


def test_too_long(tmp_path):
    path = tmp_path / "long.mp4"
    write_video(path, [draw(0, 32, 32)] * 60, 1 / 3600)
    with pytest.raises(InputError, match=r"lasts 60\.0 hours; the limit is 48 hours"):
        probe(path)
    with pytest.raises(InputError, match="limit is 48 hours"):
        probe(RATELESS, 0.0001)


def test_a_rate_is_asked_for_and_never_overrides_the_file():
    info = probe(RATELESS)
    with pytest.raises(UnansweredError) as question:
        info.timed()
    assert question.value.needs == "fps"
    assert (info.with_rate(20).timed().duration_s, info.with_rate(20).warnings) == (3, ())
    assert probe(CLIP, 10).timed().duration_s == 4


@pytest.mark.parametrize("name", ["rotate_90.mp4", "gap.avi", "frames_jpeg.zip"])
def test_saved_info_reads_the_same_frames(name, tmp_path):
    info = probe(AWKWARD_VIDEOS / name)
    info.save(tmp_path / "info")
    loaded = VideoInfo.load(tmp_path / "info")
    assert (loaded.warnings, loaded.playable) == (info.warnings, info.playable)
    assert (
        frame_edges(loaded.with_rate(5).timed()) == frame_edges(info.with_rate(5).timed())
    ).all()
    assert barcodes(AWKWARD_VIDEOS / name, loaded, np.array([30, 30, 2])) == [30, 30, 2]


def test_the_web_process_needs_no_video_library():
    code = (
        "import sys, analysis.video.browser_copy; sys.exit(bool({'av', 'cv2'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


@pytest.mark.parametrize(("max_side", "shape"), [(100, (75, 100)), (4000, (240, 320))])
def test_one_size_across_a_resolution_change(max_side, shape):
    path = AWKWARD_VIDEOS / "resolution_change.ts"
    pictures = read_grey(path, probe(path), np.array([0, 99]), max_side=max_side)
    assert [grey.shape for grey in pictures] == [shape, shape]


def test_written_times_and_pictures_come_back(tmp_path):
    path, times_s = tmp_path / "a: b.mp4", [0, 0.1, 0.25, 9, 9.1]
    write_video(path, (np.dstack([draw(n)] * 3) for n in range(5)), 10, times_s=times_s)
    info = probe(path)
    assert info.table.times_s == pytest.approx(times_s)
    assert barcodes(path, info, np.arange(5)) == [0, 1, 2, 3, 4]


def test_each_tile_shows_the_frame_that_it_names(tmp_path):
    write_thumbnails(CLIP, probe(CLIP), tmp_path)
    layout = json.loads((tmp_path / "strip.json").read_text())
    strip = cv2.imread(str(tmp_path / "strip.jpg"))
    assert len(layout["frames"]) > 1
    for number, frame in enumerate(layout["frames"]):
        row, column = divmod(number, layout["columns"])
        tile = strip[row * layout["height"] :, column * layout["width"] :]
        assert read_index(tile[: layout["height"], : layout["width"]]) == frame


@pytest.mark.parametrize("name", ["h264_bframes.mp4", "hevc.mp4", "frames_jpeg.zip"])
def test_cancelling_leaves_no_thread_or_file(name, tmp_path):
    def cancel(share):
        if share > 0.4:
            raise KeyboardInterrupt

    path, threads = AWKWARD_VIDEOS / name, threading.active_count()
    info = probe(path, 10)
    for work in (
        lambda: probe(path, progress=cancel),
        lambda: write_browser_copy(path, info, tmp_path / "copy.mp4", progress=cancel),
        lambda: write_thumbnails(path, info, tmp_path, progress=cancel),
    ):
        with pytest.raises(KeyboardInterrupt):
            work()
        assert (threading.active_count(), list(tmp_path.iterdir())) == (threads, [])


def test_threads_can_be_capped(monkeypatch):
    monkeypatch.setenv("TRITWATCH_THREADS", "1")
    assert thread_count() == 1


def test_results_keep_their_order_up_to_an_error():
    def work(tasks):
        return ([task, 6 // task] for task in tasks)

    results = in_order([3, 2, 1, 6, 0, 1], work, threads=3, look_ahead=2)
    assert [next(results) for _ in range(8)] == [3, 2, 2, 3, 1, 6, 6, 1]
    with pytest.raises(ZeroDivisionError):
        next(results)
