"""How the installation is doing, for machines and for administrators."""

import shutil

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.db.models import Count, Min, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analysis import __version__
from dashboard.jobs.attempts import DATABASE_AWAY
from dashboard.jobs.kinds import LANES, kinds_in
from dashboard.jobs.models import ACTIVE_STATES, Job
from dashboard.jobs.queue import any_worker_alive, live_workers
from dashboard.videos.models import Video
from dashboard.web import Request

RECENT_FAILURES = 10


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    """200 while pages can be served, which they can without a worker."""
    try:
        text, status = "ok" if any_worker_alive() else "ok, but no worker is running", 200
    except DATABASE_AWAY:
        text, status = "the database cannot be reached", 503
    return HttpResponse(text, status=status, content_type="text/plain")


def status_page(request: Request) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied("Only an administrator can see the server's status.")
    settings.MEDIA_ROOT.mkdir(exist_ok=True)
    failed = Job.objects.filter(state=Job.State.FAILED).order_by("-ended_at")
    context = {
        "version": __version__,
        "database": connection.display_name,
        "has_redis": bool(settings.REDIS_URL),
        "redis_is_away": bool(settings.REDIS_URL) and not _redis_answers(),
        "workers": live_workers().order_by("name"),
        "lanes": {lane: _queue_of(lane) for lane in LANES},
        "failures": failed[:RECENT_FAILURES],
        "disk": shutil.disk_usage(settings.MEDIA_ROOT),
        "videos": Video.with_binned.aggregate(
            count=Count("pk"),
            binned_bytes=Sum(
                "size_bytes", filter=~Q(binned_at=None) | ~Q(project__binned_at=None), default=0
            ),
        ),
    }
    return render(request, "upkeep/status.html", context)


def _queue_of(lane: str) -> dict[str, object]:
    is_waiting = Q(state=Job.State.QUEUED)
    return Job.objects.filter(kind__in=kinds_in(lane), state__in=ACTIVE_STATES).aggregate(
        running=Count("pk", filter=~is_waiting),
        waiting=Count("pk", filter=is_waiting),
        oldest=Min("created_at", filter=is_waiting),
    )


def _redis_answers() -> bool:
    from kombu.exceptions import OperationalError

    from dashboard.celery import app

    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True
