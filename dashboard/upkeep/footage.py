"""Removing footage that no video uses any more."""

import shutil
from pathlib import Path

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

from dashboard.footage_lock import footage_lock
from dashboard.videos import storage
from dashboard.videos.models import Upload, Video


def backup_lock() -> BaseFileLock:
    """While it is held, all footage stays. The sweeper removes it afterwards."""
    return FileLock(Path(settings.MEDIA_ROOT) / "backup.lock")


def remove_if_unused(sha256: str) -> None:
    with footage_lock():
        is_used = (
            # In this order: an upload names its video only as that video's row appears.
            Upload.objects.filter(sha256=sha256, video=None).exists()
            or Video.with_binned.filter(sha256=sha256).exists()
        )
        if is_used:
            return
        try:
            with backup_lock().acquire(blocking=False):
                shutil.rmtree(storage.footage_dir() / sha256, ignore_errors=True)
        except Timeout:
            return
