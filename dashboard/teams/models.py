from django.contrib.auth.models import User
from django.db import models

from dashboard.projects.models import Project, Role
from dashboard.videos.models import Video


class Invitation(models.Model):
    """Whoever holds the key may join once. Using or revoking an invitation deletes it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    note = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Invitation to {self.project}"


class Comment(models.Model):
    video = models.ForeignKey(Video, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    frame = models.PositiveIntegerField()
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["frame", "pk"]

    def __str__(self) -> str:
        return f"{self.author} at frame {self.frame}"


class FirstFinish(models.Model):
    """From when a labeller could see other people's marks. Unlike a review, it is never undone."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["video", "user"], name="one_first_finish")]

    def __str__(self) -> str:
        return f"{self.video} by {self.user}"
