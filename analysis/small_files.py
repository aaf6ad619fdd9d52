"""Label and count files: getting at their bytes and text within the limits."""

import io
import zipfile
from codecs import BOM_UTF8, BOM_UTF16
from collections.abc import Iterator
from pathlib import Path

from analysis.errors import InputError, damaged, naming
from analysis.limits import MAX_TABLE_BYTES, MAX_TABLE_ROWS

ZIP_MAGIC = b"PK\x03\x04"
MAX_CELLS = 20 * MAX_TABLE_ROWS
MAX_ZIP_MEMBERS = 20_000
_INVISIBLE_BYTES = BOM_UTF8 + BOM_UTF16 + b"\0 \t\r\n"
# Statistical detectors misread short tables, in which only a letter or two is not ASCII.
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]


def read_bytes(path: Path) -> bytes:
    with naming(path.name or str(path)):
        try:
            _check_size(path.stat().st_size)
            with path.open("rb") as file:
                # A pipe states no size.
                return file.read(MAX_TABLE_BYTES + 1)
        except OSError as error:
            raise InputError(f"The file cannot be read ({error.strerror}).") from error


def check_bytes(data: bytes) -> None:
    _check_size(len(data))
    if not data.strip(_INVISIBLE_BYTES):
        raise InputError("The file is empty.")


def check_rows(rows: int) -> None:
    if rows > MAX_TABLE_ROWS:
        raise InputError(f"It has more rows or marks than the limit of {MAX_TABLE_ROWS:,}.")


def check_cells(cells: int) -> None:
    """Short rows are padded to the header's width, so a small file can make a large table."""
    if cells > MAX_CELLS:
        raise InputError(f"It has more cells than the limit of {MAX_CELLS:,}.")


def decode(data: bytes) -> str:
    """A byte-order mark decides; without one, valid UTF-8 is always taken for UTF-8."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""


def unzip(data: bytes, limit_bytes: int) -> Iterator[tuple[zipfile.ZipInfo, bytes]]:
    with damaged("zip or XLSX file"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if len(members) > MAX_ZIP_MEMBERS:
            raise InputError(f"It holds more files than the limit of {MAX_ZIP_MEMBERS:,}.")
        if sum(member.file_size for member in members) > limit_bytes:
            raise InputError(f"Unpacked, it is larger than the limit of {limit_bytes >> 20} MB.")
        for member in members:
            # Only these two methods, and only a read of a given size, stop at the declared size.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("It is packed in an unusual way. Zip it with the usual settings.")
            with archive.open(member) as file:
                yield member, file.read(member.file_size)


def _check_size(size_bytes: int) -> None:
    if size_bytes > MAX_TABLE_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_TABLE_BYTES >> 20} MB.")
