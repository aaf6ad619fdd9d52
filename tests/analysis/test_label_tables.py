from datetime import time, timedelta

import pytest

from analysis.label_formats import read_label_file
from tests.analysis.label_samples import ROWS, marks, read, refusal, xlsx
from tests.support import DATA

MARKS = [
    ("gate.mp4", None, 12.5, None, None, "panic"),
    ("gate.mp4", None, 75, None, None, "fight"),
    ("café.mp4", None, 3725.25, None, None, "panic"),
]
BODY = "gate.mp4,12.5,panic\ngate.mp4,75,fight\ncafé.mp4,3725.25,panic\nyard.mp4,,\n"
CLEAN = "video,time_s,label\n" + BODY


def with_times(first, second, third, separator=","):
    text = CLEAN.replace(",", separator)
    return text.replace("12.5", first).replace("75", second).replace("3725.25", third)


FORMS = {
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "markdown": "| video | time | label |\n|---|--:|---|\n"
    + "|"
    + "|\n|".join(line.replace(",", "|") for line in BODY.splitlines()),
    "code fence": f"```csv\n{CLEAN}```\n",
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "Excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": "Video start times\nVideo,time\n\n,,\n" + CLEAN,
    "units row": "Clip,Start,Type\n,(s),\n" + BODY,
    "camel case": "fileName,startTimeSec,eventType\n" + BODY,
    "wordy header": "Name of the video,Onset time (mm:ss),Anomaly class\n" + BODY,
    "clock pattern in header": "Video,Time (min:sec),Class\n" + BODY,
    "French header": "Vidéo,Début (s),Classe\n" + BODY,
    "words for nothing": CLEAN.replace("yard.mp4,,", "yard.mp4,No event,"),
    "grouped milliseconds": "video;ms;label\n"
    + with_times("12.500", "75000", "3.725.250", ";").partition("\n")[2],
    "repeated header": CLEAN.replace("café", "video,time_s,label\ncafé"),
    "footers": CLEAN + "\nTotal,3812.75,\n# checked, twice\nExported on 3 May 2026\n",
    "dash for nothing": CLEAN.replace("yard.mp4,,", "yard.mp4,-,normal"),
    "labels with a full stop": CLEAN.replace("fight", " Fight. "),
    "quoted decimal commas": with_times('"12,5"', "75", '"3725,25"'),
    "grouping points": with_times("12,5", "75", "3.725,25", ";"),
    "grouping spaces": with_times("12,5", "75", "3\xa0725,25", ";"),
    "grouping commas": with_times("12.5", "75", '"3,725.25"'),
    "clock with commas": with_times("00:00:12,500", "1:15", "62:05,25", ";"),
    "units in cells": with_times("12500 ms", "1.25 min", "1h 2m 5.25s"),
    "milliseconds": with_times("12500", "75000", "3725250").replace("time_s", "Time [ms]"),
    "fractions settle the unit": CLEAN.replace("time_s", "start"),
    "a quote that opens only at commas": 'Seen,"by;\n' + CLEAN.replace(",", ";"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    "utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "workbook": xlsx(
        [["Read me"]],
        [
            ["Incidents"],
            [],
            [None, "Video", "Onset", "Label"],
            [None, "gate.mp4", 12.5, "panic"],
            [None, "gate.mp4", time(0, 1, 15), "fight"],
            [None, "café.mp4", timedelta(seconds=3725.25), "panic"],
            [None, "yard.mp4"],
        ],
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it_reads_like_a_clean_one(form):
    found = read(FORMS[form])
    assert (marks(found), found.quiet_videos) == (MARKS, ("yard.mp4",))


@pytest.mark.parametrize("name", ["clean", "semicolons", "title_and_clock"])
def test_typed_files(name):
    found = read_label_file(DATA / "labels" / f"typed_{name}.csv")
    assert (marks(found), found.quiet_videos) == (MARKS, ("yard.mp4",))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["€5", "città", "ø", "Straße_süd", "élève à côté"])
def test_one_accented_word_is_decoded_right(name, encoding):
    assert read(f"video,frame\n{name},1\n".encode(encoding)).videos == [name]


def test_a_column_without_a_unit_is_asked_about():
    text = (DATA / "labels" / "typed_ambiguous.csv").read_text()
    error = refusal(text)
    assert error.needs == "unit"
    assert "'start'" in str(error)
    assert marks(read(text, unit="frames", fps=25))[0][1:3] == (375, 15)
    assert marks(read(text, unit="seconds"))[0][1:3] == (None, 375)


def test_an_end_shares_the_unit_of_its_start():
    assert marks(read("video,start frame,end\na,5,9")) == [("a", 5, None, 9, None, None)]


def test_offset_is_the_end_of_an_onset():
    assert marks(read("video,onset_s,offset_s\nmean street,5,9")) == [
        ("mean street", None, 5, None, 9, None)
    ]


def test_a_spoken_time_needs_no_seconds():
    assert [mark.time_s for mark in read("video,time\na,2m\na,1h 30min").marks] == [120, 5400]


def test_a_frame_rate_column_is_not_the_frame():
    found = read("video,frame rate,number of frames,frame no.\na,25,900,7")
    assert marks(found) == [("a", 7, None, None, None, None)]
    assert "'frame rate', 'number of frames'" in found.notices[0]


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("video,time_s\na,1.234", (None, 1.234)),
        ("video;time_s\na;1,234", (None, 1.234)),
        ("video;time_s\na;1.234\nb;2.5", (None, 1.234)),
        ("video;time_s\na;1.234\nb;2.345,5", (None, 1234)),
        ("video;frame\na;1.234", (1234, None)),
        ("video;frame\na;12.000\nb;7", (12000, None)),
        ('video,frame\na,"12,000"', (12000, None)),
        ("video,frame\na,12.000\nb,0.000", (12, None)),
    ],
)
def test_the_rest_of_the_table_settles_three_digits_after_a_mark(text, position):
    assert marks(read(text))[0][1:3] == position


