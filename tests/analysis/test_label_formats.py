import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import InputError
from analysis.frames import FrameTable
from analysis.label_formats import read_label_file
from analysis.label_formats.placing import place
from tests.analysis import label_samples as samples
from tests.analysis.label_samples import marks, npy, read, refusal, studio_task, zipped
from tests.support import public_data


def ranges(label_file):
    return [(mark.video, mark.frame, mark.end_frame, mark.label) for mark in label_file.marks]


def published(name, **options):
    return read_label_file(public_data(f"label-files/{name}"), **options)


def test_med():
    found = read(samples.MED)
    assert ranges(found) == [
        ("video01", 10, 29, "obstacle"),
        ("video01", 30, 59, "panic"),
        ("video01", 90, 99, "fight"),
    ]
    assert found.quiet_videos == ("video02",)
    assert found.frame_counts == {"video01": 100, "video02": 50}


@given(st.lists(st.tuples(st.integers(1, 30), st.integers(1, 30), st.integers(0, 5))))
def test_med_lines_overwrite_as_they_do_in_an_array(assignments):
    script = "v = zeros(1,30);" + "".join(f"v(1,{a}:{b})={value};" for a, b, value in assignments)
    classes = [None, "panic", "fight", "congestion", "obstacle", None]
    expected, found = np.full(30, None), np.full(30, None)
    for first, last, value in assignments:
        expected[first - 1 : last] = classes[value]
    for _, first, last, label in ranges(read(script)):
        assert first == 0 or found[first - 1] != label
        found[first : last + 1] = label
    assert found.tolist() == expected.tolist()


def test_ucsd():
    found = read(samples.UCSD)
    assert [each[:3] for each in ranges(found)] == [
        ("Test001", 4, 8),
        ("Test001", 13, 19),
        ("Test003", 0, 2),
        ("Test003", 7, 7),
    ]
    assert found.quiet_videos == ("Test002",)


def test_ucf_crime():
    found = read(samples.UCF_CRIME)
    assert ranges(found) == [("Riot001.mp4", 10, 19, "Riot"), ("Riot001.mp4", 30, 39, "Riot")]
    assert found.quiet_videos == ("Calm001.mp4",)


def test_xd_violence():
    found = read(samples.XD_VIOLENCE)
    assert [each[1:] for each in ranges(found)] == [
        (0, 9, "fighting, explosion"),
        (20, 20, "fighting, explosion"),
    ]
    assert found.quiet_videos == ("A.Film.1999__#2_label_A",)


def test_a_bare_list_of_numbers_needs_its_format_named():
    assert refusal("gate.mp4 10 20\n").needs == "format"
    assert ranges(read("gate.mp4 10 20\n", format="xd-violence")) == [("gate.mp4", 10, 19, None)]


@pytest.mark.parametrize("dtype", [bool, "u1", ">i4", float])
def test_a_mask_is_named_after_its_video(dtype):
    found = read(npy(np.array([[1], [0], [1], [1]], dtype)), "01_02.npy")
    assert ranges(found) == [("01_02", 0, 0, None), ("01_02", 2, 3, None)]
    assert found.frame_counts == {"01_02": 4}


def test_a_zip_of_masks():
    files = {"m/a.npy": npy([0, 1]), "m/b.npy": npy([0]), "__MACOSX/._a.npy": "", "read me": ""}
    found = read(zipped(files))
    assert (ranges(found), found.quiet_videos) == ([("m/a", 1, 1, None)], ("m/b",))


def test_label_studio_slots_are_times():
    assumed, told = read(samples.LABEL_STUDIO), read(samples.LABEL_STUDIO, fps=12)
    assert marks(assumed) == [("gate.mp4", None, 2, None, 3, "Run")]
    assert "default, 24" in assumed.notices[0]
    assert marks(told) == [("gate.mp4", None, 4, None, 6, "Run")]
    assert (told.quiet_videos, told.notices) == (("yard.mp4",), ())


def test_label_studio_tasks_that_nobody_finished_are_not_quiet():
    tasks = [
        studio_task("/data/local-files/?d=films/north%20gate.mp4", (1, 1)),
        studio_task("skipped.mp4", was_cancelled=True),
        {"data": {"video": "untouched.mp4"}, "annotations": []},
    ]
    assert read(json.dumps(tasks)).videos == ["north gate.mp4"]


def test_label_studio_keeps_the_prefixes_of_two_uploads_with_one_name():
    names = ["0a1b2c3d-gate.mp4", "ffffffff-gate.mp4"]
    assert read(json.dumps([studio_task(name, (1, 2)) for name in names])).videos == names


def test_label_studio_json_min():
    value = {"ranges": [{"start": 25, "end": 49}], "timelinelabels": ["Run"]}
    task = {"video": "gate.mp4", "annotation_id": 1, "videoLabels": [value]}
    assert marks(read(json.dumps([task]))) == [("gate.mp4", None, 1, None, 2, "Run")]


