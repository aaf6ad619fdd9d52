import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.db import connection

from analysis.errors import InputError
from dashboard.jobs.launcher import workers
from dashboard.upkeep.serving import stop_on_signals


class Command(BaseCommand):
    help = "Runs one more Celery worker until stopped, for the Redis set-up."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        if not settings.REDIS_URL:
            raise InputError("Set TRITWATCH_REDIS_URL. Without Redis, `up` runs its own worker.")
        connection.close()
        stop_on_signals()
        with suppress(KeyboardInterrupt), workers():
            print("The worker is running. Press Ctrl-C to stop.", flush=True)
            while True:
                time.sleep(3600)
