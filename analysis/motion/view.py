"""Lines each picture up with the one before it, so that what still differs is things moving."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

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
BACKGROUND_FORMS_S = 2.5
# The camera has moved only if undoing its move leaves less than this share of the change.
STEADIED_CHANGE = 0.95


@dataclass(frozen=True)
class Pair:
    """Tones at the working size. `flow` leads from each pixel of `now` to its place in `before`."""

    now: Plane
    before: Plane
    background: Plane
    least_change: Plane
    flow: Plane
    elapsed_s: float

    def differs(self, one: Plane, other: Plane) -> Bools:
        return np.asarray(cv2.absdiff(one, other) > self.least_change)

    @cached_property
    def changed(self) -> Bools:
        return self.differs(self.now, self.before)

    def unexplained(self) -> Bools:
        """Where moving `before` along the flow does not give `now`."""
        origins = _places(self.now.shape) + self.flow
        moved = cv2.remap(self.before, origins, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
        return self.differs(self.now, np.asarray(moved))


class View:
    """What one camera shows: the latest picture, and the background."""

    def __init__(self, first: Sample) -> None:
        self._start_s = self.time_s = first.time_s
        self._tones, _ = _tones(first.grey)
        self._background = self._tones
        self._flow_finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow_finder.setFinestScale(1)

    def advance(self, sample: Sample) -> Pair:
        now, brightness = _tones(sample.grey)
        # Most of the picture is still, so its middle change is the change of exposure.
        relit = _ranked(now[::3, ::3] - self._tones[::3, ::3], 1 / 2)
        before, background = self._tones + relit, self._background + relit
        least_change = np.maximum(NOISE_DEVIATIONS * _noise(now, before, brightness), LEAST_CHANGE)
        flow = self._flow(now, before)
        elapsed_s = sample.time_s - self.time_s
        pair = Pair(now, before, background, least_change, flow, elapsed_s)
        age_s = sample.time_s - self._start_s
        if age_s > BACKGROUND_FORMS_S:
            pair = self._steadied(pair)

        # A running median, quick at first because the first picture has people in it.
        drift = elapsed_s * max(BACKGROUND_DRIFT_PER_S, 0.5 / (age_s + 1))
        step = np.clip(now - pair.background, -drift, drift, dtype=np.float32)
        self._background = pair.background + step
        self._tones, self.time_s = now, sample.time_s
        return pair

    def _flow(self, now: Plane, before: Plane) -> Plane:
        one, other = (cv2.convertScaleAbs(tones, None, 80, 128) for tones in (now, before))
        return np.asarray(self._flow_finder.calc(one, other, None))  # type: ignore[call-overload]

    def _steadied(self, pair: Pair) -> Pair:
        places = _places(pair.now.shape)[4::8, 4::8].reshape(-1, 2)
        origins = places + pair.flow[4::8, 4::8].reshape(-1, 2)
        move, _ = cv2.estimateAffinePartial2D(places, origins, None, cv2.RANSAC, 0.7, 100)
        if move is None:
            return pair
        before = _without_move(pair, pair.before, move)
        # A crowd that walks one way also looks like a move, but it leaves the background behind.
        if before is None or (background := _without_move(pair, pair.background, move)) is None:
            return pair
        return replace(
            pair, before=before, background=background, flow=self._flow(pair.now, before)
        )


def _without_move(pair: Pair, tones: Plane, move: NDArray[Any]) -> Plane | None:
    """`tones` as the camera would show them after `move`, if that is clearly more like `now`."""
    moved = np.full_like(tones, np.nan)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cv2.warpAffine(tones, move, tones.shape[::-1], moved, flags, cv2.BORDER_TRANSPARENT)
    seen = ~np.isnan(moved)
    changed, left = (np.count_nonzero(pair.differs(pair.now, t) & seen) for t in (tones, moved))
    # What has just come into view keeps its present tones, so it counts as unchanged.
    return np.where(seen, moved, pair.now) if left < STEADIED_CHANGE * changed else None


def _tones(grey: Grey) -> tuple[Plane, Plane]:
    """The tones, and the lifted brightness that they were made from."""
    small = resized(grey, WORKING_PIXELS)
    mean = max(cv2.mean(small)[0], 1.0)
    brightness = small + np.float32(BLACK_LIFT * mean)
    return np.log(brightness / np.float32(mean)), brightness


def _noise(now: Plane, before: Plane, brightness: Plane) -> Plane:
    """The deviation of the change in tone that sensor noise alone makes, at each pixel."""
    here = np.s_[:-1:3, :-1:3]
    across = brightness[:-1:3, 1::3] - brightness[here]
    across_below = brightness[1::3, 1::3] - brightness[1::3, :-1:3]
    # Masked and burnt-out regions are flat, and have no noise to measure.
    live = across != 0
    # Motion inflates the first estimate and texture the second, but noise shows in both.
    in_time = _quiet_deviation(((now[here] - before[here]) * brightness[here])[live])
    in_space = _quiet_deviation((across - across_below)[live])
    return np.float32(max(min(in_time, in_space), 1)) / brightness


def _quiet_deviation(differences: Plane) -> float:
    """Judged by the smallest quarter, which for normal noise lies within 0.32 deviations."""
    return _ranked(np.abs(differences), 1 / 4) / 0.32 if differences.size else 0.0


def _ranked(values: Plane, share: float) -> float:
    """The value that this share of them lie below. `np.quantile` takes several times as long."""
    rank = int(share * values.size)
    return float(np.partition(values, rank, axis=None)[rank])


@lru_cache(maxsize=4)
def _places(shape: tuple[int, ...]) -> Plane:
    """Each pixel's own (x, y)."""
    rows, columns = np.indices(shape, np.float32)
    return np.dstack([columns, rows])