def test_a_time_cell_without_seconds_is_read_as_excel_shows_it():
    data = xlsx([ROWS[0], ["a", time(1, 15)]], number_formats={"B2": "h:mm"})
    assert read(data).marks[0].time_s == 75


def test_a_formula_without_a_result_is_not_a_blank():
    assert "'=60+15' cannot be read" in str(refusal(xlsx([ROWS[0], ["a", "=60+15"]])))


def test_a_second_sheet_of_labels_is_named():
    assert read(xlsx(ROWS, ROWS)).notices == ("The sheet 'Page 1' was read, not 'Page 2'.",)


def test_a_label_without_a_position_is_pointed_out():
    assert (
        "Line 2 has the label 'panic' but no position"
        in read("video,frame,label\na,,panic").notices[0]
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("\ufeff", "empty"),
        ("video,time_s\n", "no marks"),
        ("a.mp4,12.5,panic", "header row"),
        ("video;time_s\na;3.725\nb;75", "Line 2, column 'time_s': '3.725' could be 3725"),
        ("video;time_s\na;3.725\nb;7,5", "could be 3725"),
        ('video,time_s\na,"3,725"', "could be 3725"),
        ("video,time_s,label\na,12,5,panic", "Line 2 has more cells"),
        ("video,time_s\na.mp4;12", "does not separate its cells"),
        ('video,time_s,note\na,1,"open\nb,2,', "Line 2 opens a quotation mark"),
        ("video,time_s\na,about 12", "'about 12' cannot be read"),
        ("video,time_s\na,1:75", "'1:75' cannot be read"),
        ("video,time_s\na,00:01:02:03", "cannot be read"),
        ("video,time_s\na,-3", "negative"),
        ("video,time_s\na,1e999", "finite"),
        ("video,frame\na,12.5", "not a whole frame"),
        ("video,frame,end_frame\na,9,5", "Line 2 ends before it starts"),
        ("video,frame,end_frame\na,,5", "Line 2 has an end but no start"),
        ("video,frame\na,1\n,2", "Line 3 names no video"),
        ("video,frame,Frame\na,1,2", "mean the same"),
        ("video,min,sec\na,1,15", "split over the columns 'min' and 'sec'"),
        ("video,frame\na\0b,1", "cannot be stored"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as XLSX or CSV"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(text, cause):
    message = str(refusal(text, name="marks.csv"))
    assert message.startswith("marks.csv: ")
    assert cause in message


def test_ranges_of_normal_footage_are_not_marks():
    found = read(
        "video,start_frame,end_frame,label\n"
        "a.mp4,0,9,normal\na.mp4,10,19,panic\na.mp4,20,29,Normal\nb.mp4,5,9,neutral\n"
    )
    assert marks(found) == [("a.mp4", 10, None, 19, None, "panic")]
    assert found.quiet_videos == ("b.mp4",)
    assert found.notices == ("Rows labelled as normal mark nothing: 3.",)


@pytest.mark.parametrize("heading", ["label", "is_anomaly"])
def test_a_row_for_every_frame_gives_a_mark_for_each_run(heading):
    rows = [
        f"{video},{frame},{state}\n"
        for video, states in (("a.mp4", "0011010"), ("b.mp4", "000"))
        for frame, state in enumerate(states)
    ]
    found = read(f"video,frame,{heading}\n" + "".join(rows))
    assert marks(found) == [("a.mp4", 2, None, 3, None, None), ("a.mp4", 5, None, 5, None, None)]
    assert found.quiet_videos == ("b.mp4",)


def test_a_row_for_every_second_gives_a_mark_for_each_run():
    states = ["normal"] * 10 + ["fight"] * 5 + ["panic"] * 10
    found = read("video,time_s,label\n" + "".join(f"a,{n},{s}\n" for n, s in enumerate(states)))
    assert marks(found) == [("a", None, 10, None, 14, "fight"), ("a", None, 15, None, 24, "panic")]


def test_class_zero_is_a_mark_among_ordinary_rows():
    found = read("video,frame,label\na,10,0\na,20,1\na,30,1\n")
    assert [(mark.frame, mark.label) for mark in found.marks] == [(10, "0"), (20, "1"), (30, "1")]


def test_an_export_keeps_a_class_named_normal():
    found = read("video,frame,time_s,end_frame,end_time_s,label,note\na,10,1,,,normal,\n")
    assert marks(found) == [("a", 10, 1, None, None, "normal")]
