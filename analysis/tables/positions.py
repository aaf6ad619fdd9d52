"""Where in a video each row of a table is: a frame, a time, or both."""

from dataclasses import replace

from analysis.errors import InputError, UnansweredError
from analysis.limits import MAX_FRAMES
from analysis.tables.headings import FRAMES, SECONDS, meaning
from analysis.tables.numbers import Numbers, in_seconds
from analysis.tables.sheets import Cell
from analysis.tables.table import Column, Table
from analysis.wording import quoted

Position = tuple[int | None, float | None]
"""A frame and a time in seconds."""


def position_columns(table: Table, role: str) -> list[Column]:
    """At most one column of frames and one of times."""
    columns = table.columns(role)
    frames = [column for column in columns if column.unit == FRAMES]
    times = [column for column in columns if column.unit != FRAMES]
    table.check_distinct(frames[:2])
    table.check_distinct(times[:2])
    if _are_parts_of_a_clock(times[:2]):
        raise InputError(
            f"The time is split over the columns {quoted(times[0].heading)} and "
            f"{quoted(times[1].heading)}. Write it in one, like 1:15.5."
        )
    return frames[:1] + times[:1]


def with_units(
    table: Table, numbers: Numbers, columns: list[Column], unit: str | None
) -> list[Column]:
    """Settles the unit of columns headed just "start" or "end", or asks for it."""
    stated = {column.unit for column in columns if column.unit}
    bare = [
        (column, quantity[0])
        for column in columns
        if not column.unit
        for line, cells in table.rows
        if (quantity := numbers.read(line, cells[column.index], column)) and not quantity[1]
    ]
    if unit is None and bare:
        if any(not value.is_integer() for _, value in bare) and stated <= {FRAMES, SECONDS}:
            unit = SECONDS
        elif len(stated) == 1 and len(columns) == 2 and _is_pair(table, columns):
            unit = stated.pop()
        else:
            column, value = bare[0]
            raise UnansweredError(
                f"The column {quoted(column.heading)} does not say whether {value:.15g} is in "
                "frames or seconds. Name it frame or time_s, or give the unit.",
                needs="unit",
            )
    return [replace(column, unit=column.unit or unit) for column in columns]


def read_position(
    table: Table, numbers: Numbers, columns: list[Column], line: int, cells: list[Cell]
) -> Position:
    frame = time_s = None
    for column in columns:
        cell = cells[column.index]
        if quantity := numbers.read(line, cell, column):
            value, unit = quantity[0], quantity[1] or column.unit or SECONDS
            if unit != FRAMES:
                time_s = in_seconds(value, unit)
            elif not value.is_integer():
                raise table.fault(line, cell, column, "is not a whole frame number.")
            elif value >= MAX_FRAMES:
                raise table.fault(
                    line, cell, column, f"is past the limit of {MAX_FRAMES:,} frames."
                )
            else:
                frame = int(value)
    return frame, time_s


def _is_pair(table: Table, columns: list[Column]) -> bool:
    """A start and an end share their unit; two starts side by side would not."""
    return columns[1].index in {column.index for column in table.columns("end")}


def _are_parts_of_a_clock(times: list[Column]) -> bool:
    """Such as "Start (min)" beside "Start (s)", of which either alone would be the wrong time."""
    ranks = [meant.rank for column in times if (meant := meaning(column.heading))]
    is_coarse = any(column.unit in ("hours", "minutes") for column in times)
    return is_coarse and len(ranks) == 2 and ranks[0] == ranks[1]
