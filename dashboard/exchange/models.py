from django.contrib.auth.models import User
from django.db import models

from dashboard.projects.models import Project


class LabelImport(models.Model):
    """A label file that is waiting for its sender to look at what it would change."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="label_imports")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    file_name = models.CharField(max_length=255)
    content = models.BinaryField()
    # The sender's answers, where the file leaves these in doubt.
    fps = models.FloatField(null=True, blank=True)
    unit = models.CharField(max_length=10, blank=True)
    format = models.CharField(max_length=30, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.file_name
