"""Finding the table in a sheet: its header among titles, and its rows among blanks and totals."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from analysis.errors import InputError
from analysis.small_files import check_cells, check_rows
from analysis.tables.headings import UNITS, heading_words, meaning
from analysis.tables.sheets import MAX_COLUMNS, MAX_TITLE_ROWS, Cell, Row, Sheet
from analysis.wording import quoted

NO_VALUE = {"", "-", "--", "\u2013", "\u2014", "n/a", "na", "nan", "none", "null"}
_RULE = re.compile(r"[-=_*+:|\s]*|```\w*")
_PROSE = re.compile(r"\W*(?!frame\b)[^\W\d]{2}", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean)"
    r"( (events|marks|rows|videos|count|people|groups|time))?:?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    unit: str | None = None


@dataclass
class Table:
    """Every row has one cell for each heading."""

    headings: list[str]
    rows: list[Row]
    separator: str = ""
    title_rows: list[Row] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    row_name: str = "Line"

    def columns(self, role: str) -> list[Column]:
        """The columns with that role, the most fitting first."""
        found = [
            (meant.rank, index, meant.unit)
            for index, heading in enumerate(self.headings)
            if (meant := meaning(heading)) and meant.role == role
        ]
        return [Column(index, self.headings[index], unit) for _, index, unit in sorted(found)]

    def column(self, role: str) -> Column | None:
        columns = self.columns(role)
        self.check_distinct(columns[:2])
        return columns[0] if columns else None

    def check_distinct(self, columns: Sequence[Column]) -> None:
        if len({meaning(column.heading) for column in columns}) < len(columns):
            names = " and ".join(quoted(column.heading) for column in columns)
            raise InputError(f"The columns {names} mean the same. Rename or remove one.")

    def fault(self, line: int, cell: Cell, column: Column, problem: str) -> InputError:
        place = f"{self.row_name} {line}, column {quoted(column.heading)}"
        return InputError(f"{place}: {quoted(cell)} {problem}")

    def drop_summaries(self) -> None:
        """Leaves out comments, and the totals under a table."""
        kept = []
        for line, cells in self.rows:
            first, *others = (text for text in map(cell_text, cells) if text.strip())
            is_comment = first.startswith(("# ", "//")) and not any(map(str.isdigit, others))
            if is_comment or _SUMMARY.fullmatch(first.strip()):
                self.skipped(line, first)
            else:
                kept.append((line, cells))
        self.rows = kept

    def drop_footer(self) -> None:
        """Leaves out the lines of prose that end a table of numbers."""
        while self.rows:
            line, cells = self.rows[-1]
            first = next(text for text in map(cell_text, cells) if text.strip())
            if not _PROSE.match(first) or any(str(cell).strip().isdigit() for cell in cells):
                break
            self.skipped(line, first)
            self.rows.pop()

    def skipped(self, line: int, text: str) -> None:
        self.notices.append(f"{self.row_name} {line} ({quoted(text)}) is not data: it was skipped.")


def cell_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def keyword(text: str) -> str:
    """A typed class or view, in the one spelling that all its rows should share."""
    return unicodedata.normalize("NFC", text).strip().lower().rstrip(".")


def roles(headings: Sequence[str]) -> set[str]:
    return {meant.role for heading in headings if (meant := meaning(heading))}


def find_table(sheets: Sequence[Sheet], is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first row that `is_header` accepts, in the sheet that fits best."""
    found, faults = [], []
    for sheet in sheets:
        try:
            if header := _find_header(sheet, is_header):
                found.append((sheet, *header))
        except InputError as fault:
            # Cut at the wrong separator, a good file can seem to have an unclosed quotation mark.
            faults.append(fault)
    if not found:
        if faults:
            raise faults[0]
        return None
    sheet, line, headings = max(found, key=lambda each: _fit(each[0], each[2]))
    table = Table(headings, [], sheet.separator)
    _fill(table, sheet.rows(), line)
    if others := [quoted(other.title) for other, _, _ in found if other.title != sheet.title]:
        table.notices.append(f"The sheet {quoted(sheet.title)} was read, not {', '.join(others)}.")
    return table


def _fit(sheet: Sheet, headings: list[str]) -> tuple[bool, int]:
    """Spaces separate only as a last resort: they also occur inside headings and titles."""
    return sheet.separator != " ", len(roles(headings)) if sheet.separator else 0


def _find_header(
    sheet: Sheet, is_header: Callable[[list[str]], bool]
) -> tuple[int, list[str]] | None:
    best: tuple[int, list[str]] | None = None
    for line, cells in islice(sheet.rows(), MAX_TITLE_ROWS):
        headings = [cell_text(cell).strip() for cell in cells]
        is_prose = sheet.separator == " " and not all(
            map(meaning, filter(None, headings[:MAX_COLUMNS]))
        )
        if not is_prose and is_header(headings[:MAX_COLUMNS]):
            # A title such as "Video, time" can pass for a header; the real one names more.
            if best is None or len(roles(headings)) > len(roles(best[1])):
                best = line, headings
        elif best and any(headings):
            break
    return best


def _fill(table: Table, rows: Iterator[Row], header_line: int) -> None:
    header = list(table.headings)
    padding: list[Cell] = [""] * len(header)
    while not header[-1]:
        header.pop()
    table.headings = list(header)
    width = len(header)
    for line, cells in rows:
        if line < header_line:
            table.title_rows.append((line, cells))
        if line <= header_line or not any(cell != "" for cell in cells):
            continue
        texts = [cell_text(cell).strip() for cell in cells]
        if texts[:width] == header or _is_rule(texts[: width if table.rows else None]):
            continue
        if not table.rows and _is_units_row(texts):
            table.headings = [
                f"{heading} {unit}" if meaning(f"{heading} {unit}") and unit else heading
                for heading, unit in zip(header, texts + [""] * width, strict=False)
            ]
            continue
        if table.separator in (",", " ") and any(texts[width:]) and texts[0][:1] != "#":
            raise InputError(
                f"Line {line} has more cells than the header. Put quotation marks around any "
                f"value that holds {quoted(table.separator)}, such as a decimal comma."
            )
        if any(texts[:width]):
            table.rows.append((line, (cells + padding)[:width]))
            check_rows(len(table.rows))
            check_cells(len(table.rows) * width)


def _is_rule(texts: list[str]) -> bool:
    joined = "".join(texts)
    return len(joined) > 2 and _RULE.fullmatch(joined) is not None


def _is_units_row(texts: list[str]) -> bool:
    words = [word for text in texts for word in heading_words(text)]
    fillers = ("hh", "mm", "n", "text", "name", "count", "people", "groups", "unit", "units")
    return any(word in UNITS for word in words) and all(
        word in UNITS or word in fillers for word in words
    )
