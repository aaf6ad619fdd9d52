"""How closely two counters' series follow each other."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from analysis.signals import Signals


class Agreement(NamedTuple):
    samples: int
    correlation: float | None
    mean_absolute_difference: float | None


def counter_agreement(pairs: Iterable[tuple[Signals, Signals]]) -> Agreement:
    """Two counters' series for each video, compared on the frames that both counted."""
    shared = [np.empty((2, 0))]
    for one, other in pairs:
        _, in_one, in_other = np.intersect1d(one.frames, other.frames, return_indices=True)
        shared.append(np.array([one.counts[in_one], other.counts[in_other]], dtype=np.float64))
    counts = np.hstack(shared)
    if not counts.size:
        return Agreement(0, None, None)
    both_vary = np.ptp(counts, axis=1).all()
    correlation = float(np.corrcoef(counts).flat[1]) if both_vary else None
    return Agreement(counts.shape[1], correlation, float(np.abs(counts[0] - counts[1]).mean()))
