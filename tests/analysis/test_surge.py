import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from analysis.detectors.surge import Surge
from analysis.detectors.surge_signals import NEW_VIEW, PATTERNS, TITLES
from analysis.frames import FrameTable
from analysis.grid import build_grid
from analysis.measure import measure
from analysis.meters import Sample
from analysis.motion import read_motion
from analysis.sampling import Sampling
from analysis.signals import Signals
from analysis.video.probe import probe
from analysis.video.reader import read_grey
from analysis.video.writer import write_video
from tests.support import AWKWARD_VIDEOS, ROOT

SURGE = Surge()
DEFAULTS = SURGE.settings()
BOXES = {"rush": (0, 0.2, 1, 0.6), "dash": (0.7, 0, 0.2, 0.2), "gathering": (0.1, 0.4, 0.2, 0.2)}


def steady(duration_s, *rises, rate=2):
    """Signals of 1, except that each rise of (from_s, to_s, factor, names) multiplies some."""
    frames = np.arange(duration_s * rate)
    channels = {name: np.ones(len(frames)) for name in TITLES} | {NEW_VIEW: frames == 0}
    for from_s, to_s, factor, names in rises:
        for name in names:
            channels[name][round(from_s * rate) : round(to_s * rate)] *= factor
    boxes = [(sample, *BOXES[pattern.name]) for sample in frames for pattern in PATTERNS]
    return Signals.on(FrameTable.at_rate(len(frames), rate), frames, channels, np.float32(boxes))


def alarms_s(signals, **settings):
    return signals.times_s[SURGE.detect(signals, SURGE.settings(settings)).alarms].tolist()


def motion_of(path):
    return measure(path, probe(path), ["motion"], Sampling())["motion"]


@pytest.mark.parametrize("rate", [1, 2, 30])
def test_a_doubled_speed_raises_one_alarm_within_a_second_at_any_rate(rate):
    (alarm_s,) = alarms_s(steady(60, (30, 36, 2, ["speed", "flow"]), rate=rate))
    assert 30 < alarm_s <= 31


def test_one_odd_reading_raises_no_alarm():
    assert alarms_s(steady(60, (30, 30.5, 100, ["speed"]))) == []


def test_a_fall_raises_no_alarm():
    assert alarms_s(steady(60, (30, 60, 0.2, TITLES))) == []


def test_the_same_rise_is_no_alarm_in_a_scene_that_often_has_it():
    swings = [(start_s, start_s + 2, 2, TITLES) for start_s in range(1, 60, 4)]
    assert alarms_s(steady(60, *swings)) == []
    assert alarms_s(steady(60, swings[-1])) == [57.5]


def test_an_event_does_not_hide_the_next():
    signals = steady(60, (20, 24, 5, ["speed"]), (40, 44, 2, ["speed"]))
    assert alarms_s(signals) == [20.5, 40.5]


def test_hold_off_joins_rises_that_are_close():
    signals = steady(60, (40, 42, 2, ["speed"]), (44, 46, 2, ["speed"]))
    assert alarms_s(signals) == [40.5]
    assert alarms_s(signals, hold_off_s=0) == [40.5, 44.5]


def test_sensitivity_and_weights_decide_about_a_small_rise():
    signals = steady(60, (30, 36, 1.3, ["crowding", "inflow"]))
    assert alarms_s(signals) == []
    assert alarms_s(signals, sensitivity=8) == alarms_s(signals, gathering=2) == [30.5]
    assert alarms_s(signals, sensitivity=8, gathering=0) == []


def test_a_grid_gives_the_alarms_of_each_of_its_points():
    signals = steady(90, (5, 25, 2, TITLES), (50, 53, 1.4, TITLES), (70, 73, 3, TITLES))
    grid = build_grid(SURGE, {}, {"sensitivity": [1, 5, 9], "memory_s": [10, 30, 120]})
    each = [SURGE.detect(signals, settings).alarms.tolist() for settings in grid]
    assert len(set(map(tuple, each))) > 2
    found = list(zip(*SURGE.alarms_for_grid(signals, grid), strict=True))
    assert found == [(point, alarm) for point, alarms in enumerate(each) for alarm in alarms]


