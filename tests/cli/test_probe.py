import pytest

from tests.support import AWKWARD_VIDEOS, tritwatch, tritwatch_json


def test_json_gives_every_time_and_each_warning():
    result = tritwatch_json("probe", AWKWARD_VIDEOS / "gap.mp4")
    assert (result["frames"], result["width"], result["height"]) == (100, 320, 240)
    assert result["duration_s"] == pytest.approx(8)
    assert result["times_s"][49:51] == pytest.approx([1.96, 6])
    assert result["warnings"] == [
        "recording_gap: The recording has a gap: 4.0 s after frame 49 (0:01.96)."
    ]


def test_a_missing_rate_is_asked_for():
    path = AWKWARD_VIDEOS / "frames_jpeg.zip"
    result = tritwatch_json("probe", path)
    assert (result["frames"], result["times_s"], result["duration_s"]) == (45, None, None)
    assert "--fps" in result["warnings"][0]
    result = tritwatch_json("probe", path, "--fps", 10)
    assert (result["duration_s"], result["warnings"]) == (4.5, [])


def test_table():
    result = tritwatch("probe", AWKWARD_VIDEOS / "truncated_with_moov.mp4")
    assert result.stdout.split()[-5:] == ["77", "320x240", "h264", "3.080", "25.000"]
    assert "cut short" in result.stderr


def test_bad_input_is_one_line():
    result = tritwatch("probe", AWKWARD_VIDEOS / "empty.mp4")
    assert result.returncode == 1
    assert result.stderr == "tritwatch: empty.mp4 is empty (0 bytes).\n"
