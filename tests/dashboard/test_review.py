from analysis.events import Event
from dashboard.labels.marks import add_mark, change_mark
from dashboard.labels.models import Mark
from dashboard.videos.library import add_file


def queue(client, project):
    return client.get(f"/projects/{project.pk}/review/").context["queue"]["moments"]


def answer(client, item, answer, **fields):
    body = {"detector": "surge", "counter": "blobs", "frame": item["frame"], "answer": answer}
    url = f"/videos/{item['video_id']}/results/decision/"
    return client.post(
        url, body | fields, "application/json", headers={"X-Requested-With": "fetch"}
    )


def marks():
    return Mark.objects.filter(deleted=False)


def test_confirming_an_alarm_in_unlabelled_footage_makes_one_mark(owner, project, video):
    (item,) = queue(owner, project)
    assert item["kind"] == "unscored"
    for _ in range(2):
        answer(owner, item, "confirm", label="panic", note="all run")
    assert (marks().get().event, marks().get().origin) == (
        Event(item["frame"], None, "panic", "all run"),
        "alarm",
    )
    assert "taken from alarms" in owner.get(f"/projects/{project.pk}/scores/").text


def test_confirming_a_hit_does_not_mark_its_event_twice(owner, project, video):
    add_mark(video, owner.user, Event(96))
    (item,) = queue(owner, project)
    assert answer(owner, item, "confirm").json()["marked"] is False
    assert marks().count() == 1


def test_dismissing_keeps_the_note_and_makes_no_mark(owner, project, video):
    answer(owner, queue(owner, project)[0], "dismiss", note="a drill")
    assert queue(owner, project)[0]["decision"] == {
        "confirmed": False,
        "note": "a drill",
        "by": "owner",
    }
    assert "dismissed,a drill" in owner.get(f"/projects/{project.pk}/alarms.csv").text
    assert not marks().exists()


def test_reopening_takes_back_the_mark_unless_it_was_edited(owner, project, video):
    (item,) = queue(owner, project)
    answer(owner, item, "confirm")
    answer(owner, item, "reopen")
    assert (marks().count(), queue(owner, project)[0]["decision"]) == (0, None)
    answer(owner, item, "confirm")
    change_mark(marks().get(), owner.user, frame=96)
    answer(owner, item, "reopen")
    assert marks().get().frame == 96


def test_a_labeller_cannot_overrule_someone_else(owner, labeller, project, video):
    (item,) = queue(owner, project)
    answer(owner, item, "confirm")
    assert "owner has decided" in answer(labeller, item, "dismiss").json()["error"]
    assert marks().count() == 1


def test_missed_onsets_are_in_the_queue(owner, project, video):
    add_mark(video, owner.user, Event(3, label="fight"))
    assert [item["kind"] for item in queue(owner, project)] == ["missed", "false"]


def test_an_alarm_that_is_gone_cannot_be_confirmed(owner, project, video):
    item = queue(owner, project)[0] | {"frame": 1}
    assert "no longer has an alarm" in answer(owner, item, "confirm").json()["error"]


def test_the_queue_says_how_many_videos_are_still_being_counted(owner, project, video, clips):
    add_file(project, clips["quiet"])
    assert owner.get(f"/projects/{project.pk}/review/").context["counting"] == 1
