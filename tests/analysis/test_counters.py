"""The contract that every counter keeps, tried through `measure` on real video files."""

import gc
import subprocess
import sys
import threading
from dataclasses import replace
from zipfile import ZipFile

import cv2
import numpy as np
import pytest

from analysis.counters.selection import Find, counted
from analysis.errors import InputError
from analysis.masks import Mask
from analysis.measure import measure
from analysis.meters import Box
from analysis.sampling import Sampling
from analysis.signals import COUNT
from analysis.sources import COUNTERS, METERS
from analysis.synthetic import Scene
from analysis.video.probe import probe
from analysis.video.writer import write_video
from tests.support import AWKWARD_VIDEOS, ROOT, public_data

SCENE = Scene(10, seed=5, width=480, height=270, fps=1.5)
LEFT_HALF = Mask.parse([[[0, 0], [0.5, 0], [0.5, 1], [0, 1]], [[0, 0], [0.4, 0.5], [0, 1]]])
each_counter = pytest.mark.parametrize("name", COUNTERS)


def measured(path, names=tuple(COUNTERS), **options):
    return measure(path, probe(path), names, Sampling(), **options)


def assert_same(one, other):
    assert one.channels.keys() == other.channels.keys()
    for channel, values in one.channels.items():
        np.testing.assert_array_equal(values, other.channels[channel])
    np.testing.assert_array_equal(one.boxes, other.boxes)


def assert_well_formed(signals):
    assert signals.counts.dtype.kind == "i"
    samples, corners, sizes = signals.boxes[:, 0], signals.boxes[:, 1:3], signals.boxes[:, 3:]
    boxes_by_sample = np.bincount(samples.astype(int), minlength=len(signals))
    assert signals.counts.tolist() == boxes_by_sample.tolist()
    assert (corners >= 0).all()
    assert (sizes > 0).all()
    assert (corners + sizes <= 1 + 1e-6).all()


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    def film(pictures, times_s=None):
        path = tmp_path_factory.mktemp("counters") / "clip.mp4"
        write_video(path, pictures, SCENE.fps, times_s=times_s)
        return path

    return film


@pytest.fixture(scope="module")
def pictures():
    return list(SCENE.pictures())


@pytest.fixture(scope="module")
def clip(filmed, pictures):
    return filmed(pictures)


@pytest.fixture(scope="module")
def plain(clip):
    return measured(clip, METERS)


@each_counter
def test_every_sample_gets_a_count_and_as_many_boxes(plain, name):
    assert len(plain[name]) == 15
    assert plain[name].counts.mean() > 2
    assert_well_formed(plain[name])


@each_counter
def test_boxes_are_on_people(plain, pictures, name):
    ground = np.median(pictures, axis=0)
    covers_someone = []
    for sample, *box in plain[name].boxes:
        left, top, width, height = np.rint(np.multiply(box, (480, 270, 480, 270))).astype(int)
        inside = np.s_[top : top + height, left : left + width]
        change = np.abs(pictures[int(sample)][inside] - ground[inside]).max(axis=2)
        covers_someone.append(np.mean(change > 40) > 0.1)
    assert np.mean(covers_someone) > 0.8


@each_counter
def test_warming_up_is_no_event(plain, name):
    counts = plain[name].counts
    assert np.abs(counts[:3] - np.median(counts)).max() <= 3


@pytest.mark.parametrize("name", METERS)
def test_readings_are_the_same_alone_on_one_core(plain, clip, name, monkeypatch):
    monkeypatch.setenv("TRITWATCH_THREADS", "1")
    assert_same(measured(clip, [name])[name], plain[name])


@each_counter
def test_later_frames_do_not_change_earlier_counts(plain, clip, name):
    info = probe(clip)
    opening = replace(info, table=replace(info.table, times_s=info.table.times_s[:10]))
    counts = measure(clip, opening, [name], Sampling())[name].counts
    assert counts.tolist() == plain[name].counts[:10].tolist()


@pytest.mark.parametrize(("top", "left"), [(60, 0), (0, 100)])
def test_black_bars_change_nothing(tmp_path, pictures, top, left):
    def losslessly(bars):
        with ZipFile(tmp_path / "frames.zip", "w") as archive:
            for number, picture in enumerate(pictures[:6]):
                png = cv2.imencode(".png", np.pad(picture, (*bars, (0, 0))))[1]
                archive.writestr(f"{number}.png", png.tobytes())
        info = probe(tmp_path / "frames.zip", SCENE.fps)
        return measure(tmp_path / "frames.zip", info, list(COUNTERS), Sampling())

    bare, boxed = losslessly([(0, 0), (0, 0)]), losslessly([(top, top), (left, left)])
    for name in COUNTERS:
        assert boxed[name].counts.tolist() == bare[name].counts.tolist()
        boxes_px = boxed[name].boxes[:, 1:] * ((480 + 2 * left, 270 + 2 * top) * 2)
        bare_px = bare[name].boxes[:, 1:] * (480, 270, 480, 270)
        assert boxes_px - (left, top, 0, 0) == pytest.approx(bare_px, abs=0.01)


