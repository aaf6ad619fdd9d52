"""What was measured on a video's samples: the costly result that everything else is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Ints
from analysis.frames import FrameTable

COUNT = "count"
_CHANNEL_PREFIX = "channel_"


def _no_boxes() -> NDArray[np.float32]:
    return np.empty((0, 5), np.float32)


@dataclass(frozen=True, eq=False)
class Signals:
    """One source's readings on one video. Each channel's first axis runs over the samples.

    A row of `boxes` is (sample, x, y, width, height), in shares of the displayed frame.
    """

    frames: Ints
    times_s: Floats
    samples_after_gaps: Ints
    last_frame_s: float
    footage_s: float
    channels: Mapping[str, NDArray[Any]]
    boxes: NDArray[np.float32] = field(default_factory=_no_boxes)

    @classmethod
    def on(
        cls,
        table: FrameTable,
        frames: Ints,
        channels: Mapping[str, NDArray[Any]],
        boxes: NDArray[np.float32] | None = None,
    ) -> "Signals":
        """Readings taken on `frames` of the video that `table` describes."""
        return cls(
            frames=frames,
            times_s=table.times_s[frames],
            samples_after_gaps=samples_after_gaps(table, frames),
            last_frame_s=float(table.times_s[-1]),
            footage_s=table.footage_s,
            channels=channels,
            boxes=_no_boxes() if boxes is None else boxes,
        )

    def __len__(self) -> int:
        return len(self.frames)

    @property
    def counts(self) -> NDArray[Any]:
        return self.channels[COUNT]

    @property
    def stretches(self) -> list[slice]:
        """The runs of samples that no gap interrupts."""
        edges = [0, *self.samples_after_gaps.tolist(), len(self)]
        return [slice(start, stop) for start, stop in pairwise(edges)]

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            _CHANNEL_PREFIX + name: values for name, values in self.channels.items()
        }
        arrays |= {name: value for name, value in vars(self).items() if name != "channels"}
        with path.open("wb") as file:
            np.savez(file, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Signals":
        with np.load(path) as stored:
            return cls(
                frames=stored["frames"],
                times_s=stored["times_s"],
                samples_after_gaps=stored["samples_after_gaps"],
                last_frame_s=float(stored["last_frame_s"]),
                footage_s=float(stored["footage_s"]),
                channels={
                    name.removeprefix(_CHANNEL_PREFIX): stored[name]
                    for name in stored.files
                    if name.startswith(_CHANNEL_PREFIX)
                },
                boxes=stored["boxes"],
            )


def samples_after_gaps(table: FrameTable, frames: Ints) -> Ints:
    """The positions in `frames` that have a recording gap just before them."""
    gaps_before = np.searchsorted(table.frames_after_gaps, frames, side="right")
    return np.flatnonzero(np.diff(gaps_before)) + 1
