from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models.expressions import Combinable
from django.db.models.functions import Now


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=20)
    subject_id = models.BigIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    # Goes up with each claim. Only the latest attempt may report or deliver.
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    renewed_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.kind} {self.subject_id}"

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE_STATES


ACTIVE_STATES = (Job.State.QUEUED, Job.State.RUNNING)


class Worker(models.Model):
    """A Celery worker's sign of life."""

    name = models.CharField(max_length=300, primary_key=True)
    # By lane: how many jobs it runs at once.
    slots = models.JSONField()
    started_at = models.DateTimeField(db_default=Now())
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


def one_lease_ago() -> Combinable:
    """By the database's clock, so that hosts need not agree on the time."""
    return Now() - timedelta(seconds=settings.LEASE_S)
