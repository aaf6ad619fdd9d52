import pytest

from tests.support import AWKWARD_VIDEOS, tritwatch, tritwatch_json


@pytest.fixture
def counts_file(tmp_path):
    """A lone miscount at row 20 and a lasting fall at row 60, ten frames a row."""
    counts = [14] * 20 + [22] + [14] * 39 + [5] * 20
    path = tmp_path / "gate.csv"
    path.write_text("frame,count\n" + "".join(f"{10 * n},{c}\n" for n, c in enumerate(counts)))
    return path


def test_a_counts_file_implies_the_trit_detector(counts_file):
    found = tritwatch_json("detect", counts_file, "--fps", 20)
    assert [(alarm["time_s"], alarm["frame"]) for alarm in found["alarms"]] == [
        (10.5, 210),
        (30.5, 610),
    ]
    assert found["time_in_alarm"] == (13 + 12) / 66


@pytest.mark.parametrize(
    ("flags", "frames"),
    [
        (["-T", 8, "-L", 10, "-W", 1, "--threshold", 0.9], [600]),
        (["--quiet-bins", "small"], [620]),
        (["--quiet-bins", "13,31,37,39"], [610]),
        (["--direction", "break-up"], [210]),
    ],
)
def test_flags_change_the_settings(counts_file, flags, frames):
    found = tritwatch_json("detect", counts_file, "--fps", 20, *flags)
    assert [alarm["frame"] for alarm in found["alarms"]] == frames


def test_the_table_explains_each_alarm(counts_file):
    printed = tritwatch("detect", counts_file, "--fps", 20).stdout
    assert "Groups fell from 14 to 5 in 0.5 s" in printed
    assert "Alarms: 2. Time in alarm: 37.9%" in printed


def test_a_video_gives_the_alarms_of_its_own_counts(clips, tmp_path):
    counted = tritwatch_json("count", clips["scatter"], "--counter", "blobs", "-F", 3)
    rows = zip(counted["times_s"], counted["counts"]["blobs"], strict=True)
    path = tmp_path / "counts.csv"
    path.write_text("time_s,count\n" + "".join(f"{time_s},{count}\n" for time_s, count in rows))
    on_video = tritwatch_json("detect", clips["scatter"], "--counter", "blobs", "-F", 3, "-T", 2)
    on_counts = tritwatch_json("detect", path, "-T", 2)
    assert on_video["alarms"]
    assert on_video["alarms"] == [a | {"frame": 3 * a["frame"]} for a in on_counts["alarms"]]


def test_the_default_detector_finds_a_scatter(clips):
    found = tritwatch_json("detect", clips["scatter"])
    assert found["detector"] == "surge"
    assert 16 <= found["alarms"][0]["time_s"] <= 21


def test_a_rate_may_be_a_fraction(counts_file):
    found = tritwatch_json("detect", counts_file, "--fps", "30000/1001")
    assert found["alarms"][0]["time_s"] == pytest.approx(7.007)


def test_a_counter_beside_surge_is_only_a_warning():
    video = AWKWARD_VIDEOS / "single_frame.mp4"
    result = tritwatch("detect", video, "--detector", "surge", "--counter", "flow")
    assert result.returncode == 0
    assert "--counter has no effect" in result.stderr


def test_a_short_video_is_a_warning():
    result = tritwatch("detect", AWKWARD_VIDEOS / "single_frame.mp4", "--detector", "trit")
    assert result.returncode == 0
    assert "single_frame.mp4: Too short" in result.stderr
    assert "Alarms: 0. Time in alarm: -" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.mp4", "-L", 4], "L is 4 and W is 2"),
        (["absent.mp4", "--counter", "manual"], "no counter 'manual'"),
        (["absent.mp4", "--detector", "magic"], "no detector 'magic'"),
        (["absent.mp4", "--detector", "surge", "-T", 2], "--tolerance is an option of the trit"),
        (["absent.csv", "--detector", "surge"], "surge needs the video itself"),
        (["absent.mp4"], "absent.mp4 does not exist"),
        ([AWKWARD_VIDEOS / "raw_no_rate.h264"], "raw_no_rate.h264: The file does not state"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    result = tritwatch("detect", *arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
