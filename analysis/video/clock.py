"""From the timestamps that a file holds to a time for every frame."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analysis.arrays import Bools, Floats, Ints
from analysis.frames import GAP_MIN_S, GAP_MIN_STEPS, FrameTable

_NEIGHBOURS = 12


def frame_table(
    stamps_s: Floats, stated_step_s: float, last_length_s: float
) -> tuple[FrameTable | None, Ints]:
    """The table, and the frames at which the clock restarts. NaN marks a frame with no stamp.

    `stated_step_s` (0 if unknown) serves when the stamps themselves show no rate.
    """
    known = np.flatnonzero(~np.isnan(stamps_s))
    steps_s = np.diff(stamps_s[known]) / np.diff(known)
    if not (steps_s > 0).any():
        table = FrameTable.at_rate(len(stamps_s), 1 / stated_step_s) if stated_step_s else None
        return table, known[:0]
    step_s = float(np.median(steps_s[steps_s > 0]))
    longest_s = max(GAP_MIN_S, GAP_MIN_STEPS * step_s)
    known = known[~_strays(stamps_s[known] - known * step_s, longest_s)]
    times_s = _filled(stamps_s[known], known, len(stamps_s), step_s, longest_s)

    # A step back of a frame or two is jitter. A longer one is a clock that was set again.
    steps_s = np.diff(times_s, prepend=times_s[0])
    restarts = steps_s < -2.5 * step_s
    times_s = times_s + np.cumsum(np.where(restarts, step_s - steps_s, 0))
    times_s = np.maximum.accumulate(times_s - times_s[0]).round(9)

    last_step_s = min(step_s, float(times_s[-1] - times_s[-2])) or step_s
    length_s = max(last_step_s, last_length_s if last_length_s <= longest_s else 0)
    return FrameTable(times_s, round(float(times_s[-1]) + length_s, 9)), np.flatnonzero(restarts)


def without_misplaced(stamps_s: Floats, step_s: float) -> Floats:
    """Drops stamps that are briefly a few whole frames off the steady rate around them.

    A program stream stamps blocks of bytes, so a stamp can land on a neighbour of its frame.
    """
    known = np.flatnonzero(~np.isnan(stamps_s))
    if not step_s or not len(known):
        return stamps_s
    offsets = stamps_s[known] / step_s - known
    around = sliding_window_view(np.pad(offsets, _NEIGHBOURS, "edge"), 2 * _NEIGHBOURS + 1)
    frames_off = abs(offsets - np.median(around, axis=1))
    kept_s = stamps_s.copy()
    kept_s[known[(frames_off > 0.9) & (frames_off < 4.1)]] = np.nan
    return kept_s


def _strays(offsets_s: Floats, longest_s: float) -> Bools:
    """Single stamps that are far from both neighbours while those agree: damage, not gaps."""
    before, stamp, after = offsets_s[:-2], offsets_s[1:-1], offsets_s[2:]
    strays = np.zeros(len(offsets_s), bool)
    strays[1:-1] = (abs(stamp - before) > longest_s) & (abs(after - before) < longest_s / 4)
    return strays


def _filled(stamps_s: Floats, known: Ints, frames: int, step_s: float, longest_s: float) -> Floats:
    """Spreads unstamped frames evenly, except before a gap or a restart and at either end."""
    spans_s, counts = np.diff(stamps_s), np.diff(known)
    steady = (spans_s >= 0) & (spans_s - counts * step_s < longest_s)
    steps_s = np.append(np.where(steady, spans_s / counts, step_s), step_s)
    numbers = np.arange(frames)
    last = np.maximum(0, np.searchsorted(known, numbers, side="right") - 1)
    times_s: Floats = stamps_s[last] + (numbers - known[last]) * steps_s[last]
    return times_s
