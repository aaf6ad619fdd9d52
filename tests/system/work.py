"""Something to lose: an uploaded video with a mark, whose job can be held at work."""

import fcntl
import shutil
import signal
import uuid
from contextlib import closing, contextmanager, suppress
from functools import cache

import psutil

from analysis.synthetic import Scene, write_scene
from tests.installation import wait_until
from tests.support import require
from tests.visitor import Visitor

WORKER, RUNNER = "jobs.worker", "jobs.runner"
MARKED_FRAME = 7
# Checking a password is slow on purpose, and a session outlives restarts.
_owner_of = cache(Visitor)


def new_clip(folder):
    """Differs from every other, since footage that is already stored needs no work."""
    name = uuid.uuid4()
    path = folder / f"{name}.mp4"
    write_scene(path, Scene(3, seed=name.time_low, width=160, height=90, fps=4))
    return path


def signal_all(processes, number):
    assert processes
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def wait_for_end(processes):
    assert processes
    wait_until(lambda: all(map(has_ended, processes)), "the processes to end")


@contextmanager
def between_transactions(site):
    """A process frozen inside a transaction would hold its locks, which is another fault."""
    with closing(site.connect()) as connection:
        on_postgres = hasattr(connection, "pgconn")
        connection.execute("LOCK jobs_job, jobs_worker" if on_postgres else "BEGIN IMMEDIATE")
        yield


class Work:
    def __init__(self, site):
        self.site, self.owner = site, _owner_of(site)
        self.project, self.clip = self.owner.create_project(), new_clip(site.folder)
        self.owner.upload(self.project, self.clip)
        [video] = site.rows(f"SELECT * FROM videos_video WHERE name = '{self.clip.name}'")
        self.video_id = video.id
        self.footage = self.site.media / "footage" / video.sha256
        self.original = self.footage / "original"
        self._traps = []

    def marked(self):
        self.site.wait_for_jobs()
        self.owner.mark(self.video_id, MARKED_FRAME)
        return self

    @property
    def job(self):
        current = f"SELECT job_id FROM videos_video WHERE id = {self.video_id}"
        return self.site.rows(f"SELECT * FROM jobs_job WHERE id = ({current})")[0]

    def act(self, action):
        self.owner.act_on(self.project, self.video_id, action)

    def count_again(self):
        for signals in self.footage.glob("*/signals"):
            shutil.rmtree(signals)
        self.act("mask")

    def hang(self):
        """Counts the video again, with a decoder that hangs on opening it."""
        self.set_trap()
        self.count_again()
        return self.held()

    def set_trap(self):
        """The kernel makes whoever opens a leased file wait, by default for 45 seconds."""
        require(hasattr(fcntl, "F_SETLEASE"), "Linux's file leases")
        leased = shutil.copy(self.clip, self.footage / "leased")
        self._traps.append(trap := leased.open("r+b"))
        # The holder is told by a signal. This one is ignored unless asked for.
        fcntl.fcntl(trap, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(trap, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        leased.replace(self.original)

    def held(self):
        def someone_waits():
            return fcntl.fcntl(self._traps[-1], fcntl.F_GETLEASE) != fcntl.F_WRLCK

        wait_until(someone_waits, "the decoder to open the video")
        return self

    def mend(self):
        """The next attempt finds an ordinary file. One that is waiting goes on waiting."""
        shutil.copy(self.clip, self.footage / "mended").replace(self.original)

    def let_go(self):
        for trap in self._traps:
            trap.close()

    def assert_ends_well(self):
        self.assert_ends("done")
        assert self.original.read_bytes() == self.clip.read_bytes()
        assert self.owner.get(f"/videos/{self.video_id}/results/alarms/").json()
        assert len(list(self.footage.glob("*/signals/blobs-*"))) == 1

    def assert_ends(self, state):
        self.site.wait_for_jobs()
        assert self.job.state == state, self.job.error
        assert self.owner.marked_frames(self.video_id) == [MARKED_FRAME]
        self.assert_nothing_temporary_is_left()

    def assert_nothing_temporary_is_left(self):
        patterns = "scratch/*", "incoming/*"
        wait_until(
            lambda: not any(any(self.site.media.glob(each)) for each in patterns), "tidying up"
        )
