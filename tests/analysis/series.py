"""Count series for the tests of the descriptor, scoring and tuning."""

import numpy as np
from hypothesis import strategies as st

from analysis.frames import FrameTable
from analysis.signals import COUNT, Signals


def signals_of(counts, times_s=None):
    """One count a second, unless their times are given."""
    times_s = np.arange(len(counts)) if times_s is None else times_s
    table = FrameTable(np.array(times_s, float), times_s[-1] + 1.0)
    return Signals.on(table, np.arange(len(counts)), {COUNT: np.array(counts)})


def step(before, after, at=20, samples=40):
    return [before] * at + [after] * (samples - at)


# Plateaus, so that quiet and unquiet windows both turn up.
count_series = st.lists(
    st.tuples(st.integers(0, 12), st.integers(1, 12)), min_size=1, max_size=12
).map(lambda plateaus: [count for count, samples in plateaus for _ in range(samples)])
