"""The cells of an XLSX file."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from functools import partial
from typing import Any

from openpyxl import load_workbook

from analysis.errors import InputError, damaged
from analysis.limits import MAX_TABLE_BYTES
from analysis.small_files import check_rows, unzip
from analysis.tables.sheets import MAX_COLUMNS, Cell, Row, Sheet

_EXCEL_ROWS = 2**20
MAX_SHEETS = 100
# A script's formula has no stored result. As a blank, it would say that nothing happens.
_UNCALCULATED = re.compile(rb'<c (r="\w+")(?: s="\d+")?><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')
_AS_TEXT = rb'<c \1 t="str"><v>=\2</v></c>'


def worksheets(data: bytes) -> list[Sheet]:
    # openpyxl believes the sizes that a zip declares, so it gets a copy in which they are true.
    checked = io.BytesIO()
    with damaged("XLSX file"), warnings.catch_warnings(action="ignore"):
        with zipfile.ZipFile(checked, "w") as archive:
            for member, content in unzip(data, MAX_TABLE_BYTES):
                if "workbook" in member.filename and content.count(b"sheetId") > MAX_SHEETS:
                    raise InputError(f"It has more sheets than the limit of {MAX_SHEETS}.")
                archive.writestr(member.filename, _UNCALCULATED.sub(_AS_TEXT, content))
            if "[Content_Types].xml" not in archive.namelist():
                raise InputError("This is not an XLSX workbook. Save the table as XLSX or CSV.")
        workbook = load_workbook(checked, read_only=True, data_only=True, keep_links=False)
        visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    return [Sheet(partial(_rows, sheet), title=sheet.title) for sheet in visible]


def _rows(worksheet: Any) -> Iterator[Row]:
    with damaged("XLSX file"):
        worksheet.reset_dimensions()  # Many programs declare a wrong size.
        previous_row = None
        for line, row in enumerate(worksheet.iter_rows(max_col=MAX_COLUMNS), 1):
            if line > _EXCEL_ROWS:
                check_rows(line)
            # The rows that a file leaves out are all one object, and can be a million.
            yield line, [] if row is previous_row else _cells(row)
            previous_row = row


def _cells(row: Any) -> list[Cell]:
    cells = ["" if cell.value is None else _cell(cell) for cell in row]
    while cells and cells[-1] == "":
        cells.pop()
    return cells


def _cell(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value) - datetime.min
    if isinstance(value, timedelta):
        return _clock(value.total_seconds(), cell.number_format)
    return float(value) if type(value) in (int, float) else str(value)


def _clock(time_s: float, number_format: str) -> str:
    sign = "-" if time_s < 0 else ""
    minutes, seconds = divmod(abs(time_s), 60)
    hours, minutes = divmod(int(minutes), 60)
    # Excel stores a typed 1:15 as 75 minutes. Read what it shows, as in a CSV of the same sheet.
    if not seconds and "s" not in number_format.lower():
        return f"{sign}{hours}:{minutes:02}"
    return f"{sign}{hours}:{minutes:02}:{seconds:06.3f}"
