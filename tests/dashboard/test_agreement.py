import pytest

from dashboard.labels.marks import change_mark, set_reviewed
from dashboard.labels.models import Mark
from dashboard.labels.truth import AGREED, truths
from tests.dashboard.teamwork import JSON, label, make_blind


@pytest.fixture
def page(owner, project):
    return lambda query="": owner.get(f"/projects/{project.pk}/team/agreement/{query}")


@pytest.fixture
def step(owner, video):
    def step(kind, **fields):
        url, headers = f"/videos/{video.pk}/settle/", {"X-Requested-With": "tests"}
        return owner.post(url, {"kind": kind} | fields, JSON, headers=headers).json()

    return step


def truth_of(video):
    truth = truths(video.project.videos.all()).by_video.get(video.pk)
    return truth and (truth.whose, [event.frame for event in truth.events])


def test_working_alone_needs_no_step(page, video, owner):
    label(video, owner, 96)
    assert "Nothing to compare yet" in page().text
    assert truth_of(video) == ("owner", [96])


def test_a_pair_is_scored_under_either_protocol(page, video, owner, labeller):
    label(video, owner, 60)
    label(video, labeller, 96)
    [pair] = page().context["pairs"]
    assert (pair.distances_s, pair.tally.f1) == ([pytest.approx(6)], 1)
    assert "6.00&nbsp;s&nbsp;apart" in page().text
    assert page("?protocol=strict").context["f1"] == 0
    assert page().context["disputed"] == [video]


def test_unfinished_work_is_not_scored_as_disagreement(page, video, owner, labeller):
    label(video, owner, 60, 96)
    label(video, labeller, 60, finish=False)
    assert page().context["pairs"] == []
    assert "Not finished" in page().text


def test_finishing_peeking_and_editing_is_reported_even_after_unfinishing(page, video, labeller):
    make_blind(video.project)
    honest, moved = label(video, labeller, 10, 60)
    assert page().context["late"] == 0
    set_reviewed(video, labeller.user, False)
    change_mark(moved, labeller.user, frame=96)
    set_reviewed(video, labeller.user, True)
    assert "1 mark was changed after finishing" in page().text
    assert "Moved from frame 60 to 96" in page().text
    change_mark(honest, labeller.user, deleted=True)
    label(video, labeller, 120)
    assert page().context["late"] == 3


def test_agreed_marks_count_only_between_settling_and_reopening(step, video, owner, labeller):
    [owners], theirs = label(video, owner, 90), label(video, labeller, 30, 96)
    step("take", marks=[owners.pk])
    step("take", marks=[mark.pk for mark in theirs], only=True)
    step("take", marks=[theirs[1].pk])
    first, *_ = (mark for mark in step("add", frame=120)["marks"] if mark["agreed"])
    step("edit", mark=first["id"], fields=first | {"deleted": True})
    assert truth_of(video) is None
    assert step("settle")["settledBy"] == "owner"
    assert truth_of(video) == (AGREED, [96, 120])
    assert "Reopen it" in step("add", frame=5)["error"]
    step("reopen")
    assert truth_of(video) is None
    assert [mark.frame for mark in video.marks.filter(agreed=False, deleted=False)] == [30, 90, 96]


def test_settling_on_no_marks_says_that_nothing_happens(step, video, owner, labeller):
    label(video, owner, 90)
    label(video, labeller)
    step("settle")
    assert truth_of(video) == (AGREED, [])


def test_settling_cannot_touch_a_labellers_own_mark(step, video, labeller):
    [theirs] = label(video, labeller, 96)
    assert "error" in step("edit", mark=theirs.pk, fields={"frame": 5})
    assert truth_of(video) == ("labeller", [96])


def test_a_mark_from_an_alarm_is_still_known_as_one_when_agreed(step, video, labeller):
    [theirs] = label(video, labeller, 96)
    video.marks.update(origin=Mark.Origin.ALARM)
    step("take", marks=[theirs.pk])
    assert video.marks.get(agreed=True).origin == Mark.Origin.ALARM


def test_a_change_after_settling_is_pointed_out(step, page, video, labeller):
    label(video, labeller, 96)
    step("settle")
    assert "since settling" not in page().text
    label(video, labeller, 120)
    assert "Marks changed since settling" in page().text


def test_an_owner_who_labels_blind_cannot_settle_first(step, video, owner):
    make_blind(video.project)
    video.assignees.add(owner.user)
    assert "blind" in step("settle")["error"]
