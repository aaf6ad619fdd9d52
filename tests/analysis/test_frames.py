import numpy as np
import pytest

from analysis.errors import InputError
from analysis.frames import FrameTable
from analysis.sampling import Sampling
from analysis.signals import COUNT, Signals


def gapped_table():
    return FrameTable(np.concatenate([np.arange(50) / 25, 6 + np.arange(50) / 25]), 8.0)


@pytest.mark.parametrize(("fps", "stride"), [(30, 20), (30000 / 1001, 20), (25, 17), (2, 1)])
def test_the_default_period_means_the_same_on_any_camera(fps, stride):
    for length in (1, 2, 100, 101, 118, 120):
        frames = Sampling().frames(FrameTable.at_rate(length, fps))
        assert frames.tolist() == list(range(0, length, stride))


def test_a_tie_goes_to_the_earlier_frame():
    assert Sampling(period_s=0.25).frames(FrameTable.at_rate(8, 10)).tolist() == [0, 2, 4, 6]


def test_a_stride_replaces_the_period():
    assert Sampling(stride=3).frames(FrameTable.at_rate(8, 10)).tolist() == [0, 3, 6]


@pytest.mark.parametrize("given", [{"period_s": 0}, {"period_s": float("nan")}, {"stride": 0}])
def test_impossible_sampling_is_refused(given):
    with pytest.raises(InputError, match="must be"):
        Sampling(**given)


def test_a_gap_is_not_footage():
    table = gapped_table()
    assert table.gaps_s == [pytest.approx((2, 6))]
    assert table.footage_s == pytest.approx(4)


def test_slow_cameras_have_no_gaps():
    assert FrameTable.at_rate(10, 0.2).gaps_s == []


@pytest.mark.parametrize(
    ("time_s", "frame"),
    [(0, 0), (0.0385, 0), (0.0395, 1), (4, 49), (8, 99), (8.1, None), (-1, None)],
)
def test_a_time_means_the_frame_on_screen(time_s, frame):
    assert gapped_table().frame_at(time_s) == frame


def test_signals_split_at_gaps_and_survive_storage(tmp_path):
    table = gapped_table()
    frames = Sampling().frames(table)
    Signals.on(table, frames, {COUNT: np.arange(len(frames))}).save(tmp_path / "signals")
    signals = Signals.load(tmp_path / "signals")
    before, after = (signals.frames[stretch] for stretch in signals.stretches)
    assert before.max() < 50 <= after.min()
    assert signals.counts.tolist() == list(range(len(frames)))
