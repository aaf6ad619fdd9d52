import uuid

from django.contrib.auth.models import User
from django.db import models

from analysis.events import Event
from dashboard.videos.models import Video


class Mark(models.Model):
    """One person's word that an event begins at a frame.

    An `agreed` mark belongs to the set that an owner settled on, not to its author's own.
    """

    class Origin(models.TextChoices):
        MARKED = "marked"
        IMPORTED = "imported"
        ALARM = "alarm", "Taken from an alarm"
        SIMULATED = "simulated"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    video = models.ForeignKey(Video, models.CASCADE, related_name="marks")
    # Empty only in the demo, until an administrator signs in and takes it over.
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="marks")
    agreed = models.BooleanField(default=False)
    frame = models.PositiveIntegerField()
    # The frame's time, kept here so that scoring a project opens no frame tables.
    time_s = models.FloatField()
    end_frame = models.PositiveIntegerField(null=True, blank=True)
    label = models.CharField(max_length=100, blank=True)
    note = models.TextField(blank=True)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.MARKED)
    version = models.PositiveIntegerField(default=1)
    # Names the latest change. Two browsers can reach one version number by different changes.
    revision = models.UUIDField(default=uuid.uuid4)
    deleted = models.BooleanField(default=False)

    class Meta:
        ordering = ["frame", "label"]

    def __str__(self) -> str:
        return f"{self.label} at frame {self.frame}"

    @property
    def event(self) -> Event:
        return Event(self.frame, self.end_frame, self.label, self.note)


class MarkChange(models.Model):
    """One line of a mark's history."""

    mark = models.ForeignKey(Mark, models.CASCADE, related_name="history")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    what = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.what


class Review(models.Model):
    """Someone has finished a video. With no marks beside it, it says that nothing happens.

    An `agreed` review says that an owner has settled the video's marks.
    """

    video = models.ForeignKey(Video, models.CASCADE, related_name="reviews")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="reviews")
    agreed = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["video", "author", "agreed"], name="one_review_each")
        ]

    def __str__(self) -> str:
        return f"{self.video} by {self.author}"


class ManualCount(models.Model):
    video = models.ForeignKey(Video, models.CASCADE, related_name="manual_counts")
    frame = models.PositiveIntegerField()
    count = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["video", "frame"], name="one_count_each")]

    def __str__(self) -> str:
        return f"{self.count} at frame {self.frame}"


class Receipt(models.Model):
    """A browser's change has been applied, so that sending it again does nothing."""

    id = models.UUIDField(primary_key=True)
    video = models.ForeignKey(Video, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.id)
