"""The process in which handlers run, so that a decoder's crash or hang costs only one job."""

import json
import logging
import os
import subprocess
import sys
from dataclasses import astuple
from queue import Empty, SimpleQueue
from threading import Thread

from django.db import close_old_connections, connection

from dashboard.jobs.attempts import DATABASE_AWAY, Attempt, perform
from dashboard.jobs.child import start_child

log = logging.getLogger(__name__)

# Pages stay quick while every core is busy with video.
NICENESS = 5


class Runner:
    """The worker's handle on such a process. It takes one attempt at a time, and is reused."""

    def __init__(self) -> None:
        self.process = start_child(__name__, stdout=subprocess.PIPE)
        self._endings: SimpleQueue[None] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        for _ in self.process.stdout:
            self._endings.put(None)
        self.process.wait()
        self._endings.put(None)

    @property
    def is_alive(self) -> bool:
        return self.process.poll() is None

    def begin(self, attempt: Attempt, threads: int) -> None:
        print(json.dumps([threads, *astuple(attempt)]), file=self.process.stdin, flush=True)

    def ends_within(self, seconds: float) -> bool:
        """Whether the attempt ended, or the process did."""
        try:
            self._endings.get(timeout=seconds)
        except Empty:
            return False
        return True

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    if connection.vendor == "sqlite":
        # Waiting for the disk would hold the one write lock that marks need too. All that a power
        # cut can now undo is the end of a job, which is then run again.
        connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA synchronous=NORMAL"
    # Whatever a library prints must not pass for the end of an attempt.
    endings = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    orders: SimpleQueue[str] = SimpleQueue()
    Thread(target=_read_orders, args=[orders], daemon=True).start()
    while True:
        threads, *fields = json.loads(orders.get())
        os.environ["TRITWATCH_THREADS"] = str(threads)
        close_old_connections()
        try:
            perform(Attempt(*fields))
        except DATABASE_AWAY as error:
            log.warning("A job lost the database: %s", error)
        os.write(endings, b"\n")


def _read_orders(orders: SimpleQueue[str]) -> None:
    for line in sys.stdin:
        orders.put(line)
    os._exit(0)
