"""The Celery app. A message carries only a job's id; the job's row says the rest."""

from celery import Celery
from django.conf import settings

TASK = "tritwatch.run_job"

# Celery's Django fix-up would put the current folder first on the import path.
app = Celery("tritwatch", broker=settings.REDIS_URL or "memory://localhost/", fixups=[])
app.conf.update(
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
)
if settings.REDIS_URL:
    app.conf.update(
        worker_prefetch_multiplier=1,
        # A request that starts a job must not wait long for a Redis that is down.
        broker_transport_options={
            "max_retries": 0,
            "socket_connect_timeout": 1,
            "socket_timeout": 5,
        },
    )
else:
    # The worker sends itself only what it has a slot for, so there is no prefetching to limit.
    app.conf.update(
        worker_prefetch_multiplier=0, broker_transport_options={"polling_interval": 0.02}
    )
