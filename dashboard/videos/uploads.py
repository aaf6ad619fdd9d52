"""Receiving a file in chunks. Every step can be repeated safely after a crash or a lost reply."""

import os
import shutil
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from analysis.errors import InputError
from dashboard.projects.models import Project
from dashboard.videos import library, storage
from dashboard.videos.footage import footage_lock, keep_original
from dashboard.videos.models import Upload


def begin(project: Project, user: User, name: str, size_bytes: int) -> Upload:
    name = library.clean_name(PureWindowsPath(f"./{name}").name)
    library.check_size(name, size_bytes)
    upload = project.uploads.create(user=user, name=name, size_bytes=size_bytes)
    upload.path.touch()
    return upload


def append(upload: Upload, chunk: Any, length: int) -> None:
    """Writes `length` bytes from the file-like `chunk` after those already received."""
    start = upload.received_bytes
    if start + length > upload.size_bytes:
        raise InputError(f"{upload.name} is longer than the {upload.size_bytes} bytes announced.")
    if not length:
        return
    try:
        with upload.path.open("r+b") as file:
            file.seek(start)
            shutil.copyfileobj(chunk, file, 1024**2)
            file.flush()
            # Bytes count as received only once they would survive a power cut.
            os.fsync(file)
            end = file.tell()
    except OSError as error:
        raise InputError(f"The server could not store {upload.name}: {error.strerror}.") from None
    Upload.objects.filter(pk=upload.pk, received_bytes=start).update(
        received_bytes=end, updated_at=timezone.now()
    )
    _reload(upload, Upload.objects.all())


def finish_if_complete(upload: Upload) -> None:
    if upload.video_id or upload.received_bytes < upload.size_bytes:
        return
    # A repeated request may have moved the file already; it recorded the digest first.
    with suppress(FileNotFoundError):
        sha256 = library.sha256_of(upload.path)
        Upload.objects.filter(pk=upload.pk).update(sha256=sha256)
        with footage_lock():
            keep_original(upload.path, sha256)
    with transaction.atomic():
        _reload(upload, Upload.objects.select_for_update())
        if not (upload.sha256 and storage.original_path(upload.sha256).exists()):
            raise Http404(f"What was received of {upload.name} is gone. Send it again.")
        if not upload.video_id:
            upload.video, is_new = library.register(
                upload.project, upload.name, upload.sha256, upload.size_bytes
            )
            upload.was_duplicate = not is_new
            upload.save()


def abandon(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).delete()
    upload.path.unlink(missing_ok=True)


def _reload(upload: Upload, rows: QuerySet[Upload]) -> None:
    try:
        upload.refresh_from_db(from_queryset=rows)
    except Upload.DoesNotExist:
        raise Http404(f"The upload of {upload.name} was cancelled.") from None
