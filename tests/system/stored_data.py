"""Stores a small data folder of this version, which every later version must be able to open.

Run it once for each release: python -m tests.system.stored_data
"""

import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis import __version__
from analysis.synthetic import Incident, Scene, write_scene
from tests.installation import Installation
from tests.support import DATA
from tests.visitor import Visitor

STORED = DATA / "installations"
ONSET_FRAME = 64
START_RUN = """
from dashboard.runs.actions import start_run
from dashboard.runs.recipe import recipe_for
project = Project.objects.get()
start_run(project, User.objects.get(), recipe_for(project, tune="none"))
"""


def store(folder):
    clip = folder / "simulated.mp4"
    write_scene(clip, Scene(24, (Incident(16, "scatter"),), seed=1, width=160, height=90, fps=4))
    with Installation(folder).start() as site:
        site.add_accounts("owner")
        site.run("add", clip, "--project", "Stored", "--owner", "owner", "--wait")
        Visitor(site).mark(1, ONSET_FRAME)
        site.shell("Review.objects.create(video_id=1, author_id=1); Session.objects.all().delete()")
        site.shell(START_RUN)
        site.wait_for_jobs()
    STORED.mkdir(exist_ok=True)
    with tarfile.open(STORED / f"{__version__}.tar.xz", "w:xz") as archive:
        for path in [*site.data_dir.glob("tritwatch.sqlite3*"), site.media / "footage"]:
            archive.add(path, path.relative_to(site.data_dir))


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        store(Path(temporary))
