"""Lines each picture up with the one before it, so that what still differs is things moving."""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Bools, Grey
from analysis.counters.common import resized
from analysis.meters import Sample

Plane: TypeAlias = NDArray[np.float32]

WORKING_PIXELS = 30_000
# Tones are logarithms of brightness, so a difference is a ratio: the same in sun and in shade.
LEAST_CHANGE = 0.15
# Added to brightness, as a share of its mean, so that ratios between near-blacks stay small.
BLACK_LIFT = 0.25
NOISE_DEVIATIONS = 3.5
BACKGROUND_DRIFT_PER_S = 0.03
# The camera has moved only if undoing its move leaves less than this share of the change.
STEADIED_CHANGE = 0.9
# No crowd loses track of this much more of the picture from one sample to the next.
CUT_SHARE = 0.15
# Past this ratio of brightness, other things are visible than those that were learnt.
RELIT_RATIO = 1.5


class Pair(NamedTuple):
    """Tones at the working size. `flow` leads from each pixel of `now` to its place in `before`."""

    now: Plane
    before: Plane
    background: Plane
    least_change: Plane
    flow: Plane
    elapsed_s: float

    def differs(self, one: Plane, other: Plane) -> Bools:
        return np.asarray(cv2.absdiff(one, other) > self.least_change)

    def unexplained(self) -> Bools:
        """Where moving `before` along the flow does not give `now`."""
        origins = _places(self.now.shape) + self.flow
        moved = cv2.remap(self.before, origins, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
        return self.differs(self.now, moved)


class View:
    """What one camera shows in one lighting: the latest picture, and the background."""

    def __init__(self, first: Sample) -> None:
        self._start_s = self.time_s = first.time_s
        self._tones, brightness = _tones(first.grey)
        self._background = self._tones
        self._first_brightness = float(brightness.mean())
        self._unexplained_share = 1.0
        self._flow_finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow_finder.setFinestScale(1)

    def advance(self, sample: Sample) -> tuple[Pair, Bools] | None:
        """The next pair and its unexplained pixels, or None if the sample starts another view."""
        now, brightness = _tones(sample.grey)
        if not 1 / RELIT_RATIO < brightness.mean() / self._first_brightness < RELIT_RATIO:
            return None
        relit = np.median((now - self._tones)[::3, ::3])
        before, background = self._tones + relit, self._background + relit
        least_change = np.maximum(NOISE_DEVIATIONS * _noise(now, before, brightness), LEAST_CHANGE)
        flow = self._flow(now, before)
        elapsed_s = sample.time_s - self.time_s
        pair = self._steadied(Pair(now, before, background, least_change, flow, elapsed_s))
        unexplained = pair.unexplained()
        share = np.count_nonzero(unexplained) / now.size
        if share > self._unexplained_share + CUT_SHARE:
            return None

        # A running median, quick at first because the first picture has people in it.
        drift = elapsed_s * max(BACKGROUND_DRIFT_PER_S, 0.5 / (sample.time_s - self._start_s + 1))
        step = np.clip(now - pair.background, -drift, drift, dtype=np.float32)
        self._background = pair.background + step
        self._tones, self.time_s = now, sample.time_s
        # A repeated picture says nothing about how much is usually unexplained.
        self._unexplained_share = share or self._unexplained_share
        return pair, unexplained

    def _flow(self, now: Plane, before: Plane) -> Plane:
        one, other = (cv2.convertScaleAbs(tones, None, 80, 128) for tones in (now, before))
        return np.asarray(self._flow_finder.calc(one, other, None))  # type: ignore[call-overload]

    def _steadied(self, pair: Pair) -> Pair:
        places = _places(pair.now.shape)[4::8, 4::8].reshape(-1, 2)
        origins = places + pair.flow[4::8, 4::8].reshape(-1, 2)
        move, _ = cv2.estimateAffinePartial2D(places, origins, None, cv2.RANSAC, 0.7, 100)
        if move is None:
            return pair

        def moved(tones: Plane) -> Plane:
            # What has just come into view keeps its present tones, so it counts as unchanged.
            result = pair.now.copy()
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            cv2.warpAffine(tones, move, tones.shape[::-1], result, flags, cv2.BORDER_TRANSPARENT)
            return result

        before = moved(pair.before)
        changed, left = (np.count_nonzero(pair.differs(pair.now, b)) for b in (pair.before, before))
        if left >= STEADIED_CHANGE * changed:
            return pair
        flow = self._flow(pair.now, before)
        return pair._replace(before=before, background=moved(pair.background), flow=flow)


def _tones(grey: Grey) -> tuple[Plane, Plane]:
    """The tones, and the lifted brightness that they were made from."""
    small = resized(grey, WORKING_PIXELS).astype(np.float32)
    mean = max(float(small.mean()), 1.0)
    brightness = small + np.float32(BLACK_LIFT * mean)
    return np.log(brightness / np.float32(mean)), brightness


def _noise(now: Plane, before: Plane, brightness: Plane) -> Plane:
    """The deviation of the change in tone that sensor noise alone makes, at each pixel."""
    # Masked and burnt-out regions are flat, and have no noise to measure.
    live = now[::3, :-1:3] != now[::3, 1::3]
    levels = np.abs((now - before) * brightness)[::3, :-1:3][live]
    # A quarter of normal noise lies within 0.32 deviations, and a quarter of most scenes is still.
    quartile = np.partition(levels, len(levels) // 4)[len(levels) // 4] if len(levels) else 0
    return np.float32(max(quartile / 0.32, 1)) / brightness


@lru_cache(maxsize=4)
def _places(shape: tuple[int, ...]) -> Plane:
    """Each pixel's own (x, y)."""
    rows, columns = np.indices(shape, np.float32)
    return np.dstack([columns, rows])
