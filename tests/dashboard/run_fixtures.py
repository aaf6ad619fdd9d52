"""A small marked project, and ways to run it as a person does."""

from html.parser import HTMLParser

import pytest

from analysis.events import Event
from dashboard.labels.marks import add_mark, set_reviewed
from dashboard.runs.models import Run
from tests.dashboard.conftest import run_jobs


class _Defaults(HTMLParser):
    """What a browser would send from a page's forms if nothing were touched."""

    def __init__(self, html):
        super().__init__()
        self.values, self.select = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "select":
            self.select = given["name"]
        elif tag == "option" and ("selected" in given or self.select not in self.values):
            self.values[self.select] = given["value"]
        elif tag == "input" and (given["type"] not in ("radio", "checkbox") or "checked" in given):
            self.values[given["name"]] = given.get("value", "")


def submit(client, project, changes=None, query=""):
    url = f"/projects/{project.pk}/runs/new/{query}"
    return client.post(url, _Defaults(client.get(url).text).values | (changes or {}))


def finish(client, project, changes=None, query=""):
    response = submit(client, project, changes, query)
    assert response.status_code == 302, response.context["form"].errors
    run_jobs()
    run = Run.objects.filter(project=project).latest("number")
    assert run.state == "done", run.job.error
    return run


@pytest.fixture
def marked(owner, add_video, clips):
    videos = {name: add_video(path) for name, path in clips.items()}
    add_mark(videos["scatter"], owner.user, Event(96, label="panic"))
    add_mark(videos["late"], owner.user, Event(120, label="fight"))
    set_reviewed(videos["quiet"], owner.user, True)
    return videos


@pytest.fixture
def run(owner, project, marked):
    return finish(owner, project, {"detector": "trit"})
