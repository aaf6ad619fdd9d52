"""JSON label files: the product's own, and Label Studio's."""

import json
import re
from dataclasses import replace
from typing import Any

from analysis.errors import InputError
from analysis.label_formats import label_studio, own_table
from analysis.label_formats.model import LabelFile, Unit
from analysis.limits import MAX_TABLE_ROWS
from analysis.small_files import check_cells, check_rows
from analysis.tables.sheets import Cell
from analysis.tables.table import Table
from analysis.wording import quoted

MAX_JSON_VALUES = 6 * MAX_TABLE_ROWS
_OPENING = re.compile(r'\s*(\[\s*[\[\]{"\d]|\{\s*["}])')


def is_json(text: str) -> bool:
    """A table's title may begin with a bracket too."""
    return _OPENING.match(text) is not None


def read_json(text: str, format: str | None, fps: float | None, unit: Unit | None) -> LabelFile:
    content = _parse(text)
    if format == "label-studio" or (format is None and label_studio.is_export(content)):
        return label_studio.read_label_studio(content, fps)
    parts = {key.lower(): value for key, value in content.items()} if type(content) is dict else {}
    marks = parts.get("marks", parts.get("labels", [] if "quiet_videos" in parts else content))
    quiet = parts.get("quiet_videos") or []
    if not _is_list_of(dict, marks) or not _is_list_of(str, quiet):
        raise InputError(
            'This is neither a Label Studio export nor {"marks": [...], "quiet_videos": [...]}.'
        )
    check_rows(len(marks) + len(quiet))
    found = own_table.read_table(_table(marks), "json", unit) if marks else LabelFile("json", ())
    return replace(found, quiet_videos=(*found.quiet_videos, *filter(None, quiet)))


def _parse(text: str) -> Any:
    if sum(map(text.count, "[{,")) > MAX_JSON_VALUES:
        raise InputError(f"It has more values than the limit of {MAX_JSON_VALUES:,}.")
    try:
        return json.loads(text, parse_int=float)
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a label file.") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"The JSON is broken at {place} ({error.msg}).") from None


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _table(marks: list[dict[str, Any]]) -> Table:
    keys = list(dict.fromkeys(key for mark in marks for key in mark))
    check_cells(len(keys) * len(marks))
    if not own_table.is_header(keys):
        raise InputError(f"Marks need video, and time_s or frame, not {quoted(', '.join(keys))}.")
    rows = [
        (number, [_cell(mark.get(key)) for key in keys]) for number, mark in enumerate(marks, 1)
    ]
    filled = [row for row in rows if any(str(cell).strip() for cell in row[1])]
    return Table(keys, filled, row_name="Mark")


def _cell(value: object) -> Cell:
    if isinstance(value, list | dict):
        return "[…]"
    return "" if value is None else value if isinstance(value, float) else str(value)
