from pathlib import Path

import pytest

from analysis.count_files import is_count_file, place_counts, read_count_file, read_counts
from analysis.errors import InputError, UnansweredError
from analysis.frames import FrameTable
from tests.analysis.label_samples import xlsx
from tests.support import public_data

FORMS = {
    "clean": b"time_s,count\n10,3\n10.5,0\n11,1200\n",
    "semicolons": b"Gate;\n\nTime (s);Number of people\n10;3\n10,5;0\n11;1 200\n;\n",
    "clock and units": b"Groups\tTime\n3 groups\t0:10\n0\t0:10.5\n1200\t11 s\n",
    "grouping commas": b'time,count\n10,3\n10.5,0\n11,"1,200"\n',
    "footers": b"time,count\n10,3\n10.5,0\n11,1200\nTotal,1203\nCounted on 3 May\n",
    "newest first": b"time,count\n11,1200\n10.5,0\n10,3\n",
    "numpy": b"# time_s,count\n1.0e+01,3.0e+00\n1.05e+01,0.0e+00\n1.1e+01,1.2e+03\n",
    "utf-16": "video,time_s,count\na,10,3\na,10.5,0\na,11,1200\n".encode("utf-16"),
    "workbook": xlsx([["Seconds", "Count"], [10, 3], [10.5, 0], [11, 1200]]),
}


def counts(text, **options):
    return read_counts(text.encode(), "counts.csv", **options)


def placed(text):
    return place_counts(text.encode(), "counts.csv", "gate.mp4", FrameTable.at_rate(100, 10))


@pytest.mark.parametrize("form", FORMS)
def test_counts_as_people_save_them(form):
    signals = read_counts(FORMS[form], "counts")
    assert signals.times_s.tolist() == [10, 10.5, 11]
    assert signals.counts.tolist() == [3, 0, 1200]
    assert (signals.frames.tolist(), signals.footage_s) == ([0, 1, 2], 1.5)


def test_frames_need_a_rate_and_gaps_are_found():
    text = "frame,count\n10,1\n20,2\n30,3\n500,4\n510,5\n"
    with pytest.raises(UnansweredError, match="frame rate"):
        counts(text)
    signals = counts(text, fps=10)
    assert signals.frames.tolist() == [10, 20, 30, 500, 510]
    assert signals.samples_after_gaps.tolist() == [3]
    assert (signals.last_frame_s, signals.footage_s) == (51, 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time_s,count\n0,1\n1,\n2,1", "Line 3 has no count"),
        ("time_s,count\n0,1\n,2", "Line 3 has a count but no time"),
        ("time_s,count\n0,1\n0,2", "Lines 2 and 3 both count 0 s"),
        ("time_s,count\n0,-1", "negative"),
        ("time_s,count\n0,many", "'many' cannot be read"),
        ("time_s,count\n0,1:30", "not a count"),
        ("start,count\n10,1", "frames or seconds"),
        ("video,time_s,count\na,0,1\nb,0,1", "2 videos"),
        ("count\n1\n2", "time_s or frame"),
        ("time_s,count\n", "no counts"),
    ],
)
def test_a_doubtful_series_is_refused(text, cause):
    with pytest.raises(InputError, match=f"^counts.csv: .*{cause}"):
        counts(text)


def test_manual_counts_take_their_videos_rows_and_skip_blanks():
    text = "video,time_s,count\nGate,2,0\nyard,2,9\nGate,1,4\nGate,3,\nGate,1,4"
    assert placed(text) == {10: 4, 20: 0}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("frame,count\n100,1", "Line 2: frame 100 is outside the video"),
        ("frame,count\n1,1.5", "not a whole number"),
        ("frame,count\n1,1\n1,2", "Line 3: frame 1 already has the count 1"),
        ("frame,count\n1,", "Every count is blank"),
        ("video,frame,count\nyard,1,1", "no rows for 'gate.mp4'"),
    ],
)
def test_doubtful_manual_counts_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        placed(text)


def test_count_files_are_told_from_videos_by_extension():
    assert [is_count_file(Path(name)) for name in ("a.CSV", "a.xlsx", "a.mp4")] == [
        True,
        True,
        False,
    ]


def test_a_published_series_with_gaps():
    signals = read_count_file(public_data("counts/eth_groups.csv"), fps=15)
    assert (len(signals), signals.frames[0], signals.times_s[0]) == (1448, 780, 52)
    assert len(signals.stretches) > 1


def test_a_rate_gives_the_frames_of_a_file_with_only_times():
    text = "time_s,count\n0,1\n0.667,1\n1.333,1\n"
    assert counts(text, fps=30).frames.tolist() == [0, 20, 40]
    assert counts(text).frames.tolist() == [0, 1, 2]
