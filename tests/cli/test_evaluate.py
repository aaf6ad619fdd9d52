import json
import shutil

import pytest

from tests.reference import textbook
from tests.support import tritwatch, tritwatch_json

LABELS = (
    "video,time_s,label\nscatter.mp4,16,panic\nlate.mp4,0,fight\nlate.mp4,20,panic\nquiet.mp4,,\n"
)


@pytest.fixture
def folder(clips, tmp_path):
    for clip in clips.values():
        shutil.copy(clip, tmp_path)
    (tmp_path / "labels.csv").write_text(LABELS)
    return tmp_path


def arguments(folder, *flags):
    return "evaluate", folder, "--labels", folder / "labels.csv", *flags


def test_scores_per_video_and_pooled(folder):
    shutil.copy(folder / "quiet.mp4", folder / "unseen.mp4")
    report = tritwatch_json(*arguments(folder, "--protocol", "strict", "--after", 6))
    assert {video["video"]: video["onsets_s"] for video in report["videos"]} == {
        "late.mp4": [20],
        "quiet.mp4": [],
        "scatter.mp4": [16],
    }
    protocol = textbook.Protocol(2, 6, repeats_are_false=True)
    tallies = [textbook.score(v["alarms_s"], v["onsets_s"], protocol) for v in report["videos"]]
    assert [(v["tp"], v["fp"], v["fn"]) for v in report["videos"]] == tallies
    assert report["total"]["f1"] == textbook.pool(tallies).f1 > 0
    assert report["chance"]["midpoint_f1"] == 0
    assert [entry["video"] for entry in report["left_out"]] == ["unseen.mp4"]


def test_bad_videos_are_named_and_the_others_scored(folder):
    (folder / "empty.mp4").touch()
    (folder / "labels.csv").write_text(LABELS + "empty.mp4,1,\nabsent.mp4,1,\nlate.mp4,900,\n")
    result = tritwatch(*arguments(folder, "--json"))
    report = json.loads(result.stdout)
    assert result.returncode == 1
    assert [video["video"] for video in report["videos"]] == ["quiet.mp4", "scatter.mp4"]
    causes = {entry["video"]: entry["cause"] for entry in report["left_out"]}
    expected = {"absent.mp4": "not found", "empty.mp4": "0 bytes", "late.mp4": "900 s is outside"}
    assert causes.keys() == expected.keys()
    for video, cause in expected.items():
        assert cause in causes[video]
        assert f"{video} is left out. {causes[video]}" in result.stderr


def test_each_view_is_tuned_on_its_own_over_the_grid_given(folder):
    (folder / "side").mkdir()
    shutil.move(folder / "late.mp4", folder / "side")
    shutil.copy(folder / "scatter.mp4", folder / "again.mp4")
    (folder / "labels.csv").write_text(LABELS + "again.mp4,16,panic\n")
    (folder / "views.csv").write_text(
        "Video;View\nscatter;Front\nagain;front\nlate;side\nquiet;side"
    )
    flags = "--views", folder / "views.csv", "--grid", "T=1.5,7", "-L", 12
    report = tritwatch_json(*arguments(folder, "--tune", "leave-one-out", *flags))
    assert {group["tag"]: group["videos"] for group in report["groups"]} == {
        "front": ["again.mp4", "scatter.mp4"],
        "side": ["quiet.mp4", "side/late.mp4"],
    }
    chosen = {(v["settings"]["tolerance"], v["settings"]["length"]) for v in report["videos"]}
    assert chosen <= {(1.5, 12), (7, 12)}
    assert not report["optimistic"]
    assert report["tuned_on_all"]["total"]["f1"] >= report["total"]["f1"]


def test_the_table_calls_tuning_on_all_optimistic_and_shows_chance(folder):
    printed = tritwatch(*arguments(folder, "--tune", "all")).stdout
    for text in "scatter.mp4", "tuned on all (optimistic)", "midpoint", "Not better than chance:":
        assert text in printed


def test_labels_counted_at_another_rate(folder):
    (folder / "labels.csv").write_text("video,frame\nscatter.mp4,480\n")
    report = tritwatch_json(*arguments(folder, "--labels-fps", 30))
    assert report["videos"][0]["onsets_s"] == [16]


@pytest.mark.parametrize(
    ("labels", "flags", "cause"),
    [
        ("scatter.mp4,16", ["--tune", "leave-one-out"], "at least 2 reviewed videos, not 1"),
        ("scatter.mp4,0\nquiet.mp4,", ["--tune", "all"], "no reviewed video has one"),
        ("absent.mp4,1\nscatter.mp4,900", [], "labels.csv: Line 3: 900 s is outside"),
        ("other.mp4,1", [], "none of the videos that are labelled"),
        ("scatter.mp4,16", ["--fps", 0], "frame rate must be from 0.0001"),
        ("scatter.mp4,16", ["--fps", 1e-320], "frame rate must be from 0.0001"),
        ("scatter.mp4,16", ["--before", -1], "time before an onset"),
        ("scatter.mp4,16", ["--grid", "T=1"], "--grid needs --tune"),
        ("scatter.mp4,16", ["--tune", "all", "--grid", "speed=1"], "no setting 'speed'"),
        (
            "scatter.mp4,16",
            ["--tune", "all", "--counter", "flow", "--grid", f"T={','.join(map(str, range(201)))}"],
            "10,050 points; the limit is 10,000",
        ),
    ],
)
def test_bad_input_gets_one_line(folder, labels, flags, cause):
    (folder / "labels.csv").write_text(f"video,time_s\n{labels}\n")
    result = tritwatch(*arguments(folder, *flags))
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
