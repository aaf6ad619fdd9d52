"""Starting videos' jobs, and the changes after which they must run again."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from analysis import masks
from analysis.errors import InputError
from analysis.frames import FrameTable
from analysis.methods import MANUAL, Method
from analysis.sampling import Sampling
from analysis.sources import METERS
from analysis.video.info import check_duration
from dashboard.jobs.models import Job
from dashboard.jobs.queue import cancel_all, enqueue_all
from dashboard.projects.models import Project
from dashboard.videos.models import Mask, Video
from dashboard.videos.signals import signals_path

MAX_MASK_NAME = 100


@transaction.atomic
def start_jobs(videos: Iterable[Video]) -> None:
    """Starts whatever each video needs next, in place of any job that it has."""
    by_id = {video.pk: video for video in videos}
    current = list(Video.with_binned.select_for_update().filter(pk__in=by_id))
    cancel_all(Job.objects.filter(pk__in=[video.job_id for video in current]))
    jobs = enqueue_all(
        ("analyse" if video.is_playable else "ingest", video.pk) for video in current
    )
    for video, job in zip(current, jobs, strict=True):
        video.job = by_id[video.pk].job = job
    Video.with_binned.bulk_update(current, ["job"])


def recount(videos: QuerySet[Video]) -> None:
    """After a change of mask or sampling. A video that is still being prepared will see it."""
    start_jobs(videos.exclude(duration_s=None))


def count_what_is_missing(videos: QuerySet[Video]) -> None:
    """A release that changes or adds a counter leaves finished videos without its counts."""

    def lacks_signals(video: Video) -> bool:
        sampling = video.project.sampling
        return not all(signals_path(video, source, sampling).exists() for source in METERS)

    ready = videos.filter(job__state=Job.State.DONE).exclude(duration_s=None)
    start_jobs(list(filter(lacks_signals, ready.select_related("project", "mask"))))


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
def named_mask(project: Project, name: str, polygons: Any) -> Mask:
    """Results name their mask, so within a project one name always means the same regions."""
    regions, name = masks.Mask.parse(polygons), name.strip()
    if not 0 < len(name) <= MAX_MASK_NAME or "\0" in name:
        raise InputError(f"A mask's name must have 1 to {MAX_MASK_NAME} printable characters.")
    project.lock()
    known = project.masks.filter(name=name).first()
    if known and known.regions.key != regions.key:
        raise InputError(f"A different mask is already called {name}. Give this one a new name.")
    return known or project.masks.create(name=name, polygons=regions.polygons)


def takes_rate(video: Video) -> bool:
    was_probed = video.frame_count is not None
    return was_probed and (video.given_fps is not None or not video.is_playable)


@transaction.atomic
def give_rate(video: Video, fps: float) -> None:
    """Marks and manual counts stay on their frames; their times follow the new rate."""
    if not takes_rate(video):
        raise InputError(f"{video.name} does not need a frame rate.")
    table = FrameTable.at_rate(video.frame_count or 0, fps)
    check_duration(table.duration_s, f"At {fps:g} frames a second, {video.name}")
    video.given_fps, video.duration_s = fps, None
    video.save(update_fields=["given_fps", "duration_s"])
    video.marks.update(time_s=F("frame") / fps)
    start_jobs([video])
