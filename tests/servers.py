"""A real PostgreSQL and a real Redis, each on a free loopback port."""

import os
import secrets
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import redis

from tests.installation import free_port, wait_until
from tests.support import require


class Server:
    process = None
    stop_signal = signal.SIGTERM

    def start(self):
        self.process = self._launch()
        wait_until(self._answers, type(self).__name__)
        return self

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Redis(Server):
    def __init__(self, command=("redis-server", "--save", "")):
        require(shutil.which("redis-server"), "Redis")
        self.command, self.port = command, free_port()
        self.client = redis.Redis("127.0.0.1", self.port, retry=None)

    def _launch(self):
        where = "--bind", "127.0.0.1", "--port", str(self.port)
        return subprocess.Popen([*self.command, *where], stdout=subprocess.DEVNULL)

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()


class Postgres(Server):
    """Has the user `tritwatch`, who must give a password."""

    # Its "fast" shutdown, which cuts off every client.
    stop_signal = signal.SIGINT

    def __init__(self, password=None):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = require(shutil.which("initdb") or (debian and debian[-1]), "PostgreSQL")
        self.programs, self.port = Path(initdb).resolve().parent, free_port()
        self.password = password or secrets.token_hex()
        self._temporary = TemporaryDirectory(prefix="tritwatch-postgres-")
        folder = Path(self._temporary.name)
        self._options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        (folder / "password").write_text(self.password)
        # PostgreSQL refuses to run as root.
        if os.geteuid() == 0:
            self._options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        account = "--username", "tritwatch", "--pwfile", "password", "--auth", "scram-sha-256"
        text = "--encoding", "UTF8", "--locale", "C"
        subprocess.run([initdb, "data", "--no-sync", *account, *text], check=True, **self._options)

    def url(self, database="postgres"):
        return f"postgresql://tritwatch:{self.password}@127.0.0.1:{self.port}/{database}"

    def create_database(self, name):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def _launch(self):
        where = "-h", "127.0.0.1", "-p", str(self.port), "-k", ""
        return subprocess.Popen([self.programs / "postgres", "-D", "data", *where], **self._options)

    def _answers(self):
        assert self.process.poll() is None, "PostgreSQL did not start"
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True

    def __exit__(self, *_):
        self.stop()
        self._temporary.cleanup()
