"""The trit descriptor of Orrù et al.: the local shapes of a series, as base-3 codes.

Each neighbour of a centre is HIGHER than it, LEVEL or LOWER. The earliest is the lowest digit.
"""

from itertools import groupby

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from analysis.arrays import Floats, Ints

HIGHER, LEVEL, LOWER = 0, 1, 2
_TRIT_WORDS = {HIGHER: "higher", LEVEL: "level", LOWER: "lower"}


def bin_count(half_width: int) -> int:
    return int(9**half_width)


def quiet_bin(half_width: int) -> int:
    """The code whose trits are all LEVEL."""
    return bin_count(half_width) // 2


def small_variation_bins(half_width: int) -> list[int]:
    """The codes in which just one neighbour differs from the centre, as a lone miscount gives."""
    quiet = quiet_bin(half_width)
    return sorted(quiet + sign * 3**place for place in range(2 * half_width) for sign in (-1, 1))


def offsets(half_width: int) -> list[int]:
    """Where each trit's neighbour lies, from the centre."""
    return [*range(-half_width, 0), *range(1, half_width + 1)]


def differences(series: ArrayLike, half_width: int) -> Floats:
    """Neighbour minus centre: a row for each trit, a column for each run of 2W+1 values."""
    values = np.asarray(series, dtype=np.float64)
    runs = max(0, len(values) - 2 * half_width)
    neighbours = np.array([values[half_width + offset :][:runs] for offset in offsets(half_width)])
    neighbours -= values[half_width:][:runs]
    return neighbours


def trits(series: ArrayLike, tolerance: float, half_width: int) -> Ints:
    """A row for each trit, a column for each run."""
    difference = differences(series, half_width)
    return LEVEL + (difference < -tolerance).astype(np.int64) - (difference > tolerance)


def encode(digits: Ints) -> Ints:
    return 3 ** np.arange(len(digits), dtype=np.int64) @ digits


def codes(series: ArrayLike, tolerance: float, half_width: int) -> Ints:
    return encode(trits(series, tolerance, half_width))


def trends(digits: Ints) -> Ints:
    """Above 0 for runs that rise on balance, below 0 for those that fall."""
    return np.sign(offsets(len(digits) // 2), dtype=np.int64) @ (LEVEL - digits)


def histograms(series: ArrayLike, tolerance: float, length: int, half_width: int) -> Ints:
    """A row of 3^(2W) bins for each window of `length` values."""
    all_codes = codes(series, tolerance, half_width)
    bins, per_window = bin_count(half_width), length - 2 * half_width
    if len(all_codes) < per_window:
        return np.zeros((0, bins), np.int64)
    windows = sliding_window_view(all_codes, per_window)
    cells = windows + bins * np.arange(len(windows))[:, None]
    return np.bincount(cells.ravel(), minlength=bins * len(windows)).reshape(-1, bins)


def trits_of(code: int, half_width: int) -> list[int]:
    return [code // 3**place % 3 for place in range(2 * half_width)]


def describe_bin(code: int, half_width: int) -> str:
    """The shape that a code stands for, such as "Rise: level before, higher after"."""
    if code == quiet_bin(half_width):
        return "Steady: level before and after"
    digits = trits_of(code, half_width)
    before, after = digits[:half_width], digits[half_width:]
    return f"{_shape(before, after)}: {_in_words(before)} before, {_in_words(after)} after"


def _shape(before: list[int], after: list[int]) -> str:
    sides = set(before) - {LEVEL}, set(after) - {LEVEL}
    if sides == ({LOWER}, {LOWER}):
        return "Peak"
    if sides == ({HIGHER}, {HIGHER}):
        return "Dip"
    if HIGHER not in before and LOWER not in after:
        return "Rise"
    if LOWER not in before and HIGHER not in after:
        return "Fall"
    return "Zigzag"


def _in_words(digits: list[int]) -> str:
    return " then ".join(_TRIT_WORDS[digit] for digit, _ in groupby(digits))
