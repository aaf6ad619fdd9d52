"""One try at a job. Every write is conditional on the attempt still being the current one."""

import errno
import logging
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from analysis.errors import InputError
from analysis.video.info import part_of
from dashboard.jobs.kinds import KINDS
from dashboard.jobs.models import Job

log = logging.getLogger(__name__)

MAX_CRASHES = 3
REPORT_EVERY_S = 0.5
DATABASE_AWAY = (OperationalError, InterfaceError)


class SupersededError(Exception):
    """The job was cancelled, or was given to another worker."""


def scratch_dir() -> Path:
    return Path(settings.MEDIA_ROOT) / "scratch"


@dataclass
class Attempt:
    job_id: int
    number: int
    kind: str
    subject_id: int
    _next_report_s: float = 0

    @classmethod
    def latest(cls, job: Job) -> "Attempt":
        return cls(job.pk, job.attempt, job.kind, job.subject_id)

    @property
    def scratch(self) -> Path:
        return scratch_dir() / f"{self.job_id}-{self.number}"

    @property
    def current(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt holds it."""
        return Job.objects.filter(pk=self.job_id, attempt=self.number, state=Job.State.RUNNING)

    def progress(self) -> float | None:
        """None once this attempt is not wanted. One that is done may be sending the next job."""
        wanted = Job.State.RUNNING, Job.State.DONE
        row = Job.objects.filter(pk=self.job_id, attempt=self.number, state__in=wanted)
        return row.values_list("progress", flat=True).first()

    def report(self, share: float) -> None:
        if time.monotonic() < self._next_report_s:
            return
        try:
            if not self.current.update(progress=min(max(float(share), 0), 1)):
                raise SupersededError
        except DATABASE_AWAY:
            # A restart of the database need not cost an hour of decoding.
            connection.close()
        self._next_report_s = time.monotonic() + REPORT_EVERY_S

    def part(self, start: float, end: float) -> Callable[[float], None]:
        """Reports the progress of one step, which is this stretch of the whole."""
        return part_of(self.report, start, end)

    @contextmanager
    def commit(self) -> Iterator[None]:
        """What is written inside is kept only if this attempt is the one that ends the job."""
        with transaction.atomic():
            if not self.current.exists():
                raise SupersededError
            yield
            # Last, because whoever cancels also locks the subject first and the job second.
            if not self.current.update(state=Job.State.DONE, progress=1, ended_at=Now()):
                raise SupersededError

    def fail(self, reason: str) -> None:
        self.current.update(state=Job.State.FAILED, error=reason, ended_at=Now())

    def release(self) -> None:
        """Puts the job back in the queue, through no fault of its own."""
        self.current.update(state=Job.State.QUEUED, progress=0)

    def crashed(self, cause: str) -> None:
        has_lives_left = self.current.filter(crashes__lt=MAX_CRASHES - 1)
        if not has_lives_left.update(state=Job.State.QUEUED, progress=0, crashes=F("crashes") + 1):
            self.fail(f"Given up after {MAX_CRASHES} tries: {cause}.")

    def remove_scratch(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)


def perform(attempt: Attempt) -> None:
    """Runs the handler in this process. If the database is away, the job is left for a retry."""
    try:
        attempt.scratch.mkdir(parents=True)
        import_string(KINDS[attempt.kind].handler)(attempt)
        # For a handler that found nothing to write.
        with attempt.commit():
            pass
    except SupersededError:
        pass
    except DATABASE_AWAY:
        raise
    except Exception as error:
        # First, since on a full disk the database needs the room to record the failure.
        attempt.remove_scratch()
        if attempt.current.exists():
            attempt.fail(_in_plain_words(error, attempt))
    finally:
        attempt.remove_scratch()


def run_job(job_id: int, run: Callable[[Attempt], None] = perform) -> bool:
    """Returns whether the job was waiting. If not, nothing happens: a message may come twice."""
    with transaction.atomic():
        row = Job.objects.filter(pk=job_id)
        claim = {"state": Job.State.RUNNING, "attempt": F("attempt") + 1, "renewed_at": Now()}
        if not row.filter(state=Job.State.QUEUED).update(**claim):
            return False
        attempt = Attempt.latest(row.get())
    run(attempt)
    return True


def _in_plain_words(error: Exception, attempt: Attempt) -> str:
    if isinstance(error, InputError):
        return str(error)
    log.error("Job %s (%s) failed", attempt.job_id, attempt.kind, exc_info=error)
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "The server's disk is full. Free some space, then retry."
    if isinstance(error, MemoryError):
        return "The server ran out of memory."
    if isinstance(error, ObjectDoesNotExist):
        return "Something that this job needs has been deleted."
    return f"Tritwatch hit a fault of its own. The server's log has it, under job {attempt.job_id}."
