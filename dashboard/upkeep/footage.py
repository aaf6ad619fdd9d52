"""Removing footage, which happens only where someone has asked for it.

That no row names an original is not enough: the database may be an older copy, or the wrong one.
"""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

from dashboard.footage_lock import footage_lock
from dashboard.videos import storage
from dashboard.videos.models import Upload, Video

is_digest = re.compile("[0-9a-f]{64}").fullmatch


def backup_lock() -> BaseFileLock:
    """While it is held, all footage stays. The sweeper removes it afterwards."""
    return FileLock(Path(settings.MEDIA_ROOT) / "backup.lock")


def note_for_removal(digests: Iterable[str]) -> None:
    """Called before the rows go, so that the sweeper can finish what a crash cuts short."""
    # A full disk must not stop the very removal that would make room.
    with suppress(OSError):
        _notes_dir().mkdir(exist_ok=True)
        for sha256 in filter(is_digest, digests):
            (_notes_dir() / sha256).touch()


def remove_unused(digests: Iterable[str]) -> None:
    for sha256 in filter(is_digest, digests):
        with footage_lock():
            try:
                if not _is_used(sha256):
                    with backup_lock().acquire(blocking=False):
                        shutil.rmtree(storage.footage_dir() / sha256, ignore_errors=True)
            except Timeout:
                note_for_removal([sha256])
            else:
                (_notes_dir() / sha256).unlink(missing_ok=True)


def finish_removals() -> None:
    """Also takes away what a job wrote just after its footage had been removed."""
    stored = (folder.name for folder in storage.footage_dir().glob("*"))
    without_original = {sha256 for sha256 in stored if not storage.original_path(sha256).exists()}
    remove_unused(without_original | {note.name for note in _notes_dir().glob("*")})


def _notes_dir() -> Path:
    return Path(settings.MEDIA_ROOT) / "to-remove"


def _is_used(sha256: str) -> bool:
    # In this order: an upload names its video only as that video's row appears.
    return (
        Upload.objects.filter(sha256=sha256, video=None).exists()
        or Video.with_binned.filter(sha256=sha256).exists()
    )
