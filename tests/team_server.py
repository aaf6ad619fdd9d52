"""The team server without Docker: the commands and variables of docker-compose.yml, run here."""

import os
import re
import subprocess
from contextlib import ExitStack

import psycopg
import yaml

from tests.installation import Installation
from tests.servers import Postgres, Redis
from tests.support import ROOT

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


class TeamServer(Installation):
    def __init__(self, folder, **variables):
        super().__init__(folder)
        self._servers = ExitStack()
        self.postgres = Postgres(password=self._make_password())
        self.redis = Redis(SERVICES["redis"]["command"])
        self._servers.enter_context(self.postgres)
        self._servers.enter_context(self.redis)
        self.database_url = self.postgres.create_database("tritwatch")
        composed = SERVICES["web"]["environment"]
        self.env |= {name: self.here(value) for name, value in composed.items()} | variables

    def _make_password(self):
        """By the part of the database's entry point that comes before the image's own."""
        *shell, script = SERVICES["postgres"]["entrypoint"]
        file = self.folder / "database-password"
        own_part = script.partition("exec ")[0].replace("$$", "$")
        variables = os.environ | {"POSTGRES_PASSWORD_FILE": str(file)}
        subprocess.run([*shell, own_part], env=variables, check=True)
        return file.read_text()

    def here(self, text):
        """Fills in defaults as Compose does, and changes addresses and paths to this host's."""
        places = {
            "postgres:5432": f"127.0.0.1:{self.postgres.port}",
            "redis:6379": f"127.0.0.1:{self.redis.port}",
            "0.0.0.0": "127.0.0.1",
            "8000": str(self.port),
            "/secrets": str(self.folder),
        }
        filled = re.sub(r"\$\{\w+:-(.*?)\}", r"\1", text)
        return re.sub("|".join(map(re.escape, places)), lambda found: places[found[0]], filled)

    def _command_of(self, service):
        return map(self.here, SERVICES[service]["command"])

    def start(self, workers=1):
        if not self.launchers:
            self.run(*self._command_of("migrate"))
        self.process = self.launch(*self._command_of("web"))
        for _ in range(workers):
            self.add_worker()
        return self.when_up()

    def add_worker(self, **options):
        return self.launch(*self._command_of("worker"), **options)

    def connect(self):
        return psycopg.connect(self.database_url)

    def __exit__(self, *_):
        with self._servers:
            self.stop()
