"""How far each motion signal, and each pattern of them, stands above what is usual."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from analysis.detectors.surge_signals import LEAST_STEP_S, NEW_VIEW, PATTERNS, TITLES
from analysis.detectors.surge_usual import LEAST_AGE_S, usual
from analysis.signals import Signals

# The most that one odd reading can add to a signal's logarithm without the one before it.
LONE_RISE = 0.25
_WEIGHTS = np.array([[pattern.weights.get(name, 0) for name in TITLES] for pattern in PATTERNS])


class Figure(NamedTuple):
    value: float
    usual: float
    spreads: float


class Evidence(NamedTuple):
    """Rows by samples. `patterns` is in spreads: 0 if no crowd moves, NaN while it is learning."""

    values: Floats
    medians: Floats
    spreads: Floats
    patterns: Floats

    @property
    def has_learnt(self) -> bool:
        return bool(np.isfinite(self.spreads[0]).any())

    def figures(self, sample: int) -> dict[str, Figure]:
        """By signal; empty where there is no crowd, or nothing to compare it with."""
        rows = np.column_stack([table[:, sample] for table in self[:3]])
        if np.isnan(rows).any():
            return {}
        return dict(zip(TITLES, map(Figure._make, rows.tolist()), strict=True))


# Sliders, grids and explanations ask about the same signals again and again.
@lru_cache(maxsize=2)
def weigh(signals: Signals, memory_s: float) -> Evidence:
    times_s = signals.times_s
    logs = np.log([signals.channels[name].astype(np.float64) for name in TITLES])
    view_starts = _latest(signals.channels[NEW_VIEW])
    busy = np.flatnonzero(np.isfinite(logs[0]))
    # Only time with a crowd in view counts, so a quiet night does not wipe what was learnt.
    clock_s = np.cumsum(times_s[busy] - times_s[busy - 1])
    starts = np.searchsorted(busy, view_starts[busy])

    # A rise must show in two readings running: each is averaged with the one before it.
    earlier = np.searchsorted(clock_s, clock_s - LEAST_STEP_S, side="right") - 1
    now, before = logs[:, busy], logs[:, busy[np.maximum(earlier, starts)]]
    steady = np.minimum((now + before) / 2, np.minimum(now, before) + LONE_RISE)
    median, spread = usual(steady, clock_s, starts, memory_s)

    values, medians, spreads = figures = np.full((3, *logs.shape), np.nan)
    figures[..., busy] = np.exp(steady), np.exp(median), (steady - median) / spread
    patterns = np.einsum("ps,sn->pn", _WEIGHTS, spreads)
    patterns[:, np.isnan(logs[0]) & (times_s - times_s[view_starts] >= LEAST_AGE_S)] = 0
    return Evidence(values, medians, spreads, patterns)


def _latest(flags: Bools) -> Ints:
    """For each sample, the last flagged one so far."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), 0))
