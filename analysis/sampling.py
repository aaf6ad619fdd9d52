"""Which frames are looked at."""

import math
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Ints
from analysis.errors import InputError
from analysis.frames import TIME_EPSILON_S, FrameTable

DEFAULT_PERIOD_S = 2 / 3


@dataclass(frozen=True)
class Sampling:
    """One sample each `period_s`, or each `stride` frames (the paper's F) when that is given."""

    period_s: float = DEFAULT_PERIOD_S
    stride: int | None = None

    def __post_init__(self) -> None:
        if not 0 < self.period_s < math.inf:
            raise InputError(f"The sampling period must be above 0 s, not {self.period_s:g}.")
        if self.stride is not None and self.stride < 1:
            raise InputError(f"The frame step F must be at least 1, not {self.stride}.")

    def __str__(self) -> str:
        return f"every {self.stride} frames" if self.stride else f"every {self.period_s:.3g} s"

    def frames(self, table: FrameTable) -> Ints:
        if self.stride:
            return np.arange(0, len(table), min(self.stride, len(table)), dtype=np.int64)
        # A frame that would follow the last keeps the end of a video from being sampled early,
        # so that cutting a video short never changes the samples that remain.
        times_s = array("d", table.times_s.tobytes())
        times_s.append(times_s[-1] + table.step_s)
        chosen = []
        frame = 0
        while frame < len(table):
            chosen.append(frame)
            frame = _nearest_later(times_s, frame, times_s[frame] + self.period_s)
        return np.array(chosen, dtype=np.int64)


def _nearest_later(times_s: Sequence[float], frame: int, wanted_s: float) -> int:
    """The frame after `frame` whose time is nearest to `wanted_s`; the earlier one on a tie."""
    after = bisect_left(times_s, wanted_s, frame + 1, len(times_s) - 1)
    before = after - 1
    if before > frame and wanted_s - times_s[before] <= times_s[after] - wanted_s + TIME_EPSILON_S:
        return bisect_left(times_s, times_s[before], frame + 1, after)
    return after
