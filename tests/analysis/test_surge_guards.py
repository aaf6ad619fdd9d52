"""What must not raise a crowd alarm, each on simulated footage that went through a real codec."""

from functools import cache

import cv2
import numpy as np
import pytest

from analysis.detectors.surge import Surge
from analysis.measure import measure
from analysis.sampling import Sampling
from analysis.synthetic import Incident, Scene
from analysis.video.probe import probe
from analysis.video.writer import write_video

FPS = 3
SMALL = {"width": 320, "height": 180}
SURGE = Surge()
TROUBLE = 12 * FPS
ONSET_S = 24


@cache
def plaza(seed=1, fps=FPS, onset_s=ONSET_S, kind="scatter"):
    scene = Scene(onset_s + 5, (Incident(onset_s, kind),), seed, fps=fps, **SMALL)
    return np.array([cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in scene.pictures()])


@pytest.fixture
def signals_of(tmp_path):
    def measured(pictures, fps=FPS, times_s=None, sampling=None):
        path = tmp_path / "clip.mp4"
        write_video(path, np.clip(pictures, 0, 255).astype(np.uint8), fps, times_s=times_s)
        return measure(path, probe(path), ["motion"], sampling or Sampling())["motion"]

    return measured


def alarms_s(signals):
    return signals.times_s[SURGE.detect(signals, SURGE.settings()).alarms].tolist()


def assert_only_alarm_follows(signals, onset_s):
    found_s = alarms_s(signals)
    assert len(found_s) == 1, found_s
    assert onset_s <= found_s[0] <= onset_s + 3


def untouched(pictures, random):
    pass


def light_switches_on(pictures, random):
    pictures[:TROUBLE] *= 0.3


def light_switches_off(pictures, random):
    pictures[TROUBLE:] *= 0.3


def light_fades_up(pictures, random):
    pictures *= np.interp(range(len(pictures)), (TROUBLE, TROUBLE + 12), (0.3, 1))[:, None, None]


def light_switches_on_in_a_corner(pictures, random):
    pictures[:TROUBLE, 90:, :110] *= 0.5


def light_switches_on_in_one_half(pictures, random):
    pictures[:TROUBLE, :, :160] *= 0.6


def light_flickers(pictures, random):
    pictures[TROUBLE:] *= random.uniform(0.8, 1.1, (len(pictures) - TROUBLE, 1, 1))


def sensor_is_noisy(pictures, random):
    pictures += random.normal(0, 12, pictures.shape)


def noise_sets_in(pictures, random):
    pictures[TROUBLE:] += random.normal(0, 20, pictures[TROUBLE:].shape)


def noise_stops(pictures, random):
    pictures[:TROUBLE] += random.normal(0, 20, pictures[:TROUBLE].shape)


def cut_to_a_nearer_camera(pictures, random):
    for picture in pictures[TROUBLE:]:
        picture[:] = cv2.resize(picture[70:170, 80:258], None, fx=1.8, fy=1.8)[:, :320]


def cut_to_another_crowd(pictures, random):
    pictures[:TROUBLE] = plaza(seed=7)[:TROUBLE, :, ::-1]


def camera_shakes(pictures, random):
    for picture in pictures[TROUBLE:]:
        move = cv2.getRotationMatrix2D((160, 90), random.normal(0, 0.4), 1)
        move[:, 2] += random.normal(0, 3, 2)
        picture[:] = cv2.warpAffine(picture, move, (320, 180), borderMode=cv2.BORDER_REFLECT)


def picture_freezes(pictures, random):
    pictures[TROUBLE : TROUBLE + 4 * FPS] = pictures[TROUBLE]


def starts_frozen(pictures, random):
    pictures[:TROUBLE] = pictures[0]


def starts_black(pictures, random):
    pictures[:TROUBLE] = 0


def frames_are_repeated(pictures, random):
    pictures[TROUBLE + 1 :: 3] = pictures[TROUBLE:-1:3]


def key_frames_pulse(pictures, random):
    for picture in pictures[TROUBLE::8]:
        coarse = cv2.imencode(".jpg", picture.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 5])[1]
        picture[:] = cv2.imdecode(coarse, cv2.IMREAD_GRAYSCALE)


def one_frame_is_garbled(pictures, random):
    pictures[TROUBLE, 100:140] = random.uniform(0, 255, (40, 320))


