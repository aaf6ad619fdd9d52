"""The untouched defaults on real footage, through the command."""

import csv
import statistics

import pytest

from tests.support import public_data, tritwatch_json

MED_PANICS = [f"{number:03}.mp4" for number in range(1, 12)]
MED_NORMAL = [f"{number:03}.mp4" for number in range(21, 25)]


def evaluate(name, labels=None):
    folder = public_data(name)
    labels = labels or folder / "labels.csv"
    return tritwatch_json("evaluate", folder, "--labels", labels, "--protocol", "strict")


@pytest.fixture
def evaluate_med(tmp_path):
    def evaluated(videos, label):
        with (public_data("med") / "labels.csv").open(newline="") as file:
            heading, *rows = csv.reader(file)
        with (tmp_path / "labels.csv").open("w", newline="") as file:
            kept = (row for row in rows if row[0] in videos and row[-1] == label)
            csv.writer(file).writerows([heading, *kept])
        return evaluate("med", tmp_path / "labels.csv")

    return evaluated


def test_nearly_all_sudden_onsets_are_found_within_two_seconds(evaluate_med):
    videos = evaluate_med(MED_PANICS, "panic")["videos"] + evaluate("umn")["videos"]
    delays_s = [
        min(alarm_s - onset_s for alarm_s in video["alarms_s"] if alarm_s >= onset_s - 2)
        for video in videos
        for onset_s in video["onsets_s"]
        if video["tp"]
    ]
    assert len(videos) == 19
    assert len(delays_s) >= 17
    assert statistics.median(delays_s) <= 2


def test_normal_footage_stays_quiet(evaluate_med):
    results = evaluate_med(MED_NORMAL, ""), evaluate("normal")
    assert sum(len(result["videos"]) for result in results) == 6
    assert sum(result["total"]["fp"] for result in results) <= 1
    assert all(result["total"]["time_in_alarm"] < 0.02 for result in results)
