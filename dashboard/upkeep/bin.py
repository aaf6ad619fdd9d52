"""Deleting in two steps: into the bin, which can be undone, and later for good."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analysis.errors import InputError
from dashboard.jobs.models import Job
from dashboard.jobs.queue import cancel_all
from dashboard.projects.models import Project
from dashboard.runs.models import Run
from dashboard.videos import library
from dashboard.videos.footage import note_for_removal, remove_unused
from dashboard.videos.models import Upload, Video
from dashboard.videos.processing import count_what_is_missing, start_jobs


def removal_time(binned_at: datetime) -> datetime:
    return binned_at + timedelta(days=settings.BIN_DAYS)


@transaction.atomic
def bin_videos(videos: QuerySet[Video]) -> None:
    chosen = Video.with_binned.filter(pk__in=list(videos.values_list("pk", flat=True)))
    chosen.update(binned_at=timezone.now())
    _cancel_jobs_of(chosen)


@transaction.atomic
def bin_project(project: Project) -> None:
    Project.objects.filter(pk=project.pk).update(binned_at=timezone.now())
    _cancel_jobs_of(Video.objects.filter(project=project))
    cancel_all(Job.objects.filter(pk__in=Run.objects.filter(project=project).values("job")))


def _cancel_jobs_of(videos: QuerySet[Video]) -> None:
    # The lock lets a job that is just ending name its successor, which is then the one cancelled.
    job_ids = list(videos.select_for_update().values_list("job", flat=True))
    cancel_all(Job.objects.filter(pk__in=job_ids))


@transaction.atomic
def restore_video(video: Video) -> None:
    project = video.project
    project.lock()
    others = project.videos.exclude(pk=video.pk)
    if twin := others.filter(sha256=video.sha256).first():
        raise InputError(
            f"The footage of {video.name} has been added again, as {twin.name}. "
            "To get this one back with its marks, delete that one first."
        )
    if others.filter(name=video.name).exists():
        video.name = library.free_name(project, video.name)
    Video.with_binned.filter(pk=video.pk).update(name=video.name, binned_at=None)
    # Even a finished video: the project's sampling may have changed in the meantime.
    start_jobs([video])


@transaction.atomic
def restore_project(project: Project) -> None:
    Project.with_binned.filter(pk=project.pk).update(binned_at=None)
    start_jobs(project.videos.filter(job__state=Job.State.CANCELLED))
    count_what_is_missing(project.videos.all())


def purge_videos(videos: QuerySet[Video]) -> None:
    """Removes for good those of the videos that are in the bin."""
    with transaction.atomic():
        binned = videos.exclude(binned_at=None)
        digests = set(binned.select_for_update().values_list("sha256", flat=True))
        note_for_removal(digests)
        binned.delete()
    remove_unused(digests)


def purge_project(project: Project) -> None:
    with transaction.atomic():
        binned = Project.with_binned.filter(pk=project.pk).exclude(binned_at=None)
        if not binned.select_for_update().exists():
            return
        digests = set(Video.with_binned.filter(project=project).values_list("sha256", flat=True))
        unfinished = [upload.path for upload in Upload.objects.filter(project=project, video=None)]
        note_for_removal(digests)
        binned.delete()
    for path in unfinished:
        path.unlink(missing_ok=True)
    remove_unused(digests)


def purge_expired() -> None:
    limit = timezone.now() - timedelta(days=settings.BIN_DAYS)
    purge_videos(Video.with_binned.filter(binned_at__lt=limit))
    for project in Project.with_binned.filter(binned_at__lt=limit):
        purge_project(project)
