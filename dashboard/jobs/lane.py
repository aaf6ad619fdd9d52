"""A worker's slots for one lane, and its watch over the attempts that run in them."""

import signal
import time
from contextlib import suppress
from threading import BoundedSemaphore, Event, Lock

from django.conf import settings
from django.db import close_old_connections, connection
from django.db.models.functions import Now

from analysis.cores import thread_count
from dashboard.jobs.attempts import DATABASE_AWAY, Attempt, run_job
from dashboard.jobs.kinds import slots_in
from dashboard.jobs.queue import waiting_in
from dashboard.jobs.runner import Runner

CHECK_EVERY_S = 0.5
# A runner that has had no job for this long gives its memory back.
MAX_IDLE_S = 300
STALLED = (
    "Stopped after {:g} seconds without progress. "
    "The file may be damaged in a way that hangs the decoder."
)


class Lane:
    def __init__(self, name: str) -> None:
        self.name = name
        self.slots = slots_in(name)
        self.running: list[Attempt] = []
        self._free = BoundedSemaphore(self.slots)
        self._closing = Event()
        self._idle: list[tuple[float, Runner]] = []
        self._idle_lock = Lock()

    @property
    def free_slots(self) -> int:
        return self.slots - len(self.running)

    def take(self, job_id: int) -> bool:
        """Runs the job if a slot is free. Otherwise it stays queued, and is sent again later."""
        if self._closing.is_set() or not self._free.acquire(blocking=False):
            return False
        try:
            close_old_connections()
            return run_job(job_id, self._supervise)
        except DATABASE_AWAY:
            return False
        finally:
            self._free.release()

    def retire_idle_runners(self, after_s: float = MAX_IDLE_S) -> None:
        with self._idle_lock:
            while self._idle and time.monotonic() - self._idle[0][0] >= after_s:
                self._idle.pop(0)[1].kill()

    def close(self) -> None:
        """Returns once every running job is back in the queue and every runner has ended."""
        self._closing.set()
        for _ in range(self.slots):
            self._free.acquire()
        self.retire_idle_runners(after_s=0)

    def _supervise(self, attempt: Attempt) -> None:
        runner, has_ended = self._runner(), False
        self.running.append(attempt)
        try:
            # A runner that died a moment ago is noticed below, like any other crash.
            with suppress(BrokenPipeError):
                runner.begin(attempt, self._threads_for_next_job())
            has_ended = self._watch(attempt, runner)
            if has_ended:
                self._settle(attempt, runner)
        finally:
            if has_ended and runner.is_alive:
                with self._idle_lock:
                    self._idle.append((time.monotonic(), runner))
            else:
                runner.kill()
            attempt.remove_scratch()
            self.running.remove(attempt)

    def _runner(self) -> Runner:
        with self._idle_lock:
            while self._idle:
                if (runner := self._idle.pop()[1]).is_alive:
                    return runner
        return Runner()

    def _threads_for_next_job(self) -> int:
        """All the cores, unless enough jobs are waiting to keep them busy anyway."""
        has_backlog = waiting_in(self.name)[: self.slots].count() == self.slots
        return max(1, thread_count() // self.slots) if has_backlog else thread_count()

    def _watch(self, attempt: Attempt, runner: Runner) -> bool:
        """Renews the lease until the attempt ends (True) or has to be stopped (False)."""
        last_progress, stalled_s = 0.0, 0.0
        checked_s = renewed_s = time.monotonic()
        while not runner.ends_within(CHECK_EVERY_S):
            if self._closing.is_set():
                # First, because a runner that hangs may be holding the database's lock.
                runner.kill()
                attempt.release()
                return False
            previous_s, checked_s = checked_s, time.monotonic()
            try:
                progress = attempt.progress()
                if progress is None:
                    # Cancelled or failed. A runner that notices by itself can be used again.
                    return runner.ends_within(2 * CHECK_EVERY_S)
                # Capped, so that a computer's sleep is not taken for a hang.
                stalled_s += min(checked_s - previous_s, settings.LEASE_S)
                if progress != last_progress:
                    last_progress, stalled_s = progress, 0
                if stalled_s > settings.STALL_S:
                    runner.kill()
                    attempt.fail(STALLED.format(settings.STALL_S))
                    return False
                if checked_s - renewed_s > settings.LEASE_S / 5:
                    attempt.current.update(renewed_at=Now())
                    renewed_s = checked_s
            except DATABASE_AWAY:
                connection.close()
        return True

    def _settle(self, attempt: Attempt, runner: Runner) -> None:
        """Deals with an attempt that ended without ending its job."""
        if not attempt.current.exists():
            return
        if runner.is_alive:
            attempt.crashed("the database could not be reached or written to")
        elif runner.process.returncode == -signal.SIGTERM:
            # Service managers send this to every process when they stop the server.
            attempt.release()
        else:
            attempt.crashed("the job crashed. The file may be damaged, or memory may have run out")
