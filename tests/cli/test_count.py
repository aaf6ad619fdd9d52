import pytest

from analysis.sources import DEFAULT_COUNTER
from tests.support import AWKWARD_VIDEOS, tritwatch, tritwatch_json


def test_json_has_one_count_for_each_counter_and_sample(clips):
    result = tritwatch_json("count", clips["scatter"], "--counter", "blobs, flow,cascade")
    assert result["times_s"] == pytest.approx([sample * 2 / 3 for sample in range(36)], abs=1e-4)
    assert list(result["counts"]) == ["blobs", "flow", "cascade"]
    assert {len(counts) for counts in result["counts"].values()} == {36}
    assert max(result["counts"]["blobs"][24:]) > 1.5 * result["counts"]["blobs"][20]
    assert result["seconds"] > 0


@pytest.mark.parametrize("sampling", [("--period", "5"), ("-F", "30")])
def test_the_table_follows_the_sampling(clips, sampling):
    header, *rows = map(
        str.split, tritwatch("count", clips["quiet"], *sampling).stdout.splitlines()
    )
    assert header == ["frame", "time_s", DEFAULT_COUNTER]
    assert [row[0] for row in rows] == ["0", "30", "60", "90"]


def test_a_file_without_a_rate_takes_the_one_given():
    result = tritwatch_json("count", AWKWARD_VIDEOS / "raw_no_rate.h264", "--fps", 3)
    assert result["frames"][:3] == [0, 2, 4]


def test_warnings_stay_out_of_the_output():
    result = tritwatch("count", AWKWARD_VIDEOS / "gap.mp4")
    assert result.stderr.startswith("warning: gap.mp4: ")
    assert result.stdout.startswith("frame")


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("text.mp4", [], "text.mp4"),
        ("raw_no_rate.h264", [], "raw_no_rate.h264"),
        ("gap.mp4", ["--counter", "motion"], "no counter 'motion'"),
        ("gap.mp4", ["--period", "0"], "period"),
    ],
)
def test_bad_input_gets_one_line(file, options, cause):
    result = tritwatch("count", AWKWARD_VIDEOS / file, *options)
    [line] = result.stderr.splitlines()
    assert cause in line
    assert (result.returncode, result.stdout) == (1, "")
