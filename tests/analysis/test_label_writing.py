import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.events import Event
from analysis.frames import FrameTable
from analysis.label_formats.placing import place
from analysis.label_formats.writing import frame_mask, labels_csv, labels_json, masks_zip
from analysis.spreadsheet import csv_text
from tests.analysis.label_samples import members, read

TABLE = FrameTable.at_rate(6, 25)
TRICKY = [
    "=1+1",
    "'=1",
    "'",
    "''",
    "-",
    "@",
    "# ",
    " ",
    "\n",
    "\r",
    ",",
    ";",
    '"',
    "\t",
    "Total",
    "é",
]
TEXTS = st.lists(
    st.sampled_from(TRICKY) | st.characters(exclude_categories=["Cs"], exclude_characters="\0"),
    max_size=4,
).map("".join)


@st.composite
def labelled_videos(draw):
    videos = []
    for name in draw(st.lists(TEXTS, min_size=1, max_size=3, unique=True)):
        steps_s = draw(st.lists(st.sampled_from([0, 0.0004, 1001 / 30000, 1.234, 900]), max_size=8))
        times_s = np.cumsum([0.0, *steps_s])
        frames = st.integers(0, len(times_s) - 1)
        events = [
            Event(frame, None if end is None else max(frame, end), label, note)
            for frame, end, label, note in draw(
                st.lists(st.tuples(frames, st.none() | frames, TEXTS, TEXTS), max_size=3)
            )
        ]
        in_order = sorted(dict.fromkeys(events), key=lambda event: event.frame)
        videos.append((f"{name}.mp4", FrameTable(times_s, times_s[-1] + 0.04), in_order))
    return videos


def imported(content, videos):
    return place(read(content), {name: table for name, table, _ in videos}).events


@pytest.mark.parametrize("export", [labels_csv, labels_json])
@given(labelled_videos())
def test_an_export_imports_to_the_same_marks(export, videos):
    assert imported(export(videos), videos) == {name: events for name, _, events in videos}


def test_the_csv_has_frames_and_times():
    assert labels_csv([("a", TABLE, [Event(1, 2, "panic")]), ("b", TABLE, [])]).splitlines() == [
        "video,frame,time_s,end_frame,end_time_s,label,note",
        "a,1,0.04,2,0.08,panic,",
        "b,,,,,,",
    ]


def test_formulas_stay_text_and_numbers_stay_numbers():
    text = csv_text(
        ["=head"], [["=1+1", "+1", "-1", "@x", "\t=1", "a=b", -1, np.float64(-0.5), None]]
    )
    assert list(csv.reader(io.StringIO(text))) == [
        ["'=head"],
        ["'=1+1", "'+1", "'-1", "'@x", "'\t=1", "a=b", "-1", "-0.5", ""],
    ]


def test_a_mask_includes_the_last_frame():
    mask = frame_mask(TABLE, [Event(0, 0), Event(2, 3), Event(5)])
    assert (mask.tolist(), mask.dtype) == ([1, 0, 1, 1, 0, 1], np.uint8)


def test_masks_get_safe_unique_names_and_import_again():
    names = ["gate.mp4", "Gate.avi", "../up.mp4", "con.mp4", "é" * 200]
    videos = [(name, TABLE, [Event(1, 3)]) for name in names] + [("yard.mp4", TABLE, [])]
    data = masks_zip(videos)
    stems = ["gate", "Gate (2)", "_._up", "_con", "é" * 100, "yard"]
    assert list(members(data)) == [f"{stem}.npy" for stem in stems]
    assert np.load(io.BytesIO(data))["gate"].tolist() == [0, 1, 1, 1, 0, 0]
    assert imported(data, videos) == {name: events for name, _, events in videos}
