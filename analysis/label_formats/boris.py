"""BORIS's exports: tabular (START and STOP rows) and aggregated (one row for each event)."""

from collections import defaultdict
from dataclasses import replace

from analysis.errors import InputError
from analysis.label_formats.model import Label, LabelFile
from analysis.tables.headings import SECONDS
from analysis.tables.numbers import Numbers
from analysis.tables.sheets import Cell
from analysis.tables.table import Column, Table, cell_text
from analysis.wording import quoted

# BORIS has renamed its columns several times.
_HEADINGS = {
    "video": ("media file name", "media file path", "media file"),
    "start": ("start (s)", "time"),
    "stop": ("stop (s)",),
    "status": ("status", "behavior type"),
    "behavior": ("behavior",),
    "subject": ("subject",),
    "modifiers": ("modifiers", "modifier #1", "modifier 1"),
    "observation": ("observation id",),
    "length": ("total length", "total duration", "media duration (s)"),
    "rate": ("fps", "fps (frame/s)"),
    "offset": ("time offset (s)",),
    "comment": ("comment start", "comment"),
}
_NEEDED = {"video", "start", "status", "behavior"}


def is_header(headings: list[str]) -> bool:
    return len(headings) >= len(_NEEDED) and _columns(headings).keys() >= _NEEDED


def read_boris(table: Table) -> LabelFile:
    columns = _columns(table.headings)
    # Every time has three decimals, so only the rate can show that 1,800 has a decimal comma.
    numeric = "start", "stop", "length", "rate"
    numbers = Numbers(table, [columns[key] for key in numeric if key in columns])

    def text(cells: list[Cell], key: str) -> str:
        return cell_text(cells[columns[key].index]).strip() if key in columns else ""

    def seconds(line: int, cells: list[Cell], key: str) -> float | None:
        quantity = key in columns and numbers.read(line, cells[columns[key].index], columns[key])
        return quantity[0] if quantity else None

    _refuse_shifted_clock(table, {text(cells, "offset") for _, cells in table.rows})
    _refuse_joined_videos(
        table, {(text(cells, "observation"), text(cells, "video")) for _, cells in table.rows}
    )
    marks: list[Label] = []
    durations_s: dict[str, float] = {}
    running: dict[tuple[str, ...], int] = {}
    for line, cells in table.rows:
        video, status = text(cells, "video"), text(cells, "status").upper()
        if not video and not text(cells, "behavior"):
            table.skipped(line, cell_text(cells[0]))
            continue
        time_s = seconds(line, cells, "start")
        if time_s is None or not video:
            raise InputError(f"Line {line} lacks its time or its media file.")
        if length_s := seconds(line, cells, "length"):
            durations_s[video] = length_s
        event = tuple(
            text(cells, key) for key in ("observation", "subject", "behavior", "modifiers")
        )
        if status == "STOP":
            if event not in running:
                raise InputError(f"Line {line} is a STOP that has no START.")
            index = running.pop(event)
            marks[index] = replace(marks[index], end_time_s=time_s)
            continue
        if status == "START":
            running[event] = len(marks)
        end_s = None if status == "POINT" else seconds(line, cells, "stop")
        label, note = text(cells, "behavior") or None, text(cells, "comment") or None
        marks.append(Label(video, None, time_s, None, end_s, label, note, line))
    unended = [f"Line {marks[index].line} is a START with no STOP." for index in running.values()]
    return LabelFile("boris", tuple(marks), (), (*table.notices, *unended), durations_s=durations_s)


def _columns(headings: list[str]) -> dict[str, Column]:
    indexes = {heading.lower(): index for index, heading in enumerate(headings)}
    return {
        key: Column(indexes[name], headings[indexes[name]], SECONDS)
        for key, names in _HEADINGS.items()
        for name in reversed(names)
        if name in indexes
    }


def _preamble(table: Table, name: str) -> list[str]:
    rows = ([cell_text(cell).strip() for cell in cells] for _, cells in table.title_rows)
    return [row[1] for row in rows if len(row) > 1 and row[0].lower() == name]


def _refuse_shifted_clock(table: Table, offsets: set[str]) -> None:
    for offset in sorted({*offsets, *_preamble(table, "time offset (s)")}):
        if offset.strip("0.,") not in ("", "NA"):
            raise InputError(
                f"The observation has a time offset of {quoted(offset)} s, so its times are not "
                "the video's. Set the offset to 0 in BORIS and export again."
            )


def _refuse_joined_videos(table: Table, observed: set[tuple[str, str]]) -> None:
    videos: dict[str, list[str]] = defaultdict(list)
    for observation, video in sorted(observed):
        videos[observation] += [video] if video else []
    for names in [_preamble(table, "player #1"), *videos.values()]:
        if len(names) > 1:
            raise InputError(
                f"One BORIS observation joins several videos ({quoted(names[0])} and "
                f"{quoted(names[1])}). Its clock runs on across them, and the file does not say "
                "where each begins. Export one observation for each video."
            )
