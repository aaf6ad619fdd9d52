from django.contrib.auth.models import User
from django.db import models

from dashboard.labels.models import Mark
from dashboard.videos.models import Video


class StoredAlarms(models.Model):
    """What one method finds in one video, kept so that a list opens no signal files.

    `fingerprint` names all that the alarms were made from; when it differs, they are made again.
    """

    video = models.ForeignKey(Video, models.CASCADE, related_name="stored_alarms")
    method_key = models.CharField(max_length=50)
    fingerprint = models.TextField()
    found = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["video", "method_key"], name="one_result_per_method")
        ]

    def __str__(self) -> str:
        return f"{self.method_key} on {self.video}"


class Decision(models.Model):
    """A person's answer to an alarm. It stays with the frame when settings change."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="decisions")
    method_key = models.CharField(max_length=50)
    frame = models.PositiveIntegerField()
    confirmed = models.BooleanField()
    note = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    mark = models.ForeignKey(Mark, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["video", "method_key", "frame"], name="one_decision_per_alarm"
            )
        ]

    def __str__(self) -> str:
        return f"{self.method_key} at frame {self.frame}"
