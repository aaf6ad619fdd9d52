import io
import zipfile

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.events import Event
from dashboard.exchange.models import LabelImport
from dashboard.labels.marks import add_mark
from dashboard.labels.models import Mark, Review
from dashboard.videos.library import add_file
from tests.dashboard.conftest import run_jobs

LABELS = "Video;Time (s);Label\nscatter.mp4;16,0;Panic\nquiet.mp4;;\nelsewhere.mp4;3;fight\n"


@pytest.fixture
def videos(add_video, clips):
    return [add_video(clips[name]) for name in ("scatter", "quiet")]


def hand_in(client, project, content, name="labels.csv"):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    url = f"/projects/{project.pk}/labels/imports/"
    return client.post(url, {"file": file}, headers={"X-Requested-With": "fetch"})


def preview(client, project):
    (only,) = client.get(f"/projects/{project.pk}/labels/imports/").context["previews"]
    return only


def settle(client, action="import", **answers):
    url = f"/label-imports/{LabelImport.objects.get().pk}/"
    return client.post(url, {"action": action, **answers}, follow=True)


def events(**filters):
    return [mark.event for mark in Mark.objects.filter(deleted=False, **filters)]


def export(client, project, **query):
    return client.get(f"/projects/{project.pk}/labels/export/", query).content


def test_nothing_is_stored_until_the_preview_is_accepted(owner, project, videos):
    hand_in(owner, project, LABELS)
    plan = preview(owner, project)["plan"]
    assert (plan.new_marks, plan.newly_reviewed, plan.unmatched) == (1, 2, ["elsewhere.mp4"])
    assert not Mark.objects.exists()
    settle(owner)
    assert events() == [Event(96, label="panic")]
    assert Review.objects.count() == 2


def test_importing_twice_adds_nothing(owner, project, videos):
    for _ in range(2):
        hand_in(owner, project, LABELS)
        settle(owner)
    assert (Mark.objects.count(), Mark.objects.get().version, Review.objects.count()) == (1, 1, 2)


def test_an_import_may_add_an_end_but_deletes_nothing(owner, project, videos):
    add_mark(videos[0], owner.user, Event(96, label="panic", note="mine"))
    add_mark(videos[1], owner.user, Event(5))
    hand_in(owner, project, "video,frame,end_frame,label\nscatter,96,100,panic\nquiet,,,\n")
    settle(owner)
    assert events() == [Event(5), Event(96, 100, "panic", "mine")]


def test_one_label_outside_its_video_stops_the_whole_import(owner, project, videos):
    hand_in(owner, project, "video,time_s\nscatter.mp4,16\nquiet.mp4,500\n")
    (problem,) = preview(owner, project)["plan"].problems
    assert "500 s is outside" in problem
    assert "500 s is outside" in settle(owner).text
    assert not Mark.objects.exists()


def test_labels_wait_for_the_videos_that_came_with_them(owner, project, clips):
    add_file(project, clips["scatter"])
    hand_in(owner, project, LABELS)
    assert preview(owner, project)["plan"].waiting_for == ["scatter.mp4"]
    run_jobs()
    assert preview(owner, project)["plan"].new_marks == 1


def test_a_doubtful_unit_is_asked_for(owner, project, videos):
    hand_in(owner, project, "video,start\nscatter.mp4,16\n")
    assert preview(owner, project)["question"].needs == "unit"
    settle(owner, "answer", unit="seconds")
    settle(owner)
    assert events() == [Event(96)]


def test_a_different_frame_count_asks_for_the_labels_rate(owner, project, videos):
    hand_in(owner, project, "scatter = zeros(1,720);\nscatter(1,481:510)=1;\n", "labels.m")
    assert preview(owner, project)["question"].needs == "fps"
    settle(owner, "answer", fps=30)
    settle(owner)
    assert [event.frame for event in events()] == [96]


def test_a_file_that_is_no_label_file_is_refused_by_name(owner, project):
    assert "notes.txt" in hand_in(owner, project, "Dear all,\n", "notes.txt").json()["error"]
    assert not LabelImport.objects.exists()


@pytest.mark.parametrize("format", ["csv", "json"])
def test_an_export_imports_to_the_same_marks(owner, labeller, project, videos, format):
    add_mark(videos[0], owner.user, Event(97, 110, "fight", '=HYPERLINK("x"),\ny'))
    hand_in(labeller, project, export(owner, project, format=format), f"labels.{format}")
    settle(labeller)
    assert events(author=labeller.user) == events(author=owner.user)


def test_frame_masks_have_one_value_for_each_frame(owner, project, videos):
    add_mark(videos[0], owner.user, Event(96, 99))
    with zipfile.ZipFile(io.BytesIO(export(owner, project, format="npy"))) as archive:
        mask = np.load(archive.open("scatter.npy"))
    assert (len(mask), np.flatnonzero(mask).tolist()) == (144, [96, 97, 98, 99])


def test_a_blind_labeller_exports_only_their_own_marks(owner, labeller, project, videos):
    project.blind = True
    project.save()
    add_mark(videos[0], owner.user, Event(96, label="theirs"))
    add_mark(videos[0], labeller.user, Event(99, label="mine"))
    for query in {}, {"labeller": "owner"}, {"video": videos[0].pk}:
        assert b"theirs" not in export(labeller, project, **query)
    assert b"mine" in export(labeller, project, video=videos[0].pk)


def test_giving_a_marked_frame_its_class_does_not_mark_it_twice(owner, project, videos):
    add_mark(videos[0], owner.user, Event(96))
    add_mark(videos[0], owner.user, Event(120, label="fight"))
    hand_in(
        owner,
        project,
        "video,frame,label\nscatter,96,panic\nscatter,120,panic\nscatter,120,fight\n",
    )
    settle(owner)
    assert events() == [
        Event(96, label="panic"),
        Event(120, label="fight"),
        Event(120, label="panic"),
    ]


def test_the_preview_warns_when_two_videos_came_under_one_name(
    owner, project, videos, add_video, clips, tmp_path
):
    (tmp_path / "scatter.mp4").write_bytes(clips["late"].read_bytes())
    add_video(tmp_path / "scatter.mp4")
    hand_in(owner, project, LABELS)
    assert "scatter (2).mp4 came under the same name" in preview(owner, project)["plan"].notices[-1]
