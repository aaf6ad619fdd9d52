import pytest
from hypothesis import settings

from analysis.synthetic import Incident, Scene, write_scene

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SMALL = {"width": 320, "height": 180, "fps": 6}
SCENES = {
    "scatter": Scene(24, (Incident(16, "scatter"),), seed=1, **SMALL),
    "late": Scene(26, (Incident(20, "scatter"),), seed=4, **SMALL),
    "quiet": Scene(20, seed=5, **SMALL),
}


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    """Small simulated videos by name. The onsets are frame 96 of scatter and 120 of late."""
    folder = tmp_path_factory.mktemp("clips")
    for name, scene in SCENES.items():
        write_scene(folder / f"{name}.mp4", scene)
    return {name: folder / f"{name}.mp4" for name in SCENES}