@each_counter
@pytest.mark.parametrize(("width", "height"), [(352, 198), (1280, 720)])
def test_settings_scale_with_the_frame(filmed, pictures, plain, name, width, height):
    path = filmed(cv2.resize(picture, (width, height)) for picture in pictures)
    counts = measured(path, [name])[name].counts
    assert counts.mean() == pytest.approx(plain[name].counts.mean(), abs=2)


@each_counter
def test_nothing_under_a_mask_is_seen(filmed, pictures, plain, name):
    masked = measured(filmed(pictures), [name], mask=LEFT_HALF)[name]
    assert 0 < masked.counts.mean() < 0.8 * plain[name].counts.mean()
    assert (masked.boxes[:, 1] + masked.boxes[:, 3] > 0.5).all()


@each_counter
def test_a_gap_restarts_the_counter(filmed, pictures, name):
    # The camera was moved during the gap: carrying on would see motion everywhere.
    moved = [np.ascontiguousarray(picture[::-1]) for picture in pictures[:1]] * 6
    times_s = [*np.arange(15) / SCENE.fps, *(60 + np.arange(6) / SCENE.fps)]
    gapped = measured(filmed(pictures + moved, times_s), [name])[name]
    alone = measured(filmed(moved), [name])[name]
    assert gapped.samples_after_gaps.tolist() == [15]
    assert gapped.counts[15:] == pytest.approx(alone.counts, abs=1)


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_video_counts_nothing(filmed, level):
    for signals in measured(filmed([np.full((90, 160), level, np.uint8)] * 4)).values():
        assert signals.counts.tolist() == [0] * 4


@pytest.mark.parametrize("shape", [(2, 2), (16, 16), (2, 2000), (2000, 2), (32, 700), (480, 270)])
def test_any_frame_shape_works(filmed, shape):
    noise = np.random.default_rng(0).integers(0, 256, (3, *shape), np.uint8)
    for signals in measured(filmed(noise)).values():
        assert len(signals) == 3
        assert_well_formed(signals)


@pytest.mark.parametrize(
    "file", ["single_frame.mp4", "odd_size.webm", "rotate_90.mp4", "resolution_change.ts"]
)
def test_awkward_videos_work(file):
    for signals in measured(AWKWARD_VIDEOS / file, mask=LEFT_HALF).values():
        assert_well_formed(signals)


def test_progress_rises_to_one(clip):
    shares = []
    measured(clip, ["blobs"], progress=shares.append)
    assert shares == [done / 15 for done in range(1, 16)]


def test_cancelling_leaves_no_thread(clip):
    def cancel(share):
        raise InterruptedError

    before = set(threading.enumerate())
    with pytest.raises(InterruptedError):
        measured(clip, progress=cancel)
    gc.collect()
    assert set(threading.enumerate()) <= before


def test_an_unknown_counter_is_refused(clip):
    with pytest.raises(InputError, match=r"'yolo'.*blobs"):
        measured(clip, ["yolo"])


def test_faint_finds_hold_the_count_but_never_delay_a_change():
    def finds(sure, faint):
        return [Find(strength, Box(strength, 0, 1, 1)) for strength in [1] * faint + [9] * sure]

    readings = list(counted([finds(4, 3), finds(3, 3), finds(5, 0), finds(9, 5), finds(1, 1)], 5))
    assert [reading.channels[COUNT] for reading in readings] == [5, 5, 5, 9, 2]
    assert [box.x for box in readings[1].boxes] == [9, 9, 9, 1, 1]


def test_names_and_masks_load_no_vision_library():
    code = "import sys, analysis.masks, analysis.sources; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"av", "cv2", "sklearn"} & set(loaded)


@pytest.mark.parametrize(
    ("name", "textbook_r"), [("blobs", 0.53), ("cascade", 0.4), ("flow", 0.49)]
)
def test_counts_follow_real_people_about_as_well_as_the_textbooks(name, textbook_r):
    signals = measured(public_data("normal/campus.avi"), [name])[name]
    people = np.loadtxt(public_data("counts/campus_people.csv"), delimiter=",", skiprows=1)[:, 1]
    assert np.corrcoef(signals.counts, people[signals.frames])[0, 1] >= textbook_r - 0.05
