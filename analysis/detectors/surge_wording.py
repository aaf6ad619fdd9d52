"""The words in which the surge detector explains an alarm."""

from collections.abc import Mapping

from analysis.detectors.surge_evidence import Figure
from analysis.detectors.surge_signals import TITLES
from analysis.meters import Box

_PLACES = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)


def place_of(box: Box) -> str:
    if box.width > 2 / 3:
        return "across the frame"
    row, column = int(3 * (box.y + box.height / 2)), int(3 * (box.x + box.width / 2))
    return f"{_PLACES[row][column]} of the frame"


def rises(figures: Mapping[str, Figure]) -> str:
    """Such as "speed is 2.1 times its usual value, flow 1.8 times"; the largest rise first."""
    ratios = sorted(((f.value / f.usual, TITLES[n].lower()) for n, f in figures.items()))[::-1]
    (ratio, title), *others = ratios
    lesser = (f"{title} {ratio:.1f} times" for ratio, title in others)
    return ", ".join([f"{title} is {ratio:.1f} times its usual value", *lesser])
