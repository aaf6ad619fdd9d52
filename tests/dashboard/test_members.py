from collections import Counter

import pytest

from dashboard.labels.truth import truths
from dashboard.projects.models import Role
from dashboard.teams.assignments import Assignment
from dashboard.teams.invitations import invite
from dashboard.videos.tags import add_tags
from tests.dashboard.teamwork import bare_videos, label


def member_url(project, client, action):
    return f"/members/{project.memberships.get(user=client.user).pk}/{action}/"


@pytest.fixture
def assign(owner, project):
    def assign(action, *chosen, scope="all", **more):
        asked = {"action": action, "scope": scope, "people": [each.user.pk for each in chosen]}
        url = f"/projects/{project.pk}/team/assignments/"
        return owner.post(url, asked | more, follow=True).text

    return assign


def assigned_to(client):
    return list(client.user.assigned_videos.all())


@pytest.mark.parametrize("action", ["role", "remove"])
def test_the_last_owner_stays(owner, project, labeller, action):
    url, asked = member_url(project, owner, action), {"role": Role.VIEWER}
    assert "must keep an owner" in owner.post(url, asked, follow=True).text
    owner.post(member_url(project, labeller, "role"), {"role": Role.OWNER})
    owner.post(url, asked)
    assert project.memberships.get(role=Role.OWNER).user == labeller.user


def test_removing_someone_keeps_their_marks_and_ends_the_rest(owner, project, labeller, video):
    label(video, labeller, 96)
    video.assignees.add(labeller.user)
    owner.post(member_url(project, labeller, "role"), {"role": Role.OWNER})
    way_back = invite(project, labeller.user, Role.OWNER, days=7)
    owner.post(member_url(project, labeller, "remove"))
    truth = truths(project.videos.all()).by_video[video.pk]
    assert (truth.whose, truth.events[0].frame) == ("labeller", 96)
    assert labeller.get(video.get_absolute_url()).status_code == 404
    assert labeller.post(way_back).status_code == 404
    assert assigned_to(labeller) == []


def test_anyone_may_leave(project, viewer):
    viewer.post(member_url(project, viewer, "remove"))
    assert viewer.get(project.get_absolute_url()).status_code == 404


def test_assigning_by_tag_by_tick_and_what_is_left_over(assign, project, owner, labeller):
    videos = bare_videos(project, 4)
    add_tags(videos[:2], ["frontal"])
    assign("assign", labeller, scope="tag:frontal")
    assign("assign", labeller, scope="ticked", video=videos[2].pk)
    assign("assign", owner, scope="unassigned")
    assert (assigned_to(labeller), assigned_to(owner)) == (videos[:3], videos[3:])
    assign("unassign", labeller, scope="tag:frontal")
    assert assigned_to(labeller) == [videos[2]]


def test_a_split_evens_out_numbers_and_footage(assign, project, owner, labeller):
    for video, duration_s in zip(bare_videos(project, 4), (10, 20, 30, 40), strict=True):
        project.videos.filter(pk=video.pk).update(duration_s=duration_s)
    assign("assign", owner)
    assign("split", owner, labeller)
    for person in owner, labeller:
        assert sum(video.duration_s for video in assigned_to(person)) == 50


def test_a_split_can_give_each_video_to_several(assign, project, owner, labeller, outsider):
    project.memberships.create(user=outsider.user, role=Role.LABELLER)
    bare_videos(project, 6)
    assert "choose at least 4" in assign("split", owner, labeller, outsider, per_video=4)
    assign("split", owner, labeller, outsider, scope="unassigned", per_video=2)
    for column, each in ("video", 2), ("user", 4):
        assert set(Counter(Assignment.objects.values_list(column)).values()) == {each}


def test_only_those_who_can_label_get_videos(assign, project, viewer, outsider):
    bare_videos(project, 1)
    assign("assign", viewer)
    assign("assign", outsider)
    assert not Assignment.objects.exists()


def test_a_number_too_large_to_be_an_id_is_refused(assign, labeller):
    assert "holds no video" in assign("assign", labeller, scope="ticked", video=10**30)
    assert "valid choice" in assign("assign", people=10**30)


def test_each_person_sees_what_is_left(assign, project, labeller, video):
    bare_videos(project, 2)
    assign("assign", labeller)
    label(video, labeller)
    page = labeller.get(f"/projects/{project.pk}/team/")
    assert "2 videos left for you" in page.text
    assert "1 of 3" in page.text
