from base64 import b64encode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from dashboard.videos.models import Upload
from tests.dashboard.conftest import run_jobs
from tests.dashboard.teamwork import JSON, bare_videos, label, script_of
from tests.support import AWKWARD_VIDEOS

API = "/api/v1"


@pytest.fixture
def script(owner):
    return script_of(owner)


@pytest.fixture
def in_project(project):
    return f"{API}/projects/{project.pk}"


@pytest.fixture
def on_video(video):
    return f"{API}/videos/{video.pk}"


def test_projects_are_made_and_listed_with_the_callers_role(viewer):
    script = script_of(viewer)
    assert script.post(f"{API}/projects", {"name": " Own "}, JSON).status_code == 201
    listed = script.get(f"{API}/projects").json()["items"]
    assert [(p["name"], p["role"]) for p in listed] == [("North gate", "viewer"), ("Own", "owner")]


def test_lists_come_in_pages(script, project, in_project):
    videos = bare_videos(project, 5)
    page = script.get(f"{in_project}/videos?limit=2&offset=3").json()
    assert (page["count"], [v["id"] for v in page["items"]]) == (5, [v.pk for v in videos[3:]])
    assert script.get(f"{in_project}/videos?limit=1001").json()["error"].startswith("limit: ")


def test_the_same_footage_is_not_added_twice(script, in_project, clips):
    file = clips["quiet"]
    first, second = (
        script.post(
            f"{in_project}/videos",
            {"file": SimpleUploadedFile(file.name, file.read_bytes()), "tags": "Frontal, day"},
        )
        for _ in range(2)
    )
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json() == second.json()
    assert (first.json()["state"], first.json()["tags"]) == ("preparing", ["day", "frontal"])


def test_a_file_that_states_no_rate_can_be_given_one(script, add_video):
    address = f"{API}/videos/{add_video(AWKWARD_VIDEOS / 'raw_no_rate.h264').pk}"
    assert script.get(address).json()["state"] == "needs_rate"
    assert script.patch(address, {"fps": 0}, JSON).status_code == 400
    assert script.patch(address, {"fps": 25}, JSON).json()["state"] == "preparing"
    run_jobs()
    video = script.get(address).json()
    assert (video["state"], video["given_fps"]) == ("ready", 25)
    assert video["duration_s"] == pytest.approx(video["frame_count"] / 25)


def test_a_file_that_is_no_video_fails_with_the_reason(script, in_project):
    sent = script.post(f"{in_project}/videos", {"file": SimpleUploadedFile("a.mp4", b"words")})
    run_jobs()
    video = script.get(f"{API}/videos/{sent.json()['id']}").json()
    assert video["state"] == "failed"
    assert "a.mp4" in video["error"]


def test_a_token_can_resume_an_upload(script, in_project, clips):
    content, kind = clips["quiet"].read_bytes(), "application/offset+octet-stream"
    described = f"filename {b64encode(b'quiet.mp4').decode()}"
    headers = {"Upload-Length": str(len(content)), "Upload-Metadata": described}
    url = script.post(f"{in_project}/uploads", headers=headers)["Location"]
    script.patch(url, content[:1000], kind, headers={"Upload-Offset": "0"})
    assert script.head(url)["Upload-Offset"] == "1000"
    script.patch(url, content[1000:], kind, headers={"Upload-Offset": "1000"})
    assert Upload.objects.get().video.original.read_bytes() == content
    assert script.get(url).json()["video_id"] == Upload.objects.get().video_id


def test_a_video_is_renamed_tagged_and_binned(script, on_video):
    changed = script.patch(on_video, {"name": "gate.mp4", "tags": ["night"]}, JSON).json()
    assert (changed["name"], changed["tags"]) == ("gate.mp4", ["night"])
    assert script.delete(on_video).status_code == 204
    assert script.get(on_video).status_code == 404


def test_a_mark_is_placed_by_time_moved_and_deleted_with_its_history(script, on_video, video):
    mark = script.post(f"{on_video}/marks", {"time_s": 16, "label": "panic"}, JSON).json()
    assert (mark["frame"], mark["author"]) == (96, "owner")
    again = script.post(f"{on_video}/marks", {"frame": 96, "label": "panic"}, JSON)
    assert "already have" in again.json()["error"]
    url = f"{on_video}/marks/{mark['id']}"
    assert script.put(url, {"frame": 90}, JSON).json()["time_s"] == pytest.approx(15)
    script.delete(url)
    assert script.get(f"{on_video}/marks").json() == {"items": [], "count": 0}
    assert video.marks.get().history.count() == 3


