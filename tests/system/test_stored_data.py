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


def test_what_a_new_version_counts_otherwise_is_counted_at_its_first_start(fresh):
    with tarfile.open(STORED / f"{__version__}.tar.xz") as archive:
        archive.extractall(fresh.data_dir, filter="data")
    [counts] = fresh.media.glob("footage/*/*/signals/blobs-*")
    counts.rename(counts.with_name("blobs-of-an-older-version.npz"))
    fresh.start().wait_for_jobs()
    detectors = Visitor(fresh).get("/videos/1/results/alarms/?counter=blobs").json()["detectors"]
    assert [each.get("missing") for each in detectors.values()] == [None, None]
