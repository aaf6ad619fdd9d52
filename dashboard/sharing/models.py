from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from dashboard.accounts.keys import new_key
from dashboard.projects.models import Project
from dashboard.runs.models import Run


class Link(models.Model):
    """Whoever holds the token may read one run. Revoking a link deletes it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="links")
    token = models.CharField(max_length=43, unique=True, default=new_key)
    with_footage = models.BooleanField(default=False)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Link to {self.run}"

    def get_absolute_url(self) -> str:
        return reverse("shared-run", args=[self.token])

    @property
    def project(self) -> Project:
        return self.run.project


def live_links() -> models.QuerySet[Link]:
    current = Link.objects.filter(expires_at__gt=timezone.now(), run__project__binned_at=None)
    return current.exclude(author__is_active=False)
