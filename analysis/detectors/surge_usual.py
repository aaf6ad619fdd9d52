"""What is usual for a scene: the median and spread of a signal over its recent past."""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats

# The newest seconds are left out, so that an event is not compared with its own beginning.
LAG_S = 2.0
LEAST_HISTORY_S = 2.0
# A fixed number of readings from each memory keeps the cost the same at any sampling rate.
PICKS = 41
MAD_TO_DEVIATION = 1.4826


class Usual(NamedTuple):
    median: Floats
    deviation: Floats


def usual(times_s: Floats, values: Floats, memory_s: float) -> Usual:
    """For each of `values` (signals by samples), what came before it; NaN if too little did."""
    seconds, second_of_sample = np.unique(np.floor(times_s - times_s[0]), return_inverse=True)
    ends_s = times_s[0] + seconds - LAG_S
    first = np.searchsorted(times_s, ends_s - memory_s)
    stop = np.searchsorted(times_s, ends_s, side="right")
    shares = (np.arange(PICKS) + 0.5) / PICKS
    picks = first[:, None] + (np.maximum(stop - first, 0)[:, None] * shares).astype(np.intp)
    past = np.sort(values.astype(np.float32).take(picks, axis=1))
    median = past[..., PICKS // 2]
    deviation = np.sort(np.abs(past - median[..., None]))[..., PICKS // 2] * MAD_TO_DEVIATION
    known = np.where((seconds >= LAG_S + LEAST_HISTORY_S) & (stop > first), 1.0, np.nan)
    return Usual((median * known)[:, second_of_sample], (deviation * known)[:, second_of_sample])
