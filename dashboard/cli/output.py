"""How commands print: JSON, tables, warnings and progress."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def print_csv(text: str) -> None:
    """As bytes, so that neither the locale nor Windows' line endings change it."""
    sys.stdout.buffer.write(text.encode())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns of text are aligned left and the others right. None shows as a dash."""
    columns = []
    for heading, *values in zip(header, *rows, strict=True):
        cells = [heading, *map(_cell, values)]
        is_text = all(isinstance(value, str | None) for value in values) and any(values)
        align, width = str.ljust if is_text else str.rjust, max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())


def warn(message: str) -> None:
    print(f"warning: {printable(message)}", file=sys.stderr)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share done. The bar shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(escape(title), total=1)
        yield lambda share: progress.update(task, completed=share)


def printable(text: str) -> str:
    """A file's line breaks and escape codes must not reach the terminal."""
    return text if text.isprintable() else repr(text)


def _cell(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else printable(str(value))
