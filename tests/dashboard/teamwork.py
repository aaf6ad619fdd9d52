"""Steps that the tests of teams and of the API share."""

from django.test import Client

from analysis.events import Event
from dashboard.accounts.tokens import issue_token
from dashboard.labels.marks import add_marks, set_reviewed

JSON = "application/json"


def label(video, client, *frames, finish=True, **fields):
    marks = add_marks(video, client.user, [Event(frame, **fields) for frame in frames])
    set_reviewed(video, client.user, finish)
    return marks


def make_blind(project):
    project.blind = True
    project.save()


def script_of(client):
    """A client with a personal token and no session."""
    token = issue_token(client.user, "tests")
    return Client(headers={"Authorization": f"Bearer {token}"}, enforce_csrf_checks=True)


def bare_videos(project, count):
    """Rows with no footage behind them."""
    first = project.videos.count()
    return [
        project.videos.create(name=f"bare {n}.mp4", sha256=f"{n:064}", size_bytes=1)
        for n in range(first, first + count)
    ]
