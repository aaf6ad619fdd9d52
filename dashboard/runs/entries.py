"""What a run keeps of each video that it was asked to score."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from analysis.errors import InputError
from analysis.outcomes import Onset
from analysis.wording import ITEMS_SHOWN, some_of


class Entry(BaseModel):
    """One video. `series` names the numbers that the detector reads, and changes when they do.

    A video that was `left_out` has one only if the fault lay in those numbers.
    """

    video_id: int
    name: str
    sha256: str
    tags: list[str]
    given_fps: float | None = None
    whose: str = ""
    onsets: list[Onset] = []
    onset_frames: list[int] = []
    marks_from_alarms: bool = False
    mask: str = ""
    series: str = ""
    left_out: str = ""


def left_out_by_reason(entries: Sequence[Entry]) -> dict[str, list[str]]:
    names = defaultdict(list)
    for entry in entries:
        if entry.left_out:
            names[entry.left_out].append(entry.name)
    return dict(names)


def with_left_out(error: InputError, entries: Sequence[Entry]) -> InputError:
    """Too few videos is only half a cause: this adds why the others do not count."""
    by_reason = list(left_out_by_reason(entries).items())[:ITEMS_SHOWN]
    reasons = [f"{some_of(names)} ({reason})" for reason, names in by_reason]
    return InputError(f"{error} Left out: {'; '.join(reasons)}.") if reasons else error
