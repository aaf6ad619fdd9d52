"""Keeps footage from being removed just as the same content is added again."""

from pathlib import Path

from django.conf import settings
from filelock import BaseFileLock, FileLock


def footage_lock() -> BaseFileLock:
    """Held from storing an original until a row names it, and while removing one.

    Take it outside any transaction, or it and SQLite's own lock could wait for each other.
    """
    return FileLock(Path(settings.MEDIA_ROOT) / "footage.lock")
