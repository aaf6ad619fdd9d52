"""The numbers in a table's cells: decimal commas, grouped thousands, clock times and units."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from analysis.tables.headings import FRAMES, SECONDS, SECONDS_PER, UNITS
from analysis.tables.sheets import Cell
from analysis.tables.table import NO_VALUE, Column, Table

Quantity = tuple[float, str | None]
"""A number, and the unit that its cell states."""

_LONGEST_NUMBER = 60
_BLANK = {*NO_VALUE, "nothing", "normal", "no event", "no events"}
_COUNTED = {"people", "person", "persons", "group", "groups"}
_CLEAN = re.compile(r"\d+(\.\d+)?", re.ASCII)
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' \u2019])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.ASCII)
_EITHER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}", re.ASCII)
_CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d+)?)", re.ASCII)
_SPOKEN = re.compile(
    r"(?:(\d+) ?h ?)?(?:(\d+) ?m(?:in)? ?)?(?:(\d+(?:[.,]\d+)?) ?s(?:ec)?)?", re.ASCII
)
_WITH_UNIT = re.compile(r"(?:(frame) ?)?(.*?) ?([a-z]*)\.?", re.DOTALL)


class Numbers:
    """Reads the cells of `columns`, which between them show what 1,234 and 1.234 mean."""

    def __init__(self, table: Table, columns: Sequence[Column]) -> None:
        self._table = table
        self._columns = columns

    def read(self, line: int, cell: Cell, column: Column) -> Quantity | None:
        """None for a blank cell."""
        try:
            quantity = (cell, None) if isinstance(cell, float) else self._parse(cell, column)
            if quantity and not math.isfinite(quantity[0]):
                raise ValueError("is not a finite number.")
            if quantity and quantity[0] < 0:
                raise ValueError("is negative.")
        except ValueError as problem:
            raise self._table.fault(line, cell, column, str(problem)) from None
        return quantity

    def _parse(self, cell: str, column: Column) -> Quantity | None:
        if _CLEAN.fullmatch(cell) and not _EITHER.fullmatch(cell):
            return float(cell), None
        text = _tidy(cell)
        if text in _BLANK:
            return None
        clock = _CLOCK.fullmatch(text) or _SPOKEN.fullmatch(text)
        if clock and (clock[1] or clock[2]):
            hours, minutes, seconds = (float(part.replace(",", ".")) for part in clock.groups("0"))
            return round(3600 * hours + 60 * minutes + seconds, 9), SECONDS
        digits, word = _split_unit(text)
        if not word or word in UNITS or word in _COUNTED:
            unit = UNITS.get(word)
            if either := _EITHER.fullmatch(digits):
                is_decimal = self._is_decimal(either[1], digits, column, unit or column.unit)
                return float(digits.replace(either[1], "." if is_decimal else "")), unit
            if grouped := _GROUPED.fullmatch(digits):
                digits = digits.replace(grouped[1], "")
            if _PLAIN.fullmatch(digits):
                return float(digits.replace(",", ".")), unit
        example = {FRAMES: "375", None: "12"}.get(column.unit, "75.5 or 1:15.5")
        raise ValueError(f"cannot be read as a number. Write it like {example}.")

    def _is_decimal(self, mark: str, digits: str, column: Column, unit: str | None) -> bool:
        """Whether the mark in 1,234 or 1.234 is a decimal mark."""
        decimal_marks, grouping_marks = self._marks_in_use
        separator = self._table.separator
        is_usual = mark == ("," if separator == ";" else ".")
        if unit == FRAMES and not digits.endswith("000"):
            return mark == "." and is_usual and "," not in decimal_marks
        if (mark in decimal_marks) != (mark in grouping_marks):
            return mark in decimal_marks
        is_among_whole = column in self._with_whole
        if unit == FRAMES and (is_among_whole or (mark == "," and not is_usual)):
            return False
        is_seldom_fractional = unit == "milliseconds" or (unit is None and mark == ",")
        if is_seldom_fractional and is_among_whole and not is_usual:
            return False
        if not decimal_marks and (is_usual or (mark == "." and not is_among_whole)):
            return True
        raise ValueError(
            f"could be {digits.replace(mark, '')} or a number with three decimals. "
            f"Write {digits.replace(mark, '')} or {digits}0."
        )

    @cached_property
    def _marks_in_use(self) -> tuple[set[str], set[str]]:
        """The decimal marks and the grouping marks in the cells that leave no doubt."""
        decimal_marks, grouping_marks = set[str](), set[str]()
        for column in self._columns:
            for digits in self._digits(column):
                if _EITHER.fullmatch(digits):
                    continue
                if grouped := _GROUPED.fullmatch(digits):
                    grouping_marks.add(grouped[1])
                    digits = digits.replace(grouped[1], "")
                decimal_marks.update(mark for mark in ".," if mark in digits)
        return decimal_marks, grouping_marks

    @cached_property
    def _with_whole(self) -> list[Column]:
        return [column for column in self._columns if any(map(str.isdigit, self._digits(column)))]

    def _digits(self, column: Column) -> list[str]:
        cells = {cells[column.index] for _, cells in self._table.rows}
        return [_split_unit(_tidy(cell))[0] for cell in cells if isinstance(cell, str)]


def in_seconds(value: float, unit: str) -> float:
    return value if unit == SECONDS else round(value * SECONDS_PER[unit], 9)


def _tidy(cell: str) -> str:
    text = cell.strip()
    if len(text) > _LONGEST_NUMBER:
        return "?"
    return unicodedata.normalize("NFKC", text).lower().replace("\u2212", "-").lstrip("'")


def _split_unit(text: str) -> tuple[str, str]:
    parts = _WITH_UNIT.fullmatch(text)
    return (parts[2], parts[3] or parts[1] or "") if parts else (text, "")
