"""What to tell the user about a video that is usable but not clean."""

from collections.abc import Iterator, Sequence

from analysis.frames import FrameTable
from analysis.video.info import RATE_UNKNOWN, Notice
from analysis.wording import some_of


def notices(
    table: FrameTable | None,
    *,
    damaged: Sequence[int],
    new_sizes: Sequence[tuple[int, int, int]],
    restarts: Sequence[int] = (),
    cut_after: int | None = None,
) -> Iterator[Notice]:
    """All positions are frame numbers. Each of `new_sizes` is a frame, a width and a height."""

    def place(frame: int) -> str:
        return f"frame {frame}" + ("" if table is None else f" ({_clock(table.times_s[frame])})")

    if table is None:
        yield RATE_UNKNOWN
    elif table.gaps_s:
        gaps = [
            f"{end_s - start_s:,.1f} s after {place(frame - 1)}"
            for frame, (start_s, end_s) in zip(table.frames_after_gaps, table.gaps_s, strict=True)
        ]
        what = "a gap" if len(gaps) == 1 else f"{len(gaps):,} gaps"
        yield Notice("recording_gap", f"The recording has {what}: {some_of(gaps)}.")
    if restarts:
        places = some_of([place(frame) for frame in restarts])
        yield Notice(
            "clock_reset", f"The file's clock restarts at {places}. Times run on without a break."
        )
    if new_sizes:
        changes = [f"to {width}x{height} at {place(frame)}" for frame, width, height in new_sizes]
        yield Notice(
            "resolution_change",
            f"The resolution changes {some_of(changes)}. All frames are scaled to the first size.",
        )
    if damaged:
        places = some_of([place(frame) for frame in damaged])
        yield Notice("damaged_frames", f"Frames are damaged or lost near {places}.")
    if cut_after is not None:
        yield Notice(
            "truncated", f"The file is cut short: what followed {place(cut_after)} is missing."
        )


def _clock(time_s: float) -> str:
    minutes, seconds = divmod(round(time_s, 2), 60)
    hours, minutes = divmod(int(minutes), 60)
    return f"{hours}:{minutes:02}:{seconds:05.2f}" if hours else f"{minutes}:{seconds:05.2f}"
