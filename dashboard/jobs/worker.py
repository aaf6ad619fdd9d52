"""The process of a Celery worker, with the sweeper that keeps it fed and recovers lost jobs."""

import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread

from django.conf import settings
from django.db import close_old_connections
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from dashboard.celery import TASK, app
from dashboard.jobs.attempts import DATABASE_AWAY, Attempt
from dashboard.jobs.kinds import HOUSEKEEPING, SHORT
from dashboard.jobs.lane import Lane
from dashboard.jobs.models import Job, Worker, one_lease_ago
from dashboard.jobs.queue import live_workers, send, waiting_in

log = logging.getLogger(__name__)

NAME = f"{socket.gethostname()}:{os.getpid()}"
# With Redis, feeding only makes up for messages that were lost, or that a busy worker holds.
FEED_EVERY_S = 1 if settings.REDIS_URL else 0.1

lanes: dict[str, Lane] = {}
slot_freed, stopping = Event(), Event()


@app.task(name=TASK)
def run(job_id: int, lane: str) -> None:
    if lanes[lane].take(job_id):
        slot_freed.set()


def main(*lane_names: str) -> None:
    lanes.update({name: Lane(name) for name in lane_names})
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    Thread(target=_stop_when_launcher_ends, daemon=True).start()
    Thread(target=_leave_when_stopping, daemon=True).start()
    _repeat(_sweep, settings.LEASE_S / 5)
    _repeat(_feed, FEED_EVERY_S, sooner=slot_freed)
    if SHORT in lanes:
        _repeat(import_string(HOUSEKEEPING), settings.SWEEP_S)
    # Threads, because each task only watches over the runner process that does the work.
    app.WorkController(
        hostname=NAME,
        queues=lane_names,
        pool_cls="threads",
        concurrency=sum(lane.slots for lane in lanes.values()),
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()
    stopping.set()
    _leave_when_stopping()


def _repeat(step: Callable[[], None], every_s: float, sooner: Event | None = None) -> None:
    def loop(sooner: Event) -> None:
        while not stopping.is_set():
            sooner.clear()
            try:
                close_old_connections()
                step()
            except DATABASE_AWAY as error:
                log.warning("The worker cannot use the database: %s", error)
                time.sleep(1)
            except Exception:
                log.exception("The worker's upkeep failed, and will be tried again")
            sooner.wait(every_s)

    Thread(target=loop, args=[sooner or Event()], daemon=True).start()


def _feed() -> None:
    for lane in lanes.values():
        for job in waiting_in(lane.name)[: max(0, lane.free_slots)]:
            send(job)


def _sweep() -> None:
    # After the database has been away, others get time to renew their leases too.
    if live_workers().filter(name=NAME).exists():
        _recover_lost_jobs()
    slots = {lane.name: lane.slots for lane in lanes.values()}
    Worker.objects.update_or_create(name=NAME, defaults={"slots": slots, "seen_at": Now()})
    for lane in lanes.values():
        lane.retire_idle_runners()


def _recover_lost_jobs() -> None:
    for job in Job.objects.filter(state=Job.State.RUNNING, renewed_at__lt=one_lease_ago()):
        attempt = Attempt.latest(job)
        if not any(attempt in lane.running for lane in lanes.values()):
            attempt.crashed("the worker stopped answering")


def _stop_when_launcher_ends() -> None:
    sys.stdin.read()
    stopping.set()


def _leave_when_stopping() -> None:
    """Celery's own shutdown would wait for running jobs, which may take hours."""
    stopping.wait()
    for lane in lanes.values():
        lane.close()
    with suppress(*DATABASE_AWAY):
        Worker.objects.filter(name=NAME).delete()
    os._exit(0)
