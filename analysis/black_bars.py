"""Finds the picture inside a letterboxed or pillarboxed frame."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from analysis.arrays import Bools, Floats, Grey
from analysis.meters import Box

# Video black is 0 or 16, and compression adds ripples to it.
BLACK_LEVEL = 16
RIPPLE = 12
# A frame shows where its bars end once this share of it is clearly brighter than black.
LIT_LEVEL = 48
LIT_SHARE = 0.1
OPENING_SAMPLES = 30
# A bar ends in a straight edge: within a few lines, from all black to this share of picture.
EDGE_SHARE = 0.5
EDGE_PX = 3
# A clock or caption may sit in a bar.
BAR_INK_SHARE = 0.05


class Window(NamedTuple):
    """The part of a frame that holds the picture, in pixels; `right` and `bottom` are excluded."""

    left: int
    top: int
    right: int
    bottom: int
    frame_width: int
    frame_height: int

    def cut(self, grey: Grey) -> Grey:
        return grey[self.top : self.bottom, self.left : self.right]

    def in_frame(self, box: Box) -> Box:
        """From shares of the window to shares of the whole frame."""
        width, height = self.right - self.left, self.bottom - self.top
        return Box(
            (self.left + box.x * width) / self.frame_width,
            (self.top + box.y * height) / self.frame_height,
            box.width * width / self.frame_width,
            box.height * height / self.frame_height,
        )


def with_windows(frames: Iterable[Grey]) -> Iterator[tuple[Window, Grey]]:
    """The first well-lit frame of the opening fixes the window; until then it is the whole frame.

    Nothing later is looked at, so cutting a video short never changes what remains.
    """
    window = None
    for position, grey in enumerate(frames):
        height, width = grey.shape
        if not window and position < OPENING_SAMPLES and np.mean(grey > LIT_LEVEL) >= LIT_SHARE:
            black = min(int(np.percentile(grey, 1)), BLACK_LEVEL)
            window = _inside_bars(grey > black + RIPPLE)
        yield window or Window(0, 0, width, height, width, height), grey


def _inside_bars(bright: Bools) -> Window:
    height, width = bright.shape
    top, bottom = _picture_rows(bright)
    left, right = _picture_rows(bright[top:bottom].T)
    # Side bars dilute every row, so the rows are judged again without them.
    top, bottom = _picture_rows(bright[:, left:right])
    return Window(left, top, right, bottom, width, height)


def _picture_rows(bright: Bools) -> tuple[int, int]:
    """Bars come in equal pairs. Any other dark band is a sky or a wall that people may pass."""
    shares = bright.mean(axis=1)
    first, last = _bar_depth(shares), _bar_depth(shares[::-1])
    if not (first and last):
        return 0, len(shares)
    return min(first, last + EDGE_PX), len(shares) - min(last, first + EDGE_PX)


def _bar_depth(picture_shares: Floats) -> int:
    depth = int(np.argmax(picture_shares >= EDGE_SHARE))
    bar = picture_shares[: max(1, depth - EDGE_PX + 1)]
    return depth if max(bar[-1], bar.mean()) <= BAR_INK_SHARE else 0
