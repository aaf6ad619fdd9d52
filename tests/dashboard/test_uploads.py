import json
from base64 import b64encode

import pytest

from analysis.limits import MAX_UPLOAD_BYTES
from dashboard.jobs.models import Job
from dashboard.projects.access import create_project
from dashboard.videos.models import Upload, Video
from tests.dashboard.conftest import run_jobs
from tests.support import AWKWARD_VIDEOS

EXPECTED = json.loads((AWKWARD_VIDEOS / "expected.json").read_text(encoding="utf-8"))["files"]
WORDS_OF_CAUSE = {
    "incomplete_file": "incomplete",
    "no_video_stream": "no video",
    "empty_file": "empty",
    "not_a_video": "not a video",
}
SCRIPT = {"X-Requested-With": "fetch"}


def begin(client, project, name, size):
    headers = {
        "Upload-Length": size,
        "Upload-Metadata": f"filename {b64encode(name.encode()).decode()}",
    }
    return client.post(
        f"/projects/{project.pk}/uploads/", headers={k: str(v) for k, v in headers.items()} | SCRIPT
    )


def patch(client, url, offset, chunk):
    headers = {"Upload-Offset": str(offset)} | SCRIPT
    return client.patch(url, chunk, "application/offset+octet-stream", headers=headers)


def upload(client, project, name, content):
    url = begin(client, project, name, len(content))["Location"]
    assert patch(client, url, 0, content).status_code == 204
    return client.get(url).json()


def test_an_upload_resumes_where_it_stopped_and_the_original_is_kept(owner, project, clips):
    content = clips["quiet"].read_bytes()
    url = begin(owner, project, "gate.mp4", len(content))["Location"]
    patch(owner, url, 0, content[:1000])
    assert not Video.objects.exists()
    assert patch(owner, url, 0, content[:1000]).status_code == 409
    assert owner.head(url)["Upload-Offset"] == "1000"
    patch(owner, url, 1000, content[1000:])
    run_jobs()
    video = Video.objects.get()
    assert (video.name, video.state, video.original.read_bytes()) == ("gate.mp4", "ready", content)


def test_repeating_the_last_request_adds_nothing(owner, project):
    url = begin(owner, project, "a.mp4", 3)["Location"]
    patch(owner, url, 0, b"abc")
    assert patch(owner, url, 0, b"abc").status_code == 409
    assert owner.head(url)["Upload-Offset"] == "3"
    assert owner.get(url).json() == {"video": "a.mp4", "duplicate": False}
    assert Video.objects.count() == Job.objects.count() == 1


def test_an_upload_cut_off_after_its_last_byte_is_finished_on_resuming(owner, project):
    url = begin(owner, project, "a.mp4", 3)["Location"]
    Upload.objects.get().path.write_bytes(b"abc")
    Upload.objects.update(received_bytes=3)
    assert owner.head(url)["Upload-Offset"] == "3"
    assert Video.objects.get().original.read_bytes() == b"abc"


def test_the_same_content_is_stored_once(owner, project, media, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        upload(owner, project, "a.mp4", b"abc")
    assert upload(owner, project, "b.mp4", b"abc") == {"video": "a.mp4", "duplicate": True}
    elsewhere = create_project(owner.user, "South gate")
    assert upload(owner, elsewhere, "c.mp4", b"abc") == {"video": "c.mp4", "duplicate": False}
    assert [path.name for path in media.glob("*/**/*") if path.is_file()] == ["original"]


def test_other_content_under_the_same_name_is_told_apart(owner, project):
    upload(owner, project, "a.mp4", b"abc")
    assert upload(owner, project, "a.mp4", b"xyz")["video"] == "a (2).mp4"


@pytest.mark.parametrize("name", ["../../a.mp4", "C:\\clips\\a.mp4", " a\x00.mp4\n"])
def test_a_name_is_only_a_name(owner, project, name):
    assert upload(owner, project, name, b"abc")["video"] == "a.mp4"


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("a.mp4", MAX_UPLOAD_BYTES + 1, "50 GB"),
        ("a.mp4", "many", "Upload-Length"),
        ("a" * 300, 1, "240"),
    ],
)
def test_an_impossible_upload_is_refused_before_it_starts(owner, project, name, size, cause):
    response = begin(owner, project, name, size)
    assert (response.status_code, Upload.objects.count()) == (400, 0)
    assert cause in response.json()["error"]


def test_more_bytes_than_announced_are_refused(owner, project):
    url = begin(owner, project, "a.mp4", 2)["Location"]
    assert patch(owner, url, 0, b"abc").status_code == 400


def test_a_cancelled_upload_leaves_no_file(owner, project, media):
    url = begin(owner, project, "a.mp4", 5)["Location"]
    patch(owner, url, 0, b"abc")
    assert owner.delete(url).status_code == 204
    assert not any(path.is_file() for path in media.rglob("*"))


def test_an_upload_is_its_senders_alone(owner, labeller, project):
    url = begin(owner, project, "a.mp4", 5)["Location"]
    assert patch(labeller, url, 0, b"abc").status_code == 404


@pytest.mark.parametrize("name", EXPECTED)
def test_awkward_files_give_their_expected_result(owner, project, name):
    expected, content = EXPECTED[name], (AWKWARD_VIDEOS / name).read_bytes()
    if not content:
        assert WORDS_OF_CAUSE[expected["cause"]] in begin(owner, project, name, 0).json()["error"]
        return
    upload(owner, project, name, content)
    run_jobs()
    video = Video.objects.get()
    if expected["outcome"] == "refuse":
        assert video.state == "failed"
        assert name in video.job.error
        assert WORDS_OF_CAUSE[expected["cause"]] in video.job.error
        return
    assert expected["frames"] <= video.frame_count <= expected.get("frames_max", expected["frames"])
    assert (video.width, video.height) == (expected["display_width"], expected["display_height"])
    if "warning" in expected:
        assert expected["warning"] in [warning["code"] for warning in video.warnings]
    if expected["times_s"] is None:
        assert (video.state, video.duration_s) == ("needs_rate", None)
    else:
        assert video.state == "ready"
        times_s = video.table.times_s[: expected["frames"]]
        assert times_s == pytest.approx(expected["times_s"], abs=expected["time_tolerance_s"])


def test_an_upload_whose_bytes_are_gone_makes_no_video(owner, project):
    url = begin(owner, project, "a.mp4", 3)["Location"]
    Upload.objects.update(received_bytes=3)
    Upload.objects.get().path.unlink()
    assert owner.head(url).status_code == 404
    assert not Video.objects.exists()
