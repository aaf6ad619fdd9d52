"""Labels out. The CSV and the JSON import again to the very same marks."""

import io
import json
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from analysis.events import Event
from analysis.frames import FrameTable
from analysis.label_formats.masks import NAME_COMMENT
from analysis.label_formats.model import COLUMNS
from analysis.label_formats.names import without_extension
from analysis.spreadsheet import csv_text

LabelledVideo = tuple[str, FrameTable, Sequence[Event]]
"""No events means that the video was reviewed and nothing happens."""

_UNSAFE_IN_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[. ]')
_WINDOWS_DEVICE = re.compile(r"^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", re.IGNORECASE)
_LONGEST_STEM_BYTES = 200


def labels_csv(videos: Iterable[LabelledVideo]) -> str:
    rows: list[Sequence[object]] = []
    for name, table, events in videos:
        quiet_row = [name, *[None] * (len(COLUMNS) - 1)]
        rows += [_row(name, table, event) for event in events] or [quiet_row]
    return csv_text(COLUMNS, rows)


def labels_json(videos: Iterable[LabelledVideo]) -> str:
    marks, quiet_videos = [], []
    for name, table, events in videos:
        marks += [dict(zip(COLUMNS, _row(name, table, event), strict=True)) for event in events]
        quiet_videos += [] if events else [name]
    return json.dumps({"marks": marks, "quiet_videos": quiet_videos}, indent=2) + "\n"


def frame_mask(table: FrameTable, events: Iterable[Event]) -> NDArray[np.uint8]:
    """1 on the frames of every event. An event with no end covers just its first frame."""
    mask = np.zeros(len(table), np.uint8)
    for event in events:
        mask[event.frame : (event.end_frame or event.frame) + 1] = 1
    return mask


def masks_zip(videos: Iterable[LabelledVideo]) -> bytes:
    packed = io.BytesIO()
    taken: Counter[str] = Counter()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, table, events in videos:
            member = zipfile.ZipInfo(f"{_free_stem(name, taken)}.npy")
            member.comment = NAME_COMMENT + name.encode()
            member.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(member, "w") as file:
                np.save(file, frame_mask(table, events))
    return packed.getvalue()


def _row(name: str, table: FrameTable, event: Event) -> list[object]:
    def time_s(frame: int | None) -> float | None:
        return None if frame is None else round(float(table.times_s[frame]), 6)

    start, end = event.frame, event.end_frame
    return [name, start, time_s(start), end, time_s(end), event.label, event.note]


def _free_stem(name: str, taken: Counter[str]) -> str:
    """Safe on any system, and unique also where letter case and accents' form are ignored."""
    stem = _UNSAFE_IN_FILE_NAME.sub("_", unicodedata.normalize("NFC", without_extension(name)))
    stem = _WINDOWS_DEVICE.sub("_", stem).encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    stem = stem or "_"
    while uses := taken[stem.casefold()]:
        taken[stem.casefold()] += 1
        stem = f"{stem} ({uses + 1})"
    taken[stem.casefold()] = 1
    return stem
