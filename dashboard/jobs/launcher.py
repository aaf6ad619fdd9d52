"""Keeping Celery workers running for as long as some block of code does."""

import logging
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from threading import Event, Thread

from django.conf import settings
from django.db import connection

from dashboard.jobs.attempts import DATABASE_AWAY, Attempt
from dashboard.jobs.child import start_child
from dashboard.jobs.kinds import LANES
from dashboard.jobs.models import Job, Worker
from dashboard.jobs.queue import any_worker_alive

log = logging.getLogger(__name__)

STOP_WITHIN_S = 15


@contextmanager
def workers(once: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """Starts workers for every lane as soon as `once()` holds, and again if one dies."""
    stopping = Event()
    keeper = Thread(target=_keep, args=[once, stopping], daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def temporary_worker() -> AbstractContextManager[None]:
    """For a command that waits on jobs: starts its own worker whenever no other is alive."""
    return workers(once=_none_alive)


def resume_interrupted_jobs() -> None:
    """With one computer and the lock on its data, there is no need to wait for leases to end."""
    Worker.objects.all().delete()
    for job in Job.objects.filter(state=Job.State.RUNNING):
        Attempt.latest(job).release()


def _none_alive() -> bool:
    with suppress(*DATABASE_AWAY), ExitStack() as stack:
        stack.callback(connection.close)
        return not any_worker_alive()
    return False


def _keep(once: Callable[[], bool], stopping: Event) -> None:
    while not once():
        if stopping.wait(1):
            return
    # A Celery worker takes from all its Redis queues alike, so there each lane needs its own.
    groups = [(lane,) for lane in LANES] if settings.REDIS_URL else [LANES]
    processes = {lanes: _start(lanes) for lanes in groups}
    while not stopping.wait(1):
        for lanes, process in processes.items():
            if process.poll() is not None:
                log.warning("A worker ended with status %s. Starting another.", process.returncode)
                processes[lanes] = _start(lanes)
    for process in processes.values():
        assert process.stdin
        process.stdin.close()
    for process in processes.values():
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_WITHIN_S)
        process.kill()
        process.wait()


def _start(lanes: tuple[str, ...]) -> subprocess.Popen[str]:
    return start_child("dashboard.jobs.worker", *lanes, stdout=subprocess.DEVNULL)