@pytest.mark.parametrize(
    ("body", "status", "why"),
    [
        ({"frame": 9999}, 400, "Frame 9999 is outside"),
        ({"time_s": 500}, 400, "no moment at 500 s"),
        ({"frame": 1, "time_s": 1}, 400, "either frame or time_s"),
        ({"frame": 1, "lable": "x"}, 422, "lable: "),
        ('{"time_s": NaN}', 422, "time_s: "),
        ('{"frame": 1, "note": "\\ud800"}', 422, "note: "),
        ("{", 400, "Cannot parse"),
        ({"note": "x" * 3_000_000}, 413, "at most"),
    ],
)
def test_a_bad_mark_is_refused_with_the_cause(script, on_video, body, status, why):
    answer = script.post(f"{on_video}/marks", body, JSON)
    assert answer.status_code == status
    assert why in answer.json()["error"]


def test_a_label_file_goes_in_and_comes_out(script, in_project, video):
    file = SimpleUploadedFile("labels.csv", b"video,frame\nscatter.mp4,96\nother.mp4,5\n")
    imported = script.post(f"{in_project}/labels", {"file": file}).json()
    assert (imported["new_marks"], imported["unmatched"]) == (1, ["other.mp4"])
    assert "scatter.mp4,96," in script.get(f"{in_project}/labels").text


def test_manual_counts_join_the_curves_once_complete(script, on_video):
    curves = script.get(f"{on_video}/counts").json()
    assert set(curves["counts"]) == {"blobs", "cascade", "flow"}
    first, *rest = curves["frames"]
    sent = script.patch(f"{on_video}/counts", {"frames": rest, "counts": [2] * len(rest)}, JSON)
    assert sent.json() == {"uncounted_frames": [first]}
    script.patch(f"{on_video}/counts", {"frames": [first], "counts": [7]}, JSON)
    assert script.get(f"{on_video}/counts").json()["counts"]["manual"][:2] == [7, 2]


def test_scores_are_those_of_the_page(script, owner, project, in_project, on_video, video):
    assert script.get(f"{in_project}/scores").json()["left_out"][0]["cause"] == "not reviewed yet"
    label(video, owner, 96)
    scores = script.get(f"{in_project}/scores?protocol=strict").json()
    page = owner.get(f"/projects/{project.pk}/scores/?protocol=strict")
    assert scores["total"] == page.context["columns"][0].summary.totals.to_json()
    alarms = script.get(f"{on_video}/alarms").json()["alarms"]
    assert [alarm["time_s"] for alarm in alarms] == scores["videos"][0]["alarms_s"]


def test_a_run_says_whose_marks_it_used(script, in_project, video, owner, labeller):
    label(video, owner, 96)
    label(video, labeller, 90)
    asked = {"detector": "trit", "counter": "flow", "settings": {"tolerance": 2}, "tune": "none"}
    assert "differ" in script.post(f"{in_project}/runs", asked, JSON).json()["error"]
    started = script.post(f"{in_project}/runs", asked | {"labeller": "labeller"}, JSON).json()
    assert (started["state"], started["total"]) == ("queued", None)
    run_jobs()
    run = script.get(f"{API}/runs/{started['id']}").json()
    assert (run["settings"]["tolerance"], run["videos"][0]["marks_by"]) == (2, "labeller")
    assert script.get(f"{in_project}/runs").json()["items"][0]["state"] == "done"


def test_odd_choices_for_a_run_are_refused_before_any_job(script, in_project, video, owner):
    label(video, owner, 96)
    for odd in (
        {"detector": "other"},
        {"settings": {"tolerence": 3}},
        {"settings": {"tolerance": [1, 2]}},
        {"settings": {"tolerance": 10**400}},
        {"settings": {"quiet_bins": 1.5}},
        {"settings": {"direction": [1]}},
        {"tune": "all", "axes": {"tolerance": []}},
        {"tune": "all", "axes": {"tolerance": [10**400]}},
        {"tune": "all", "axes": {"direction": [1]}},
        {"tune": "leave-one-out"},
        {"period_s": 0},
        {"stride": 0},
        {"windows": {"paper": [-1, 1]}},
        {"labeller": "outsider"},
        {"tags": ["unused"]},
    ):
        asked = {"detector": "trit", "tune": "none"} | odd
        assert script.post(f"{in_project}/runs", asked, JSON).status_code in (400, 422), odd
    assert not video.project.runs.exists()


def test_someone_elses_alarms_are_scored_like_ours(script, in_project, video, owner):
    label(video, owner, 96)

    def send(*videos):
        asked = {"detector": "Mine", "videos": videos, "protocol": "strict"}
        return script.post(f"{in_project}/runs/external", asked, JSON).json()

    alarms = {"video": "scatter.mp4", "alarms_s": [17.5, 3]}
    assert "no video 'gone.mp4'" in send(alarms | {"video": "gone.mp4"})["error"]
    assert "listed twice" in send(alarms, alarms | {"video": video.pk})["error"]
    started = send(alarms)
    run_jobs()
    total = script.get(f"{API}/runs/{started['id']}").json()["total"]
    assert (total["tp"], total["fp"], total["fn"], total["median_delay_s"]) == (1, 1, 0, 1.5)
