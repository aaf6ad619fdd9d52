"""Files that claim more than they hold, and files mangled at random."""

import struct
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.count_files import place_counts, read_counts
from analysis.errors import InputError
from analysis.frames import FrameTable
from analysis.label_formats import read_label_file
from analysis.label_formats.placing import place
from analysis.limits import MAX_TABLE_BYTES, MAX_TABLE_ROWS
from tests.analysis.label_samples import SAMPLES, members, npy, read, refusal, zipped

TABLE = FrameTable.at_rate(100, 10)
SHEET = "xl/worksheets/sheet1.xml"
TOKENS = [b"", b"-1", b"0", b"9" * 400, b"1e999", b"null", b"[]", b"{}", b"end", b"\xff", b"\0"]
TOKENS += [bytes([byte]) for byte in b'",;:.\n\r \t']


def claiming(size, data):
    """The zip with another unpacked size in its directory."""
    at = data.rindex(b"PK\x01\x02") + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


def workbook_with(old, new):
    files = members(SAMPLES["xlsx"])
    assert old in files[SHEET]
    return zipped(files | {SHEET: files[SHEET].replace(old, new)})


OVERSIZED = {
    "declared frames": (lambda: "v = zeros(1,9000000000);", "limit of 6,000,000 frames"),
    "range": (lambda: "T{1}.gt_frame = [1:9000000000];", "limit of 6,000,000 frames"),
    "frame": (lambda: "a.mp4 Riot 1 9000000000 -1 -1", "limit of 6,000,000 frames"),
    "mask": (
        lambda: npy([0]).replace(b"(1,), }" + b" " * 12, b"(9000000000000,), }"),
        "limit of 6,000,000 frames",
    ),
    "runs": (lambda: npy([True, False] * (MAX_TABLE_ROWS + 1)), "limit of 500,000"),
    "zip": (lambda: claiming(2**31, SAMPLES["zip"]), "limit of 256 MB"),
    "understated zip": (lambda: claiming(9, zipped({"a.npy": bytes(2**26)})), "damaged"),
    "bzip2": (lambda: zipped({"a.npy": b"0"}, zipfile.ZIP_BZIP2), "unusual way"),
    "workbook": (lambda: claiming(2**31, SAMPLES["xlsx"]), "limit of 32 MB"),
    "entities": (
        lambda: workbook_with(b"<worksheet", b'<!DOCTYPE x [<!ENTITY a "b">]><worksheet'),
        "damaged",
    ),
    "nesting": (lambda: "[" * 100_000, "nested too deeply"),
    "values": (lambda: "[" + "1," * 3_000_000 + "1]", "limit of 3,000,000"),
    "rows": (lambda: "video,frame\n" + "a,1\n" * 501_000, "limit of 500,000"),
    "line": (lambda: "video,frame\n" + "," * 8_000_000, "limit of 100,000 characters"),
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_an_oversized_file_is_refused_by_name_in_little_memory(kind):
    make, cause = OVERSIZED[kind]
    content = make()
    tracemalloc.start()
    try:
        message = str(refusal(content))
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert cause in message
    assert peak_bytes < 30 * 1024**2


def test_a_far_off_row_of_a_workbook_is_refused():
    assert "limit of 500,000" in str(refusal(workbook_with(b'<row r="3"', b'<row r="4000000000"')))


def test_a_workbook_that_overstates_its_size_is_read():
    assert len(read(workbook_with(b"A1:C3", b"A1:XFD1048576")).marks) == 1


def test_a_long_run_of_spaces_does_not_stall_the_reader():
    name = "a" + " " * 90_000 + "b"
    assert read(f"video,frame\n{name},\n").quiet_videos == (name,)


def test_a_large_or_missing_file_is_refused_unread(tmp_path):
    path = tmp_path / "big.csv"
    with pytest.raises(InputError, match=r"big\.csv: .*cannot be read"):
        read_label_file(path)
    with path.open("wb") as file:
        file.truncate(MAX_TABLE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 32 MB"):
        read_label_file(path)


@pytest.mark.parametrize("kind", SAMPLES)
@settings(max_examples=40)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), st.sampled_from(TOKENS)), max_size=4))
def test_a_mangled_file_is_read_or_refused_in_one_line(kind, edits):
    data = SAMPLES[kind]
    for share, length, token in edits:
        at = int(share * len(data))
        data = data[:at] + token + data[at + length :]
    with suppress(InputError):
        read_counts(data, "counts", fps=25)
    with suppress(InputError):
        place_counts(data, "counts", "gate.mp4", TABLE)
    try:
        found = read(data, fps=25)
        messages = place(found, dict.fromkeys(found.videos, TABLE)).notices
    except InputError as error:
        messages = [str(error)]
    assert all(message.isprintable() for message in messages)
