"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Spreadsheets skip leading white space before they look for a formula. A leading apostrophe is
# guarded too, so that taking the guard off again gives back the very same text.
_NEEDS_GUARD = re.compile(r"[\s'=+\-@\uff1d\uff0b\uff0d\uff20]")


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Text that looks like a formula gets an apostrophe in front. None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def unguarded(text: str) -> str:
    """The text as it was before `csv_text` wrote it."""
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text, 1) else text


def _guarded(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _NEEDS_GUARD.match(value) else value
