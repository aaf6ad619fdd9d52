import numpy as np
import pytest

from analysis.detectors.surge_signals import NEW_VIEW, TITLES
from analysis.meters import Sample
from analysis.motion import read_motion

PLACES = [(x, y) for x in range(5, 200, 50) for y in range(10, 140, 35)]


def walkers(lefts_px, places=PLACES, gain=1.0):
    """Readings of people in different clothes, each `lefts_px(x, y)` along at each sample."""
    random = np.random.default_rng(0)
    ground = np.kron(random.uniform(140, 200, (15, 20)), np.ones((10, 10)))
    pictures = []
    for x, y in places:
        clothes = np.kron(random.uniform(10, 100, (4, 2)), np.ones((4, 3)))
        for number, left_px in enumerate(lefts_px(x, y)):
            if number == len(pictures):
                pictures.append(ground.copy())
            pictures[number][y : y + 16, x + left_px + np.arange(6)] = clothes
    samples = (Sample(n / 2, (gain * grey).astype(np.uint8)) for n, grey in enumerate(pictures))
    return list(read_motion(samples))


def speeding_up(factor):
    return np.cumsum(([3] * 8 + [-3] * 8) * 2 + [3 * factor] * 2)


@pytest.mark.parametrize("gain", [1, 0.3])
def test_speed_follows_steps_of_several_body_widths_in_any_light(gain):
    def last_speed(factor):
        return walkers(lambda x, y: speeding_up(factor), gain=gain)[-1].channels["speed"]

    assert last_speed(1) == pytest.approx(1, abs=0.15)
    # Pace is the logarithm of one pixel more than the step.
    assert last_speed(5) == pytest.approx((15 + 1) / (3 + 1), rel=0.25)


def test_the_dash_box_is_where_the_runners_are():
    readings = walkers(lambda x, y: speeding_up(4 if (x, y > 70) == (55, True) else 1))
    _, dash, _ = readings[-1].boxes
    runners_x, runners_y = (55 + speeding_up(4)[-1] + 3) / 200, 105 / 150
    assert dash.x < runners_x < dash.x + dash.width
    assert dash.y < runners_y < dash.y + dash.height
    assert dash.width * dash.height < 0.2


def test_one_person_is_no_crowd():
    readings = walkers(lambda x, y: speeding_up(5), places=[(10, 60)])
    assert all(np.isnan(reading.channels["speed"]) and not reading.boxes for reading in readings)


@pytest.mark.parametrize("shape", [(1, 1), (2, 700), (700, 2), (64, 64)])
@pytest.mark.parametrize("levels", [1, 256])
@pytest.mark.filterwarnings("error")
def test_any_picture_gets_a_reading(shape, levels):
    pictures = np.random.default_rng(0).integers(levels, size=(9, *shape), dtype=np.uint8)
    readings = list(read_motion(map(Sample, [0, 0, 0.5, 1, 1.5, 2, 3, 4, 5], pictures)))
    assert [set(reading.channels) for reading in readings] == [{*TITLES, NEW_VIEW}] * 9
    assert readings[0].channels[NEW_VIEW]