def test_boris_pairs_each_subjects_starts_and_stops():
    found = read(samples.BORIS_TABULAR)
    assert [(mark.time_s, mark.end_time_s, mark.label) for mark in found.marks] == [
        (1, 3, "run"),
        (2, 4, "run"),
        (3.5, None, "fall"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        samples.BORIS_TABULAR.replace(",", "\t").replace(".0", ",0").replace(".5", ",5"),
        samples.BORIS_TABULAR + "Total,,,,,,,\n",
    ],
    ids=["decimal commas", "a total"],
)
def test_boris_as_a_spreadsheet_saves_it(text):
    assert marks(read(text)) == marks(read(samples.BORIS_TABULAR))


def test_a_boris_stop_is_no_onset_without_the_subjects_column():
    text = "Time,Media file path,Behavior,Status\n1.0,a,run,START\n3.0,a,run,STOP\n"
    assert marks(read(text)) == [("a", None, 1, None, 3, "run")]


def test_boris_aggregated():
    assert marks(read(samples.BORIS_AGGREGATED)) == [
        ("gate.mp4", None, 1.25, None, 3, "run"),
        ("yard.mp4", None, 4, None, None, "fall"),
    ]


def test_a_plain_json_list_of_rows():
    found = read('[{"File": "a", "Time": "1:15"}, {"File": "b"}]')
    assert (marks(found), found.quiet_videos) == ([("a", None, 75, None, None, None)], ("b",))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("v = zeros(1,9);\nsystem('ls');", "Line 2 (\"system('ls')\") is not a label"),
        ("v = zeros(1,9); v(1,2:3)=8;", "class 8"),
        ("v = zeros(1,9); v(1,0:3)=1;", "counts from 1"),
        ("T{1}.gt_frame = [1:2:9];", "is not a label"),
        (samples.UCF_CRIME + "Cut.mp4 Riot 1 2 3", "Line 3 has an odd count"),
        (npy([0, 0.5]), "frame 1 is 0.5"),
        (npy(np.zeros((2, 3, 3))), "one number for each frame"),
        (npy(np.array([None])), "not object"),
        (npy([0, 1, 1])[:-3], "cut short"),
        (zipped({"a.txt": ""}), "no .npy masks"),
        (samples.BORIS_AGGREGATED.replace("two", "one"), "joins several videos"),
        ("Player #1,hall.mp4\n" + samples.BORIS_TABULAR, "joins several videos"),
        (samples.BORIS_TABULAR.replace("(s),0.0", "(s),2.5"), "time offset"),
        (samples.BORIS_TABULAR.replace("left,run,,START", "x,run,,START"), "STOP that has no"),
        (samples.LABEL_STUDIO.replace('"ranges"', '"sequence"'), "Only timeline labels"),
        ('{"marks": [}', "broken at line 1"),
        ('{"images": []}', "neither"),
        ('[{"video": "a", "time_s": NaN}]', "Mark 1, column 'time_s'"),
        ('[{"video": "\\ud800", "frame": 1}]', "cannot be stored"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "binary",
)
def test_a_faulty_file_is_refused_with_its_cause(content, cause):
    assert cause in str(refusal(content))


@pytest.mark.parametrize(
    ("name", "count", "quiet", "first"),
    [
        ("med.m", 39, 4, ("video01", 829, 1514, "obstacle")),
        ("ucsd_ped2.m", 12, 0, ("Test001", 60, 179, None)),
        ("ucf_crime.txt", 156, 150, ("Abuse028_x264.mp4", 164, 239, "Abuse")),
        ("xd_violence.txt", 1238, 0, (0, 1516, "riot")),
        ("01_0014.npy", 1, 0, ("01_0014", 154, 229, None)),
        ("04_0001.npy", 4, 0, ("04_0001", 0, 168, None)),
    ],
)
def test_published_files(name, count, quiet, first):
    found = published(name)
    assert (len(found.marks), len(found.quiet_videos)) == (count, quiet)
    assert ranges(found)[0][-len(first) :] == first


def test_published_boris_files():
    found = published("boris_tabular.csv")
    assert (len(found.marks), found.marks[0].time_s, found.marks[0].end_time_s) == (4, 3.3, 7.75)
    with pytest.raises(InputError, match="clock runs on"):
        published("boris_aggregated.tsv")


def test_a_real_label_studio_export_lands_on_the_right_frames():
    videos = {f"h264_{fps}fps.mp4": FrameTable.at_rate(1500, fps) for fps in (25, 30)}
    placed = place(published("label_studio.json", fps=24), videos)
    assert [placed.events[name][0].frame for name in videos] == [519, 623]
