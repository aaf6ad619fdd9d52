import numpy as np
import pytest

from analysis.black_bars import OPENING_SAMPLES, with_windows

WHOLE = (0, 0, 160, 120)
PICTURE = np.random.default_rng(0).integers(60, 220, (120, 160), np.uint8)


def framed(left=0, top=0, right=160, bottom=120, black=0):
    frame = np.random.default_rng(1).integers(black, black + 5, PICTURE.shape, np.uint8)
    frame[top:bottom, left:right] = PICTURE[top:bottom, left:right]
    return frame


def windows(*frames):
    return [window[:4] for window, _ in with_windows(frames)]


@pytest.mark.parametrize("black", [0, 16])
@pytest.mark.parametrize(
    "edges", [WHOLE, (0, 15, 160, 104), (55, 0, 105, 120), (20, 12, 140, 108), (45, 9, 115, 111)]
)
def test_bars_are_found(edges, black):
    assert windows(framed(*edges, black=black)) == [edges]


def test_a_clock_in_a_bar_goes_with_it():
    frame = framed(top=20, bottom=100)
    frame[4:10, 5:45:2] = 255
    assert windows(frame) == [(0, 20, 160, 100)]


def test_a_night_sky_is_not_a_bar():
    assert windows(framed(top=50)) == [WHOLE]


def test_a_night_sky_inside_bars_is_kept():
    [(_, top, _, bottom)] = windows(framed(top=50, bottom=105))
    assert (top, bottom) == (pytest.approx(15, abs=3), 105)


def test_darkness_around_a_lamp_is_not_a_bar():
    y, x = np.indices(PICTURE.shape)
    assert windows(PICTURE * (np.hypot(y - 60, x - 80) < 45)) == [WHOLE]


def test_a_fade_from_black_waits_for_light():
    fade = [(framed(top=15, bottom=105) * share).astype(np.uint8) for share in (0, 0.1, 0.6, 1)]
    assert windows(*fade) == [WHOLE, WHOLE, (0, 15, 160, 105), (0, 15, 160, 105)]


def test_only_the_opening_decides():
    boxed, black = framed(top=15, bottom=105), np.zeros_like(PICTURE)
    assert windows(PICTURE, boxed) == [WHOLE, WHOLE]
    assert windows(*[black] * OPENING_SAMPLES, boxed)[-1] == WHOLE
