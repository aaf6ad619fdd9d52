import uuid

import pytest

from analysis.errors import InputError
from analysis.events import Event
from dashboard.labels.changes import account_key
from dashboard.labels.marks import add_mark, add_marks, change_mark, set_reviewed
from dashboard.labels.models import Mark, Review
from dashboard.videos.models import Video

SCRIPT = {"X-Requested-With": "fetch"}


def change(kind, **fields):
    return {"kind": kind, "id": str(uuid.uuid4()), **fields}


def new_mark(frame, **fields):
    return change("mark", mark=str(uuid.uuid4()), fields={"frame": frame, **fields})


def after(earlier, **fields):
    fields = earlier["fields"] | fields
    return change("mark", mark=earlier["mark"], follows=earlier["id"], fields=fields)


def send(client, video, *changes, account=None):
    body = {"account": account or account_key(client.user), "changes": changes}
    return client.post(f"/videos/{video.pk}/changes/", body, "application/json", headers=SCRIPT)


def state(client, video):
    return client.get(f"/videos/{video.pk}/marks/").json()


def test_a_mark_keeps_its_time_author_and_history(video, owner, viewer):
    mark = add_mark(video, owner.user, Event(96, label="panic"))
    change_mark(mark, owner.user, frame=90, end_frame=100, note="<b>runs</b>")
    change_mark(mark, owner.user, frame=90)
    change_mark(mark, owner.user, deleted=True)
    change_mark(mark, owner.user, deleted=False)

    assert (mark.time_s, mark.version) == (pytest.approx(15), 4)
    history = viewer.get(f"/videos/{video.pk}/marks/{mark.pk}/history/").json()["history"]
    assert [(line["who"], line["what"]) for line in history] == [
        ("owner", "Marked at frame 96. Class set to “panic”"),
        ("owner", "Moved from frame 96 to 90. End set to frame 100. Note set to “<b>runs</b>”"),
        ("owner", "Deleted"),
        ("owner", "Brought back"),
    ]


def test_one_wrong_mark_stores_none(video, owner):
    faults = {
        Event(144): "outside scatter.mp4, whose frames are 0 to 143",
        Event(-1): "outside",
        Event(5, 144): "outside",
        Event(5, 4): "before it begins",
        Event(5, label="x" * 101): "at most 100",
        Event(5, note="x" * 2001): "at most 2,000",
        Event(5, note="a\0b"): "NUL",
    }
    for event, cause in faults.items():
        with pytest.raises(InputError, match=cause):
            add_marks(video, owner.user, [Event(1), event])
    assert not Mark.objects.exists()


def test_changes_that_arrive_twice_are_applied_once(video, owner):
    made = new_mark(10)
    changes = [made, after(made, frame=12), change("review", finished=True)]
    send(owner, video, *changes)
    send(owner, video, change("review", finished=False))
    answer = send(owner, video, *changes).json()

    assert answer["refusals"] == []
    assert not answer["state"]["reviewed"]
    mark = Mark.objects.get()
    assert (mark.frame, mark.history.count()) == (12, 2)


def test_a_change_never_lands_on_one_that_it_did_not_see(video, owner):
    made = new_mark(10)
    send(owner, video, made, after(made, frame=20))
    stale = after(made, frame=30)
    answer = send(owner, video, stale, after(stale, note="late"), new_mark(50)).json()

    (refusal,) = answer["refusals"]
    assert "changed in another window" in refusal
    assert [mark.event for mark in Mark.objects.all()] == [Event(20), Event(50)]


def test_people_change_only_their_own_marks(video, owner, labeller, viewer, outsider):
    made = new_mark(10)
    send(labeller, video, made)

    assert "no such mark" in send(owner, video, after(made, frame=1)).json()["refusals"][0]
    taken = new_mark(2) | {"mark": made["mark"]}
    assert "already a mark" in send(owner, video, taken).json()["refusals"][0]
    assert send(viewer, video, new_mark(3)).status_code == 403
    assert send(outsider, video, new_mark(3)).status_code == 404
    assert send(owner, video, new_mark(3), account=account_key(labeller.user)).status_code == 401
    (seen,) = state(owner, video)["marks"]
    assert (seen["frame"], seen["author"], seen["mine"]) == (10, "labeller", False)


def test_blind_labelling_withholds_other_peoples_work_until_finished(video, owner, labeller):
    video.project.blind = True
    video.project.save()
    theirs = add_mark(video, owner.user, Event(77, note="secret"))
    add_mark(video, owner.user, Event(78), agreed=True)
    set_reviewed(video, owner.user, True)
    Review.objects.create(video=video, author=owner.user, agreed=True)
    history = f"/videos/{video.pk}/marks/{theirs.pk}/history/"

    blind = send(labeller, video, new_mark(5)).json()["state"]
    assert [mark["frame"] for mark in blind["marks"]] == [5]
    assert (blind["withheld"], blind["settled"], blind["reviewers"]) == (True, False, [])
    assert labeller.get(history).status_code == 404
    assert "secret" not in labeller.get(video.get_absolute_url()).text

    finished = send(labeller, video, change("review", finished=True)).json()["state"]
    assert [mark["frame"] for mark in finished["marks"]] == [5, 77, 78]
    assert (finished["settled"], finished["reviewers"]) == (True, ["owner"])
    assert labeller.get(history).status_code == 200


def test_deleted_marks_are_offered_to_their_author_only(video, owner, labeller):
    change_mark(add_mark(video, owner.user, Event(7)), owner.user, deleted=True)
    assert [mark["deleted"] for mark in state(owner, video)["marks"]] == [True]
    assert state(labeller, video)["marks"] == []


def test_next_goes_to_what_is_left_for_this_person(project, owner):
    a, b, c, d = (
        Video.objects.create(
            project=project, name=name, sha256=name, size_bytes=1, frame_count=9, duration_s=1
        )
        for name in "abcd"
    )

    def next_after(video):
        return owner.get(f"/videos/{video.pk}/next/").url

    set_reviewed(b, owner.user, True)
    assert next_after(a) == c.get_absolute_url()
    assert next_after(d) == a.get_absolute_url()
    d.assignees.add(owner.user)
    assert next_after(a) == d.get_absolute_url()
    for video in (c, d):
        set_reviewed(video, owner.user, True)
    assert next_after(a) == project.get_absolute_url()

    # A settled video needs nobody, unless it is still on their list.
    set_reviewed(c, owner.user, False)
    c.reviews.create(author=owner.user, agreed=True)
    assert next_after(a) == project.get_absolute_url()
    c.assignees.add(owner.user)
    assert next_after(a) == c.get_absolute_url()
