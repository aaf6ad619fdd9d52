"""The frame-to-time table: the one link between frame numbers and seconds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.errors import InputError

MIN_FPS, MAX_FPS = 0.0001, 1000
GAP_MIN_S = 2.0
GAP_MIN_STEPS = 5
ROUNDING_SLACK_S = 0.001
# Far below any clock's tick, far above the float error in a difference of two times.
TIME_EPSILON_S = 1e-9


def check_rate(fps: float) -> None:
    if not MIN_FPS <= fps <= MAX_FPS:
        raise InputError(f"The frame rate must be from {MIN_FPS} to {MAX_FPS}, not {fps:g}.")


@dataclass(frozen=True, eq=False)
class FrameTable:
    """When each displayed frame starts, and when the last one ends. Times never decrease."""

    times_s: Floats
    duration_s: float

    @classmethod
    def at_rate(cls, frames: int, fps: float) -> "FrameTable":
        check_rate(fps)
        return cls(np.arange(frames, dtype=np.float64) / fps, frames / fps)

    def __len__(self) -> int:
        return len(self.times_s)

    @cached_property
    def step_s(self) -> float:
        """The median time from one frame to the next."""
        return float(np.median(np.diff(self.times_s))) if len(self) > 1 else self.duration_s

    @cached_property
    def frames_after_gaps(self) -> Ints:
        longest_step_s = max(GAP_MIN_S, GAP_MIN_STEPS * self.step_s) + TIME_EPSILON_S
        return np.flatnonzero(np.diff(self.times_s) > longest_step_s) + 1

    @cached_property
    def gaps_s(self) -> list[tuple[float, float]]:
        """Where footage is missing: from the end of one frame to the start of the next."""
        return [
            (float(self.times_s[frame - 1]) + self.step_s, float(self.times_s[frame]))
            for frame in self.frames_after_gaps
        ]

    @property
    def footage_s(self) -> float:
        return self.duration_s - sum(end_s - start_s for start_s, end_s in self.gaps_s)

    def frame_at(self, time_s: float) -> int | None:
        """The frame on screen at that time, or None outside the video."""
        if not -ROUNDING_SLACK_S <= time_s <= self.duration_s + ROUNDING_SLACK_S:
            return None
        latest_s = time_s + ROUNDING_SLACK_S + TIME_EPSILON_S
        return max(0, int(np.searchsorted(self.times_s, latest_s, side="right")) - 1)
