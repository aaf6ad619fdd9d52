"""Storing originals, and removing footage.

That no row names an original is no reason to remove it: the database may be an older copy, or the
wrong one. It also takes a note, which says that it was deleted or that it never became a video.
"""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

from dashboard.videos import storage
from dashboard.videos.models import Upload, Video

is_digest = re.compile("[0-9a-f]{64}").fullmatch


def footage_lock() -> BaseFileLock:
    """Held from storing an original until a row names it, and while removing one.

    Take it outside any transaction, or it and SQLite's own lock could wait for each other.
    """
    return FileLock(Path(settings.MEDIA_ROOT) / "footage.lock")


def backup_lock() -> BaseFileLock:
    """While it is held, all footage stays. The sweeper removes it afterwards."""
    return FileLock(Path(settings.MEDIA_ROOT) / "backup.lock")


def keep_original(incoming: Path, sha256: str) -> None:
    """Moves the file into storage. It replaces an identical one, so content is stored once.

    New footage gets a note, which is withdrawn when it becomes a video.
    """
    if not storage.original_path(sha256).exists():
        note_for_removal([sha256])
    storage.publish(incoming, storage.original_path(sha256))


def note_for_removal(digests: Iterable[str]) -> None:
    """Called beforehand, so that the sweeper can finish what a crash cuts short."""
    # A full disk must not stop the very removal that would make room.
    with suppress(OSError):
        _notes_dir().mkdir(exist_ok=True)
        for sha256 in filter(is_digest, digests):
            (_notes_dir() / sha256).touch()


def withdraw_note(sha256: str) -> None:
    (_notes_dir() / sha256).unlink(missing_ok=True)


def remove_unused(digests: Iterable[str]) -> None:
    for sha256 in filter(is_digest, digests):
        with footage_lock():
            # In this order: an upload names its video only as that video's row appears.
            if Upload.objects.filter(sha256=sha256, video=None).exists():
                # It may yet be finished. Its note stays, in case it is not.
                continue
            try:
                if not Video.with_binned.filter(sha256=sha256).exists():
                    with backup_lock().acquire(blocking=False):
                        shutil.rmtree(storage.footage_dir() / sha256, ignore_errors=True)
            except Timeout:
                note_for_removal([sha256])
            else:
                withdraw_note(sha256)


def finish_removals() -> None:
    """Also takes away what a job wrote just after its footage had been removed."""
    stored = (folder.name for folder in storage.footage_dir().glob("*"))
    without_original = {sha256 for sha256 in stored if not storage.original_path(sha256).exists()}
    remove_unused(without_original | {note.name for note in _notes_dir().glob("*")})


def _notes_dir() -> Path:
    return Path(settings.MEDIA_ROOT) / "to-remove"
