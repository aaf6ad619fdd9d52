"""Measures how a crowd moves: the signals that the surge detector judges."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from analysis.detectors.surge_signals import LEAST_STEP_S, NEW_VIEW, TITLES
from analysis.meters import Reading, Sample
from analysis.motion.crowd import Crowd
from analysis.motion.view import View

_NO_CROWD = Reading(dict.fromkeys(TITLES, math.nan))

# Matching's matrices are small: more threads would only spin.
threadpool_limits(1, "blas")


def read_motion(samples: Iterable[Sample]) -> Iterator[Reading]:
    """The signals are NaN where no crowd moves."""
    view, crowd, reading = None, Crowd(), _NO_CROWD
    for sample in samples:
        is_new = False
        # A sample that comes too soon to show a step repeats the last reading.
        if view is None or sample.time_s - view.time_s >= LEAST_STEP_S:
            if found := view and view.advance(sample):
                reading = crowd.read(*found) or _NO_CROWD
            else:
                view, crowd, reading, is_new = View(sample), Crowd(), _NO_CROWD, True
        signals = {name: np.asarray(value, np.float16) for name, value in reading.channels.items()}
        yield Reading({**signals, NEW_VIEW: is_new}, reading.boxes)