@pytest.mark.parametrize(
    "trouble",
    [
        untouched,
        light_switches_on,
        light_switches_off,
        light_fades_up,
        light_switches_on_in_a_corner,
        light_switches_on_in_one_half,
        light_flickers,
        sensor_is_noisy,
        noise_sets_in,
        noise_stops,
        cut_to_a_nearer_camera,
        cut_to_another_crowd,
        camera_shakes,
        picture_freezes,
        starts_frozen,
        starts_black,
        frames_are_repeated,
        key_frames_pulse,
        one_frame_is_garbled,
    ],
)
def test_trouble_raises_no_alarm_and_a_later_scatter_does(signals_of, trouble):
    pictures = plaza().astype(np.float32)
    trouble(pictures, np.random.default_rng(0))
    assert_only_alarm_follows(signals_of(pictures), ONSET_S)


def test_a_recording_gap_raises_no_alarm_though_the_crowd_is_faster_after_it(signals_of):
    walking = plaza(onset_s=42)[: 42 * FPS]
    pictures = np.concatenate([walking[:TROUBLE], walking[TROUBLE::3]])
    times_s = np.arange(len(pictures)) / FPS
    assert alarms_s(signals_of(pictures, times_s=times_s))
    times_s[TROUBLE:] += 60
    assert alarms_s(signals_of(pictures, times_s=times_s)) == []


@pytest.mark.parametrize("height_px", [24, 60, 120])
def test_one_person_who_enters_an_empty_scene_and_then_runs_raises_no_alarm(signals_of, height_px):
    random = np.random.default_rng(0)
    pictures = np.median(plaza(), axis=0) + random.normal(0, 3, (24 * FPS, 180, 320))
    clothes = random.uniform(20, 110, (6, 2))
    person = cv2.resize(clothes, (height_px // 3, height_px), interpolation=cv2.INTER_NEAREST)
    lefts = np.interp(np.arange(16 * FPS) / FPS, (0, 12, 16), (0, 110, 275)).astype(int)
    for picture, left in zip(pictures[8 * FPS :], lefts, strict=True):
        picture[170 - height_px : 170, left : left + height_px // 3] = person
    pictures[::2, 20:22, 300:302] = 255  # A blinking lamp is no second person.
    assert alarms_s(signals_of(pictures)) == []


def test_noise_in_an_empty_scene_raises_no_alarm(signals_of):
    deviations = np.repeat([0, 4, 25, 8], 6 * FPS)[:, None, None]
    noise = np.random.default_rng(0).normal(0, deviations, (24 * FPS, 180, 320))
    signals = signals_of(np.median(plaza(), axis=0) / 2 + noise)
    detection = SURGE.detect(signals, SURGE.settings())
    assert len(detection.alarms) == 0
    assert detection.time_in_alarm == 0
    assert detection.warnings[0].startswith("No crowd moved")


@pytest.mark.parametrize("fps", [2, 5, 12.5, 60])
def test_the_defaults_serve_any_rate_and_an_event_soon_after_the_start(signals_of, fps):
    assert_only_alarm_follows(signals_of(plaza(2, fps, 6), fps), 6)


def test_a_rate_that_changes_raises_no_alarm(signals_of):
    pictures = plaza(3, 12, 18)
    kept = np.r_[0:72, 72:144:11, 144 : len(pictures) : 2]
    assert_only_alarm_follows(signals_of(pictures[kept], 12, kept / 12), 18)


@pytest.mark.parametrize("sampling", [Sampling(stride=1), Sampling(period_s=1)], ids=str)
def test_the_defaults_serve_other_sampling(signals_of, sampling):
    assert_only_alarm_follows(signals_of(plaza(3, 12, 18), 12, sampling=sampling), 18)


@pytest.mark.parametrize("size", [(160, 90), (960, 540), (180, 320)])
def test_the_defaults_serve_any_size(signals_of, size):
    pictures = [cv2.resize(picture, size, interpolation=cv2.INTER_AREA) for picture in plaza()[45:]]
    assert_only_alarm_follows(signals_of(pictures), ONSET_S - 45 / FPS)


def test_a_gathering_raises_an_alarm(signals_of):
    assert_only_alarm_follows(signals_of(plaza(2, FPS, 12, "gather")), 12)
