"""A real installation in a temporary folder, started the way a user starts it."""

import os
import re
import signal
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from types import SimpleNamespace
from urllib.error import URLError
from urllib.request import urlopen

import psutil

from tests.support import TRITWATCH

PASSWORD = "a long test password"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(check, what, timeout_s=120):
    deadline = time.monotonic() + timeout_s
    while not (found := check()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return found


class Installation:
    def __init__(self, folder, command=TRITWATCH, **variables):
        self.folder, self.command, self.port = folder, command, free_port()
        self.data_dir, self.log = folder / "data", folder / "up.log"
        self.media = self.data_dir / "media"
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("TRITWATCH_", "DJANGO_"))
        }
        self.env = inherited | {"TRITWATCH_DATA_DIR": str(self.data_dir)} | variables
        self.process, self.launchers = None, []

    def start(self, *options):
        self.process = self.launch("up", "--port", str(self.port), *options)
        return self.when_up()

    def launch(self, *arguments, under=()):
        """Starts a command that runs until it is stopped, perhaps under another such as taskset."""
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [*under, *self.command, *arguments],
                env=self.env,
                cwd=self.folder,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        self.launchers.append(process)
        return process

    def when_up(self):
        try:
            wait_until(self._is_up, "the server")
        except BaseException:
            self.stop()
            raise
        return self

    def _is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return urlopen(f"{self.url}/healthz", timeout=10).status == 200
        except (URLError, OSError):
            return False

    def stop(self):
        """Ctrl-C, which a terminal sends to the whole process group."""
        running = [process for process in self.launchers if process.poll() is None]
        for process in running:
            os.killpg(process.pid, signal.SIGINT)
        for process in running:
            process.wait(60)

    def processes(self, named=""):
        """The live launchers and all that they started, or those with `named` in their command."""
        found = []
        for launcher in self.launchers:
            if launcher.poll() is None:
                parent = psutil.Process(launcher.pid)
                for process in parent, *parent.children(recursive=True):
                    with suppress(psutil.Error):
                        found += [process] if named in " ".join(process.cmdline()) else []
        return found

    def connect(self):
        return sqlite3.connect(self.data_dir / "tritwatch.sqlite3", timeout=60)

    def rows(self, query):
        """Straight from the database, which is quick enough to poll."""
        with closing(self.connect()) as connection:
            cursor = connection.execute(query)
            names = [column[0] for column in cursor.description]
            return [SimpleNamespace(**dict(zip(names, row, strict=True))) for row in cursor]

    def wait_for_jobs(self, timeout_s=120):
        active = "SELECT id FROM jobs_job WHERE state IN ('queued', 'running')"
        # One connection: opening one to PostgreSQL at each look would take a tenth of a core.
        with closing(self.connect()) as database:
            wait_until(lambda: not database.execute(active).fetchall(), "the jobs", timeout_s)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def first_account_url(self):
        pattern = r"http://\S+/accounts/first/\S+"
        return wait_until(lambda: re.search(pattern, self.log.read_text()), "the link")[0]

    def run(self, *arguments, check=True, **variables):
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.env | variables,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert not (check and result.returncode), result.stderr
        return result

    def refusal(self, *arguments):
        """The one line with which a command must fail."""
        result = self.run(*arguments, check=False)
        assert result.returncode == 1
        [line] = result.stderr.splitlines()
        return line

    def shell(self, code):
        """Runs Python against the installation's data, with every model imported."""
        return self.run("shell", "-v", "0", "-c", code).stdout

    def add_accounts(self, *names):
        self.shell(f"for name in {names}: User.objects.create_user(name, password={PASSWORD!r})")