def test_what_was_learnt_outlasts_an_empty_scene_but_not_a_new_view():
    signals = steady(600, (30, 590, np.nan, TITLES), (590, 600, 2, ["speed"]))
    assert alarms_s(signals) == [590.5]
    new_view = np.isin(signals.times_s, [0, 300])
    assert alarms_s(replace(signals, channels={**signals.channels, NEW_VIEW: new_view})) == []


@pytest.mark.parametrize(
    ("names", "pattern", "start"),
    [
        (["speed"], "rush", "The crowd sped up across the frame: speed is 3.0 times its usual"),
        (["fastest"], "dash", "Something moved fast at the top right of the frame: fastest spot"),
        (["inflow"], "gathering", "People gathered on the left of the frame: inflow is 3.0 times"),
    ],
)
def test_an_alarm_says_what_rose_by_how_much_and_where(names, pattern, start):
    signals = steady(60, (30, 36, 3, names))
    (sample,) = SURGE.detect(signals, DEFAULTS).alarms
    explained = SURGE.explain(signals, DEFAULTS, sample)
    assert explained.sentence.startswith(start)
    assert explained.boxes == [pytest.approx(BOXES[pattern])]
    risen = [row for row in explained.details["signals"] if row["spreads"]]
    assert [row["title"] for row in risen] == [TITLES[name] for name in names]
    assert (risen[0]["value"], risen[0]["usual"]) == pytest.approx((3, 1))


@pytest.mark.parametrize(
    ("time_s", "start"),
    [(0, "Surge is still learning"), (10, "Nothing stands out"), (25, "No crowd is moving")],
)
def test_other_moments_are_explained_too(time_s, start):
    explained = SURGE.explain(steady(30, (20, 30, np.nan, TITLES)), DEFAULTS, 2 * time_s)
    assert explained.sentence.startswith(start)
    assert not explained.boxes
    json.dumps(explained.details, allow_nan=False)


def test_a_video_that_is_too_short_gets_a_warning():
    detection = SURGE.detect(motion_of(AWKWARD_VIDEOS / "single_frame.mp4"), DEFAULTS)
    assert len(detection.alarms) == 0
    assert detection.time_in_alarm is None
    assert detection.warnings[0].startswith("Too short")


def test_cutting_a_video_short_changes_nothing_before_the_cut(clips, tmp_path):
    info = probe(clips["scatter"])
    table = info.timed()
    pictures = list(read_grey(clips["scatter"], info, np.arange(len(table)), max_side=info.width))

    def detect(frames):
        write_video(tmp_path / "cut.mp4", pictures[:frames], 6)
        signals = motion_of(tmp_path / "cut.mp4")
        return signals.frames, SURGE.detect(signals, DEFAULTS)

    frames, whole = detect(len(table))
    (alarm,) = whole.alarms
    assert detect(frames[alarm] + 1)[1].alarms.tolist() == [alarm]
    assert detect(frames[alarm])[1].alarms.tolist() == []


def test_the_level_depends_only_on_earlier_pictures(clips):
    info, frames = probe(clips["scatter"]), motion_of(clips["scatter"]).frames
    table = info.timed()
    pictures = read_grey(clips["scatter"], info, frames, max_side=info.width)
    samples = list(map(Sample, table.times_s[frames].tolist(), pictures))

    def level(count):
        readings = [reading.channels for reading in read_motion(samples[:count])]
        channels = {name: np.array([row[name] for row in readings]) for name in readings[0]}
        return SURGE.detect(Signals.on(table, frames[:count], channels), DEFAULTS).level

    whole = level(len(samples))
    assert np.nanmax(whole) > 3.2
    for count in (1, 4, 9, 17, 26, 27, 30):
        np.testing.assert_array_equal(level(count), whole[:count])


def test_the_detector_loads_no_vision_library():
    script = "import sys, analysis.detectors.surge; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
