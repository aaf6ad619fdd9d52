import pytest

from analysis.events import Event
from dashboard.labels.marks import add_mark, set_reviewed
from dashboard.labels.models import Mark
from dashboard.labels.truth import truths


@pytest.fixture
def truth(project, video):
    def truth():
        known = truths(project.videos.all())
        return "disputed" if video.pk in known.disputed else known.by_video[video.pk].events

    return truth


def test_unfinished_work_does_not_dispute_finished_work(owner, labeller, video, truth):
    add_mark(video, owner.user, Event(96))
    set_reviewed(video, owner.user, True)
    add_mark(video, labeller.user, Event(50))
    assert truth() == [Event(96)]
    set_reviewed(video, labeller.user, True)
    assert truth() == "disputed"


def test_a_colleagues_confirmed_alarm_does_not_dispute_a_labelling(owner, labeller, video, truth):
    add_mark(video, owner.user, Event(96))
    add_mark(video, labeller.user, Event(50), origin=Mark.Origin.ALARM)
    assert truth() == [Event(96)]


def test_alarms_confirmed_by_several_people_add_up(owner, labeller, video, truth):
    add_mark(video, owner.user, Event(96), origin=Mark.Origin.ALARM)
    add_mark(video, labeller.user, Event(50), origin=Mark.Origin.ALARM)
    assert truth() == [Event(50), Event(96)]


def test_people_who_agree_keep_each_others_ends_and_notes(owner, labeller, video, truth):
    add_mark(video, labeller.user, Event(96, note="shouts"))
    add_mark(video, owner.user, Event(96, 120, note="all run"))
    ((end, note),) = [(event.end_frame, event.note) for event in truth()]
    assert (end, set(note.splitlines())) == (120, {"shouts", "all run"})


def test_different_ends_need_settling(owner, labeller, video, truth):
    add_mark(video, labeller.user, Event(96, 110))
    add_mark(video, owner.user, Event(96, 120))
    assert truth() == "disputed"
