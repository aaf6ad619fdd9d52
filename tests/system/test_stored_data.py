import tarfile

import pytest

from analysis import __version__
from tests.system.stored_data import ONSET_FRAME, STORED
from tests.visitor import Visitor

RELEASES = {__version__} | {path.name.removesuffix(".tar.xz") for path in STORED.glob("*.tar.xz")}


@pytest.mark.parametrize("release", sorted(RELEASES))
def test_the_data_folder_of_a_release_still_opens(release, fresh):
    with tarfile.open(STORED / f"{release}.tar.xz") as archive:
        archive.extractall(fresh.data_dir, filter="data")
    owner = Visitor(fresh.start())
    assert owner.marked_frames(1) == [ONSET_FRAME]
    for page in "/projects/1/", "/projects/1/scores/", "/videos/1/", "/runs/1/":
        assert "simulated.mp4" in owner.get(page).text
    for part in "frames/", "results/alarms/", "files/copy.mp4", "files/poster.jpg":
        assert owner.get(f"/videos/1/{part}").content
    assert "simulated.mp4,64,16" in fresh.run("export", "labels", "--project", "Stored").stdout
    owner.mark(1, 0)
