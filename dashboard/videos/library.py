"""Putting videos into a project, and changing them."""

import hashlib
import shutil
import unicodedata
import uuid
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from analysis.errors import InputError
from analysis.label_formats.names import without_extension
from analysis.limits import MAX_UPLOAD_BYTES
from analysis.methods import MANUAL, Method
from analysis.sampling import Sampling
from dashboard.footage_lock import footage_lock
from dashboard.jobs.queue import cancel, enqueue
from dashboard.projects.models import Project
from dashboard.videos import storage
from dashboard.videos.models import Mask, Tag, Video

# Leaves room in the column for the " (2)" that tells two files of one name apart.
MAX_NAME_LENGTH = 240
MAX_TAG_LENGTH = 50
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


def keep_original(incoming: Path, sha256: str) -> None:
    """Moves the file into storage. It replaces an identical one, so content is stored once."""
    storage.publish(incoming, storage.original_path(sha256))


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
        with footage_lock():
            keep_original(incoming, sha256)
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
    _lock(project)
    if known := project.videos.filter(sha256=sha256).first():
        return known, False
    video = project.videos.create(
        name=free_name(project, name), sha256=sha256, size_bytes=size_bytes, given_fps=fps
    )
    start_job(video)
    return video, True


def free_name(project: Project, name: str) -> str:
    """Label files find videos by name, so no two in a project share one."""
    candidates = (numbered(name, n) if n > 1 else name for n in count(1))
    return next(each for each in candidates if not project.videos.filter(name=each).exists())


def numbered(name: str, number: int) -> str:
    stem = without_extension(name)
    return f"{stem} ({number}){name.removeprefix(stem)}"


@transaction.atomic
def start_job(video: Video) -> None:
    """Starts whatever the video needs next, in place of any job that it has."""
    current = Video.with_binned.select_for_update().get(pk=video.pk)
    if current.job:
        cancel(current.job)
    video.job = enqueue("analyse" if current.is_playable else "ingest", video.pk)
    video.save(update_fields=["job"])


def recount(videos: QuerySet[Video]) -> None:
    """After a change of mask or sampling. A video that is still being prepared will see it."""
    for video in videos.exclude(duration_s=None):
        start_job(video)


@transaction.atomic
def adopt(project: Project, method: Method, sampling: Sampling) -> None:
    """Makes a method the project's default, with the sampling that its settings were chosen at."""
    if method.source == MANUAL:
        raise InputError("New uploads have no manual counts, so this cannot be the default.")
    project.adopt(method)
    if project.sampling != sampling:
        project.period_s, project.stride = sampling.period_s, sampling.stride
        project.save(update_fields=["period_s", "stride"])
        recount(project.videos.all())


@transaction.atomic
def apply_mask(videos: QuerySet[Video], mask: Mask | None) -> None:
    videos.update(mask=mask)
    recount(videos)


@transaction.atomic
def rename(video: Video, name: str) -> None:
    _lock(video.project)
    name = clean_name(name)
    if video.project.videos.filter(name=name).exclude(pk=video.pk).exists():
        raise InputError(f"Another video in this project is already called {name}.")
    video.name = name
    video.save(update_fields=["name"])


def parse_tags(text: str) -> list[str]:
    names = list(dict.fromkeys(filter(None, (part.strip().lower() for part in text.split(",")))))
    if any(len(name) > MAX_TAG_LENGTH for name in names):
        raise InputError(f"A tag can have at most {MAX_TAG_LENGTH} characters.")
    return names


def add_tags(videos: Iterable[Video], names: list[str]) -> None:
    tags = (Tag(video=video, name=name) for video in videos for name in names)
    Tag.objects.bulk_create(tags, ignore_conflicts=True)


def replace_tags(video: Video, text: str) -> None:
    names = parse_tags(text)
    video.tags.exclude(name__in=names).delete()
    add_tags([video], names)


def project_tags(project: Project) -> list[str]:
    tags = Tag.objects.filter(video__in=project.videos.all())
    return list(tags.values_list("name", flat=True).distinct())


def _lock(project: Project) -> None:
    Project.with_binned.select_for_update().get(pk=project.pk)
