from tests.support import DATA, tritwatch, tritwatch_json

LABELS = DATA / "labels"


def test_json_has_null_where_the_file_does_not_say():
    found = tritwatch_json("labels", LABELS / "typed_semicolons.csv")
    assert found["quiet_videos"] == ["yard.mp4"]
    assert found["marks"][2] == {
        "video": "café.mp4",
        "frame": None,
        "time_s": 3725.25,
        "end_frame": None,
        "end_time_s": None,
        "label": "panic",
        "note": None,
    }


def test_a_doubt_names_the_flag_that_settles_it():
    path = LABELS / "typed_ambiguous.csv"
    refused = tritwatch("labels", path)
    assert refused.returncode != 0
    [line] = refused.stderr.splitlines()
    assert "typed_ambiguous.csv" in line
    assert "--unit" in line
    mark = tritwatch_json("labels", path, "--unit", "frames", "--fps", 25)["marks"][0]
    assert (mark["frame"], mark["time_s"]) == (375, 15)


def test_the_table_keeps_escape_codes_from_the_terminal(tmp_path):
    path = tmp_path / "marks.csv"
    path.write_text("video,frame,note\ngate.mp4,7,\x1b[2Jwiped\nyard.mp4,,\n")
    output = tritwatch("labels", path).stdout
    assert r"\x1b[2Jwiped" in output
    assert "Reviewed, nothing happens: yard.mp4" in output
