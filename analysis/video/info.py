"""What probing found out about a video. Needs neither PyAV nor OpenCV."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from analysis.arrays import Bools, Ints
from analysis.errors import InputError, UnansweredError
from analysis.frames import FrameTable
from analysis.limits import MAX_DURATION_S

# Takes the share done. It may raise, to cancel the work.
Progress: TypeAlias = Callable[[float], None]


class Notice(NamedTuple):
    code: str
    message: str


RATE_UNKNOWN = Notice(
    "frame_rate_unknown", "The file does not state its frame rate. Give the rate to get times."
)


class Orientation(NamedTuple):
    """What turns a stored picture upright, in this order."""

    transpose: bool = False
    mirror_x: bool = False
    mirror_y: bool = False


class PacketIndex(NamedTuple):
    """Where the frames are stored. Packets count from 0 in file order, as do a zip's pictures."""

    packet_of_frame: Ints
    # For each packet: whether all other frames can be decoded without it.
    droppable: Bools
    # For each packet at which decoding can start: its number, the first frame that comes out
    # right from there, its byte position, its size and its timestamp.
    key_packets: Ints
    key_frames: Ints
    key_positions: Ints
    key_sizes: Ints
    key_stamps: Ints


@dataclass(frozen=True, eq=False)
class VideoInfo:
    """`width` and `height` are as displayed. `table` is None when the file states no rate."""

    frames: int
    width: int
    height: int
    table: FrameTable | None
    warnings: tuple[Notice, ...]
    codec: str
    orientation: Orientation
    index: PacketIndex
    # Whether browsers show the stored packets as exactly these frames.
    playable: bool = False

    def with_rate(self, fps: float) -> "VideoInfo":
        """Times the frames of a file that states no rate. Any other keeps its own times."""
        table = FrameTable.at_rate(self.frames, fps)
        if self.table is not None:
            return self
        check_duration(table.duration_s, f"At {fps:g} frames a second, the video")
        warnings = tuple(notice for notice in self.warnings if notice.code != RATE_UNKNOWN.code)
        return replace(self, table=table, warnings=warnings)

    def timed(self) -> FrameTable:
        if self.table is None:
            raise UnansweredError(RATE_UNKNOWN.message, needs="fps")
        return self.table

    def size_within(self, max_side: int) -> tuple[int, int]:
        """The width and height, shrunk if need be so that neither is above `max_side`."""
        scale = min(1, max_side / max(self.width, self.height))
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))

    def save(self, path: Path) -> None:
        facts = dict(vars(self))
        arrays: dict[str, Any] = facts.pop("index")._asdict()
        if (table := facts.pop("table")) is not None:
            arrays |= {"times_s": table.times_s, "duration_s": table.duration_s}
        with path.open("wb") as file:
            np.savez(file, facts=json.dumps(facts), **arrays)

    @classmethod
    def load(cls, path: Path) -> "VideoInfo":
        with np.load(path) as stored:
            facts = json.loads(stored["facts"].item())
            facts["warnings"] = tuple(Notice(*notice) for notice in facts["warnings"])
            facts["orientation"] = Orientation(*facts["orientation"])
            return cls(
                table=stored_table(path) if "times_s" in stored else None,
                index=PacketIndex(*(stored[name] for name in PacketIndex._fields)),
                **facts,
            )


def stored_table(path: Path) -> FrameTable:
    """The table of a saved `VideoInfo`, without the cost of reading the rest."""
    with np.load(path) as stored:
        return FrameTable(stored["times_s"], float(stored["duration_s"]))


def check_duration(duration_s: float, subject: str) -> None:
    if duration_s > MAX_DURATION_S:
        raise InputError(
            f"{subject} lasts {duration_s / 3600:,.1f} hours; "
            f"the limit is {MAX_DURATION_S / 3600:g} hours."
        )


def no_progress(share: float) -> None:
    """For callers that do not follow the work."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Reports one step of a job as the stretch from `start` to `end` of the whole."""
    return lambda share: progress(start + (end - start) * min(1, share))
