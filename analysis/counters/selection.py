"""Decides which of a counter's finds are counted."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from analysis.meters import Box, Reading
from analysis.signals import COUNT


class Find(NamedTuple):
    """A contour, cluster or detection. Each counter has its own unit of `strength`."""

    strength: float
    box: Box

    @classmethod
    def at(cls, rectangle_px: Sequence[float], shape: Sequence[int], strength: float) -> "Find":
        height, width = shape
        left, top, across, down = map(float, rectangle_px)
        return cls(float(strength), Box(left / width, top / height, across / width, down / height))


def counted(finds_by_sample: Iterable[list[Find]], sure_strength: float) -> Iterator[Reading]:
    """Sure finds always count. Faint ones count as far as they keep the count where it was.

    With one hard threshold, finds near it flicker in and out, and the descriptor takes that for
    an event. Unlike an average this adds no delay, and the count stays the number of boxes.
    """
    count = None
    for finds in finds_by_sample:
        sure = sum(find.strength >= sure_strength for find in finds)
        if count is None:
            # About where it settles, so that the start is no event.
            count = sure + (len(finds) - sure) // 3
        count = min(max(count, sure), len(finds))
        strongest = sorted(finds, reverse=True)[:count]
        yield Reading({COUNT: count}, [find.box for find in strongest])
