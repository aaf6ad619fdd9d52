"""What a worker clears away now and then, so that nothing temporary is left for good."""

import shutil
from contextlib import suppress
from datetime import datetime, timedelta
from importlib import import_module
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from dashboard.jobs.attempts import Attempt, scratch_dir
from dashboard.jobs.models import Job, Worker
from dashboard.runs.models import Run
from dashboard.upkeep.bin import purge_expired
from dashboard.videos import storage
from dashboard.videos.footage import finish_removals
from dashboard.videos.models import Upload, Video


def sweep() -> None:
    stale = timezone.now() - timedelta(seconds=settings.STALE_S)
    _remove_dead_scratch()
    purge_expired()
    _remove_abandoned_uploads(stale)
    finish_removals()
    _forget_old_jobs(stale)
    Worker.objects.filter(seen_at__lt=stale).delete()
    import_module(settings.SESSION_ENGINE).SessionStore.clear_expired()


def _remove_dead_scratch() -> None:
    # Listed before the query, since a folder is made only after its attempt is on record.
    folders = set(scratch_dir().glob("*"))
    running = Job.objects.filter(state=Job.State.RUNNING)
    for folder in folders - {Attempt.latest(job).scratch for job in running}:
        shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned_uploads(stale: datetime) -> None:
    Upload.objects.filter(updated_at__lt=stale).delete()
    files = set(storage.incoming_dir().glob("*"))
    for path in files - {upload.path for upload in Upload.objects.filter(video=None)}:
        # What has no row may belong to an `add`, `backup` or `restore` that is still at work.
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < stale.timestamp():
                (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def _forget_old_jobs(stale: datetime) -> None:
    old = Job.objects.filter(ended_at__lt=stale)
    for owners in Video.with_binned, Run.objects:
        old = old.exclude(pk__in=owners.exclude(job=None).values("job"))
    old.delete()
