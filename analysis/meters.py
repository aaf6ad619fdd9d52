"""The contract between the video reader and whatever measures pictures."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from numpy.typing import ArrayLike

from analysis.arrays import Grey


class Sample(NamedTuple):
    """An upright picture with square pixels, black bars cut off and masked regions made flat."""

    time_s: float
    grey: Grey


class Box(NamedTuple):
    """In shares of the sample's width and height."""

    x: float
    y: float
    width: float
    height: float


class Reading(NamedTuple):
    channels: Mapping[str, ArrayLike]
    boxes: Sequence[Box] = ()


@dataclass(frozen=True)
class Meter:
    """`read` gets the samples of one gap-free stretch and yields one reading for each.

    Raise `version` whenever the readings change: stored signals are keyed by it.
    """

    title: str
    version: int
    read: Callable[[Iterable[Sample]], Iterator[Reading]]
