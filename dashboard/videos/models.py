import uuid
from enum import StrEnum
from pathlib import Path
from typing import ClassVar, Self

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from analysis import masks
from analysis.frames import FrameTable
from analysis.video.info import VideoInfo
from dashboard.jobs.models import Job
from dashboard.projects.models import OutsideBin, Project
from dashboard.videos import storage


class Mask(models.Model):
    """Regions to ignore. Never edited, so that a result which names a mask stays true."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="masks")
    name = models.CharField(max_length=100)
    polygons = models.JSONField()

    def __str__(self) -> str:
        return self.name

    @property
    def regions(self) -> masks.Mask:
        return masks.Mask.parse(self.polygons)


class Tag(models.Model):
    video = models.ForeignKey("Video", models.CASCADE, related_name="tags")
    name = models.CharField(max_length=50)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["video", "name"], name="one_of_each_tag")]

    def __str__(self) -> str:
        return self.name


class State(StrEnum):
    PREPARING = "preparing"
    NEEDS_RATE = "needs_rate"
    COUNTING = "counting"
    READY = "ready"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Video(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="videos")
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64, db_index=True)
    size_bytes = models.BigIntegerField()
    # Only for a file that states no rate of its own.
    given_fps = models.FloatField(null=True, blank=True)
    mask = models.ForeignKey(Mask, models.SET_NULL, null=True, blank=True, related_name="videos")
    assignees = models.ManyToManyField(User, blank=True, related_name="assigned_videos")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")

    # Filled in by ingest. The times stay empty while the rate is unknown.
    frame_count = models.PositiveIntegerField(null=True, blank=True)
    width = models.PositiveIntegerField(null=True, blank=True)
    height = models.PositiveIntegerField(null=True, blank=True)
    duration_s = models.FloatField(null=True, blank=True)
    warnings = models.JSONField(default=list)

    created_at = models.DateTimeField(auto_now_add=True)
    binned_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[OutsideBin[Self]] = OutsideBin()
    with_binned: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", field],
                condition=models.Q(binned_at=None),
                name=f"one_video_per_{field}",
            )
            for field in ("name", "sha256")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("video", args=[self.pk])

    def lock(self) -> None:
        """Until this transaction ends, anyone else who asks for the lock waits."""
        Video.with_binned.select_for_update().get(pk=self.pk)

    def next_among(self, videos: models.QuerySet["Video"]) -> "Video | None":
        """By name, going round from the last to the first."""
        return videos.filter(name__gt=self.name).first() or videos.first()

    @property
    def is_playable(self) -> bool:
        """Whether it can be watched and marked, which it can before it has been counted."""
        return self.duration_s is not None

    @property
    def state(self) -> State:
        if self.job and self.job.is_active:
            return State.COUNTING if self.is_playable else State.PREPARING
        if self.job and self.job.state != Job.State.DONE:
            return State(self.job.state)
        return State.READY if self.is_playable else State.NEEDS_RATE

    @property
    def original(self) -> Path:
        return storage.original_path(self.sha256)

    @property
    def folder(self) -> Path:
        return storage.derived_dir(self.sha256, self.given_fps)

    @property
    def info(self) -> VideoInfo:
        return storage.load_info(self.folder)

    @property
    def table(self) -> FrameTable:
        return storage.load_table(self.folder)


class Upload(models.Model):
    """A file on its way in. It outlives its last byte, so that a repeated request is harmless."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    size_bytes = models.BigIntegerField()
    received_bytes = models.BigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    video = models.ForeignKey(Video, models.CASCADE, null=True, blank=True, related_name="+")
    was_duplicate = models.BooleanField(default=False)
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return storage.incoming_dir() / str(self.pk)
