"""A marked event, placed on a video's frames."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    """`frame` is where it begins; `end_frame`, if known, is its last frame."""

    frame: int
    end_frame: int | None = None
    label: str = ""
    note: str = ""

    @property
    def is_onset(self) -> bool:
        """A mark on frame 0 describes a video that starts abnormal: there is nothing to detect."""
        return self.frame > 0
