"""The whole installation as one zip file.

tritwatch.sqlite3     the database, in this form whatever kind the server uses
secret-key            unless the key is given in the environment
footage/<sha256>/...  as in the media folder
"""

import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError

from analysis.errors import InputError
from dashboard.jobs.models import Job, Worker
from dashboard.projects.models import Project
from dashboard.secret_key import SECRET_KEY_FILE
from dashboard.upkeep.databases import opened, replace_rows, write_snapshot
from dashboard.upkeep.upgrade import upgrade
from dashboard.videos import library, storage
from dashboard.videos.footage import backup_lock
from dashboard.videos.models import Upload, Video

DATABASE = "tritwatch.sqlite3"
FOOTAGE = "footage"

Progress = Callable[[float], None]


@dataclass(frozen=True)
class Contents:
    videos: int
    # Names of videos whose original had gone from the disk before the backup was made.
    without_footage: list[str]


def write_backup(path: Path, progress: Progress) -> Contents:
    if path.exists():
        raise InputError(f"{path} already exists. Choose another name.")
    try:
        with (
            backup_lock(),
            _work_folder() as work,
            TemporaryDirectory(dir=path.parent, prefix=f"{path.name}.unfinished-") as beside,
        ):
            write_snapshot(work / DATABASE)
            with opened(work / DATABASE) as snapshot:
                _forget_passing_state(snapshot)
                digests = set(Video.with_binned.using(snapshot).values_list("sha256", flat=True))
                contents = _contents(snapshot, storage.footage_dir())
            draft = Path(beside, path.name)
            draft.touch(mode=0o600)
            _write_zip(draft, work / DATABASE, digests, progress)
            storage.publish(draft, path)
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror}.") from None
    return contents


def restore_backup(path: Path, progress: Progress) -> Contents:
    """Changes nothing until all of the archive has been read and found sound."""
    upgrade()
    if User.objects.exists() or Project.with_binned.exists():
        raise InputError(
            "This installation already has accounts or projects, and restoring would overwrite "
            "them. Restore into a new data folder or an empty database."
        )
    try:
        with backup_lock(), _work_folder() as work:
            _unpack(path, work, progress)
            with opened(work / DATABASE) as snapshot:
                call_command("migrate", database=snapshot, verbosity=0)
                contents = _contents(snapshot, work / FOOTAGE)
                _move_files_into_place(work)
                replace_rows(source=snapshot, target=DEFAULT_DB_ALIAS)
    except (BadZipFile, EOFError, NotImplementedError, zlib.error) as error:
        raise InputError(f"{path} is damaged, or is not a backup: {error}.") from None
    except DatabaseError as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"The database in {path} could not be restored: {cause}.") from None
    except OSError as error:
        raise InputError(f"{path} could not be restored: {error.strerror}.") from None
    return contents


@contextmanager
def _work_folder() -> Iterator[Path]:
    """On the media disk, where the sweeper finds it if this process is killed."""
    storage.incoming_dir().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=storage.incoming_dir()) as folder:
        yield Path(folder)


def _forget_passing_state(snapshot: str) -> None:
    Worker.objects.using(snapshot).delete()
    Upload.objects.using(snapshot).delete()
    running = Job.objects.using(snapshot).filter(state=Job.State.RUNNING)
    running.update(state=Job.State.QUEUED, progress=0)


def _contents(snapshot: str, footage: Path) -> Contents:
    videos = Video.with_binned.using(snapshot).values_list("name", "sha256")
    lost = [
        name
        for name, sha256 in videos
        if not (footage / sha256 / storage.original_path(sha256).name).is_file()
    ]
    return Contents(len(videos), lost)


def _write_zip(path: Path, database: Path, digests: set[str], progress: Progress) -> None:
    footage = storage.footage_dir()
    files = [file for sha256 in digests for file in (footage / sha256).rglob("*") if file.is_file()]
    with ZipFile(path, "w", strict_timestamps=False) as archive:
        archive.write(database, DATABASE, ZIP_DEFLATED)
        if (key := settings.DATA_DIR / SECRET_KEY_FILE).exists():
            archive.write(key, SECRET_KEY_FILE)
        for done, file in enumerate(sorted(files), 1):
            archive.write(file, FOOTAGE / file.relative_to(footage))
            progress(done / len(files))


def _unpack(path: Path, work: Path, progress: Progress) -> None:
    """Reading a member checks its CRC, and `extract` keeps every name inside `work`."""
    with ZipFile(path) as archive:
        members = archive.infolist()
        if DATABASE not in archive.namelist():
            raise BadZipFile("it holds no database")
        needed_bytes = sum(member.file_size for member in members) + library.SPARE_BYTES
        if needed_bytes > shutil.disk_usage(work).free:
            raise InputError(f"{path} needs {needed_bytes / 1024**3:.1f} GB of free disk space.")
        for done, member in enumerate(members, 1):
            archive.extract(member, work)
            progress(done / len(members))


def _move_files_into_place(work: Path) -> None:
    """Footage is named by its content, so a file that is already there can only be the same."""
    for file in sorted((work / FOOTAGE).rglob("*")):
        if file.is_file():
            storage.publish(file, storage.footage_dir() / file.relative_to(work / FOOTAGE))
    if (key := work / SECRET_KEY_FILE).exists():
        key.chmod(0o600)
        shutil.move(key, settings.DATA_DIR / SECRET_KEY_FILE)
