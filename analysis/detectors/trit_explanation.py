"""One window of the trit detector, in figures and in words."""

from bisect import bisect_left
from collections import Counter

import numpy as np

from analysis import descriptor
from analysis.arrays import Bools, Floats
from analysis.detectors.base import Explanation, Settings
from analysis.detectors.trit_rule import QuietRule, quiet_codes_needed
from analysis.meters import Box
from analysis.signals import Signals


def explain_window(signals: Signals, settings: Settings, sample: int) -> Explanation:
    """Before a stretch's first full window, the share is None and the lists hold what there is."""
    rule, length = QuietRule.of(settings), settings["length"]
    gaps_before = signals.samples_after_gaps.searchsorted(sample, side="right")
    stretch_start = int(signals.samples_after_gaps[gaps_before - 1]) if gaps_before else 0
    held = min(length, sample + 1 - stretch_start)
    window = slice(sample + 1 - held, sample + 1)
    counts, times_s = signals.counts[window], signals.times_s[window]
    digits = descriptor.trits(counts, rule.tolerance, rule.half_width)
    codes = descriptor.encode(digits).tolist()
    quiet = rule.quiet_runs(counts)
    if held == length:
        share = float(quiet.mean())
        change = _change_in_words(counts.astype(np.float64), times_s, quiet, rule)
        sentence = f"{change}; {_share_in_words(quiet, settings['threshold'])}."
    else:
        share = None
        sentence = f"Not judged yet: the window holds {held} of its {length} samples."

    central = descriptor.quiet_bin(rule.half_width)
    excused = {code for code, is_quiet in zip(codes, quiet, strict=True) if is_quiet}
    details = {
        "counts": counts.tolist(),
        "times_s": times_s.tolist(),
        "trits": digits.T.tolist(),
        "codes": codes,
        "histogram": [list(pair) for pair in sorted(Counter(codes).items())],
        "bins": descriptor.bin_count(rule.half_width),
        "quiet_bin": central,
        "quiet_bins": sorted({central, *rule.quiet_bins, *excused}),
        "share": share,
        "shapes": {
            str(code): descriptor.describe_bin(code, rule.half_width)
            for code in sorted({central, *codes})
        },
    }
    first, stop = (bisect_left(signals.boxes[:, 0], edge) for edge in (sample, sample + 1))
    boxes = [Box(*row) for row in signals.boxes[first:stop, 1:].tolist()]
    return Explanation(sentence, boxes, details)


def _change_in_words(counts: Floats, times_s: Floats, quiet: Bools, rule: QuietRule) -> str:
    if quiet.all():
        low, high = counts.min(), counts.max()
        level = f"at {low:g}" if low == high else f"between {low:g} and {high:g}"
        return f"Groups stayed {level} for {_duration(times_s[-1] - times_s[0])}"
    first, last = _sharpest_change(counts, quiet, rule)
    verb = "rose" if counts[last] > counts[first] else "fell"
    took = _duration(times_s[last] - times_s[first])
    return f"Groups {verb} from {counts[first]:g} to {counts[last]:g} in {took}"


def _sharpest_change(counts: Floats, quiet: Bools, rule: QuietRule) -> tuple[int, int]:
    """The ends of the largest change that an unquiet code saw, followed as far as it goes on."""

    def rank(ends: tuple[int, int]) -> tuple[float, int, int]:
        first, last = ends
        change = counts[last] - counts[first]
        return change * rule.direction if rule.direction else abs(change), first - last, last

    centres = (np.flatnonzero(~quiet) + rule.half_width).tolist()
    steps = descriptor.offsets(rule.half_width)
    first, last = max(
        ((centre + min(step, 0), centre + max(step, 0)) for centre in centres for step in steps),
        key=rank,
    )
    goes_on = np.diff(counts) * (counts[last] - counts[first]) > 0
    while first > 0 and goes_on[first - 1]:
        first -= 1
    while last < len(goes_on) and goes_on[last]:
        last += 1
    return first, last


def _share_in_words(quiet: Bools, threshold: float) -> str:
    share = float(quiet.mean())
    below = bool(quiet.sum() < quiet_codes_needed(threshold, len(quiet)))
    # Enough decimals never to say "0.85, below 0.85".
    decimals = next((n for n in range(2, 9) if (round(share, n) < threshold) == below), 2)
    if below:
        return f"the quiet share dropped to {share:.{decimals}f}, below {threshold:g}"
    return f"the quiet share is {share:.{decimals}f}, not below {threshold:g}"


def _duration(seconds: float) -> str:
    return f"{round(seconds, 1 if seconds >= 1 else 2):g} s"
