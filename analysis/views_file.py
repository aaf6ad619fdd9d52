"""A table that gives each video's view, such as the paper's frontal and lateral."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from analysis.errors import InputError, naming
from analysis.label_formats.names import match_names
from analysis.small_files import check_bytes
from analysis.tables.sheets import read_sheets
from analysis.tables.table import cell_text, find_table, roles

PAPER_VIEWS = ("frontal", "lateral")
_VIEW_HEADINGS = ("view", "views", "tag", "group")


def read_views(data: bytes, file_name: str, videos: Iterable[str]) -> dict[str, set[str]]:
    def view_column(headings: Sequence[str]) -> int | None:
        return next((n for n, text in enumerate(headings) if text.lower() in _VIEW_HEADINGS), None)

    with naming(file_name):
        check_bytes(data)
        table = find_table(
            read_sheets(data), lambda row: "video" in roles(row) and view_column(row) is not None
        )
        video = table and table.column("video")
        if not table or not video or (view := view_column(table.headings)) is None:
            raise InputError("It needs a header row with the columns video and view.")
    rows = [
        (cell_text(row[video.index]).strip(), cell_text(row[view]).strip()) for _, row in table.rows
    ]
    matches, _ = match_names(dict(rows), videos)
    views = defaultdict(set)
    for name, tag in rows:
        if name in matches and tag:
            views[matches[name]].add(tag.casefold())
    return views
