"""The product's own table: one row for each mark, or for a video in which nothing happens."""

import re

from analysis.errors import InputError
from analysis.label_formats.model import COLUMNS, Label, LabelFile, Unit
from analysis.label_formats.names import has_extension
from analysis.label_formats.states import NORMAL, events_among
from analysis.spreadsheet import unguarded
from analysis.tables.headings import FRAMES
from analysis.tables.numbers import Numbers
from analysis.tables.positions import Position, position_columns, read_position, with_units
from analysis.tables.sheets import Cell
from analysis.tables.table import NO_VALUE, Column, Table, cell_text, keyword, roles
from analysis.wording import quoted

_NO_EVENT = {*NORMAL, *NO_VALUE, "quiet", "reviewed"}


def is_header(headings: list[str]) -> bool:
    return {"video", "start"} <= roles(headings)


def read_table(table: Table, format: str, unit: Unit | None) -> LabelFile:
    # Typed tables are tidied, but an export must come back exactly as it was written.
    is_export = tuple(table.headings) == COLUMNS
    if not is_export:
        table.drop_summaries()
    video_column, label_column, note_column = map(table.column, ("video", "label", "note"))
    starts, ends = position_columns(table, "start"), position_columns(table, "end")
    if unit and len(starts) == 2:
        starts, ends = (_only(unit, columns) for columns in (starts, ends))
    numbers = Numbers(table, starts + ends)
    positions = with_units(table, numbers, starts + ends, unit)
    starts, ends = positions[: len(starts)], positions[len(starts) :]

    def text(cells: list[Cell], column: Column | None) -> str:
        value = cell_text(cells[column.index]) if column else ""
        value = value if is_export else value.strip()
        return value if format == "json" else unguarded(value)

    marks, unplaced = [], []
    for line, cells in table.rows:
        start: Position = read_position(table, numbers, starts, line, cells)
        end: Position = read_position(table, numbers, ends, line, cells)
        label, note = text(cells, label_column), text(cells, note_column)
        label = label if is_export else keyword(label)
        row = Label(text(cells, video_column), *start, *end, label or None, note or None, line)
        if start == end == (None, None):
            unplaced.append(row)
        elif not row.video:
            raise InputError(f"{table.row_name} {line} names no video. Name it on every row.")
        elif start == (None, None):
            raise InputError(f"{table.row_name} {line} has an end but no start.")
        else:
            marks.append(row)
    quiet_videos = _quiet_videos(table, unplaced, marks, is_export)
    if not is_export:
        events, notices = events_among(marks)
        quiet_videos += tuple(mark.video for mark in marks) if notices else ()
        marks = events
        table.notices += notices
    _note_unread_columns(table, [video_column, label_column, note_column, *positions])
    return LabelFile(
        format, tuple(marks), quiet_videos, tuple(table.notices), row_name=table.row_name
    )


def _only(unit: Unit, columns: list[Column]) -> list[Column]:
    chosen = [column for column in columns if (column.unit == FRAMES) == (unit == FRAMES)]
    return chosen if len(columns) == 2 else columns


def _quiet_videos(
    table: Table, rows: list[Label], marks: list[Label], is_export: bool
) -> tuple[str, ...]:
    marked = {mark.video for mark in marks}
    names_are_files = not is_export and bool(marked) and all(map(has_extension, marked))
    quiet = []
    for row in rows:
        if not is_export and _hides_position(row.video):
            raise InputError(
                f"{table.row_name} {row.line} ({quoted(row.video)}) does not separate its cells "
                "as the header does."
            )
        is_remark = names_are_files and " " in row.video and not has_extension(row.video)
        if is_remark or not row.video:
            table.skipped(row.line or 0, row.video or row.label or row.note or "")
            continue
        if row.label and row.label not in _NO_EVENT:
            table.notices.append(
                f"{table.row_name} {row.line} has the label {quoted(row.label)} but no position, "
                "so it marks nothing."
            )
        quiet.append(row.video)
    return tuple(quiet)


def _hides_position(name: str) -> bool:
    """A whole row in one cell must not pass for a video in which nothing happens."""
    first, *others = re.split(r"(?<![,;| \t])[,;| \t]++(?=\d)", name, maxsplit=1)
    return bool(others) and (has_extension(first) or name[len(first)] in ";\t")


def _note_unread_columns(table: Table, read: list[Column | None]) -> None:
    indexes = {column.index for column in read if column}
    unread = [quoted(name) for i, name in enumerate(table.headings) if name and i not in indexes]
    if unread:
        table.notices.append(f"These columns were not read: {', '.join(unread[:20])}.")
