from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from analysis.measure import measure
from analysis.sampling import Sampling
from analysis.synthetic import DEMO_SCENES, Incident, Scene, write_scene
from analysis.synthetic.crowd import Crowd
from analysis.video.probe import probe
from tests.reference import textbook


def test_the_seed_decides_the_pictures():
    scene = Scene(1, seed=3, width=161, height=90, fps=4)
    pictures = np.array(list(scene.pictures()))
    assert pictures.shape == (4, 90, 161, 3)
    assert np.array_equal(pictures, list(scene.pictures()))
    assert not np.array_equal(pictures, list(replace(scene, seed=4).pictures()))


@pytest.mark.parametrize("kind", ["scatter", "gather"])
def test_an_incident_shows_from_its_time_on(kind):
    quiet = Scene(3, width=160, height=90, fps=4)
    eventful = replace(quiet, events=(Incident(2, kind),))
    same = list(map(np.array_equal, quiet.pictures(), eventful.pictures()))
    assert same == [True] * 9 + [False] * 3


def test_nobody_jumps_while_in_view():
    crowd = Crowd([Incident(2, "gather"), Incident(9, "scatter")], np.random.default_rng(0))
    places = np.array([sorted(poses) for poses in crowd.poses(900, 30)])[..., 1:3]
    in_view = (np.abs(places[1:, :, 0] - 0.5) < 0.5) & (np.abs(places[:-1, :, 0] - 0.5) < 0.5)
    assert np.abs(np.diff(places, axis=0))[in_view].max() < 0.02


@pytest.mark.parametrize("name", DEMO_SCENES)
def test_the_default_descriptor_alarms_soon_after_each_incident_and_only_then(name, tmp_path):
    scene, path = DEMO_SCENES[name], tmp_path / "scene.mp4"
    write_scene(path, scene)
    for counter, signals in measure(path, probe(path), ["blobs", "flow"], Sampling()).items():
        alarms = textbook.alarms(signals.counts.tolist(), 3, 15, Fraction(85, 100))
        soon_after = [pytest.approx(event.time_s + 2.5, abs=2.5) for event in scene.events]
        assert signals.times_s[alarms].tolist() == soon_after, counter
