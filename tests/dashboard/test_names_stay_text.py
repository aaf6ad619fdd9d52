"""HTML in anything that a user can name stays text on every page."""

from bs4 import BeautifulSoup
from django.contrib.auth.models import User

from tests.dashboard.teamwork import label
from tests.dashboard.who_may import READS
from tests.dashboard.world import World

# Tries to get out of an attribute, a script and a title.
MARKUP = "\"' onx=1 ></script></title><xss>"


def test_no_page_turns_a_name_into_markup(video, owner, labeller, viewer):
    world = World(video, owner, labeller, viewer, MARKUP)
    label(video, labeller, 96, label=MARKUP)
    label(video, labeller, 30, note=MARKUP)
    video.assignees.add(labeller.user)
    video.reviews.create(author=owner.user, agreed=True)
    video.marks.create(author=owner.user, agreed=True, frame=96, time_s=16, label=MARKUP)
    world.project.videos.update(mask=world.project.masks.get())
    # The forms refuse such a username, but the shell does not.
    User.objects.filter(pk=owner.user.pk).update(username=MARKUP)
    injected, shown = set(), set()
    for ask, allowed in READS:
        response = world.send(allowed[-1] if allowed else "visitor", ask)
        if response["Content-Type"].startswith("text/html"):
            page = BeautifulSoup(response.getvalue(), "html.parser")
            if page.select("xss, [onx]"):
                injected.add(ask.route)
            if MARKUP in page.get_text():
                shown.add(ask.route)
    assert injected == set()
    assert {"video", "labels", "agreement", "run", "run-download", "shared-run", "bin"} <= shown
