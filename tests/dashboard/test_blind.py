"""What a blind labeller is sent, from any URL, must not depend on what is withheld from them."""

import re
from dataclasses import replace

import numpy as np

from analysis.signals import Signals
from dashboard.labels.manual_counts import counts_by_sample, store_counts
from dashboard.labels.marks import change_mark
from dashboard.results.models import StoredAlarms
from dashboard.runs.actions import repeat
from tests.dashboard.conftest import run_jobs
from tests.dashboard.teamwork import label, make_blind
from tests.dashboard.who_may import READS
from tests.dashboard.world import World

CSRF_TOKEN = re.compile(rb'(data-csrf|name="csrfmiddlewaretoken" value)="\w+"')


def read_everything(world, who):
    answers = []
    for ask, _ in READS:
        response = world.send(who, ask)
        answers.append((response.status_code, CSRF_TOKEN.sub(b"", response.getvalue())))
    return answers


def routes_that_differ(before, after):
    return {ask.route for (ask, _), a, b in zip(READS, before, after, strict=True) if a != b}


def change_all_that_is_withheld(world):
    video, owner = world.video, world.owner
    change_mark(video.marks.get(author=owner.user), owner.user, frame=20, note="Changed")
    label(video, owner, 130)
    video.comments.create(author=owner.user, frame=20, text="It starts here")
    samples = counts_by_sample(video, world.project.sampling)
    store_counts(video, {frame: frame % 7 for frame in samples})
    for path in (video.folder / "signals").iterdir():
        signals = Signals.load(path)
        channels = {name: np.flip(values, 0) for name, values in signals.channels.items()}
        replace(signals, channels=channels).save(path)
    StoredAlarms.objects.all().delete()
    # A run never changes, so it is given the results of a new one.
    again = repeat(world.run, owner.user)
    run_jobs()
    world.run.results.all().delete()
    again.results.update(run=world.run)
    again.delete()


def test_no_url_gives_away_marks_alarms_or_curves(video, owner, labeller, viewer):
    world = World(video, owner, labeller, viewer)
    make_blind(world.project)
    before = {who: read_everything(world, who) for who in ("labeller", "viewer")}
    change_all_that_is_withheld(world)
    differing = {
        who: routes_that_differ(before[who], read_everything(world, who)) for who in before
    }
    assert differing["labeller"] == set()
    # The changes were real: someone who is not blind sees each kind.
    kinds = {"video-marks", "comments", "video-curves", "video-alarms", "run-list", "agreement"}
    assert kinds <= differing["viewer"]


def test_finishing_opens_everything(video, owner, labeller, viewer):
    world = World(video, owner, labeller, viewer)
    make_blind(world.project)
    label(video, labeller, 96, label="words")
    reads = [ask for ask, allowed in READS if "labeller" in allowed]
    assert [ask for ask in reads if world.send("labeller", ask).status_code >= 400] == []
