"""Alarms when a crowd's motion rises far above what is usual for its own scene."""

from collections.abc import Mapping

import numpy as np

from analysis.arrays import Floats
from analysis.detectors.base import Detection, Detector, Explanation, Parameter, Settings
from analysis.detectors.surge_usual import usual
from analysis.meters import Box
from analysis.signals import Signals

TITLES = {"speed": "Speed", "unexplained": "Erratic motion"}


class Surge(Detector):
    name = "surge"
    title = "Surge"
    level_title = "Spreads above usual"
    parameters = (
        Parameter("sensitivity", "Sensitivity", 5, (0, 10), (0, 10), 0.5, grid=(3, 4, 5, 6, 7, 8)),
        Parameter(
            "memory_s", "Memory (s)", 60, (5, 3600), (10, 300), 5, grid=(20, 60), detail=True
        ),
        Parameter("hold_off_s", "Hold-off (s)", 10, (0, 3600), (0, 60), 1, detail=True),
    )

    def source(self, counter: str) -> str:
        return "motion"

    def detect(self, signals: Signals, settings: Settings) -> Detection:
        level = _judge(signals, settings)[2].max(axis=0)
        threshold = 4 * 2 ** ((5 - settings["sensitivity"]) / 4)
        in_alarm = level > threshold
        alarms: list[int] = []
        for sample in np.flatnonzero(np.diff(in_alarm, prepend=False) & in_alarm):
            times_s = signals.times_s
            if not alarms or times_s[sample] - times_s[alarms[-1]] >= settings["hold_off_s"]:
                alarms.append(int(sample))
        judged = int(np.isfinite(level).sum())
        warnings = () if judged else ("The video is too short to learn what is usual in it.",)
        return Detection(np.array(alarms, np.int64), level, threshold, in_alarm, judged, warnings)

    def curves(self, signals: Signals, settings: Settings) -> Mapping[str, Floats]:
        return dict(zip(TITLES.values(), _judge(signals, settings)[2], strict=True))

    def explain(self, signals: Signals, settings: Settings, sample: int) -> Explanation:
        figures = np.array(_judge(signals, settings))[..., sample].T.tolist()
        rows = [
            {"title": title, "value": value, "usual": median, "spreads": spreads}
            for title, (value, median, spreads) in zip(TITLES.values(), figures, strict=True)
            if np.isfinite(spreads)
        ]
        sentence = " ".join(
            f"{r['title']} was {r['spreads']:.1f} spreads from usual." for r in rows
        )
        boxes = [Box(*row[1:].tolist()) for row in signals.boxes[signals.boxes[:, 0] == sample]]
        return Explanation(
            sentence or "Not judged yet.", max(0, sample - 1), boxes, {"signals": rows}
        )


def _judge(signals: Signals, settings: Settings) -> tuple[Floats, Floats, Floats]:
    values = np.array([signals.channels[name] for name in TITLES], np.float64)
    median, deviation = np.full((2, *values.shape), np.nan)
    for stretch in signals.stretches:
        samples = stretch.start + np.flatnonzero(np.isfinite(values[0, stretch]))
        if len(samples):
            median[:, samples], deviation[:, samples] = usual(
                signals.times_s[samples], values[:, samples], settings["memory_s"]
            )
    return values, median, (values - median) / np.maximum(deviation, 0.15 * median + 0.002)
