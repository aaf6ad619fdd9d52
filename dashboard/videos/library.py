"""Putting videos into a project, and naming them."""

import hashlib
import shutil
import unicodedata
import uuid
from itertools import count
from pathlib import Path

from django.db import transaction

from analysis.errors import InputError
from analysis.label_formats.names import without_extension
from analysis.limits import MAX_UPLOAD_BYTES
from dashboard.projects.models import Project
from dashboard.videos import footage, storage
from dashboard.videos.models import Video
from dashboard.videos.processing import start_jobs

# Leaves room in the column for the " (2)" that tells two files of one name apart.
MAX_NAME_LENGTH = 240
# The database needs room too: an upload must not be what fills the disk.
SPARE_BYTES = 256 * 1024**2


def clean_name(name: str) -> str:
    """Files are stored under their digest, so a name is only ever text."""
    printable = "".join(c for c in name if unicodedata.category(c) not in ("Cc", "Cs"))
    cleaned = unicodedata.normalize("NFC", printable).strip()
    if not 0 < len(cleaned) <= MAX_NAME_LENGTH:
        raise InputError(f"A video's name must have 1 to {MAX_NAME_LENGTH} characters.")
    return cleaned


def check_size(name: str, size_bytes: int) -> None:
    if size_bytes == 0:
        raise InputError(f"{name} is empty: it has 0 bytes.")
    if size_bytes > MAX_UPLOAD_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_UPLOAD_BYTES // 1024**3} GB a file.")
    storage.incoming_dir().mkdir(parents=True, exist_ok=True)
    if size_bytes + SPARE_BYTES > shutil.disk_usage(storage.incoming_dir()).free:
        raise InputError(f"The server's disk has too little free space for {name}.")


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def add_file(project: Project, path: Path, fps: float | None = None) -> tuple[Video, bool]:
    """Copies a file from this computer's disk. Returns its video, and whether that is new."""
    name = clean_name(path.name)
    incoming = storage.incoming_dir() / str(uuid.uuid4())
    try:
        check_size(name, path.stat().st_size)
        if known := project.videos.filter(sha256=sha256_of(path)).first():
            return known, False
        shutil.copyfile(path, incoming)
        # A recorder may still be writing to the file: describe the copy by what it really holds.
        sha256, size_bytes = sha256_of(incoming), incoming.stat().st_size
        with footage.footage_lock():
            footage.keep_original(incoming, sha256)
            return register(project, name, sha256, size_bytes, fps)
    except OSError as error:
        raise InputError(f"{name} could not be copied: {error.strerror}.") from None
    finally:
        incoming.unlink(missing_ok=True)


@transaction.atomic
def register(
    project: Project, name: str, sha256: str, size_bytes: int, fps: float | None = None
) -> tuple[Video, bool]:
    """Lists stored footage in a project and starts its jobs, unless it is there already."""
    project.lock()
    if known := project.videos.filter(sha256=sha256).first():
        return known, False
    video = project.videos.create(
        name=free_name(project, name), sha256=sha256, size_bytes=size_bytes, given_fps=fps
    )
    start_jobs([video])
    transaction.on_commit(lambda: footage.withdraw_note(sha256), robust=True)
    return video, True


def free_name(project: Project, name: str) -> str:
    """Label files find videos by name, so no two in a project share one."""
    candidates = (numbered(name, n) if n > 1 else name for n in count(1))
    return next(each for each in candidates if not project.videos.filter(name=each).exists())


def numbered(name: str, number: int) -> str:
    stem = without_extension(name)
    return f"{stem} ({number}){name.removeprefix(stem)}"


@transaction.atomic
def rename(video: Video, name: str) -> None:
    video.project.lock()
    name = clean_name(name)
    if video.project.videos.filter(name=name).exclude(pk=video.pk).exists():
        raise InputError(f"Another video in this project is already called {name}.")
    video.name = name
    video.save(update_fields=["name"])
