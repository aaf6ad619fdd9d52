"""What is usual for a scene: the median and the spread of each signal over its recent past."""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints

# The newest seconds are left out, so that an event is not compared with its own beginning.
LAG_S = 2.0
LEAST_AGE_S = 3.0
# Values are logarithms, so this is a tenth of the median.
LEAST_SPREAD = 0.1
# A short past understates the spread: with this much of it, the variance is doubled.
DOUBT_S = 3.0
# An earlier event counts as no further out than this many spreads, or it would hide the next.
OUTLIER_SPREADS = 2
# Judging by this many evenly spaced readings keeps the cost the same for any memory and rate.
PICKS = 61
# Three quarters of normal values lie within this many deviations of their median.
UPPER_QUARTILE_DEVIATIONS = 1.15


class Usual(NamedTuple):
    """Signals by samples; NaN where too little came before."""

    median: Floats
    spread: Floats


def usual(values: Floats, clock_s: Floats, view_starts: Ints, memory_s: float) -> Usual:
    """`values` is signals by samples. No sample looks back past its own entry in `view_starts`."""
    age_s = clock_s - clock_s[view_starts]
    # Samples within one second of each other share the work.
    is_due = np.diff(np.floor(age_s), prepend=-1).astype(bool) | (age_s == 0)
    due = np.flatnonzero(is_due)
    ends_s = clock_s[due] - LAG_S
    first = np.maximum(np.searchsorted(clock_s, ends_s - memory_s), view_starts[due])
    count = np.maximum(np.searchsorted(clock_s, ends_s, side="right") - first, 0)
    picks = first[:, None] + count[:, None] * (2 * np.arange(PICKS) + 1) // (2 * PICKS)

    past = np.sort(values.astype(np.float32).take(picks, axis=1))
    median = past[..., PICKS // 2].astype(np.float64)
    distances = np.sort(np.abs(past - past[..., PICKS // 2, None]))
    # What happens for over a quarter of the time is no outlier: think of a crossing with lights.
    quartile = distances[..., 3 * PICKS // 4, None]
    rough = np.maximum(quartile / UPPER_QUARTILE_DEVIATIONS, LEAST_SPREAD)
    deviation = np.sqrt(np.square(np.minimum(distances, OUTLIER_SPREADS * rough)).mean(axis=-1))
    doubt = np.sqrt(1 + DOUBT_S / np.maximum(age_s[due] - LAG_S, 1))
    known = np.where((age_s[due] >= LEAST_AGE_S) & (count > 0), 1.0, np.nan)
    latest_due = np.cumsum(is_due) - 1
    spread = np.maximum(deviation, LEAST_SPREAD) * doubt
    return Usual((median * known)[:, latest_due], (spread * known)[:, latest_due])
