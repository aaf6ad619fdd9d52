"""Alarms when a crowd's motion rises far above what is usual for its own scene."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.detectors.base import Detection, Detector, Explanation, Parameter, Settings
from analysis.detectors.surge_evidence import weigh
from analysis.detectors.surge_signals import PATTERNS, TITLES
from analysis.detectors.surge_wording import place_of, rises
from analysis.meters import Box
from analysis.signals import Signals

DEFAULT_SENSITIVITY = 5
DEFAULT_THRESHOLD = 3.2

TOO_SHORT = "Too short: surge needs about 5 s of one view to learn what is usual in it."
NO_CROWD = "No crowd moved for long enough to learn what is usual, so there can be no alarm."


def _weight(name: str, title: str) -> Parameter:
    """A rush counts for 1. The other patterns are local, and ordinary life has more of them."""
    return Parameter(name, title, 0.8, (0, 10), (0, 2), 0.05, detail=True)


class Surge(Detector):
    name = "surge"
    title = "Surge"
    level_title = "Spreads above usual"
    parameters = (
        Parameter(
            "sensitivity",
            "Sensitivity",
            DEFAULT_SENSITIVITY,
            allowed=(0, 10),
            slider=(0, 10),
            step=0.5,
            # The only axis: with a few dozen onsets, more of them would fit chance.
            grid=(3, 4, 5, 6, 7, 8),
        ),
        _weight("dash", "Weight of a dash"),
        _weight("gathering", "Weight of a gathering"),
        Parameter("memory_s", "Memory in seconds", 120, (5, 3600), (10, 600), 10, detail=True),
        Parameter("hold_off_s", "Hold-off in seconds", 3, (0, 3600), (0, 60), 1, detail=True),
    )

    def source(self, counter: str) -> str:
        return "motion"

    def detect(self, signals: Signals, settings: Settings) -> Detection:
        evidence = weigh(signals, settings["memory_s"])
        level = (evidence.patterns * _weights(settings)[:, None]).max(axis=0)
        threshold = _threshold(settings)
        in_alarm = level > threshold
        high = np.flatnonzero(in_alarm)
        calm_s = np.diff(signals.times_s[high], prepend=-np.inf)
        begins = (np.diff(high, prepend=-2) > 1) & (calm_s > settings["hold_off_s"])
        judged = int(np.isfinite(level).sum())
        warnings = () if evidence.has_learnt else (NO_CROWD if judged else TOO_SHORT,)
        return Detection(high[begins], level, threshold, in_alarm, judged, warnings)

    def alarms_for_grid(self, signals: Signals, grid: Sequence[Settings]) -> tuple[Ints, Ints]:
        # Points with the same memory share their evidence, if they are taken one after another.
        order = np.argsort([settings["memory_s"] for settings in grid], kind="stable")
        places, samples = super().alarms_for_grid(signals, [grid[point] for point in order])
        by_point = np.argsort(order[places], kind="stable")
        return order[places][by_point], samples[by_point]

    def explain(self, signals: Signals, settings: Settings, sample: int) -> Explanation:
        evidence = weigh(signals, settings["memory_s"])
        levels = evidence.patterns[:, sample] * _weights(settings)
        figures = evidence.figures(sample)
        if not figures:
            learning = "Surge is still learning what is usual in this view."
            sentence = learning if np.isnan(levels[0]) else "No crowd is moving."
            return Explanation(sentence, details={"signals": []})

        leader = int(levels.argmax())
        level, threshold = levels[leader], _threshold(settings)
        rows = [{"title": TITLES[name], **figure._asdict()} for name, figure in figures.items()]
        if level <= threshold:
            sentence = f"Nothing stands out: the level is {level:.1f}, and an alarm needs more than"
            return Explanation(f"{sentence} {threshold:.1f}.", details={"signals": rows})

        pattern = PATTERNS[leader]
        box = Box(*signals.boxes[bisect_left(signals.boxes[:, 0], sample) + leader, 1:].tolist())
        risen = rises({name: figures[name] for name in pattern.weights})
        sentence = (
            f"{pattern.headline} {place_of(box)}: {risen}."
            f" The level is {level:.1f} spreads above usual, past {threshold:.1f}."
        )
        return Explanation(sentence, [box], {"pattern": pattern.name, "signals": rows})


def _weights(settings: Settings) -> Floats:
    return np.array([settings.get(pattern.name, 1.0) for pattern in PATTERNS])


def _threshold(settings: Settings) -> float:
    """Each end of the scale doubles or halves it."""
    return float(DEFAULT_THRESHOLD * 2 ** (1 - settings["sensitivity"] / DEFAULT_SENSITIVITY))
