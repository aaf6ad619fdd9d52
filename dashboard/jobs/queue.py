"""Starting and stopping jobs."""

import logging
from collections.abc import Iterable

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from dashboard.jobs.kinds import KINDS, kinds_in
from dashboard.jobs.models import ACTIVE_STATES, Job, Worker, one_lease_ago

log = logging.getLogger(__name__)


def enqueue(kind: str, subject_id: int) -> Job:
    return enqueue_all([(kind, subject_id)])[0]


def enqueue_all(wanted: Iterable[tuple[str, int]]) -> list[Job]:
    """A job for each pair of a kind and a subject's id."""
    jobs = Job.objects.bulk_create(Job(kind=kind, subject_id=pk) for kind, pk in wanted)
    # The embedded broker lives inside the worker, which finds new rows by itself.
    if settings.REDIS_URL:
        transaction.on_commit(lambda: send(*jobs), robust=True)
    return jobs


def send(*jobs: Job) -> None:
    """A message that cannot be sent loses nothing: an idle worker sends it again."""
    from kombu.exceptions import OperationalError

    from dashboard.celery import TASK, app

    try:
        for job in jobs:
            lane = KINDS[job.kind].lane
            app.send_task(TASK, [job.pk, lane], queue=lane, retry=False)
    except OperationalError as error:
        log.warning("Jobs wait until Redis answers: %s", error)


def cancel(job: Job) -> None:
    if cancel_all(Job.objects.filter(pk=job.pk)):
        job.state = Job.State.CANCELLED


def cancel_all(jobs: QuerySet[Job]) -> int:
    return jobs.filter(state__in=ACTIVE_STATES).update(state=Job.State.CANCELLED, ended_at=Now())


def waiting_in(lane: str) -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.QUEUED, kind__in=kinds_in(lane)).order_by("pk")


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=one_lease_ago())


def any_worker_alive() -> bool:
    return live_workers().exists()
