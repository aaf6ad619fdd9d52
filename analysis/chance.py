"""What luck alone would score, and how far a score could move on other videos like these."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.outcomes import Outcome
from analysis.scoring import Protocol, Tally, f1_scores, match, match_many

DRAWS = 1000
SIGNIFICANCE = 0.05
_SEED = 0


@dataclass(frozen=True)
class Chance:
    shifted_f1: float | None
    p_value: float | None
    midpoint_f1: float | None
    better_than_chance: bool


def chance_levels(outcomes: Sequence[Outcome], protocol: Protocol, f1: float | None) -> Chance:
    """`f1` is the pooled F1 of these outcomes."""
    midpoint_f1 = sum(
        (match([o.last_frame_s / 2], o.onsets_s, protocol).tally for o in outcomes), Tally()
    ).f1
    if f1 is None or midpoint_f1 is None:
        return Chance(None, None, midpoint_f1, better_than_chance=False)
    draws = _shifted_f1s(outcomes, protocol)
    p_value = (1 + int((draws >= f1).sum())) / (1 + DRAWS)
    better = p_value < SIGNIFICANCE and f1 > midpoint_f1
    return Chance(float(draws.mean()), p_value, midpoint_f1, better)


def f1_interval(tallies: Sequence[Tally]) -> tuple[float, float] | None:
    """The 95% percentile bootstrap over videos. One video gives no idea of the spread."""
    if len(tallies) < 2:
        return None
    parts = [(2 * tally.tp, 2 * tally.tp + tally.fp + tally.fn) for tally in tallies]
    kinds, videos = np.unique(parts, axis=0, return_counts=True)
    # Videos with equal tallies are interchangeable, so it is enough to draw how many of each kind.
    random = np.random.default_rng(_SEED)
    drawn = random.multinomial(len(tallies), videos / len(tallies), DRAWS)
    above, below = (drawn @ kinds).T
    if not below.any():
        return None
    low, high = np.quantile(above[below > 0] / below[below > 0], [0.025, 0.975])
    return float(low), float(high)


def _shifted_f1s(outcomes: Sequence[Outcome], protocol: Protocol) -> Floats:
    """The pooled F1 of each draw, in which every video's alarms are rotated by its own offset."""
    random = np.random.default_rng(_SEED)
    # One offset from each thousandth of a video, dealt to the draws afresh for each video: they
    # are quick to search in order, and their mean is steadier than that of free draws.
    offsets = (np.arange(DRAWS) + random.random(DRAWS)) / DRAWS
    tp, fp = np.zeros((2, DRAWS), np.int64)
    # Sorted by content, so that neither the order nor the names of the videos change a figure.
    for outcome in sorted(outcomes, key=_content):
        if outcome.onsets and outcome.alarms_s:
            hits, false = _rotated_tallies(outcome, protocol, offsets)
            dealt = random.permutation(DRAWS)
            tp += hits[dealt]
            fp += false[dealt]
        else:
            fp += len(outcome.alarms_s)
    return f1_scores(tp, fp, sum(len(outcome.onsets) for outcome in outcomes))


def _content(outcome: Outcome) -> tuple[float, float, list[float], list[float]]:
    times_s = sorted(outcome.onsets_s), sorted(outcome.alarms_s)
    return outcome.footage_s, outcome.last_frame_s, *times_s


def _rotated_tallies(outcome: Outcome, protocol: Protocol, offsets: Floats) -> tuple[Ints, Ints]:
    """Slides the windows over two laps of the alarms, which is the same as rotating the alarms."""
    alarms_s = np.array(outcome.alarms_s, dtype=np.float64)
    windows_s = np.array([protocol.window(onset_s) for onset_s in sorted(outcome.onsets_s)])
    end_s = outcome.last_frame_s
    if outcome.gaps_s:
        alarms_s, windows_s = _without_gaps(alarms_s, outcome), _without_gaps(windows_s, outcome)
        end_s -= sum(stop_s - start_s for start_s, stop_s in outcome.gaps_s)
    lap_s = max(end_s, outcome.footage_s) or 1.0
    alarms_s %= lap_s
    alarms_s.sort()
    laps_s = np.concatenate([alarms_s, alarms_s + lap_s])
    offsets_s = offsets * lap_s
    windows = (
        (
            laps_s.searchsorted(offsets_s + min(max(opens_s, 0), lap_s)),
            laps_s.searchsorted(offsets_s + min(max(closes_s, 0), lap_s)),
        )
        for opens_s, closes_s in windows_s.tolist()
    )
    return match_many(windows, np.full(DRAWS, len(alarms_s)), protocol)


def _without_gaps(times_s: Floats, outcome: Outcome) -> Floats:
    """On a clock that stops in gaps: no detector can raise an alarm there, so chance may not."""
    edges_s = np.ravel(outcome.gaps_s)
    steps_s = np.diff(edges_s, prepend=edges_s[0])
    steps_s[::2] = 0
    missing_s: Floats = np.interp(times_s, edges_s, steps_s.cumsum())
    return times_s - missing_s
