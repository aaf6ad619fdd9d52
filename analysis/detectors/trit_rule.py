"""The paper's rule: which codes are quiet, and when too few of them raise an alarm."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from analysis import descriptor
from analysis.arrays import Bools, Ints
from analysis.detectors.base import Settings
from analysis.signals import Signals

# The sign of the trend that may raise an alarm. A crowd that breaks up makes more groups.
DIRECTIONS = {"both": 0, "break-up": 1, "formation": -1}
UNJUDGED = -1


class QuietRule(NamedTuple):
    """The settings that decide whether one run of counts is quiet."""

    tolerance: float
    half_width: int
    quiet_bins: tuple[int, ...]
    direction: int

    @classmethod
    def of(cls, settings: Settings) -> "QuietRule":
        return cls(
            settings["tolerance"],
            settings["half_width"],
            tuple(settings["quiet_bins"]),
            DIRECTIONS[settings["direction"]],
        )

    def quiet_runs(self, series: ArrayLike) -> Bools:
        digits = descriptor.trits(series, self.tolerance, self.half_width)
        quiet: Bools = (digits == descriptor.LEVEL).all(axis=0)
        if self.quiet_bins:
            quiet |= np.isin(descriptor.encode(digits), self.quiet_bins)
        if self.direction:
            quiet |= descriptor.trends(digits) * self.direction <= 0
        return quiet

    def running_total(self, series: ArrayLike) -> Ints:
        """How many quiet runs come before each run, and then how many in all."""
        return np.concatenate([[0], self.quiet_runs(series).cumsum()])


@lru_cache(maxsize=16_384)
def quiet_codes_needed(threshold: float, codes_per_window: int) -> int:
    """The fewest quiet codes in a quiet window. In fractions, so that 7/10 is not below 0.7."""
    return math.ceil(Fraction(threshold).limit_denominator(10**9) * codes_per_window)


def samples_in_hand(signals: Signals) -> Ints:
    """For each sample, the length of the gap-free series that ends with it."""
    starts = np.zeros(len(signals), np.int64)
    starts[signals.samples_after_gaps] = signals.samples_after_gaps
    return np.arange(1, len(signals) + 1) - np.maximum.accumulate(starts)


def quiet_codes(running_total: Ints, in_hand: Ints, length: int, half_width: int) -> Ints:
    """The quiet codes in the window that ends at each sample, or UNJUDGED where none does."""
    per_window = length - 2 * half_width
    quiet = np.empty_like(in_hand)
    quiet[length - 1 :] = running_total[per_window:] - running_total[:-per_window]
    quiet[in_hand < length] = UNJUDGED
    return quiet


def crossings(quiet: Ints, needed: Ints) -> tuple[Ints, Ints]:
    """Where `quiet` falls below each of `needed`, as (positions in `needed`, samples)."""
    # A window gains or loses at most one quiet code a step, so each fall crosses just one level.
    falls = np.flatnonzero((quiet[1:] < quiet[:-1]) & (quiet[1:] != UNJUDGED))
    levels, which = np.nonzero(needed[:, None] == quiet[falls])
    return levels, falls[which] + 1
