"""`add` and `export` on an installation whose server is not running."""

import csv
import io
import json
import shutil

import pytest

from tests.installation import Installation
from tests.support import AWKWARD_VIDEOS

PROJECT = ["--project", "North gate"]
ADD = [*PROJECT, "--owner", "owner", "--json"]


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("commands"))
    installation.add_accounts("owner")
    return installation


@pytest.fixture(scope="module")
def added(installation, clips):
    folder = installation.folder / "footage"
    folder.mkdir()
    for path in (
        clips["scatter"],
        *(AWKWARD_VIDEOS / n for n in ("text.mp4", "empty.mp4", "raw_no_rate.h264")),
    ):
        shutil.copy(path, folder)
    (folder / "labels.csv").write_text("video,frame,label\nscatter.mp4,96,panic\n")
    return installation.run("add", folder, *ADD, "--labels", folder / "labels.csv", check=False)


def exported(installation, *arguments):
    return list(
        csv.DictReader(io.StringIO(installation.run("export", *arguments, *PROJECT).stdout))
    )


def test_each_bad_file_is_named_and_the_others_go_on(added):
    states = {video["name"]: video["state"] for video in json.loads(added.stdout)["videos"]}
    assert states == dict.fromkeys(["empty.mp4", "raw_no_rate.h264", "text.mp4"], "failed") | {
        "scatter.mp4": "ready"
    }
    assert added.returncode == 1
    for cause in "empty.mp4 is empty", "does not state its frame rate", "text.mp4 is not a video":
        assert cause in added.stderr


def test_a_file_is_not_added_twice_but_a_missing_rate_can_be_given(installation, added, clips):
    paths = clips["scatter"], AWKWARD_VIDEOS / "raw_no_rate.h264"
    videos = json.loads(installation.run("add", *paths, *ADD, "--fps", 12.5, "--wait").stdout)[
        "videos"
    ]
    assert [(video["added"], video["state"]) for video in videos] == [(False, "ready")] * 2


def test_labels_alarms_and_scores_agree(installation, added):
    (label,) = exported(installation, "labels")
    assert (label["video"], label["frame"], float(label["time_s"])) == ("scatter.mp4", "96", 16)
    (alarm,) = exported(installation, "alarms")
    assert (alarm["outcome"], float(alarm["time_s"])) == (
        "hit",
        pytest.approx(int(alarm["frame"]) / 6),
    )
    pooled = exported(installation, "scores", "--detector", "surge")[-1]
    assert float(pooled["median_delay_s"]) == pytest.approx(float(alarm["time_s"]) - 16, abs=1e-5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["export", "labels", "--project", "Nowhere"], "no project 'Nowhere'"),
        (["add", "a.mp4", *PROJECT, "--owner", "outsider"], "no account 'outsider'"),
    ],
)
def test_an_unknown_name_gets_one_line(installation, arguments, cause):
    result = installation.run(*arguments, check=False)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr


def test_labels_follow_a_file_that_is_stored_under_another_name(installation, clips, tmp_path):
    elsewhere = ["--project", "Two days", "--owner", "owner"]
    shutil.copy(clips["quiet"], tmp_path / "scatter.mp4")
    (tmp_path / "labels.csv").write_text("video,frame\nscatter.mp4,7\n")
    installation.run("add", clips["scatter"], *elsewhere)
    installation.run("add", tmp_path, *elsewhere, "--labels", tmp_path / "labels.csv")
    assert "scatter (2).mp4,7," in installation.run("export", "labels", *elsewhere).stdout
