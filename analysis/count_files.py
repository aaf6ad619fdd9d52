"""Tables of counts: a series to run a detector on, or manual counts for one video."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.errors import InputError, UnansweredError, naming
from analysis.frames import ROUNDING_SLACK_S, FrameTable, check_rate
from analysis.label_formats.names import match_names
from analysis.label_formats.placing import frame_of, length_of, position_text
from analysis.signals import COUNT, Signals
from analysis.small_files import check_bytes, read_bytes
from analysis.tables.numbers import Numbers
from analysis.tables.positions import position_columns, read_position, with_units
from analysis.tables.sheets import read_sheets
from analysis.tables.table import cell_text, find_table, roles
from analysis.wording import quoted

MAX_COUNT = 1_000_000
_EXTENSIONS = (".csv", ".tsv", ".txt", ".xlsx", ".xls")


class _Row(NamedTuple):
    line: int
    video: str
    frame: int | None
    time_s: float | None
    value: float | None


def is_count_file(path: Path) -> bool:
    return path.suffix.lower() in _EXTENSIONS


def read_count_file(path: Path, *, fps: float | None = None) -> Signals:
    return read_counts(read_bytes(path), path.name, fps=fps)


def read_counts(data: bytes, file_name: str, *, fps: float | None = None) -> Signals:
    """Each row is one sample."""
    if fps is not None:
        check_rate(fps)
    with naming(file_name):
        rows = _rows(data)
        if len(videos := sorted({row.video for row in rows} - {""})) > 1:
            raise InputError(
                f"It holds the counts of {len(videos)} videos, such as {quoted(videos[0])} and "
                f"{quoted(videos[1])}, but a series is one video's. Save each in its own file."
            )
        if blank := next((row for row in rows if row.value is None), None):
            raise InputError(f"Line {blank.line} has no count. Fill it in, or remove the row.")
        rows, times_s = _in_order(rows, fps)
    counts = np.array([row.value for row in rows], np.float64)
    step_s = FrameTable(times_s, 0.0).step_s
    table = FrameTable(times_s, float(times_s[-1]) + step_s)
    return Signals(
        frames=_frames(rows, times_s, fps),
        times_s=times_s,
        samples_after_gaps=table.frames_after_gaps,
        last_frame_s=float(times_s[-1]),
        footage_s=table.footage_s - float(times_s[0]),
        channels={COUNT: counts if (counts % 1).any() else counts.astype(np.int64)},
    )


def place_counts(data: bytes, file_name: str, video_name: str, table: FrameTable) -> dict[int, int]:
    """The counts by frame. A row with a blank count is left out."""
    counts: dict[int, int] = {}
    with naming(file_name):
        for row in _rows_of(video_name, _rows(data)):
            if row.value is None:
                continue
            with naming(f"Line {row.line}"):
                frame = frame_of(table, row.frame, row.time_s)
                if frame is None:
                    position = position_text(row.frame, row.time_s)
                    raise InputError(f"{position} is outside the video ({length_of(table)}).")
                if not row.value.is_integer():
                    raise InputError(f"the count {row.value:g} is not a whole number.")
                if counts.setdefault(frame, int(row.value)) != row.value:
                    raise InputError(f"frame {frame} already has the count {counts[frame]}.")
        if not counts:
            raise InputError("Every count is blank.")
    return dict(sorted(counts.items()))


def _rows(data: bytes) -> list[_Row]:
    check_bytes(data)
    table = find_table(read_sheets(data), lambda headings: {"start", "count"} <= roles(headings))
    count_column = table and table.column("count")
    if not table or not count_column:
        raise InputError("It needs a header row with the columns count and either time_s or frame.")
    table.drop_summaries()
    video_column, columns = table.column("video"), position_columns(table, "start")
    if not video_column:
        table.drop_footer()
    numbers = Numbers(table, [*columns, count_column])
    try:
        columns = with_units(table, numbers, columns, None)
    except UnansweredError:
        heading = quoted(columns[-1].heading)
        raise InputError(
            f"{heading} could be frames or seconds. Name it frame or time_s."
        ) from None
    rows = []
    for line, cells in table.rows:
        position = read_position(table, numbers, columns, line, cells)
        cell = cells[count_column.index]
        count, unit = numbers.read(line, cell, count_column) or (None, None)
        if unit or (count or 0) > MAX_COUNT:
            raise table.fault(line, cell, count_column, f"is not a count from 0 to {MAX_COUNT:,}.")
        if position != (None, None):
            video = cell_text(cells[video_column.index]).strip() if video_column else ""
            rows.append(_Row(line, video, *position, count))
        elif count is not None:
            raise InputError(f"Line {line} has a count but no time or frame.")
    if not rows:
        raise InputError("It holds no counts.")
    return rows


def _rows_of(video_name: str, rows: list[_Row]) -> list[_Row]:
    names = dict.fromkeys(row.video for row in rows)
    if list(names) == [""]:
        return rows
    if "" in names:
        line = next(row.line for row in rows if not row.video)
        raise InputError(f"Line {line} names no video. Name it on every row.")
    matches, doubts = match_names(names, [video_name])
    if not matches:
        raise InputError(doubts[0] if doubts else f"It has no rows for {quoted(video_name)}.")
    return [row for row in rows if row.video in matches]


def _in_order(rows: list[_Row], fps: float | None) -> tuple[list[_Row], Floats]:
    if all(row.time_s is not None for row in rows):
        times_s = np.array([row.time_s for row in rows], np.float64)
    elif any(row.frame is None for row in rows):
        line = next(row.line for row in rows if row.time_s is None)
        raise InputError(f"Line {line} has no time, although other rows do.")
    elif fps is None:
        raise UnansweredError("Its counts are by frame. Give the frame rate.", needs="fps")
    else:
        times_s = np.array([row.frame for row in rows], np.float64) / fps
    order = np.lexsort((np.array([row.frame or 0 for row in rows]), times_s))
    rows = [rows[index] for index in order]
    for earlier, row in pairwise(rows):
        if (earlier.frame, earlier.time_s) == (row.frame, row.time_s):
            position = position_text(row.frame, row.time_s)
            raise InputError(f"Lines {earlier.line} and {row.line} both count {position}.")
    return rows, times_s[order]


def _frames(rows: list[_Row], times_s: Floats, fps: float | None) -> Ints:
    """The file's own frames, or those on screen at `fps`, or else the rows' numbers."""
    if all(row.frame is not None for row in rows):
        return np.array([row.frame for row in rows], np.int64)
    if fps is None:
        return np.arange(len(rows), dtype=np.int64)
    return ((times_s + ROUNDING_SLACK_S) * fps).astype(np.int64)
