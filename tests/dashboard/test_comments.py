import pytest

from tests.dashboard.teamwork import JSON, label, make_blind


@pytest.fixture
def url(video):
    return f"/videos/{video.pk}/comments/"


def say(client, url, frame, text):
    headers = {"X-Requested-With": "tests"}
    return client.post(url, {"frame": frame, "text": text}, JSON, headers=headers)


def read(client, url):
    return [(c["frame"], c["author"], c["text"]) for c in client.get(url).json()["comments"]]


def test_comments_are_listed_in_the_order_of_the_video(url, owner, labeller, viewer):
    say(owner, url, 90, " Is this it?\n")
    say(labeller, url, 12, "Glare")
    assert read(viewer, url) == [(12, "labeller", "Glare"), (90, "owner", "Is this it?")]


@pytest.mark.parametrize(("frame", "text"), [(9999, "x"), (-1, "x"), (1, " "), (1, "x" * 2001)])
def test_a_bad_comment_is_refused(url, owner, frame, text):
    assert say(owner, url, frame, text).status_code == 400


def test_only_the_author_or_an_owner_deletes(url, owner, labeller):
    say(owner, url, 1, "a")
    say(labeller, url, 2, "b")
    owners, own, other = say(labeller, url, 3, "c").json()["comments"]
    assert labeller.post(f"{url}{owners['id']}/delete/").status_code == 403
    labeller.post(f"{url}{own['id']}/delete/")
    owner.post(f"{url}{other['id']}/delete/")
    assert read(owner, url) == [(1, "owner", "a")]


def test_other_peoples_comments_wait_until_a_blind_labeller_finishes(url, video, owner, labeller):
    make_blind(video.project)
    say(owner, url, 96, "Here")
    say(labeller, url, 5, "Mine")
    assert read(labeller, url) == [(5, "labeller", "Mine")]
    label(video, labeller)
    assert len(read(labeller, url)) == 2
