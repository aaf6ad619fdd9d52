"""The media folder is a small file system of its own, which really fills up."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from dashboard.videos.library import SPARE_BYTES
from tests.support import require
from tests.system.conftest import MODES, QUICK_RECOVERY
from tests.system.work import Work, new_clip
from tests.visitor import Visitor

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@pytest.fixture(scope="module", params=MODES)
def site(request, tmp_path_factory):
    may_mount = (
        shutil.which("unshare") and subprocess.run([*PRIVATE_MOUNTS, "true"]).returncode == 0
    )
    require(may_mount, "Permission to mount a private tmpfs")
    with MODES[request.param](tmp_path_factory.mktemp("disk"), **QUICK_RECOVERY) as site:
        site.run("migrate")
        site.add_accounts("owner")
        media = site.media
        media.mkdir()
        # One launcher for the web server and the workers, so that they all see the mount.
        mount = f'mount -t tmpfs -o size={SPARE_BYTES + 8 * 1024**2} tmpfs "$0" && exec "$@"'
        under = [*PRIVATE_MOUNTS, "sh", "-c", mount, media]
        site.process = site.launch("up", "--port", str(site.port), under=under)
        site.media = Path(f"/proc/{site.process.pid}/root{media}")
        yield site.when_up()


@pytest.fixture
def ballast(site):
    yield site.media / "ballast"
    (site.media / "ballast").unlink(missing_ok=True)


def fill(ballast):
    with ballast.open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(ballast).free)


def test_an_upload_is_refused_clearly_and_goes_on_once_there_is_room(site, ballast):
    owner, clip = Visitor(site), new_clip(site.folder)
    project, content = owner.create_project(), clip.read_bytes()
    upload = owner.announce(project, clip.name, len(content)).headers["Location"]
    assert owner.send_chunk(upload, 0, content[:1000]).ok

    fill(ballast)
    assert "too little free space" in owner.announce(project, "next.mp4", 1).json()["error"]
    assert "No space left" in owner.send_chunk(upload, 1000, content[1000:]).json()["error"]
    assert owner.send("HEAD", upload).headers["Upload-Offset"] == "1000"

    ballast.unlink()
    assert owner.send_chunk(upload, 1000, content[1000:]).ok
    site.wait_for_jobs()
    [video] = site.rows(f"SELECT * FROM videos_video WHERE name = '{clip.name}'")
    assert (site.media / "footage" / video.sha256 / "original").read_bytes() == content
    assert video.frame_count == 12


def test_ingest_fails_clearly_and_can_be_retried(site, ballast):
    work = Work(site).marked()
    work.owner.post(f"/videos/{work.video_id}/delete/")
    shutil.rmtree(work.footage / "own-rate")
    site.shell(f"Video.with_binned.filter(pk={work.video_id}).update(duration_s=None)")

    fill(ballast)
    work.owner.post(f"/bin/videos/{work.video_id}/")
    work.assert_ends("failed")
    assert (work.job.kind, work.job.error[:26]) == ("ingest", "The server's disk is full.")

    ballast.unlink()
    work.act("retry")
    work.assert_ends_well()
