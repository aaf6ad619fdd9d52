"""A table that gives each video's view, such as the paper's frontal and lateral."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from analysis.errors import InputError, naming
from analysis.label_formats.names import match_names
from analysis.small_files import check_bytes
from analysis.tables.sheets import read_sheets
from analysis.tables.table import NO_VALUE, Table, cell_text, find_table, keyword, roles

PAPER_VIEWS = ("frontal", "lateral")


def lists_views(data: bytes) -> bool:
    """Beside a time or a count, "tag" and "group" head a class or a number instead."""
    try:
        table, _, _ = _views_table(data)
    except InputError:
        return False
    found = roles(table.headings)
    return found.isdisjoint({"start", "end"}) if "view" in found else len(table.headings) == 2


def read_views(data: bytes, file_name: str, videos: Iterable[str]) -> dict[str, set[str]]:
    with naming(file_name):
        table, video_index, view_index = _views_table(data)
    rows = [
        (cell_text(cells[video_index]).strip(), keyword(cell_text(cells[view_index])))
        for _, cells in table.rows
    ]
    matches, _ = match_names(dict(rows), videos)
    views = defaultdict(set)
    for name, view in rows:
        if name in matches and view not in NO_VALUE:
            views[matches[name]].add(view)
    return views


def _views_table(data: bytes) -> tuple[Table, int, int]:
    """The table, and the positions of its columns of videos and of views."""
    check_bytes(data)
    table = find_table(read_sheets(data), _is_header)
    video = table and table.column("video")
    if not table or not video:
        raise InputError("It needs a header row with the columns video and view.")
    view = table.column("view")
    return table, video.index, view.index if view else _tag_columns(table.headings)[0]


def _is_header(headings: Sequence[str]) -> bool:
    found = roles(headings)
    return "video" in found and ("view" in found or bool(_tag_columns(headings)))


def _tag_columns(headings: Sequence[str]) -> list[int]:
    return [index for index, text in enumerate(headings) if text.lower() in ("tag", "group")]
