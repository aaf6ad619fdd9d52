"""What a label file says, in the product's terms: from 0, last frame included."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Unit = Literal["frames", "seconds"]
COLUMNS = ("video", "frame", "time_s", "end_frame", "end_time_s", "label", "note")


@dataclass(frozen=True, slots=True)
class Label:
    """None is what the file does not say. `line` is for messages."""

    video: str
    frame: int | None = None
    time_s: float | None = None
    end_frame: int | None = None
    end_time_s: float | None = None
    label: str | None = None
    note: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class LabelFile:
    """`frame_counts` and `durations_s` are the lengths that the file declares for its videos.

    `fps` is the rate that the user gave for its frame numbers, and `assumed_fps` the one that
    stood in for it, which is good enough to show times but not to place marks.
    """

    format: str
    marks: tuple[Label, ...]
    quiet_videos: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    frame_counts: Mapping[str, int] = field(default_factory=dict)
    durations_s: Mapping[str, float] = field(default_factory=dict)
    fps: float | None = None
    assumed_fps: float | None = None
    file_name: str = ""
    row_name: str = "Line"

    @property
    def videos(self) -> list[str]:
        return list(dict.fromkeys([*(mark.video for mark in self.marks), *self.quiet_videos]))

    def where(self, mark: Label) -> str:
        return "A mark" if mark.line is None else f"{self.row_name} {mark.line}"
