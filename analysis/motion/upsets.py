"""Notices when the picture stops being comparable with what was learnt about it."""

from enum import Enum, auto

import cv2
import numpy as np
from cv2.typing import MatLike

from analysis.meters import Sample
from analysis.motion.view import Pair

# Past this change in brightness or noise, other things are visible than before.
VISIBILITY_RATIO = 1.5
NOISE_MEMORY_S = 10.0
# At a cut the mismatch grows by this ratio and this much more, then falls to a share of its peak.
CUT_RATIO = 1.5
CUT_MISMATCH = 0.2
CUT_RECOVERY = 0.8


class Upset(Enum):
    NONE = auto()
    # A cut and the first step of a stampede look alike; the next sample tells them apart.
    DOUBTFUL = auto()
    NEW_VIEW = auto()


class UpsetWatch:
    def __init__(self, first: Sample) -> None:
        self._brightness = _brightness(first)
        self._least_change = 0.0
        self._mismatch = np.inf
        self._cut_if_below = -np.inf

    def judge(self, sample: Sample, pair: Pair) -> Upset:
        mismatch, least_change = _mismatch(pair), cv2.mean(pair.least_change)[0]
        is_relit = (
            not 1 / VISIBILITY_RATIO < _brightness(sample) / self._brightness < VISIBILITY_RATIO
        )
        is_clearer = least_change < self._least_change / VISIBILITY_RATIO
        if is_relit or is_clearer or mismatch < self._cut_if_below:
            return Upset.NEW_VIEW

        is_jump = mismatch > CUT_RATIO * self._mismatch + CUT_MISMATCH
        self._cut_if_below = CUT_RECOVERY * mismatch if is_jump else -np.inf
        self._mismatch = mismatch
        share = min(pair.elapsed_s / NOISE_MEMORY_S, 1) if self._least_change else 1
        self._least_change += share * (least_change - self._least_change)
        return Upset.DOUBTFUL if is_jump else Upset.NONE


def _brightness(sample: Sample) -> float:
    return cv2.mean(sample.grey)[0] + 1


def _mismatch(pair: Pair) -> float:
    """From 0 to about 2: the share of the picture that changed, plus the change in its layout."""
    now, before = (
        cv2.resize(tones, None, None, 1 / 8, 1 / 8, cv2.INTER_AREA)
        for tones in (pair.now, pair.before)
    )
    # About one minus their correlation, except that it stays small for plain pictures.
    layout = _variance(now - before) / (_variance(now) + _variance(before) + 0.02)
    return float(np.count_nonzero(pair.changed) / pair.now.size + layout)


def _variance(tones: MatLike) -> float:
    return float(cv2.meanStdDev(tones)[1].item() ** 2)
