import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.events import Event
from dashboard.labels.marks import add_mark
from dashboard.projects.access import create_project
from dashboard.videos.library import add_file, register
from dashboard.videos.models import Video
from tests.dashboard.conftest import run_jobs
from tests.support import AWKWARD_VIDEOS


def act(client, project, action, *videos, query="", **fields):
    data = {"action": action, "video": [video.pk for video in videos], **fields}
    return client.post(f"/projects/{project.pk}/videos/actions/{query}", data, follow=True)


def listed(client, project, **query):
    return [video.name for video in client.get(project.get_absolute_url(), query).context["page"]]


@pytest.fixture
def three(project):
    return [register(project, name, name, 1)[0] for name in ("Café.mp4", "gate.mp4", "yard.mp4")]


def test_a_row_shows_duration_state_and_score(owner, project, video):
    add_mark(video, owner.user, Event(96, label="panic"))
    page = owner.get(project.get_absolute_url())
    (row,) = page.context["rows"]
    assert row["match"].tally.f1 == 1
    for text in "0:24", "Ready", "poster.jpg", "1 mark", "midpoint":
        assert text in page.text


def test_a_bad_file_says_why_and_the_others_go_on(owner, project, add_video, clips):
    add_file(project, AWKWARD_VIDEOS / "text.mp4")
    assert add_video(clips["quiet"]).state == "ready"
    assert "text.mp4 is not a video" in owner.get(project.get_absolute_url()).text


def test_a_short_video_is_accepted_with_a_warning(owner, project, add_video):
    assert add_video(AWKWARD_VIDEOS / "single_frame.mp4").state == "ready"
    (row,) = owner.get(project.get_absolute_url()).context["rows"]
    assert "short" in " ".join(row["warnings"])


def test_a_job_can_be_cancelled_and_retried(owner, project, clips):
    video, _ = add_file(project, clips["quiet"])
    act(owner, project, "cancel", video)
    run_jobs()
    assert Video.objects.get().state == "cancelled"
    act(owner, project, "retry", video)
    run_jobs()
    assert Video.objects.get().state == "ready"


def test_the_list_says_when_no_worker_is_alive(owner, project):
    assert "No worker is running" in owner.get(project.get_absolute_url()).text


def test_videos_are_tagged_in_bulk_and_found_by_name_or_tag(owner, project, three):
    act(owner, project, "tag", *three[:2], tags=" Frontal, night ")
    act(owner, project, "untag", three[0], tags="night")
    act(owner, project, "tag", query="?show=untagged", every_match="on", tags="lateral")
    assert listed(owner, project, tag="frontal") == ["Café.mp4", "gate.mp4"]
    assert listed(owner, project, q="NIGHT") == ["gate.mp4"]
    assert listed(owner, project, q="lateral yard") == ["yard.mp4"]
    assert listed(owner, project, q="café") == ["Café.mp4"]
    assert listed(owner, project, q="%") == []


def test_a_video_is_renamed_unless_the_name_is_taken(owner, project, three):
    url = f"/videos/{three[0].pk}/details/"
    assert "already called" in owner.post(url, {"name": "gate.mp4"}, follow=True).text
    owner.post(url, {"name": "<b>east</b> 12/03.mp4", "tags": "lateral"})
    assert (
        "&lt;b&gt;east&lt;/b&gt; 12/03.mp4"
        in owner.get(project.get_absolute_url(), {"tag": "lateral"}).text
    )


def test_only_owners_delete(owner, labeller, project, three):
    assert act(labeller, project, "delete", three[0]).status_code == 403
    act(owner, project, "delete", three[0])
    assert listed(owner, project) == ["gate.mp4", "yard.mp4"]


def test_an_action_never_reaches_another_projects_videos(outsider, three):
    act(outsider, create_project(outsider.user, "Elsewhere"), "delete", *three)
    assert Video.objects.count() == 3


@pytest.mark.parametrize("page", ["", "scores/", "review/", "labels/"])
def test_more_videos_take_no_more_queries(owner, project, add_video, clips, page):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert owner.get(f"/projects/{project.pk}/{page}").status_code == 200
        return len(captured)

    counted = []
    for clip in clips.values():
        add_mark(add_video(clip), owner.user, Event(96))
        counted.append(queries())
    assert len(set(counted)) == 1
