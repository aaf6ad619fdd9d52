"""Telling the formats apart, and the checks that hold for all of them."""

import re
from dataclasses import replace
from pathlib import Path

from analysis.errors import InputError, naming
from analysis.frames import check_rate
from analysis.label_formats import boris, json_files, line_lists, masks, matlab, own_table
from analysis.label_formats.model import Label, LabelFile, Unit
from analysis.limits import MAX_FRAMES
from analysis.small_files import check_bytes, check_rows, decode, read_bytes
from analysis.tables.sheets import Sheet, is_workbook, read_sheets, text_sheets
from analysis.tables.table import find_table
from analysis.wording import abridged, quoted

FORMATS = {
    "csv": "Table (CSV or TSV)",
    "xlsx": "Excel workbook",
    "json": "Tritwatch JSON",
    "npy": "Per-frame masks (.npy, or a zip of them)",
    "med": "Motion Emotion Dataset (.m)",
    "ucsd": "UCSD Pedestrians (.m)",
    "ucf-crime": "UCF-Crime",
    "xd-violence": "XD-Violence",
    "label-studio": "Label Studio JSON",
    "boris": "BORIS export",
}
_TEXT_READERS = {
    "med": matlab.read_med,
    "ucsd": matlab.read_ucsd,
    "ucf-crime": line_lists.read_ucf_crime,
    "xd-violence": line_lists.read_xd_violence,
}
# Neither a database nor a UTF-8 file can hold these.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def read_label_file(
    path: Path, *, format: str | None = None, fps: float | None = None, unit: Unit | None = None
) -> LabelFile:
    return read_labels(read_bytes(path), path.name, format=format, fps=fps, unit=unit)


def read_labels(
    data: bytes,
    file_name: str,
    *,
    format: str | None = None,
    fps: float | None = None,
    unit: Unit | None = None,
) -> LabelFile:
    """`fps` is the rate at which the file's frame numbers were counted.

    `unit` is that of a column which states none, or the one to trust where rows give both.
    """
    with naming(file_name):
        if format is not None and format not in FORMATS:
            raise InputError(f"{quoted(format)} is not one of the formats {', '.join(FORMATS)}.")
        if fps is not None:
            check_rate(fps)
        check_bytes(data)
        found = _read(data, file_name, format, fps, unit)
        _check(found)
    marked = {mark.video for mark in found.marks}
    return replace(
        found,
        marks=found.marks if fps is None else tuple(_timed(mark, fps) for mark in found.marks),
        quiet_videos=tuple(
            name for name in dict.fromkeys(found.quiet_videos) if name not in marked
        ),
        notices=tuple(abridged(list(found.notices))),
        fps=fps,
        file_name=file_name,
    )


def _read(
    data: bytes, file_name: str, format: str | None, fps: float | None, unit: Unit | None
) -> LabelFile:
    if format == "npy" or (format is None and masks.holds_masks(data)):
        return masks.read_masks(data, file_name)
    if is_workbook(data):
        return _read_table(read_sheets(data), format, unit) or _no_header()
    text = decode(data)
    if format in ("json", "label-studio") or (format is None and json_files.is_json(text)):
        return json_files.read_json(text, format, fps, unit)
    format = format or matlab.recognise(text)
    if format not in _TEXT_READERS:
        if found := _read_table(text_sheets(text), format, unit):
            return found
        format = None if format else line_lists.recognise(text)
    return _TEXT_READERS[format](text) if format else _no_header()


def _read_table(sheets: list[Sheet], format: str | None, unit: Unit | None) -> LabelFile | None:
    table = find_table(sheets, lambda row: boris.is_header(row) or own_table.is_header(row))
    if table is None:
        return None
    if boris.is_header(table.headings):
        return boris.read_boris(table)
    if format == "boris":
        raise InputError("It lacks the columns of a BORIS export.")
    return own_table.read_table(table, "csv" if table.separator else "xlsx", unit)


def _no_header() -> LabelFile:
    raise InputError(
        "This is not a known kind of label file. A table needs a header row with the columns "
        "video and either time_s or frame, saved as CSV UTF-8 or XLSX."
    )


def _check(found: LabelFile) -> None:
    check_rows(len(found.marks))
    if not found.marks and not found.quiet_videos:
        raise InputError("It holds no marks and names no video.")
    texts = {text for mark in found.marks for text in (mark.video, mark.label, mark.note) if text}
    for text in sorted(texts.union(found.quiet_videos)):
        if _UNSTORABLE.search(text):
            raise InputError(f"The text {quoted(text)} holds a character that cannot be stored.")
    for mark in found.marks:
        if max(mark.frame or 0, mark.end_frame or 0) >= MAX_FRAMES:
            raise InputError(f"{found.where(mark)} goes past the limit of {MAX_FRAMES:,} frames.")
        for start, end in (mark.frame, mark.end_frame), (mark.time_s, mark.end_time_s):
            if start is not None and end is not None and end < start:
                raise InputError(f"{found.where(mark)} ends before it starts.")


def _timed(mark: Label, fps: float) -> Label:
    def time_s(stated_s: float | None, frame: int | None) -> float | None:
        return frame / fps if stated_s is None and frame is not None else stated_s

    return replace(
        mark,
        time_s=time_s(mark.time_s, mark.frame),
        end_time_s=time_s(mark.end_time_s, mark.end_frame),
    )
