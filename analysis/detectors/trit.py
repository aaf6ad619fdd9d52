"""The paper's detector: an alarm when the quiet bin's share of a window falls below a threshold."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis import descriptor
from analysis.arrays import Bools, Ints
from analysis.detectors.base import Detection, Detector, Explanation, Parameter, Settings
from analysis.detectors.trit_explanation import explain_window
from analysis.detectors.trit_rule import (
    DIRECTIONS,
    UNJUDGED,
    QuietRule,
    crossings,
    quiet_codes,
    quiet_codes_needed,
    samples_in_hand,
)
from analysis.errors import InputError
from analysis.signals import Signals


class Trit(Detector):
    """Besides its parameters it takes `quiet_bins`, a list of codes, and a `direction`."""

    name = "trit"
    title = "Trit descriptor"
    level_title = "Quiet share"
    parameters = (
        Parameter(
            "tolerance",
            "Tolerance",
            symbol="T",
            default=3,
            allowed=(0, 1_000_000),
            slider=(0, 12),
            step=1,
            grid=(2, 3, 4, 5, 6),
        ),
        Parameter(
            "length",
            "Window length",
            symbol="L",
            default=15,
            allowed=(3, 10_000),
            slider=(3, 60),
            step=1,
            whole=True,
            grid=(10, 15, 20, 25, 30),
        ),
        # Codes stay below 2^53, so that a browser reads them exactly.
        Parameter(
            "half_width",
            "Half-width",
            symbol="W",
            default=2,
            allowed=(1, 16),
            slider=(1, 4),
            step=1,
            whole=True,
        ),
        Parameter(
            "threshold",
            "Threshold",
            symbol="t*",
            default=0.85,
            allowed=(0, 1),
            slider=(0.05, 1),
            step=0.05,
            grid=tuple(percent / 100 for percent in range(50, 96, 5)),
        ),
    )

    def source(self, counter: str) -> str:
        return counter

    def settings(self, given: Settings | None = None) -> dict[str, Any]:
        numbers = dict(given or {})
        quiet_bins = numbers.pop("quiet_bins", None) or []
        direction = numbers.pop("direction", "both")
        settings = super().settings(numbers)
        length, half_width = settings["length"], settings["half_width"]
        if length <= 2 * half_width:
            raise InputError(
                f"Window length, L, must be more than twice the half-width, W: "
                f"L is {length} and W is {half_width}."
            )
        if not isinstance(direction, str) or direction not in DIRECTIONS:
            raise InputError(f"Direction must be {', '.join(DIRECTIONS)}, not {direction!r}.")
        return settings | {"quiet_bins": _bins(quiet_bins, half_width), "direction": direction}

    def detect(self, signals: Signals, settings: Settings) -> Detection:
        settings = self.settings(settings)
        rule, length = QuietRule.of(settings), settings["length"]
        per_window = length - 2 * rule.half_width
        needed = quiet_codes_needed(settings["threshold"], per_window)
        in_hand = samples_in_hand(signals)
        quiet = quiet_codes(rule.running_total(signals.counts), in_hand, length, rule.half_width)
        judged = quiet != UNJUDGED
        in_alarm = judged & (quiet < needed)
        return Detection(
            alarms=crossings(quiet, np.array([needed]))[1],
            level=np.where(judged, quiet / per_window, np.nan),
            threshold=settings["threshold"],
            in_alarm=in_alarm,
            judged_samples=int(judged.sum()),
            warnings=_warnings(signals, in_hand, in_alarm, length),
        )

    def explain(self, signals: Signals, settings: Settings, sample: int) -> Explanation:
        if not 0 <= sample < len(signals):
            raise InputError(f"There is no sample {sample}: the video has {len(signals)}.")
        return explain_window(signals, self.settings(settings), sample)

    def alarms_for_grid(self, signals: Signals, grid: Sequence[Settings]) -> tuple[Ints, Ints]:
        """Codes are made once for each rule, and windows summed once for each length."""
        in_hand = samples_in_hand(signals)
        points, samples = [], []
        for rule, by_length in _shared_work(grid).items():
            running_total = rule.running_total(signals.counts)
            for length, members in by_length.items():
                numbers, needed = np.array(members).T
                quiet = quiet_codes(running_total, in_hand, length, rule.half_width)
                levels, alarms = crossings(quiet, needed)
                points.append(numbers[levels])
                samples.append(alarms)
        all_points = np.concatenate(points)
        order = np.argsort(all_points, kind="stable")
        return all_points[order], np.concatenate(samples)[order]


def _shared_work(grid: Sequence[Settings]) -> dict[QuietRule, dict[int, list[tuple[int, int]]]]:
    """Each point's number and the quiet codes that it needs, by rule and then by length."""
    work: dict[QuietRule, dict[int, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for number, settings in enumerate(grid):
        rule, length = QuietRule.of(settings), settings["length"]
        needed = quiet_codes_needed(settings["threshold"], length - 2 * rule.half_width)
        work[rule][length].append((number, needed))
    return work


def _bins(given: object, half_width: int) -> list[int]:
    if not isinstance(given, list | tuple):
        raise InputError(f"Quiet bins must be a list of bin numbers, not {given!r}.")
    if not given:
        return []
    span = (0, descriptor.bin_count(half_width) - 1)
    a_bin = Parameter("", f"With W = {half_width}, a quiet bin", 0, span, span, 1, whole=True)
    return sorted({int(a_bin.parse(code)) for code in given})


def _warnings(signals: Signals, in_hand: Ints, in_alarm: Bools, length: int) -> tuple[str, ...]:
    longest = int(in_hand.max(initial=0))
    if longest < length:
        between_gaps = " between gaps" if len(signals.samples_after_gaps) else ""
        return (
            f"Too short to judge: the window needs {length} samples and the video has "
            f"{longest}{between_gaps}, so it can raise no alarm.",
        )
    starts_s = signals.times_s[in_alarm & (in_hand == length)]
    if not len(starts_s):
        return ()
    again = f", and again after {len(starts_s) - 1} of the gaps" if len(starts_s) > 1 else ""
    return (
        f"Unquiet from the first window, at {starts_s[0]:.1f} s{again}: "
        "no alarm marks that, because an alarm needs a quiet window before it.",
    )
