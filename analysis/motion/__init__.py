"""Measures how a crowd moves: the signals that the surge detector judges."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from analysis.detectors.surge_signals import LEAST_STEP_S, NEW_VIEW, TITLES
from analysis.meters import Reading, Sample
from analysis.motion.crowd import Crowd
from analysis.motion.upsets import Upset, UpsetWatch
from analysis.motion.view import View

_NO_CROWD = Reading(dict.fromkeys(TITLES, math.nan))

# Matching's matrices are small: more threads would only spin.
threadpool_limits(1, "blas")


def read_motion(samples: Iterable[Sample]) -> Iterator[Reading]:
    """The signals are NaN where no crowd moves."""
    reader = None
    for sample in samples:
        reading = reader and reader.read(sample)
        if reading is None:
            reader = _ViewReader(sample)
        values, boxes = reading or _NO_CROWD
        signals = {name: np.asarray(value, np.float16) for name, value in values.items()}
        yield Reading({**signals, NEW_VIEW: reading is None}, boxes)


class _ViewReader:
    def __init__(self, first: Sample) -> None:
        self._view, self._upsets, self._crowd = View(first), UpsetWatch(first), Crowd()
        self._latest = _NO_CROWD

    def read(self, sample: Sample) -> Reading | None:
        """None if the sample belongs to another view."""
        # A sample that comes too soon to show a step repeats the last reading.
        if sample.time_s - self._view.time_s >= LEAST_STEP_S:
            pair = self._view.advance(sample)
            upset = self._upsets.judge(sample, pair)
            if upset is Upset.NEW_VIEW:
                return None
            if upset is Upset.NONE:
                self._latest = self._crowd.read(pair) or _NO_CROWD
        return self._latest
