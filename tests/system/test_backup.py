import shutil
import stat
from zipfile import ZipFile

import pytest

from tests.installation import Installation
from tests.system.work import MARKED_FRAME, Work, new_clip
from tests.team_server import TeamServer
from tests.visitor import Visitor

EVERY_ROW = """
from django.apps import apps
from django.core.serializers import serialize
for model in apps.get_models():
    if model not in (Job, Worker, Upload, StoredAlarms):
        print(serialize("jsonl", sorted(model._base_manager.all(), key=lambda row: str(row.pk))))
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A backup, made while the server ran and a job was at work."""
    with Installation(tmp_path_factory.mktemp("saved")).start() as site:
        site.add_accounts("owner")
        work = Work(site).marked().hang()
        work.mend()
        work.archive, work.rows = site.folder / "backup.zip", site.shell(EVERY_ROW)
        site.run("backup", work.archive)
        assert work.job.state == "running"
        work.let_go()
    return work


def test_an_installation_moves_to_postgresql_and_back(saved, tmp_path, fresh):
    (tmp_path / "team").mkdir()
    with TeamServer(tmp_path / "team") as team:
        team.run("restore", saved.archive)
        assert team.shell(EVERY_ROW) == saved.rows
        owner = Visitor(team.start())
        # New rows get new ids, and the job that was interrupted is finished.
        owner.upload(owner.create_project(), new_clip(tmp_path))
        team.wait_for_jobs()
        assert {job.state for job in team.rows("SELECT state FROM jobs_job")} == {"done"}
        assert owner.marked_frames(saved.video_id) == [MARKED_FRAME]
        assert owner.get(f"/videos/{saved.video_id}/files/copy.mp4").content[4:8] == b"ftyp"
        rows = team.shell(EVERY_ROW)
        team.run("backup", tmp_path / "from-postgresql.zip")

    assert "2 video" in fresh.run("restore", tmp_path / "from-postgresql.zip").stdout
    assert fresh.shell(EVERY_ROW) == rows
    for kept in saved.original.relative_to(saved.site.data_dir), "secret-key":
        assert (fresh.data_dir / kept).read_bytes() == (saved.site.data_dir / kept).read_bytes()


def test_a_backup_is_private_and_never_replaces_a_file(saved):
    assert stat.S_IMODE(saved.archive.stat().st_mode) == 0o600
    assert "already exists" in saved.site.refusal("backup", saved.archive)
    assert "could not be written" in saved.site.refusal("backup", "no such folder/backup.zip")


def test_restore_refuses_to_overwrite_data(saved):
    assert "would overwrite" in saved.site.refusal("restore", saved.archive)


def test_a_damaged_archive_restores_nothing(saved, fresh, tmp_path):
    whole = saved.archive.read_bytes()
    in_footage = whole.index(saved.clip.read_bytes()) + 100
    flipped = whole[:in_footage] + bytes([whole[in_footage] ^ 1]) + whole[in_footage + 1 :]
    for content in flipped, whole[:-200]:
        (tmp_path / "damaged.zip").write_bytes(content)
        assert "damaged.zip is damaged" in fresh.refusal("restore", "damaged.zip")
    with ZipFile(shutil.copy(saved.archive, tmp_path / "other.zip"), "w") as other:
        other.writestr("tritwatch.sqlite3", "not a database" * 100)
    assert "could not be restored" in fresh.refusal("restore", "other.zip")
    assert fresh.rows("SELECT id FROM auth_user") == []
    assert not list(fresh.media.glob("*/*"))
