import socket
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.db import connection

from analysis.errors import InputError
from dashboard.jobs.kinds import LANES
from dashboard.jobs.launcher import workers
from dashboard.jobs.queue import live_workers
from dashboard.upkeep.serving import stop_on_signals


class Command(BaseCommand):
    help = "Runs one more Celery worker until stopped, for the Redis set-up."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--check", action="store_true", help="only ask whether this host's worker is alive"
        )

    def handle(self, *, check: bool, **_: Any) -> None:
        if check:
            here = live_workers().filter(name__startswith=f"{socket.gethostname()}:")
            if {lane for worker in here for lane in worker.slots} != set(LANES):
                raise InputError("No worker is running on this host.")
            return
        if not settings.REDIS_URL:
            raise InputError("Set TRITWATCH_REDIS_URL. Without Redis, `up` runs its own worker.")
        connection.close()
        stop_on_signals()
        with suppress(KeyboardInterrupt), workers():
            print("The worker is running. Press Ctrl-C to stop.", flush=True)
            while True:
                time.sleep(3600)
