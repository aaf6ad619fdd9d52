"""A file's cells, before anything is known about what they mean."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

from analysis.errors import InputError
from analysis.small_files import ZIP_MAGIC, check_rows, decode

Cell = str | float
"""A float comes from a typed cell, so that its decimal mark is not in doubt."""
Row = tuple[int, list[Cell]]
"""A line number and that line's cells."""

MAX_COLUMNS = 100
MAX_TITLE_ROWS = 200
MAX_LINE_CHARACTERS = 100_000
_SEPARATORS = ",;\t| "
_OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"
# Unlike str.splitlines, it ends a line only where CSV does, and it copies nothing.
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_LAST_LINE = "\ufffflast"


@dataclass(frozen=True)
class Sheet:
    """A worksheet, or a text file cut at one of the separators that it might use."""

    rows: Callable[[], Iterator[Row]]
    separator: str = ""
    title: str = ""


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP_MAGIC, _OLD_EXCEL_MAGIC))


def read_sheets(data: bytes) -> list[Sheet]:
    if data.startswith(_OLD_EXCEL_MAGIC):
        raise InputError("This is an old or password-protected Excel file. Save it as XLSX or CSV.")
    if data.startswith(ZIP_MAGIC):
        from analysis.tables.workbooks import worksheets

        return worksheets(data)
    return text_sheets(decode(data))


def text_sheets(text: str) -> list[Sheet]:
    return [Sheet(partial(_text_rows, text, separator), separator) for separator in _SEPARATORS]


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    check_rows(max(text.count("\n"), text.count("\r")) - MAX_TITLE_ROWS)
    for number, line in enumerate(_LINE.finditer(text), 1):
        if line.end() - line.start() > MAX_LINE_CHARACTERS:
            limit = f"{MAX_LINE_CHARACTERS:,} characters"
            raise InputError(f"Line {number} is longer than the limit of {limit}.")
        yield number, line[0]


def _text_rows(text: str, separator: str) -> Iterator[Row]:
    # An unclosed quotation mark swallows the rest of the file, and with it this added line.
    lines = chain((line for _, line in numbered_lines(text)), [_LAST_LINE])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [_LAST_LINE]:
                return
            if cells and cells[-1].endswith(_LAST_LINE):
                break
            yield line, list(cells)
            line = reader.line_num + 1
    except csv.Error:
        pass  # A cell outgrew the reader's limit, which no single line can do.
    raise InputError(f"Line {line} opens a quotation mark that is never closed.")
